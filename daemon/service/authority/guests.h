// Who may connect besides the daemon's own user, and with what role.
#pragma once

#include "daemon/base/array.h"
#include "ipc/server.h"
#include "schemas/schema.h"

typedef struct {
    bool is_group;
    uint32_t id; // of the user or the group
    Role role;
} Guest;

typedef Array(Guest) Guests;

// The highest role that the peer's credentials allow. Returns false if they allow none.
bool guests_admit(const Guests *guests, const Connection *connection, Role *role);

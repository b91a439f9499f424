// The connections that are open, by their ids and their names.
#pragma once

#include "daemon/service/host.h"

// Ids only rise, so the newest goes last.
void roster_add(Service *service, Caller *caller);
void roster_remove(Service *service, const Caller *caller);

// NULL for one that has closed.
Caller *roster_find(const Service *service, uint64_t id);
// Returns NULL, and refuses in the name of `field`, unless just one connection is meant.
Caller *roster_require(const Service *service, Reference reference, const char *field, Refusal *refusal);

// Ends what a connection held by its authority. Call it once that has closed, or has lowered its role.
void roster_note_leaving(Service *service, uint64_t id);

typedef struct {
    char string[MAX_NAME_SIZE + 64];
} CallerLabel;

// Such as `"server" (connection 3, pid 812)`.
CallerLabel caller_label(const Caller *caller);
// Begins a map of its id, name and pid, which `more` entries are to follow.
void caller_pack(msgpack_packer *out, const Caller *caller, uint32_t more);

// What last befell a body, as far as the world's events still tell.
#pragma once

#include "daemon/service/realm/realm.h"

typedef struct {
    bool known;
    LoggedType type; // LOGGED_EXPIRED, LOGGED_DESTROYED, LOGGED_OUT_OF_BOUNDS or LOGGED_NOT_FINITE
    uint64_t tick;
    Position position;
} Fate;

// Nanoseconds to look at an event.
enum { FATE_EVENT_TIME = 60 };

// It looks at no more than `reach` events, and at none from before a restore. The body need not exist.
Fate fate_of(const Realm *realm, Reference body, uint64_t reach);

// Keeps a cosmetic world to a number of bodies, by removing the oldest.
#pragma once

#include "daemon/service/realm/history.h"

struct Realm;

// A zeroed Recycler allows any number.
typedef struct {
    uint32_t budget; // of bodies
    // A cache: the bodies that there were at some time in this epoch, the oldest last. All others are younger.
    Array(HistoryEntry) elders;
    uint64_t epoch;
} Recycler;

bool recycler_is_due(const struct Realm *realm);
// After each command that changes the realm, and before the next or a tick. A rig goes whole.
void recycler_run(struct Realm *realm);

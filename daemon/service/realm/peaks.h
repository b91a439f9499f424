// The hardest knock that each watched body has taken since each of its watchers last asked. It is no part of the world.
#pragma once

#include "daemon/base/map.h"
#include "daemon/service/realm/joint_peaks.h"
#include "daemon/service/replica/account.h"

typedef struct Peak {
    struct Peak *next; // of the same body
    uint64_t caller;
    bool authority;
    uint64_t since;     // it covers the ticks after this one
    EventRecord record; // its impulse is 0 while there has been no knock
    char *texts;
} Peak;

typedef struct {
    BodyId body;
    Peak *first;
} WatchedBody;

// A zeroed Peaks is empty.
typedef struct {
    Array(WatchedBody) bodies;
    Map index_of_body;
    Map count_of_caller;
    uint32_t count_without_authority;
    JointPeaks joints; // these are updated, forgotten and freed along with the bodies'
} Peaks;

// NULL if the caller does not watch the body.
Peak *peaks_find(const Peaks *peaks, BodyId body, uint64_t caller);
// Whether the caller may watch one more. Those without authority share one allowance, so they cannot slow a tick much.
bool peaks_have_room(const Peaks *peaks, uint64_t caller, bool authority);
// Starts a watch with the last tick's knock, if there was one.
Peak *peaks_watch(struct Realm *realm, BodyId body, uint64_t caller, bool authority);

// Call it after each tick.
void peaks_update(struct Realm *realm);
// After a restore: each watch starts afresh, or ends if what it watched is not there.
void peaks_restart(struct Realm *realm);

void peaks_forget(Peaks *peaks, BodyId body, uint64_t caller);
void peaks_forget_body(Peaks *peaks, BodyId body);
void peaks_forget_caller(Peaks *peaks, uint64_t caller);
void peaks_free(Peaks *peaks);

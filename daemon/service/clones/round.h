// A round is one call's work on some of a set's clones. The pool does it a slice at a time, and each worker steps a
// few whole clones at once, as a convoy. No result depends on how many clones or workers there are, or on who goes with
// whom.
#pragma once

#include "daemon/service/clones/set.h"

typedef struct {
    uint32_t clone;
    uint32_t start; // if it is to be reset, its row in `starts`; otherwise NONE
    uint32_t ticks; // that it has taken
    bool done;
} Turn;

typedef struct {
    uint64_t tick, hash;
} CloneHash;

typedef struct {
    Array(Turn) turns;
    uint32_t finished;  // all turns before this one are
    uint32_t ticks;     // for each clone that is not reset
    Snapshot *snapshot; // to reset to, which it holds; or NULL
    // Each is NULL if it is not wanted. But for `starts`, they have a row for each turn.
    float *actions, *starts, *observations;
    CloneHash *hashes;
} Round;

// Works until the deadline, and for at least one tick of one clone. Returns whether the round is over.
bool round_work(Round *round, CloneSet *set, Service *service, int64_t deadline);

void round_free(Round *round);

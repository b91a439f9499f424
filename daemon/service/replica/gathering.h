// Chooses what goes into a delta, a slice at a time, from a world that goes on ticking in between.
//
// It works in rounds. The first copies all that the replica lacks, and each later one copies again what has changed
// since the one before began. It ends with a round that fits in one slice, so the delta is all of that moment.
#pragma once

#include "daemon/base/sort.h"
#include "daemon/service/replica/extract.h"

typedef enum { ROUND_NONE, ROUND_CATCHING_UP, ROUND_COPYING } RoundStage;

// It starts zeroed, but for what is asked.
typedef struct {
    Bookmark since;
    bool by_tick; // `since` is then found from this
    uint64_t since_tick;
    Cells region;

    Extract extract;
    uint32_t rounds;
    bool has_catalog;
    uint32_t ordered;   // the bodies of the first round, which come first
    Map index_of_other; // by slot

    // Of this round.
    RoundStage stage;
    bool is_first;
    uint64_t copied; // the stamp up to which earlier rounds have dealt with changes
    bool sweeps;     // it looks at every slot, rather than at these
    KeyArray slots;
    uint32_t next, end;
} Gathering;

typedef enum { GATHERING_DONE, GATHERING_UNFINISHED, GATHERING_REFUSED } GatheringOutcome;

// Goes on until `deadline`. If the world keeps changing faster than that allows, it takes longer: by up to `overtime`
// nanoseconds, beyond which it refuses.
GatheringOutcome gathering_go_on(Gathering *gathering, Realm *realm, int64_t deadline, int64_t overtime,
                                 Refusal *refusal);
void gathering_free(Gathering *gathering);

bool gathering_refuse_size(Refusal *refusal);
bool gathering_refuse_time(Refusal *refusal);

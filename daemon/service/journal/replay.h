// Plays a recording apart from every world, and compares its hashes. One thread at a time has it, which may be any.
#pragma once

#include "daemon/service/journal/player.h"

typedef struct Replay {
    msgpack_sbuffer records; // the file, without its signature and the heads of its frames
    size_t next;
    msgpack_zone *zone;
    Player *player;
    Pool *pool;
    Stepper *stepper;

    uint64_t ticks, commands, hashes; // played so far
    uint64_t agreed;                  // the tick of the last hash that was the same
    bool done;                        // no record is left, or the world differs
    bool whole;                       // the recording's end has been reached, and is not cut off
    bool differs;
    Refusal difference;
} Replay;

// It takes over the file. Returns NULL, with `refusal` filled, unless that is a recording with a sound beginning.
Replay *replay_open(msgpack_sbuffer *file, Simd simd, const Limits *limits, Budget *budget, Refusal *refusal);
// NULL is allowed.
void replay_close(void *garbage);

// Another version's hashes would differ from the start.
static inline bool replay_compares(const Replay *replay) {
    return strcmp(replay->player->origin.engine, ATOLL_VERSION) == 0;
}

// Plays at least one record, and goes on until the deadline. It stops short of the step that would leave the tick
// `until`. It refuses an unsound record.
bool replay_run(Replay *replay, uint64_t until, int64_t deadline, bool *arrived, Refusal *refusal);

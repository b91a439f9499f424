// All that happens to an authoritative world, as records, for the journal and for recordings. The thread that has the
// realm writes them, and the loop collects them. A zeroed Tape is still, and its functions then do nothing.
#pragma once

#include "daemon/service/authority/queue.h"
#include "daemon/service/journal/record.h"

struct Realm;

typedef struct {
    Spool records; // since they were last collected
    bool kept;     // by the journal
    Array(struct Reel *) reels;
} Tape;

static inline bool tape_runs(const Tape *tape) {
    return tape->kept || tape->reels.count > 0;
}

// Each is for what has just been done. `params` may be NULL.
void tape_note_call(Tape *tape, Text method, const msgpack_object *params);
void tape_note_edit(Tape *tape);
void tape_note_queued(Tape *tape, const Queued *command);
void tape_note_due(Tape *tape, uint64_t number);
void tape_note_tick(Tape *tape, uint64_t tick);
// `reason` is empty unless it was refused.
void tape_note_build(Tape *tape, uint64_t body, Text reason);
// It takes over the file if it runs.
void tape_note_snapshot(Tape *tape, Text name, uint32_t max_pairs, msgpack_sbuffer *file);

// Notes the world's hash, if one is wanted at this tick.
void tape_check(struct Realm *realm);

// It has no reels.
void tape_free(Tape *tape);

// Writes a checkpoint while the worlds go on. It begins a new segment of the journal, and then takes one world at a
// time: a copy between two ticks, which a thread of low priority encodes and writes. Each is stored with the number of
// the last part of the journal that it includes.
#pragma once

#include "daemon/service/journal/journal.h"
#include "daemon/service/journal/portrait.h"

typedef enum {
    CHECKPOINT_IDLE,
    CHECKPOINT_SWITCHING, // until the journal has gone on to the new segment
    CHECKPOINT_COPYING,
    CHECKPOINT_CLOSING, // until the journal has all that the copies have
} CheckpointStage;

typedef struct {
    Journal *journal;
    CheckpointStage stage;
    uint64_t last_number; // of any file
    uint64_t newest;      // the number of the last good checkpoint, or 0; it outlasts the next as well
    bool keeps_one;       // the next is to outlast all before it
    uint64_t count, failures;
    uint64_t size; // of the draft, or of the last one

    Clerk clerk; // `busy` also while a world's own thread copies it
    int descriptor;
    Segment segment;
    uint64_t era, after_part, key, last_key, part, group;
    Host *host;       // until it has been copied
    uint64_t host_id; // to find it again afterwards
    Portrait portrait;
    Realm *spare;     // the host's, on its way to the portrait and back
    bool keeps_spare; // the world is large
    bool failed;
    Refusal refusal;
} Checkpointer;

// It is idle.
void checkpoint_begin(Checkpointer *checkpointer);
// Takes its next step, if that can be taken. Unless it `hurries`, a copy waits for a gap between ticks.
void checkpoint_tend(Checkpointer *checkpointer, bool hurries);
// Gives up one that the journal keeps waiting. Its clerk is not busy.
void checkpoint_abandon(Checkpointer *checkpointer);

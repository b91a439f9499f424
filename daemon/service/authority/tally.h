// What a world's commands have come to. It is no part of a snapshot, so its counts never go back.
#pragma once

#include "daemon/base/array.h"

#include <stdbool.h>

typedef struct {
    uint64_t edit_revision;
    uint64_t stale;  // commands that were late or outdated
    uint64_t failed; // queued commands that were refused at their ticks
} CommandCounts;

// What became of a queued command.
typedef struct {
    uint64_t epoch, number, tick;
    bool failed;
    char *answer; // its result or its error, as MessagePack
    size_t size;
} QueueOutcome;

// A zeroed Tally is empty.
typedef struct {
    CommandCounts counts;
    Array(QueueOutcome) outcomes; // a ring of the latest
    uint32_t oldest;
} Tally;

// Takes over the answer.
void tally_note(Tally *tally, QueueOutcome outcome);
// NULL for one that it does not remember.
const QueueOutcome *tally_find(const Tally *tally, uint64_t epoch, uint64_t number);
void tally_free(Tally *tally);

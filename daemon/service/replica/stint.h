// The time that a piece of long work may go on for.
#pragma once

#include "jobs/clock.h"

#include <stdbool.h>

// The clock is read once in so many units of work, each of which takes under a microsecond.
enum { STINT_PIECE = 128 };

typedef struct {
    int64_t deadline;
    uint64_t work; // since the clock was read
} Stint;

static inline bool stint_is_over(Stint *stint) {
    if (stint->work < STINT_PIECE) return false;
    if (clock_now() >= stint->deadline) return true;
    stint->work = 0;
    return false;
}

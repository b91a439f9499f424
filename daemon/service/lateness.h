// How long after they were due a world's latest ticks began. A zeroed Lateness has none.
#pragma once

#include "schemas/schema.h"

typedef struct {
    uint32_t count, next;
    // Nanoseconds: as they came, in a ring, and the same from least to most.
    int64_t recent[LATENESS_TICKS], sorted[LATENESS_TICKS];
} Lateness;

// Forgets the oldest, if it is full.
void lateness_note(Lateness *lateness, int64_t nanoseconds);

// The least that `percent` of the ticks, from 1 to 100, did not exceed. With no ticks it is 0.
int64_t lateness_percentile(const Lateness *lateness, uint32_t percent);

uint32_t lateness_count_over(const Lateness *lateness, int64_t nanoseconds);

static inline void lateness_clear(Lateness *lateness) {
    lateness->count = lateness->next = 0;
}

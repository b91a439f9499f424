// Waiting without sleeping.
#pragma once

#include "jobs/clock.h"

#include <stdbool.h>

enum {
    APART = 128, // between what different threads write: two cache lines, since processors fetch them in pairs
    SPINS_PER_CLOCK_READ = 16,
};

static inline void spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

// A wait that seldom reads the clock, and not at all if it is short. A zeroed one has just begun.
typedef struct {
    uint32_t pauses;
    int64_t start, waited;
} Spin;

// Pauses once. Returns whether it has also brought `waited` up to date, which is the time for any dearer check.
static inline bool spin_once(Spin *spin) {
    spin_pause();
    if (++spin->pauses % SPINS_PER_CLOCK_READ != 0) return false;
    int64_t now = clock_now();
    if (!spin->start) spin->start = now;
    spin->waited = now - spin->start;
    return true;
}

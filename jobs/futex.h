// Sleeping on a word of memory. These are the shared futex operations, so they also work between processes.
#pragma once

#include "jobs/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FUTEX_EVERYONE = INT_MAX };

// Sleeps if the word still holds `value`. It may return for no reason.
static inline void futex_wait(const _Atomic uint32_t *word, uint32_t value, int64_t deadline) {
    struct timespec until = clock_timespec(deadline);
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET, value, deadline == CLOCK_NEVER ? NULL : &until, NULL,
            FUTEX_BITSET_MATCH_ANY);
}

// Returns how many it woke.
static inline long futex_wake(const _Atomic uint32_t *word, int most) {
    return syscall(SYS_futex, word, FUTEX_WAKE, most, NULL, NULL, 0);
}

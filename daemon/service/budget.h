// How much more memory the daemon may take. Most of its allocations cannot fail gracefully, so work that needs much is
// estimated and refused before it begins. Any thread may use a Budget.
//
// There are three ceilings: the daemon's own limit on what is resident, RLIMIT_AS, and its cgroup's limit. Some of each
// is kept in reserve for what cannot be refused, such as a tick's new contacts.
#pragma once

#include "schemas/refusal.h"

#include <stdatomic.h>

typedef struct {
    int64_t limit;    // bytes, or 0 if there is none
    int usage, stats; // descriptors
    bool unified;     // cgroup v2
} Cgroup;

typedef struct {
    int64_t limit; // bytes that may be resident
    int sizes;     // a descriptor of /proc/self/statm
    Cgroup cgroup; // the process's own, or the ancestor with the lowest limit

    // As last measured, and when that and the last trimming of the heap go stale.
    _Atomic int64_t resident, room, reserve, stale_at, trim_at;
    const char *_Atomic tightest;
} Budget;

// `root` is put ahead of the paths in /proc and /sys; "" gives the real ones. What cannot be read sets no ceiling.
void budget_open(Budget *budget, uint64_t limit, const char *root);
void budget_close(Budget *budget);

// Refuses unless so many more resident bytes would leave the reserve whole. It sets nothing aside, and goes by a
// measurement that is up to a millisecond old.
bool budget_check(Budget *budget, uint64_t bytes, Refusal *refusal);
// For a small edit: it refuses only once half of the reserve has gone.
bool budget_check_reserve(Budget *budget, Refusal *refusal);

// Measures now, and returns the bytes that budget_check would allow.
uint64_t budget_measure(Budget *budget);

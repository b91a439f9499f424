// How much more memory the daemon may take. Most of its allocations cannot fail gracefully, so work that needs much is
// estimated and refused before it begins. Any thread may use a Budget.
//
// There are three ceilings: the daemon's own limit on what is resident, RLIMIT_AS, and its cgroup's limit. Some of each
// is kept in reserve for what is too small to estimate.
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

    _Atomic int64_t held, promised; // the sums of the Holds of each sort
} Budget;

// Bytes that are set aside, by budget_hold or else by budget_promise. It starts zeroed, and one thread at a time has
// it.
typedef struct {
    int64_t bytes;
} Hold;

// `root` is put ahead of the paths in /proc and /sys; "" gives the real ones. What cannot be read sets no ceiling.
void budget_open(Budget *budget, uint64_t limit, const char *root);
void budget_close(Budget *budget);

// Refuses unless so many more resident bytes would leave whole the reserve, and all that is set aside. It goes by a
// measurement that is up to a millisecond old.
bool budget_check(Budget *budget, uint64_t bytes, Refusal *refusal);
// The same, and it sets them aside, for work that takes a while. They count in place of what the hold had, unless that
// was more. Release it when the work is over, and so has taken all that it will.
bool budget_hold(Budget *budget, Hold *hold, uint64_t bytes, Refusal *refusal);
void budget_release(Budget *budget, Hold *hold);
// Sets aside exactly so many bytes, for what can no longer be refused.
void budget_promise(Budget *budget, Hold *hold, uint64_t bytes);
// For a small edit: it refuses only once half of the reserve has gone.
bool budget_check_reserve(Budget *budget, Refusal *refusal);

// What one tick may take: half of what is spare, so that it never leaves other worlds none, and a quarter of the
// reserve, so that a world which requests have filled still makes its contacts.
uint64_t budget_for_tick(Budget *budget);

// Measures now, and returns the bytes that budget_check would allow.
uint64_t budget_measure(Budget *budget);

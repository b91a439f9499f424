// A pool of threads that share out loops. One thread at a time drives a pool, and works as worker 0.
#pragma once

#include "jobs/trace.h"

enum { POOL_MAX_THREADS = 256 };

typedef struct Pool Pool;

// Does items [begin, end). `worker` is below pool_threads(), and no two running tasks have the same one.
typedef void PoolTask(void *context, uint32_t begin, uint32_t end, uint32_t worker);

// The cores that this process may use, by its affinity mask and its cgroup's quota.
uint32_t pool_usable_cores(void);

// `threads` counts the caller, so a pool of one starts none. Workers inherit the caller's priority.
// Returns NULL if the threads cannot be started.
Pool *pool_create(uint32_t threads);
void pool_destroy(Pool *pool);
uint32_t pool_threads(const Pool *pool);

// Runs `task` over [0, count) in pieces of at most `grain` items that begin at multiples of it, and returns when all
// are done and their writes are visible. A single piece runs inline. Tasks may not call this on the same pool.
//
// It waits for work and never for a worker. Each worker begins with the same share of the range every time, which keeps
// its data in its cache.
void pool_for(Pool *pool, uint32_t count, uint32_t grain, PoolTask *task, void *context);

// The same for the last loop before a pause, with a `grain` above 0. The workers then park at once, so that a thread
// that is woken next finds an idle core, and does not take the driver's.
void pool_for_last(Pool *pool, uint32_t count, uint32_t grain, PoolTask *task, void *context);

// What is noted of the loops that are shared out. A zeroed PoolMeter notes nothing, and reads no clock.
typedef struct {
    const char *name; // of the work
    int64_t *time;    // that each loop's nanoseconds are added to
    Track track;      // the driver's; if it is on, its trace gets a span for each worker's run of tasks
} PoolMeter;

// It holds from now on.
void pool_meter(Pool *pool, PoolMeter meter);
// For the driver: the nanoseconds that a worker has ever spent in the tasks of metered loops.
int64_t pool_busy_time(const Pool *pool, uint32_t worker);

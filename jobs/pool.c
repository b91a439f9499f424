// A loop is cut into units, and the units into one share for each worker. A worker drains its own share and then the
// others'. The driver waits until every unit is finished, whoever did it, so a worker that is asleep or descheduled
// between units holds nobody up.
#include "jobs/pool.h"

#include "jobs/futex.h"
#include "jobs/spin.h"
#include "jobs/thread.h"

#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAKEN_BITS = 16, // a cursor is (generation << TAKEN_BITS | units taken from the share)
    MAX_UNITS = (1 << TAKEN_BITS) - 1,
};

// An idle worker first spins, then offers its core to others, and parks once the gap is longer than a step's serial
// stages. The driver never yields, which could cost it a whole time slice: a futex brings it back sooner.
#define WORKER_SPIN (4 * CLOCK_MICROSECOND)
#define WORKER_PATIENCE (300 * CLOCK_MICROSECOND)
#define DRIVER_SPIN (100 * CLOCK_MICROSECOND)

typedef struct {
    uint64_t generation;
    PoolTask *task;
    void *context;
    uint32_t count, grain;
    uint32_t units, pieces_per_unit;
} Loop;

typedef struct {
    alignas(APART) _Atomic uint64_t cursor;
    alignas(APART) int64_t busy;
    Pool *pool;
    pthread_t thread;
    pid_t id; // and name, in a trace; the driver has its own
    char name[24];
} Worker;

struct Pool {
    uint32_t threads;

    // The current loop, under a sequence lock: the generation is odd while the driver rewrites it.
    alignas(APART) _Atomic uint64_t generation;
    PoolTask *_Atomic task;
    void *_Atomic context;
    _Atomic uint32_t count, grain;
    atomic_bool stopping;
    _Atomic uint64_t last_before_rest; // a generation
    // Of the loop's meter. A worker reads these only while it has a unit, when the driver cannot move on.
    const char *name;
    Trace *trace;

    // Units that workers other than the driver have ever finished. It wraps.
    alignas(APART) _Atomic uint32_t finished;
    atomic_bool driver_parked;

    alignas(APART) _Atomic uint32_t bell;
    atomic_bool worker_parked;
    uint32_t awaited; // what `finished` comes to when the current loop is done
    PoolMeter meter;

    Worker workers[];
};

static void loop_divide(Loop *loop) {
    uint32_t pieces = (loop->count - 1) / loop->grain + 1;
    loop->pieces_per_unit = (pieces - 1) / MAX_UNITS + 1;
    loop->units = (pieces - 1) / loop->pieces_per_unit + 1;
}

static void loop_run(const Loop *loop, uint64_t begin, uint64_t end, uint32_t worker) {
    if (end > loop->count) end = loop->count;
    for (; begin < end; begin += loop->grain) {
        uint64_t stop = begin + loop->grain < end ? begin + loop->grain : end;
        loop->task(loop->context, (uint32_t)begin, (uint32_t)stop, worker);
    }
}

// Rounded up, so that the driver's share is never the empty one.
static uint32_t share_start(const Pool *pool, const Loop *loop, uint32_t share) {
    return (loop->units * share + pool->threads - 1) / pool->threads;
}

static void worker_note_tasks(Pool *pool, uint32_t index, int64_t began, uint32_t units) {
    static const SpanKind tasks = {"task", .number = "tasks"};
    Worker *worker = &pool->workers[index];
    int64_t now = clock_now();
    worker->busy += now - began;
    if (!pool->trace) return;
    Track track = index == 0 ? pool->meter.track : trace_join(pool->trace, worker->id, worker->name);
    track_add(track, &tasks, pool->name, began, now, NULL, units);
}

// Runs what is left of a share, and returns how many units that was. Nobody resets the cursors: the first claim of a
// loop does, which saves the driver a cache miss for each worker.
static uint32_t share_drain(Pool *pool, const Loop *loop, uint32_t share, uint32_t worker) {
    uint32_t first = share_start(pool, loop, share), size = share_start(pool, loop, share + 1) - first, done = 0;
    if (size == 0) return 0;
    uint64_t tag = loop->generation << TAKEN_BITS, unit_items = (uint64_t)loop->pieces_per_unit * loop->grain;
    _Atomic uint64_t *cursor = &pool->workers[share].cursor;
    int64_t began = 0;
    for (;;) {
        uint64_t seen = atomic_load(cursor), taken = seen ^ tag;
        if (taken > MAX_UNITS) {
            // Another loop's tag. While ours is still current, that can only be an earlier one.
            if (atomic_load(&pool->generation) != loop->generation) break;
            taken = 0;
        }
        if (taken == size) break;
        if (!atomic_compare_exchange_weak(cursor, &seen, tag | (taken + 1))) continue;
        if (done == 0 && pool->name) began = clock_now();
        loop_run(loop, (first + taken) * unit_items, (first + taken + 1) * unit_items, worker);
        done++;
    }
    if (began) worker_note_tasks(pool, worker, began, done);
    return done;
}

// Returns false if the driver has moved on, which it only does once the loop is finished.
static bool loop_read(Pool *pool, uint64_t generation, Loop *loop) {
    loop->generation = generation;
    loop->task = atomic_load(&pool->task);
    loop->context = atomic_load(&pool->context);
    loop->count = atomic_load(&pool->count);
    loop->grain = atomic_load(&pool->grain);
    if (generation % 2 == 1 || atomic_load(&pool->generation) != generation) return false;
    loop_divide(loop);
    return true;
}

// Each release store keeps the odd generation ahead of it. The last store is sequentially consistent, as is a worker's
// parking, so either the worker sees the loop or the driver sees the worker.
static void loop_publish(Pool *pool, Loop *loop) {
    loop->generation = atomic_load_explicit(&pool->generation, memory_order_relaxed) + 2;
    atomic_store_explicit(&pool->generation, loop->generation - 1, memory_order_relaxed);
    atomic_store_explicit(&pool->task, loop->task, memory_order_release);
    atomic_store_explicit(&pool->context, loop->context, memory_order_release);
    atomic_store_explicit(&pool->count, loop->count, memory_order_release);
    atomic_store_explicit(&pool->grain, loop->grain, memory_order_release);
    pool->name = pool->meter.name;
    pool->trace = pool->meter.track.trace;
    atomic_store(&pool->generation, loop->generation);

    if (atomic_load(&pool->worker_parked)) {
        atomic_store(&pool->worker_parked, false);
        atomic_fetch_add(&pool->bell, 1);
        futex_wake(&pool->bell, 1); // that one wakes the rest, while the driver works
    }
}

static bool worker_is_called(Pool *pool, uint64_t seen) {
    return atomic_load(&pool->generation) != seen || atomic_load(&pool->stopping);
}

static void worker_park(Pool *pool, uint64_t seen) {
    for (;;) {
        uint32_t bell = atomic_load(&pool->bell);
        atomic_store(&pool->worker_parked, true);
        if (!worker_is_called(pool, seen)) futex_wait(&pool->bell, bell, CLOCK_NEVER);
        if (worker_is_called(pool, seen)) break;
    }
    if (pool->threads > 2) futex_wake(&pool->bell, FUTEX_EVERYONE);
}

static void worker_await(Pool *pool, uint64_t seen) {
    for (Spin spin = {0}; spin.waited < WORKER_PATIENCE;) {
        if (worker_is_called(pool, seen)) return;
        if (!spin_once(&spin)) continue;
        if (atomic_load(&pool->last_before_rest) == seen) break;
        if (spin.waited > WORKER_SPIN) sched_yield();
    }
    worker_park(pool, seen);
}

static void worker_help(Pool *pool, const Loop *loop, uint32_t worker) {
    for (uint32_t step = 0; step < pool->threads; step++) {
        uint32_t done = share_drain(pool, loop, (worker + step) % pool->threads, worker);
        if (done > 0) {
            atomic_fetch_add(&pool->finished, done);
            if (atomic_load(&pool->driver_parked)) futex_wake(&pool->finished, 1);
        }
        if (atomic_load(&pool->generation) != loop->generation) return;
    }
}

static void *worker_run(void *context) {
    Worker *worker = context;
    Pool *pool = worker->pool;
    worker->id = gettid();
    snprintf(worker->name, sizeof worker->name, "worker %d", (int)(worker - pool->workers));
    for (uint64_t seen = 0;;) {
        worker_await(pool, seen);
        if (atomic_load(&pool->stopping)) return NULL;
        seen = atomic_load(&pool->generation);
        Loop loop;
        if (loop_read(pool, seen, &loop)) worker_help(pool, &loop, (uint32_t)(worker - pool->workers));
    }
}

static void driver_await(Pool *pool) {
    for (Spin spin = {0}; spin.waited < DRIVER_SPIN; spin_once(&spin))
        if (atomic_load(&pool->finished) == pool->awaited) return;
    atomic_store(&pool->driver_parked, true);
    for (uint32_t seen; (seen = atomic_load(&pool->finished)) != pool->awaited;)
        futex_wait(&pool->finished, seen, CLOCK_NEVER);
    atomic_store(&pool->driver_parked, false);
}

void pool_for(Pool *pool, uint32_t count, uint32_t grain, PoolTask *task, void *context) {
    Loop loop = {.task = task, .context = context, .count = count, .grain = grain > 0 ? grain : 1};
    if (pool->threads == 1 || count <= loop.grain) {
        loop_run(&loop, 0, count, 0);
        return;
    }
    int64_t start = pool->meter.name ? clock_now() : 0;
    loop_divide(&loop);
    loop_publish(pool, &loop);
    uint32_t awaited = pool->awaited + loop.units;
    for (uint32_t share = 0; share < pool->threads; share++) {
        awaited -= share_drain(pool, &loop, share, 0);
        if (atomic_load(&pool->finished) == awaited) break;
    }
    pool->awaited = awaited;
    driver_await(pool);
    if (pool->meter.name) *pool->meter.time += clock_now() - start;
}

void pool_for_last(Pool *pool, uint32_t count, uint32_t grain, PoolTask *task, void *context) {
    // If this loop is not shared out, the generation stays as it is.
    uint64_t generation = atomic_load(&pool->generation);
    atomic_store(&pool->last_before_rest, count > grain ? generation + 2 : generation);
    pool_for(pool, count, grain, task, context);
}

void pool_meter(Pool *pool, PoolMeter meter) {
    pool->meter = meter;
}

int64_t pool_busy_time(const Pool *pool, uint32_t worker) {
    return pool->workers[worker].busy;
}

static void pool_stop(Pool *pool, uint32_t started) {
    atomic_store(&pool->stopping, true);
    atomic_fetch_add(&pool->bell, 1);
    futex_wake(&pool->bell, FUTEX_EVERYONE);
    for (uint32_t worker = 1; worker < started; worker++) pthread_join(pool->workers[worker].thread, NULL);
    free(pool);
}

Pool *pool_create(uint32_t threads) {
    if (threads == 0 || threads > POOL_MAX_THREADS) return NULL;
    size_t size = sizeof(Pool) + threads * sizeof(Worker);
    Pool *pool = aligned_alloc(APART, size);
    if (!pool) return NULL;
    memset(pool, 0, size);
    pool->threads = threads;
    for (uint32_t index = 1; index < threads; index++) {
        Worker *worker = &pool->workers[index];
        worker->pool = pool;
        if (thread_start(&worker->thread, "atoll-worker", worker_run, worker)) continue;
        pool_stop(pool, index);
        return NULL;
    }
    return pool;
}

void pool_destroy(Pool *pool) {
    if (pool) pool_stop(pool, pool->threads);
}

uint32_t pool_threads(const Pool *pool) {
    return pool->threads;
}

#include "jobs/cores.h"
#include "jobs/pool.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint32_t THREADS[] = {1, 2, 3, 8};

typedef struct {
    uint32_t count, grain, threads;
    uint32_t *visits;
    atomic_bool busy[POOL_MAX_THREADS];
} Tally;

static void tally(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Tally *t = context;
    EXPECT(worker < t->threads && !atomic_exchange_explicit(&t->busy[worker], true, memory_order_relaxed));
    EXPECT(begin % t->grain == 0 && begin < end && end - begin <= t->grain && end <= t->count);
    for (uint32_t item = begin; item < end; item++) t->visits[item]++;
    if (begin % 61 == 60 && t->count < 1000) sched_yield();
    atomic_store_explicit(&t->busy[worker], false, memory_order_relaxed);
}

static void expect_each_once(Pool *pool, Tally *t) {
    pool_for(pool, t->count, t->grain, tally, t);
    for (uint32_t item = 0; item < t->count; item++) EXPECT(t->visits[item]-- == 1);
}

TEST_ROUNDS(every_item_is_done_once, 4) {
    Pool *pool = pool_create(THREADS[_i]);
    Tally t = {.threads = pool_threads(pool), .visits = calloc(200000, sizeof *t.visits)};
    ck_assert_uint_eq(t.threads, THREADS[_i]);
    Random random = {1};
    for (int round = 0; round < 600; round++) {
        t.count = random_below(&random, round % 2 ? 12 : 300);
        t.grain = 1 + random_below(&random, 9);
        expect_each_once(pool, &t);
        if (round % 100 == 0) usleep(1000); // long enough for workers to park
    }
    t.count = 199999; // more pieces than a cursor can count
    t.grain = 1;
    expect_each_once(pool, &t);
    free(t.visits);
    pool_destroy(pool);
}

static void add_length(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    atomic_fetch_add((_Atomic uint64_t *)context, end - begin);
}

TEST_ROUNDS(back_to_back_loops_do_not_mix, 4) {
    Pool *pool = pool_create(THREADS[_i]);
    for (uint32_t round = 0; round < 50000; round++) {
        _Atomic uint64_t total = 0;
        uint32_t count = round % 1000 ? round % 13 : UINT32_MAX;
        pool_for(pool, count, count / 16 + 1, add_length, (void *)&total);
        EXPECT(total == count);
    }
    pool_destroy(pool);
}

// Returns only once eight threads are inside it.
static void meet(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    _Atomic uint32_t *arrived = context;
    EXPECT(begin == worker && end == worker + 1);
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < 8) usleep(100);
}

TEST(parked_workers_all_wake_and_begin_at_home) {
    Pool *pool = pool_create(8);
    for (int round = 0; round < 10; round++) {
        usleep(round % 2 ? 5000 : 300);
        _Atomic uint32_t arrived = 0;
        pool_for(pool, 8, 1, meet, (void *)&arrived);
    }
    pool_destroy(pool);
}

// The first item waits for all the rest, half of which lie behind it in the same share.
static void wait_for_the_rest(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    _Atomic uint32_t *done = context;
    while (begin == 0 && atomic_load(done) < 99) usleep(100);
    atomic_fetch_add(done, end - begin);
}

TEST(a_slow_workers_share_is_stolen) {
    Pool *pool = pool_create(2);
    _Atomic uint32_t done = 0;
    pool_for(pool, 100, 1, wait_for_the_rest, (void *)&done);
    ck_assert_uint_eq(done, 100);
    pool_destroy(pool);
}

TEST(thread_counts_out_of_range_are_refused) {
    ck_assert_ptr_null(pool_create(0));
    ck_assert_ptr_null(pool_create(POOL_MAX_THREADS + 1));
}

TEST(usable_cores_follow_the_affinity_mask) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_uint_eq(pool_usable_cores(), 1);
}

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

TEST(the_tightest_quota_of_any_ancestor_counts) {
    char root[] = "/tmp/atoll-test-XXXXXX";
    ck_assert(mkdtemp(root) && chdir(root) == 0);
    ck_assert(mkdir("a", 0700) == 0 && mkdir("a/b", 0700) == 0 && mkdir("cpu,cpuacct", 0700) == 0);
    put("two", "0::/a/b\n");
    put("a/b/cpu.max", "max 100000\n");
    ck_assert_uint_eq(cores_in_quota("two", root), UINT32_MAX);
    put("cpu.max", "800000 100000\n");
    ck_assert_uint_eq(cores_in_quota("two", root), 8);
    put("a/cpu.max", "250000 100000\n");
    ck_assert_uint_eq(cores_in_quota("two", root), 3);

    put("one", "4:cpu,cpuacct:/docker/1\nnonsense\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    ck_assert_uint_eq(cores_in_quota("one", root), 1);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

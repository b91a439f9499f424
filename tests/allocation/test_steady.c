// A step allocates only to let an array grow, so a world that has been as busy before allocates nothing.
#include "daemon/base/memory.h"
#include "tests/allocation/counter.h"
#include "tests/support/test.h"
#include "tests/worlds/samples.h"

#include <stdio.h>
#include <sys/mman.h>

enum { MOST_PERIODS = 40 };

TEST(every_way_to_allocate_is_counted) {
    uint64_t before = allocations();
    free(memory_allocate(1, 8));
    EXPECT(allocations() == before + 1);
    free(memory_resize(NULL, 1, 8));
    EXPECT(allocations() == before + 2);
    IndexArray array = {0};
    array_push(&array, 1);
    array_free(&array);
    EXPECT(allocations() == before + 3);
    void *pages = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(munmap(mremap(pages, 1, 1 << 20, MREMAP_MAYMOVE), 1 << 20) == 0 && allocations() == before + 5);
    char *text = NULL;
    EXPECT(asprintf(&text, "%d", 1) == 1 && allocations() > before + 5); // from within the C library
    free(text);
}

// The lab's log would grow. Without any sink, no event is made.
static void drop_event(void *context, const Event *event) {
    (void)context, (void)event;
}

static uint64_t allocations_in_a_period(Trial *trial) {
    uint64_t count = 0;
    for (uint32_t tick = 0; tick < SAMPLE_PERIOD; tick++) {
        trial_stir(trial);
        uint64_t before = allocations();
        trial_step(trial);
        count += allocations() - before;
        if (tick == 0) EXPECT(world_counts(trial->lab.world).awake > 0);
    }
    return count;
}

// In each period things wake, meet, part and sleep, so whatever allocates for any of those does so in all of them.
// How long it takes to warm up is left open: a worker's arrays grow when it first happens to get a large piece of work.
static void expect_a_steady_period(uint32_t threads) {
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        if (sample->edited) continue;
        Trial trial = trial_open(sample, threads, simd_best());
        world_set_event_sink(trial.lab.world, drop_event, NULL);
        uint64_t count = allocations_in_a_period(&trial);
        EXPECT(count > 0);
        for (int period = 1; count > 0 && period < MOST_PERIODS; period++) count = allocations_in_a_period(&trial);
        ck_assert_msg(count == 0, "%s still allocates %d times in %d steps", sample->name, (int)count, SAMPLE_PERIOD);
        trial_close(&trial);
    }
}

TEST(a_steady_step_allocates_nothing) {
    expect_a_steady_period(1);
}

TEST(nor_does_one_on_several_threads) {
    expect_a_steady_period(3);
}

#include "tests/fuzz/support/simulation.h"

#include "daemon/base/memory.h"
#include "jobs/background.h"
#include "jobs/clock.h"

#include <stdlib.h>
#include <sys/queue.h>

// Long enough that sliced work takes several slices.
#define TIME_OF_A_READING (20 * CLOCK_MICROSECOND)

struct Background {
    BackgroundJob *first, *last;
    LIST_ENTRY(Background) in_all;
};

// Neither interface has room for a context.
static struct {
    int64_t now;
    LIST_HEAD(, Background) threads;
} simulation;

void simulation_reset(void) {
    simulation.now = CLOCK_SECOND;
}

void simulation_pass_time(int64_t nanoseconds) {
    simulation.now += nanoseconds;
}

// The linker's name for it, with --wrap.
int read_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");

int read_clock(clockid_t clock, struct timespec *time) {
    (void)clock;
    simulation_pass_time(TIME_OF_A_READING);
    *time = clock_timespec(simulation.now);
    return 0;
}

static bool run_queue(Background *background) {
    bool any = background->first != NULL;
    for (BackgroundJob *job; (job = background->first);) {
        background->first = job->next;
        job->run(job->context);
    }
    return any;
}

static bool run_first_queue(void) {
    Background *background;
    LIST_FOREACH(background, &simulation.threads, in_all) {
        if (run_queue(background)) return true;
    }
    return false;
}

bool simulation_run_jobs(void) {
    bool any = false;
    while (run_first_queue()) any = true;
    return any;
}

Background *background_create(const char *name, Priority priority) {
    (void)name, (void)priority;
    Background *background = memory_allocate(1, sizeof *background);
    LIST_INSERT_HEAD(&simulation.threads, background, in_all);
    return background;
}

void background_destroy(Background *background) {
    if (!background) return;
    run_queue(background);
    LIST_REMOVE(background, in_all);
    free(background);
}

void background_submit(Background *background, BackgroundJob *job) {
    job->next = NULL;
    *(background->first ? &background->last->next : &background->first) = job;
    background->last = job;
}

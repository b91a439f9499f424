#include "clients/import/progress.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BEATS_PER_SECOND = 10, QUIET_BEATS = 4, NANOSECONDS = 1000000000 };

// The atomics are only shown, so they need no order.
struct Progress {
    _Atomic(const char *) stage;
    atomic_int percent; // negative if it is not known
    sem_t ended;
    pthread_t thread;
};

static bool ends_within_a_beat(Progress *progress) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NANOSECONDS / BEATS_PER_SECOND;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS;
    deadline.tv_nsec %= NANOSECONDS;
    return sem_timedwait(&progress->ended, &deadline) == 0;
}

static void *draw(void *context) {
    Progress *progress = context;
    bool drawn = false;
    for (unsigned beats = 1; !ends_within_a_beat(progress); beats++) {
        if (beats < QUIET_BEATS || tcgetpgrp(STDERR_FILENO) != getpgrp()) continue; // a background job keeps quiet
        int percent = atomic_load_explicit(&progress->percent, memory_order_relaxed);
        char share[16] = "";
        if (percent >= 0) snprintf(share, sizeof share, " %d%%", percent);
        fprintf(stderr, "\r%s...%s (%.1f s)\033[K", atomic_load_explicit(&progress->stage, memory_order_relaxed), share,
                (double)beats / BEATS_PER_SECOND);
        drawn = true;
    }
    if (drawn) fputs("\r\033[K", stderr);
    return NULL;
}

Progress *progress_begin(const char *stage) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) return NULL;
    Progress *progress = calloc(1, sizeof *progress);
    if (!progress) return NULL;
    progress_stage(progress, stage);
    sem_init(&progress->ended, 0, 0);
    // Signals are the caller's to take or to hold back.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(&progress->thread, NULL, draw, progress) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) return progress;
    free(progress);
    return NULL;
}

void progress_stage(Progress *progress, const char *stage) {
    if (!progress) return;
    atomic_store_explicit(&progress->percent, -1, memory_order_relaxed);
    atomic_store_explicit(&progress->stage, stage, memory_order_relaxed);
}

void progress_advance(Progress *progress, size_t done, size_t total) {
    if (progress && total) atomic_store_explicit(&progress->percent, (int)(100 * done / total), memory_order_relaxed);
}

void progress_end(Progress **progress) {
    if (!*progress) return;
    int error = errno;
    sem_post(&(*progress)->ended);
    pthread_join((*progress)->thread, NULL);
    sem_destroy(&(*progress)->ended);
    free(*progress);
    *progress = NULL;
    errno = error;
}

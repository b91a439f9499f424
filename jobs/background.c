#include "jobs/background.h"

#include "jobs/thread.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Each step of niceness is worth a factor of 1.25, so ten leave about a tenth.
enum { LOW_NICENESS = 10 };

struct Background {
    pthread_t thread;
    Priority priority;
    pthread_mutex_t mutex; // guards all below
    pthread_cond_t changed;
    BackgroundJob *first, *last;
    bool stopping;
};

// On Linux both calls act on one thread. If a sandbox forbids them, the work is still done, only sooner.
void priority_lower(Priority priority) {
    if (priority == PRIORITY_NORMAL) return;
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + LOW_NICENESS);
}

// Returns NULL once the queue is empty and stopping.
static BackgroundJob *background_take(Background *background) {
    pthread_mutex_lock(&background->mutex);
    while (!background->first && !background->stopping) pthread_cond_wait(&background->changed, &background->mutex);
    BackgroundJob *job = background->first;
    if (job) background->first = job->next;
    pthread_mutex_unlock(&background->mutex);
    return job;
}

static void *background_run(void *context) {
    Background *background = context;
    priority_lower(background->priority);
    for (BackgroundJob *job; (job = background_take(background));) job->run(job->context);
    return NULL;
}

Background *background_create(const char *name, Priority priority) {
    Background *background = malloc(sizeof *background);
    if (!background) return NULL;
    *background =
        (Background){.priority = priority, .mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (thread_start(&background->thread, name, background_run, background)) return background;
    free(background);
    return NULL;
}

void background_destroy(Background *background) {
    if (!background) return;
    pthread_mutex_lock(&background->mutex);
    background->stopping = true;
    pthread_mutex_unlock(&background->mutex);
    pthread_cond_signal(&background->changed);
    pthread_join(background->thread, NULL);
    pthread_cond_destroy(&background->changed);
    pthread_mutex_destroy(&background->mutex);
    free(background);
}

void background_submit(Background *background, BackgroundJob *job) {
    job->next = NULL;
    pthread_mutex_lock(&background->mutex);
    *(background->first ? &background->last->next : &background->first) = job;
    background->last = job;
    pthread_mutex_unlock(&background->mutex);
    // After the unlock, so that a thread of low priority is not woken only to wait.
    pthread_cond_signal(&background->changed);
}

#include "daemon/service/errand.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The span is named as its thread is: "journal" for "atoll-journal".
static void work_traced(Errand *errand) {
    static const SpanKind jobs = {.category = "job"};
    char own[16] = "", name[sizeof own + TRACE_TEXT_SIZE];
    pthread_getname_np(pthread_self(), own, sizeof own);
    const char *dash = strchr(own, '-');
    snprintf(name, sizeof name, "%s%s%.*s", dash ? dash + 1 : own, errand->world ? " " : "", TRACE_TEXT_SIZE - 1,
             errand->world ? errand->world : "");
    Track track = errand->track = trace_join(errand->track.trace, gettid(), name);
    int64_t began = clock_now();
    errand->work(errand->context);
    track_end(track, &jobs, track.thread ? track.thread->name : NULL, began, NULL, 0);
    trace_release(track.trace);
}

static void run(void *context) {
    Errand *errand = context;
    Errands *home = errand->home;
    if (errand->track.trace)
        work_traced(errand);
    else
        errand->work(errand->context);
    // Release: the loop sees all of the work. From then on the errand is the loop's again.
    Errand *head = atomic_load_explicit(&home->returned, memory_order_relaxed);
    do errand->next = head;
    while (!atomic_compare_exchange_weak_explicit(&home->returned, &head, errand, memory_order_release,
                                                  memory_order_relaxed));
    server_wake(home->server);
}

void errand_send(Errands *errands, Errand *errand, Background *thread, void (*work)(void *), void (*finish)(void *),
                 void *context) {
    errand_send_for(NULL, errands, errand, thread, work, finish, context);
}

void errand_send_for(const char *world, Errands *errands, Errand *errand, Background *thread, void (*work)(void *),
                     void (*finish)(void *), void *context) {
    *errand = (Errand){work, finish, context, .job = {.run = run, .context = errand}, .home = errands, .world = world};
    if (errands->trace) errand->track.trace = trace_retain(errands->trace);
    errands->out++;
    background_submit(thread, &errand->job);
}

void errands_finish(Errands *errands) {
    if (errands->out == 0) return;
    Errand *errand = atomic_exchange_explicit(&errands->returned, NULL, memory_order_acquire);
    while (errand) {
        Errand *next = errand->next;
        errands->out--;
        errand->finish(errand->context);
        errand = next;
    }
}

#include "jobs/pool.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { WRITERS = 4, SPANS_EACH = 2000, ROOM = 5000 };

static const SpanKind KIND = {"test", "subject", "number"};

static void *write_spans(void *trace) {
    Track track = trace_join(trace, gettid(), "writer");
    for (uint64_t i = 0; i < SPANS_EACH; i++) track_end(track, &KIND, "span", track_now(track), "what", i);
    trace_release(trace);
    return NULL;
}

TEST(a_trace_is_read_as_threads_fill_it_and_counts_what_it_drops) {
    Trace *trace = trace_create(ROOM);
    pthread_t threads[WRITERS];
    for (int i = 0; i < WRITERS; i++) EXPECT(pthread_create(&threads[i], NULL, write_spans, trace_retain(trace)) == 0);
    uint64_t next[WRITERS] = {0};
    bool sound = true;
    for (uint32_t read = 0; read < ROOM;) {
        const TraceSpan *span = trace_span(trace, read);
        if (!span) continue;
        uint32_t writer = 0;
        while (!trace_thread(trace, writer) || trace_thread(trace, writer)->id != span->thread) writer++;
        sound &= span->number == next[writer]++ && span->begin <= span->end && strcmp(span->subject, "what") == 0;
        read++;
    }
    for (int i = 0; i < WRITERS; i++) pthread_join(threads[i], NULL);
    EXPECT(sound && !trace_is_shared(trace));
    EXPECT(trace_span_count(trace) == ROOM && trace_dropped(trace) == WRITERS * SPANS_EACH - ROOM);
    trace_release(trace);
}

TEST(a_trace_cuts_text_between_characters_and_bounds_its_threads) {
    Trace *trace = trace_create(TRACE_MAX_THREADS + 1);
    for (pid_t thread = 1; thread <= TRACE_MAX_THREADS + 1; thread++)
        track_end(trace_join(trace, thread, "one"), &KIND, "span", clock_now(), "世界世界世界世界世界世界世界世界", 0);
    EXPECT(trace_span_count(trace) == TRACE_MAX_THREADS && trace_dropped(trace) == 1);
    ck_assert_str_eq(trace_span(trace, 0)->subject, "世界世界世界世界世界世界世界");
    ck_assert_str_eq(trace_join(trace, 1, "another").thread->name, "one");
    trace_release(trace);
}

static void do_nothing(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)context, (void)begin, (void)end, (void)worker;
}

TEST(a_metered_pool_accounts_for_every_task) {
    enum { THREADS = 3, LOOPS = 200, TASKS = 50 };
    Pool *pool = pool_create(THREADS);
    Trace *trace = trace_create(LOOPS * THREADS * THREADS);
    int64_t time = 0, in_spans = 0, busy = 0;
    pool_meter(pool, (PoolMeter){"loop", &time, trace_join(trace, gettid(), "driver")});
    for (int i = 0; i < LOOPS; i++) pool_for(pool, TASKS, 1, do_nothing, NULL);
    pool_meter(pool, (PoolMeter){0});
    pool_for(pool, TASKS, 1, do_nothing, NULL);
    uint64_t tasks = 0;
    for (uint32_t i = 0; i < trace_span_count(trace); i++) {
        tasks += trace_span(trace, i)->number;
        in_spans += trace_span(trace, i)->end - trace_span(trace, i)->begin;
    }
    for (uint32_t worker = 0; worker < THREADS; worker++) {
        EXPECT(pool_busy_time(pool, worker) <= time);
        busy += pool_busy_time(pool, worker);
    }
    EXPECT(tasks == (uint64_t)LOOPS * TASKS && busy == in_spans && busy > 0);
    trace_release(trace);
    pool_destroy(pool);
}

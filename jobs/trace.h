// A trace is a bounded list of spans: what each thread did, from when to when. Any thread adds to it without a lock,
// and any may read what has been added. What finds it full is dropped, and counted.
#pragma once

#include "jobs/clock.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

enum { TRACE_MAX_THREADS = 1024, TRACE_TEXT_SIZE = 44 };

typedef struct Trace Trace;

// What spans of one sort are called, and what their subjects and numbers are; either of those may be NULL.
typedef struct {
    const char *category, *subject, *number;
} SpanKind;

typedef struct {
    const SpanKind *kind;
    const char *name;   // it outlasts the trace
    int64_t begin, end; // by clock_now
    uint64_t number;
    char subject[TRACE_TEXT_SIZE];
    _Atomic pid_t thread; // 0 until the rest is written
} TraceSpan;

typedef struct {
    char name[TRACE_TEXT_SIZE];
    _Atomic pid_t id; // 0 until the name is written
} TraceThread;

// One thread's way into a trace. A zeroed Track is off, and takes nothing.
typedef struct {
    Trace *trace;
    const TraceThread *thread; // NULL if there are too many
} Track;

// Memory is taken only as it fills. Returns NULL if there is no room for it.
Trace *trace_create(uint32_t spans);
// It starts with one reference, and the last to be released frees it, which can take milliseconds.
Trace *trace_retain(Trace *trace);
void trace_release(void *trace);
// Whether it has more than one. If not, all that the others added is there to be read.
bool trace_is_shared(const Trace *trace);

// For the thread with this id to call. The name that it gives first stays.
Track trace_join(Trace *trace, pid_t thread, const char *name);

// For a track that is on. `subject` is UTF-8, which is copied and may be cut short, or NULL.
void track_add(Track track, const SpanKind *kind, const char *name, int64_t begin, int64_t end, const char *subject,
               uint64_t number);

// When a span begins. A track that is off reads no clock.
static inline int64_t track_now(Track track) {
    return track.trace ? clock_now() : 0;
}

// Adds a span that ends now, unless the track is off. One that began before the trace is left out.
static inline void track_end(Track track, const SpanKind *kind, const char *name, int64_t begin, const char *subject,
                             uint64_t number) {
    if (track.trace) track_add(track, kind, name, begin, clock_now(), subject, number);
}

// When it was created.
int64_t trace_began(const Trace *trace);
uint64_t trace_dropped(const Trace *trace);

// How many there are, with those that are being written. For such a one, the two below give NULL.
uint32_t trace_span_count(const Trace *trace);
uint32_t trace_thread_count(const Trace *trace);
const TraceSpan *trace_span(const Trace *trace, uint32_t index);
const TraceThread *trace_thread(const Trace *trace, uint32_t index);

// A writer takes a place by counting it, fills it, and then marks it with a release store, which a reader acquires.
// The counts order nothing.
#include "jobs/trace.h"

#include "jobs/spin.h"

#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

struct Trace {
    int64_t began;
    uint32_t room; // for spans
    _Atomic uint32_t references;
    _Atomic uint64_t joined;
    TraceThread threads[TRACE_MAX_THREADS];
    alignas(APART) _Atomic uint64_t offered; // spans, the dropped ones too
    _Atomic uint64_t homeless;               // spans of threads that found no place
    alignas(APART) TraceSpan spans[];
};

static size_t trace_size(uint32_t spans) {
    return sizeof(Trace) + (size_t)spans * sizeof(TraceSpan);
}

// The heap might clear all of it at once, and a huge page takes long to clear too.
Trace *trace_create(uint32_t spans) {
    Trace *trace = mmap(NULL, trace_size(spans), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trace == MAP_FAILED) return NULL;
    madvise(trace, trace_size(spans), MADV_NOHUGEPAGE);
    trace->began = clock_now();
    trace->room = spans;
    trace->references = 1;
    return trace;
}

Trace *trace_retain(Trace *trace) {
    trace->references++;
    return trace;
}

void trace_release(void *trace) {
    Trace *released = trace;
    if (--released->references == 0) munmap(released, trace_size(released->room));
}

bool trace_is_shared(const Trace *trace) {
    return trace->references > 1;
}

// Into zeroed memory. It cuts between characters.
static void copy_text(char to[TRACE_TEXT_SIZE], const char *from) {
    size_t size = strnlen(from, TRACE_TEXT_SIZE - 1);
    while (size > 0 && (from[size] & 0xC0) == 0x80) size--;
    memcpy(to, from, size);
}

Track trace_join(Trace *trace, pid_t thread, const char *name) {
    for (uint32_t i = 0, count = trace_thread_count(trace); i < count; i++)
        if (atomic_load_explicit(&trace->threads[i].id, memory_order_acquire) == thread)
            return (Track){trace, &trace->threads[i]};
    uint64_t index = atomic_fetch_add_explicit(&trace->joined, 1, memory_order_relaxed);
    if (index >= TRACE_MAX_THREADS) return (Track){trace, NULL};
    copy_text(trace->threads[index].name, name);
    atomic_store_explicit(&trace->threads[index].id, thread, memory_order_release);
    return (Track){trace, &trace->threads[index]};
}

void track_add(Track track, const SpanKind *kind, const char *name, int64_t begin, int64_t end, const char *subject,
               uint64_t number) {
    Trace *trace = track.trace;
    if (begin < trace->began) return;
    uint64_t index =
        atomic_fetch_add_explicit(track.thread ? &trace->offered : &trace->homeless, 1, memory_order_relaxed);
    if (!track.thread || index >= trace->room) return;
    TraceSpan *span = &trace->spans[index];
    span->kind = kind;
    span->name = name;
    span->begin = begin;
    span->end = end;
    span->number = number;
    if (subject) copy_text(span->subject, subject);
    atomic_store_explicit(&span->thread, track.thread->id, memory_order_release);
}

int64_t trace_began(const Trace *trace) {
    return trace->began;
}

uint64_t trace_dropped(const Trace *trace) {
    uint64_t offered = trace->offered;
    return trace->homeless + (offered > trace->room ? offered - trace->room : 0);
}

uint32_t trace_span_count(const Trace *trace) {
    uint64_t offered = trace->offered;
    return offered < trace->room ? (uint32_t)offered : trace->room;
}

uint32_t trace_thread_count(const Trace *trace) {
    uint64_t joined = trace->joined;
    return joined < TRACE_MAX_THREADS ? (uint32_t)joined : TRACE_MAX_THREADS;
}

const TraceSpan *trace_span(const Trace *trace, uint32_t index) {
    return atomic_load_explicit(&trace->spans[index].thread, memory_order_acquire) ? &trace->spans[index] : NULL;
}

const TraceThread *trace_thread(const Trace *trace, uint32_t index) {
    return atomic_load_explicit(&trace->threads[index].id, memory_order_acquire) ? &trace->threads[index] : NULL;
}

// A trace, and its spans as the events of Chrome's Trace Event Format.
#include "daemon/service/authority/roster.h"
#include "daemon/service/profile/tracing.h"

#include <unistd.h>

// About 0.1 ms of packing.
enum { EVENTS_IN_A_PAGE = 384 };

// How long after its end a trace waits for the spans of errands that were under way.
#define STRAGGLERS_TIME CLOCK_SECOND

static bool start(Call *call, const void *given) {
    const TraceParams *params = given;
    Host *host = params->ticks.given ? host_require(call->service, call->world, "world", call->refusal) : NULL;
    if (params->ticks.given && !host) return false;
    const Caller *owner = call->service->tracing ? call->service->tracing->owner : NULL;
    if (owner && owner != call->caller && owner->role >= call->caller->role && !connection_gone(owner->connection))
        return refuse(call->refusal, REFUSED_EXISTS, NULL, "the daemon has one trace at a time, and %s has it",
                      caller_label(owner).string);
    return tracing_start(call, params, host);
}

static Tracing *own_tracing(const Call *call) {
    Tracing *tracing = call->service->tracing;
    if (tracing && tracing->owner == call->caller) return tracing;
    refuse(call->refusal, REFUSED_NOT_FOUND, NULL,
           "this connection has no trace: it began none, has read it, or has lost it to a higher role");
    return NULL;
}

static bool stop(Call *call, const void *given) {
    (void)given;
    if (!own_tracing(call)) return false;
    tracing_stop(call->service, TRACE_STOPPED);
    return true;
}

// In eighths, which are exact both in binary and in nanoseconds. However a viewer adds a duration to a start, spans
// that meet then do not overlap.
static double microseconds(const Trace *trace, int64_t time) {
    int64_t eighths = (time - trace_began(trace)) / (CLOCK_MICROSECOND / 8);
    return (double)eighths / 8;
}

// Its args are to follow, after `more` other entries.
static void begin_event(msgpack_packer *out, const char *phase, const char *name, pid_t process, pid_t thread,
                        uint32_t more) {
    msgpack_pack_map(out, 5 + more);
    put_string(out, "ph", phase);
    put_string(out, "name", name);
    put_integer(out, "pid", (uint64_t)process);
    put_integer(out, "tid", (uint64_t)thread);
}

static void pack_span(msgpack_packer *out, const Trace *trace, pid_t process, const TraceSpan *span) {
    begin_event(out, "X", span->name, process, span->thread, 3);
    put_string(out, "cat", span->kind->category);
    put_number(out, "ts", microseconds(trace, span->begin));
    put_number(out, "dur", microseconds(trace, span->end) - microseconds(trace, span->begin));
    bool has_subject = span->subject[0] != '\0', has_number = span->kind->number != NULL;
    put_map(out, "args", has_subject + has_number);
    if (has_subject) put_string(out, span->kind->subject, span->subject);
    if (has_number) put_integer(out, span->kind->number, span->number);
}

static void pack_name(msgpack_packer *out, const char *what, pid_t process, pid_t thread, const char *name) {
    begin_event(out, "M", what, process, thread, 0);
    put_map(out, "args", 1);
    put_string(out, "name", name);
}

static bool is_settled(const Tracing *tracing) {
    if (tracing->state == TRACE_RUNNING) return false;
    return !trace_is_shared(tracing->trace) || clock_now() > tracing->end + STRAGGLERS_TIME;
}

// The spans come first, since each one's thread is named by the time that it is there. Returns whether that is all.
static bool put_events(msgpack_packer *out, Tracing *tracing) {
    const Trace *trace = tracing->trace;
    bool settled = is_settled(tracing);
    uint32_t room = settled ? EVENTS_IN_A_PAGE : 0, span_end = tracing->spans_read, thread_end = tracing->threads_read;
    for (; room > 0 && span_end < trace_span_count(trace) && trace_span(trace, span_end); room--) span_end++;
    for (; room > 0 && thread_end < trace_thread_count(trace) && trace_thread(trace, thread_end); room--) thread_end++;
    bool done = settled && span_end == trace_span_count(trace) && thread_end == trace_thread_count(trace);

    pid_t process = getpid();
    put_list(out, "events", span_end - tracing->spans_read + thread_end - tracing->threads_read + done);
    while (tracing->spans_read < span_end) pack_span(out, trace, process, trace_span(trace, tracing->spans_read++));
    while (tracing->threads_read < thread_end) {
        const TraceThread *thread = trace_thread(trace, tracing->threads_read++);
        pack_name(out, "thread_name", process, thread->id, thread->name);
    }
    if (done) pack_name(out, "process_name", process, process, "atolld");
    return done;
}

static bool read_trace(Call *call, const void *given) {
    (void)given;
    Tracing *tracing = own_tracing(call);
    if (!tracing) return false;
    if (tracing->state == TRACE_RUNNING) tracing_tend(call->service);
    int64_t end = tracing->state == TRACE_RUNNING ? clock_now() : tracing->end;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 6);
    put_string(out, "state", schema_trace_state.choices[tracing->state]);
    bool done = put_events(out, tracing);
    put_flag(out, "done", done);
    put_number(out, "seconds", (double)(end - trace_began(tracing->trace)) / CLOCK_SECOND);
    put_integer(out, "spans", done ? tracing->spans_read : trace_span_count(tracing->trace));
    put_integer(out, "dropped", trace_dropped(tracing->trace));
    call->caller->effects++;
    if (done) tracing_forget(call->service);
    return true;
}

const Command trace_commands[] = {
    {"trace.start", start, ON_LOOP},
    {"trace.stop", stop, ON_LOOP},
    {"trace.read", read_trace, ON_LOOP},
    {0},
};

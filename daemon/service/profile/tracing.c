#include "daemon/service/profile/tracing.h"

#include "daemon/base/memory.h"

#include <unistd.h>

static uint64_t steps_of(const Host *host) {
    return host->away ? host->summary.step_times.count : host->realm->step_times.count;
}

bool tracing_start(Call *call, const TraceParams *params, Host *host) {
    Service *service = call->service;
    Hold room = {0};
    if (!budget_hold(&service->budget, &room, params->spans.integer * sizeof(TraceSpan), call->refusal)) return false;
    Trace *trace = trace_create((uint32_t)params->spans.integer);
    if (!trace) {
        budget_release(&service->budget, &room);
        return refuse(call->refusal, REFUSED_LIMIT, "spans", "there is no memory for so many");
    }
    if (service->tracing) tracing_forget(service);
    service->tracing = memory_allocate(1, sizeof(Tracing));
    *service->tracing = (Tracing){.trace = trace,
                                  .owner = call->caller,
                                  .room = room,
                                  .end = trace_began(trace) + llround(params->seconds.number * CLOCK_SECOND),
                                  .world = host ? host->id : 0,
                                  .last_step = host ? steps_of(host) + params->ticks.integer : 0};
    service->track = trace_join(trace, gettid(), "loop");
    service->errands.trace = trace;
    return true;
}

void tracing_stop(Service *service, TraceState why) {
    Tracing *tracing = service->tracing;
    if (tracing->state != TRACE_RUNNING) return;
    tracing->state = why;
    tracing->end = clock_now();
    budget_release(&service->budget, &tracing->room);
    service->track = (Track){0};
    service->errands.trace = NULL;
}

// A world that is gone will take no more.
static bool has_its_ticks(const Service *service, const Tracing *tracing) {
    for (uint32_t i = 0; i < service->hosts.count; i++)
        if (service->hosts.items[i]->id == tracing->world)
            return steps_of(service->hosts.items[i]) >= tracing->last_step;
    return true;
}

void tracing_tend(Service *service) {
    const Tracing *tracing = service->tracing;
    if (trace_dropped(tracing->trace) > 0)
        tracing_stop(service, TRACE_FULL);
    else if (clock_now() >= tracing->end || (tracing->world && has_its_ticks(service, tracing)))
        tracing_stop(service, TRACE_STOPPED);
}

void tracing_forget(Service *service) {
    tracing_stop(service, TRACE_STOPPED);
    service_discard(service, trace_release, service->tracing->trace);
    free(service->tracing);
    service->tracing = NULL;
}

bool tracing_run_command(Call *call, const Invocation *invocation, const Track *track) {
    static const SpanKind commands = {"command", "client", "connection"};
    const char *method = invocation->method->name.data;
    Pool *pool = track == &call->service->track ? call->service->pool : NULL;
    int64_t began = clock_now(), shared = 0;
    if (pool) pool_meter(pool, (PoolMeter){method, &shared, *track});
    bool done = command_run(call, invocation);
    if (pool) pool_meter(pool, (PoolMeter){0});
    track_end(*track, &commands, method, began, call->caller->name, call->caller->id);
    return done;
}

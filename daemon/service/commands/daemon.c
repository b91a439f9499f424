#include "daemon/service/command.h"
#include "schemas/explain.h"

#include <unistd.h>

static bool hello(Call *call, const void *given) {
    const HelloParams *params = given;
    Caller *caller = call->caller;
    if (params->role.given && params->role.integer > caller->role)
        return refuse(call->refusal, REFUSED_DENIED, "role", "this connection is %s, and can only lower its role",
                      role_name(caller->role));
    if (params->role.given) caller->role = (Role)params->role.integer;
    msgpack_pack_map(call->out, 3);
    put_integer(call->out, "protocol", PROTOCOL_VERSION);
    put_string(call->out, "version", ATOLL_VERSION);
    put_string(call->out, "role", role_name(caller->role));
    return true;
}

static bool api(Call *call, const void *given) {
    (void)given;
    schema_pack_api(call->out);
    return true;
}

// What a batch has used up.
typedef struct {
    size_t output_start;
    uint32_t heavy_calls;
} BatchBudget;

static bool run_entry(Call call, const msgpack_object *entry, BatchBudget *budget) {
    Text name;
    const msgpack_object *params = NULL;
    Invocation invocation;
    if (!batch_entry(entry, &name, &params))
        return refuse(call.refusal, REFUSED_BAD_REQUEST, NULL, "a call in a batch is [method, params]");
    if (call_output_size(&call) - budget->output_start > MAX_BATCH_REPLY_SIZE)
        return refuse(call.refusal, REFUSED_LIMIT, NULL, "the batch's results have passed %d bytes",
                      MAX_BATCH_REPLY_SIZE);
    if (!command_decode(name, params, &invocation, call.refusal)) return false;
    if (invocation.method->alone)
        return refuse(call.refusal, REFUSED_INVALID, NULL, "%s cannot be in a batch", invocation.method->name.data);
    if (invocation.method->heavy && ++budget->heavy_calls > MAX_BATCH_HEAVY_CALLS)
        return refuse(call.refusal, REFUSED_LIMIT, NULL, "a batch holds at most %d calls as costly as %s",
                      MAX_BATCH_HEAVY_CALLS, invocation.method->name.data);
    call.deadline = CLOCK_NEVER;
    bool done;
    do done = command_run(&call, &invocation);
    while (call.task.unfinished);
    task_end(&call.task);
    return done;
}

static bool batch(Call *call, const void *given) {
    const msgpack_object *calls = ((const BatchParams *)given)->calls.object;
    BatchBudget budget = {.output_start = call_output_size(call)};
    msgpack_pack_array(call->out, object_count(calls));
    for (uint32_t i = 0; i < object_count(calls); i++) {
        msgpack_pack_map(call->out, 1);
        size_t start = call_output_size(call);
        pack_string(call->out, "result");
        if (run_entry(*call, &calls->via.array.ptr[i], &budget)) continue;
        call_cut_output(call, start);
        pack_string(call->out, "error");
        pack_refusal(call->out, call->refusal);
    }
    return true;
}

static bool status(Call *call, const void *given) {
    (void)given;
    const Service *service = call->service;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 9);
    put_integer(out, "pid", (uint64_t)getpid());
    put_string(out, "version", ATOLL_VERSION);
    put_integer(out, "protocol", PROTOCOL_VERSION);
    put_string(out, "io", server_io_name(service->server));
    put_string(out, "simd", simd_name(service->simd));
    put_integer(out, "threads", pool_threads(service->pool));
    put_integer(out, "connections", service->connections);
    put_integer(out, "worlds", service->hosts.count);
    put_number(out, "uptime", (double)(clock_now() - service->started) / CLOCK_SECOND);
    return true;
}

static bool stop(Call *call, const void *given) {
    (void)given;
    service_stop(call->service);
    return true;
}

const Command daemon_commands[] = {
    {"hello", hello, ON_LOOP},          {"api", api, ON_LOOP},          {"batch", batch, ON_LOOP},
    {"daemon.status", status, ON_LOOP}, {"daemon.stop", stop, ON_LOOP}, {0},
};

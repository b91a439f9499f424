#include "daemon/service/authority/roster.h"
#include "daemon/service/command.h"
#include "daemon/service/journal/store.h"
#include "ipc/lane.h"
#include "schemas/explain.h"

#include <errno.h>
#include <unistd.h>

static bool hello(Call *call, const void *given) {
    const HelloParams *params = given;
    Caller *caller = call->caller;
    if (params->role.given && params->role.integer > caller->role)
        return refuse(call->refusal, REFUSED_DENIED, "role", "this connection is %s, and can only lower its role",
                      role_name(caller->role));
    if (params->role.given) caller->role = (Role)params->role.integer;
    if (params->name.given) {
        memcpy(caller->name, params->name.text.data, params->name.text.size);
        caller->name[params->name.text.size] = '\0';
    }
    if (caller->role != ROLE_AUTHORITY && caller->connection) {
        connection_yield(caller->connection);
        roster_note_leaving(call->service, caller->id);
    }
    msgpack_pack_map(call->out, 4);
    put_integer(call->out, "connection", caller->id);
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

static bool open_lane(Call *call, const void *given) {
    (void)given;
    int result = connection_offer_lane(call->caller->connection);
    if (result == -EEXIST) return refuse(call->refusal, REFUSED_EXISTS, NULL, "this connection is in its lane already");
    if (result == -ENOBUFS) return refuse(call->refusal, REFUSED_LIMIT, NULL, "there is no memory to spare for a lane");
    if (result < 0) return refuse(call->refusal, REFUSED_IO, NULL, "cannot make a lane: %s", strerror(-result));
    call->descriptor = result;
    msgpack_pack_map(call->out, 3);
    put_integer(call->out, "version", LANE_VERSION);
    put_integer(call->out, "file_size", LANE_FILE_SIZE);
    put_integer(call->out, "capacity", LANE_CAPACITY);
    return true;
}

static bool status(Call *call, const void *given) {
    (void)given;
    Service *service = call->service;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 14);
    put_integer(out, "pid", (uint64_t)getpid());
    put_string(out, "version", ATOLL_VERSION);
    put_integer(out, "protocol", PROTOCOL_VERSION);
    put_string(out, "io", server_io_name(service->server));
    put_string(out, "simd", simd_name(service->simd));
    put_integer(out, "threads", pool_threads(service->pool));
    put_integer(out, "connections", service->connections);
    put_integer(out, "worlds", service->hosts.count);
    put_integer(out, "rejected", service->rejected);
    put_integer(out, "spare_memory", budget_measure(&service->budget));
    put_integer(out, "memory", (uint64_t)service->budget.resident);
    pack_string(out, "limits");
    limits_pack(out, &service->limits);
    pack_string(out, "state_dir");
    if (service->store)
        store_pack_status(service->store, out);
    else
        msgpack_pack_nil(out);
    put_number(out, "uptime", (double)(clock_now() - service->started) / CLOCK_SECOND);
    return true;
}

static bool stop(Call *call, const void *given) {
    (void)given;
    service_stop(call->service);
    return true;
}

const Command daemon_commands[] = {
    {"hello", hello, ON_LOOP},
    {"api", api, ON_LOOP},
    {"batch", batch_command, ON_LOOP},
    {"daemon.status", status, ON_LOOP},
    {"daemon.stop", stop, ON_LOOP},
    {"lane.open", open_lane, ON_LOOP},
    {0},
};

#include "tests/fuzz/support/sandbox.h"

#include "daemon/base/memory.h"
#include "daemon/service/host.h"
#include "ipc/connection.h"
#include "ipc/json.h"
#include "ipc/message.h"
#include "schemas/params_snapshot_file.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/simulation.h"
#include "tests/physics/audit.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_TURNS_AWAITED = 12, TURNS_OF_A_BUILD = 2 };

void sandbox_open(Sandbox *sandbox, msgpack_zone *zone) {
    *sandbox = (Sandbox){.zone = zone, .remembered = NODE_MAP};
    sandbox->traces = getenv("ATOLL_FUZZ_TRACE") != NULL;
    for (uint32_t i = 0; i < SANDBOX_CLIENTS; i++) sandbox->clients[i].socket = -1;
    Limits limits = limits_default();
    limits.worlds = 6;
    limits.cosmetic_worlds = 3;
    limits.bodies = 200;
    limits.contacts = 1000;
    limits.memory = UINT64_C(2) << 30;
    // Nothing can connect to this listener.
    sandbox->options = (ServiceOptions){.listener = eventfd(0, EFD_CLOEXEC),
                                        .threads = 1,
                                        .simd = simd_best(),
                                        .io = SERVER_IO_EPOLL,
                                        .paused = true,
                                        .limits = limits};
    Refusal refusal;
    sandbox->service = service_create(&sandbox->options, &refusal);
    if (!sandbox->service) fuzz_fail("the daemon does not start: %s", refusal.message);
}

// These two stand in for Check, through which the audit fails.
void fail_check(const char *file, int line) __asm__("_ck_assert_failed");

void fail_check(const char *file, int line) {
    fuzz_fail("a world fails the check at %s:%d", file, line);
}

void test_expect_near(double value, double right, double tolerance, const char *text, const char *file, int line) {
    if (!(fabs(value - right) <= tolerance)) fuzz_fail("%s is %g, not %g, at %s:%d", text, value, right, file, line);
}

void sandbox_close(Sandbox *sandbox) {
    Service *service = sandbox->service;
    for (uint32_t i = 0; i < SANDBOX_CLIENTS; i++) sandbox_hang_up(sandbox, i);
    while (simulation_run_jobs() || service->errands.out > 0) errands_finish(&service->errands);
    for (uint32_t i = 0; i < service->hosts.count; i++)
        (sandbox->lenient ? audit_records : audit_world)(service->hosts.items[i]->realm->world);
    if (!service_destroy(service)) fuzz_fail("the daemon ends with work under way");
    close(sandbox->options.listener);
    array_free(&sandbox->methods);
}

void sandbox_trace(const Sandbox *sandbox, const char *label, const Node *value) {
    if (!sandbox->traces) return;
    char *json = json_from_msgpack(value, JSON_STYLE_LINE);
    fprintf(stderr, "%s %s\n", label, json);
    free(json);
}

static void trace(const Sandbox *sandbox, const Client *client, char way, const Node *message) {
    sandbox_trace(sandbox, (char[]){(char)('0' + (client - sandbox->clients)), way, '\0'}, message);
}

static void connect_client(Sandbox *sandbox, Client *client) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0) fuzz_fail("descriptors leak");
    client->socket = ends[0];
    connection_open(sandbox->service->server, ends[1]);
}

void sandbox_send(Sandbox *sandbox, uint32_t client_index, Text method, Node params) {
    Client *client = &sandbox->clients[client_index];
    if (client->socket < 0) connect_client(sandbox, client);
    Node list = {MSGPACK_OBJECT_ARRAY, .via.array = {1, &params}};
    Node parts[] = {node_integer(0), node_integer(sandbox->methods.count), node_text(method), list};
    Node request = {MSGPACK_OBJECT_ARRAY, .via.array = {COUNT_OF(parts), parts}};
    trace(sandbox, client, '>', &request);
    node_encode(&client->unsent, request);
    client->awaited++;
    array_push(&sandbox->methods, schema_find_method(method, &(Refusal){0}));
}

void sandbox_hang_up(Sandbox *sandbox, uint32_t client_index) {
    Client *client = &sandbox->clients[client_index];
    if (client->socket >= 0) close(client->socket);
    msgpack_sbuffer_destroy(&client->unsent);
    msgpack_sbuffer_destroy(&client->unread);
    *client = (Client){.socket = -1};
}

static void check_result(const SchemaMethod *method, const Node *result) {
    Refusal refusal;
    if (!method->result || (method->access != ACCESS_READ && object_find(result, "queued"))) return;
    if (!schema_check(method->result, result, &refusal))
        fuzz_fail("the result of %s breaks its schema: %s: %s", method->name.data, refusal.field, refusal.message);
}

static void remember(Sandbox *sandbox, const SchemaMethod *method, const Node *result) {
    for (uint32_t i = 0; method->result && i < method->result->field_count; i++) {
        const char *key = method->result->fields[i].name.data;
        const Node *value = object_find(result, key);
        if (value && object_is_text(value)) map_put(sandbox->zone, &sandbox->remembered, key, *value);
    }
}

static void take_message(Sandbox *sandbox, Client *client, Node message) {
    enum { NOTIFICATION_PARTS = 3, REPLY_PARTS = 4 };
    trace(sandbox, client, '<', &message);
    uint32_t parts = message.type == MSGPACK_OBJECT_ARRAY ? message.via.array.size : 0;
    if (parts == NOTIFICATION_PARTS) return;
    if (parts != REPLY_PARTS || client->awaited-- == 0) fuzz_fail("the daemon sent a stray message");
    sandbox->error = message.via.array.ptr[2];
    sandbox->result = message.via.array.ptr[3];
    if (sandbox->error.type != MSGPACK_OBJECT_NIL) return;
    const SchemaMethod *method = sandbox->methods.items[message.via.array.ptr[1].via.u64];
    if (!sandbox->lenient) check_result(method, &sandbox->result);
    remember(sandbox, method, &sandbox->result);
}

static void consume(msgpack_sbuffer *buffer, size_t size) {
    memmove(buffer->data, buffer->data + size, buffer->size -= size);
}

static void receive(Sandbox *sandbox, Client *client) {
    char block[1 << 14];
    msgpack_sbuffer *unread = &client->unread;
    for (ssize_t size; (size = read(client->socket, block, sizeof block)) > 0;)
        msgpack_sbuffer_write(unread, block, (size_t)size);
    while (unread->size > 0) {
        Framing framing = {0};
        FramingStatus status = framing_scan(&framing, &FRAMING_DEFAULT_LIMITS, unread->data, unread->size);
        if (status == FRAMING_INCOMPLETE) return;
        if (status != FRAMING_COMPLETE) fuzz_fail("the daemon sent what its own framing refuses");
        take_message(sandbox, client, node_decode(sandbox->zone, unread->data, framing.size));
        consume(unread, framing.size);
    }
}

void sandbox_turn(Sandbox *sandbox) {
    for (Client *client = sandbox->clients; client < sandbox->clients + SANDBOX_CLIENTS; client++) {
        ssize_t sent = client->unsent.size ? write(client->socket, client->unsent.data, client->unsent.size) : 0;
        if (sent > 0) consume(&client->unsent, (size_t)sent);
    }
    server_wake(sandbox->service->server);
    service_turn(sandbox->service);
    for (Client *client = sandbox->clients; client < sandbox->clients + SANDBOX_CLIENTS; client++)
        if (client->socket >= 0) receive(sandbox, client);
}

bool sandbox_await(Sandbox *sandbox, uint32_t client) {
    const Host *host = sandbox->service->hosts.items[0];
    uint32_t most = MOST_TURNS_AWAITED + (host->away ? 0 : TURNS_OF_A_BUILD * host->realm->backlog.pending);
    for (uint32_t turn = 0; turn < most && sandbox->clients[client].awaited > 0; turn++) {
        sandbox_turn(sandbox);
        simulation_run_jobs();
    }
    return sandbox->clients[client].awaited == 0;
}

const Node *sandbox_call(Sandbox *sandbox, const char *method, Node params) {
    sandbox_send(sandbox, 0, text_of(method), params);
    if (!sandbox_await(sandbox, 0) || sandbox->error.type != MSGPACK_OBJECT_NIL) return NULL;
    Node *result = zone_allocate(sandbox->zone, 1, sizeof *result);
    *result = sandbox->result;
    return result;
}

const Node *sandbox_ask(Sandbox *sandbox, const char *method, const char *params) {
    return sandbox_call(sandbox, method, node_of(sandbox->zone, params));
}

static const Node *required(const Sandbox *sandbox, const char *method, const Node *result) {
    if (!result) fuzz_fail("%s failed: %s", method, json_from_msgpack(&sandbox->error, JSON_STYLE_LINE));
    return result;
}

const Node *sandbox_require(Sandbox *sandbox, const char *method, const char *params) {
    return required(sandbox, method, sandbox_ask(sandbox, method, params));
}

void sandbox_load(Sandbox *sandbox, Node scene) {
    Node params = NODE_MAP;
    map_put(sandbox->zone, &params, "scene", scene);
    required(sandbox, "world.load", sandbox_call(sandbox, "world.load", params));
}

void sandbox_exercise(Sandbox *sandbox) {
    static const char *const reads[] = {"world.state",  "world.hash",  "world.describe",   "world.delta",
                                        "joint.states", "joint.loads", "ragdoll.list",     "surface.list",
                                        "events.read",  "queue.list",  "character.states", "skateboard.states",
                                        "soft.list"};
    // With boosts and echoes, a tick of the most substeps can take thousands of sweeps.
    const WorldSettings *settings = world_settings(sandbox->service->hosts.items[0]->realm->world);
    bool costly = settings->substeps > 8 || settings->soft_substeps * settings->soft_iterations > 8;
    sandbox_require(sandbox, "world.step", costly ? "{}" : "{'ticks': 10}");
    for (size_t i = 0; i < COUNT_OF(reads); i++) sandbox_send(sandbox, 0, text_of(reads[i]), NODE_MAP);
    sandbox_ask(sandbox, "query.sweep",
                "{'origin': [-40, 9, 0], 'direction': [5, -1, 0], 'shape': {'type': 'sphere', 'radius': 2}}");
}

Node sandbox_save(Sandbox *sandbox) {
    sandbox_require(sandbox, "snapshot.export", "{}");
    char *file = NULL;
    size_t size = 0;
    for (bool more = true; more;) {
        Node params = NODE_MAP;
        map_put(sandbox->zone, &params, "offset", node_integer(size));
        const Node *page = required(sandbox, "snapshot.download", sandbox_call(sandbox, "snapshot.download", params));
        msgpack_object_bin chunk = object_find(page, "data")->via.bin;
        file = memory_resize(file, size + chunk.size, 1);
        memcpy(file + size, chunk.ptr, chunk.size);
        size += chunk.size;
        more = object_find(page, "next") != NULL;
    }
    Node whole = node_bytes(memcpy(zone_allocate(sandbox->zone, size, 1), file, size), size);
    free(file);
    return whole;
}

const Node *sandbox_restore(Sandbox *sandbox, Node file) {
    for (size_t offset = 0; offset < file.via.bin.size; offset += MAX_SNAPSHOT_CHUNK) {
        size_t left = file.via.bin.size - offset, size = left < MAX_SNAPSHOT_CHUNK ? left : MAX_SNAPSHOT_CHUNK;
        Node params = NODE_MAP;
        map_put(sandbox->zone, &params, "offset", node_integer(offset));
        map_put(sandbox->zone, &params, "data", node_bytes(file.via.bin.ptr + offset, size));
        sandbox_call(sandbox, "snapshot.upload", params);
    }
    const Node *result = sandbox_ask(sandbox, "snapshot.import", "{'name': 'file'}");
    if (result) sandbox_require(sandbox, "snapshot.restore", "{'name': 'file'}");
    return result;
}

void sandbox_check_saving(Sandbox *sandbox) {
    const Node *result = required(sandbox, "snapshot.import", sandbox_restore(sandbox, sandbox_save(sandbox)));
    if (!object_find(result, "exact")->via.boolean) fuzz_fail("a world came back from its file with another hash");
}

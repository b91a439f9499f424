// A script of calls from several connections to a whole daemon, with ticks between them. It is a MessagePack list of
// [client, what follows, [method, params]]. A refused call must leave the world's hash as it was.
#include "daemon/service/host.h"
#include "ipc/message.h"
#include "schemas/params_clones.h"
#include "tests/fuzz/support/invent.h"
#include "tests/fuzz/support/sandbox.h"
#include "tests/fuzz/support/simulation.h"

enum { MOST_LINES = 48, SEED_LINES = 12, MOST_CLONES = 64 };

typedef enum {
    THEN_AWAIT,    // its reply
    THEN_STEP,     // the same, and then the main world
    THEN_IDLE,     // the same, and then let running worlds tick
    THEN_PIPELINE, // send the next at once
    THEN_OVERTAKE, // send the next while other threads still have this one's work
    THEN_HANG_UP,  // likewise, and close the connection
    SEQUELS,
} Sequel;

typedef struct {
    uint32_t client;
    Sequel sequel;
    Text method;
    Node *params;
} Line;

static bool read_line(const Node *node, Line *line) {
    if (node->type != MSGPACK_OBJECT_ARRAY || object_count(node) != 3) return false;
    const Node *parts = node->via.array.ptr, *call = &parts[2];
    uint64_t client = 0, sequel = 0;
    if (!message_unsigned(&parts[0], &client) || !message_unsigned(&parts[1], &sequel)) return false;
    if (call->type != MSGPACK_OBJECT_ARRAY || object_count(call) != 2 || !object_is_text(call->via.array.ptr))
        return false;
    *line =
        (Line){client % SANDBOX_CLIENTS, sequel % SEQUELS, object_text(call->via.array.ptr), &call->via.array.ptr[1]};
    return true;
}

static Node make_line(msgpack_zone *zone, uint32_t client, Sequel sequel, Node call) {
    Node line = NODE_LIST;
    list_add(zone, &line, node_integer(client));
    list_add(zone, &line, node_integer(sequel));
    list_add(zone, &line, call);
    return line;
}

// Running

// Replaces each "$KEY" with what a result last had under that key, such as a cursor or a delta.
static void fill_echoes(const Sandbox *sandbox, Node *node) {
    char key[32];
    if (node->type == MSGPACK_OBJECT_ARRAY)
        for (uint32_t i = 0; i < object_count(node); i++) fill_echoes(sandbox, &node->via.array.ptr[i]);
    if (node->type == MSGPACK_OBJECT_MAP)
        for (uint32_t i = 0; i < object_count(node); i++) fill_echoes(sandbox, &node->via.map.ptr[i].val);
    if (!message_copy_text(node, key, sizeof key) || key[0] != '$') return;
    const Node *echo = object_find(&sandbox->remembered, key + 1);
    *node = echo ? *echo : (Node){0};
}

// A full set takes most of a minute under the sanitizers, which would pass for a hang.
static void thin_clones(msgpack_zone *zone, Line line) {
    uint64_t count = 0;
    if (text_equal(line.method, text_of("clones.create")) &&
        message_unsigned(object_find(line.params, "count"), &count) && count > MOST_CLONES && count <= MAX_CLONES)
        map_put(zone, line.params, "count", node_integer(MOST_CLONES));
}

typedef struct {
    Sandbox sandbox;
    bool overlapped; // a line has gone ahead of the reply to another
} Run;

// A `world.step` may ask for hours of work. Pausing the world cancels it, and lets the script go on.
static void await(Run *run, uint32_t client) {
    if (sandbox_await(&run->sandbox, client)) return;
    run->overlapped = true;
    Service *service = run->sandbox.service;
    for (uint32_t i = 0; i < service->hosts.count; i++) host_set_paused(service->hosts.items[i], true);
}

// Of the main world, or 0 if something but the next line may change it.
static uint64_t hash_at_rest(const Run *run) {
    const Host *host = run->sandbox.service->hosts.items[0];
    return run->overlapped || !host->paused || host->away || host_awaits_builds(host) ? 0 : realm_hash(host->realm);
}

static void run_line(Run *run, Line line) {
    Sandbox *sandbox = &run->sandbox;
    run->overlapped |= line.sequel >= THEN_PIPELINE;
    uint64_t before = hash_at_rest(run);
    fill_echoes(sandbox, line.params);
    thin_clones(sandbox->zone, line);
    sandbox_send(sandbox, line.client, line.method, *line.params);
    if (line.sequel <= THEN_IDLE) await(run, line.client);
    if (before && !run->overlapped && sandbox->error.type != MSGPACK_OBJECT_NIL && hash_at_rest(run) != before)
        fuzz_fail("a refused %.*s changed the world", (int)line.method.size, line.method.data);
    if (line.sequel == THEN_STEP) {
        sandbox_send(sandbox, line.client, text_of("world.step"), NODE_MAP);
        await(run, line.client);
    }
    if (line.sequel == THEN_IDLE) simulation_pass_time(20 * CLOCK_MILLISECOND);
    if (line.sequel == THEN_IDLE || line.sequel >= THEN_OVERTAKE) sandbox_turn(sandbox);
    if (line.sequel == THEN_HANG_UP) sandbox_hang_up(sandbox, line.client);
}

// Whatever state the script has left must bear a tick, and come back from a file.
static void finish(Run *run) {
    Sandbox *sandbox = &run->sandbox;
    for (uint32_t i = 0; i < SANDBOX_CLIENTS; i++) await(run, i);
    for (uint32_t i = 0; i < SANDBOX_CLIENTS; i++) sandbox_hang_up(sandbox, i);
    sandbox_turn(sandbox);
    sandbox_ask(sandbox, "world.pause", "{}");
    if (sandbox_ask(sandbox, "world.step", "{}") && sandbox->service->connections == 1) sandbox_check_saving(sandbox);
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    Node script = node_decode(zone, bytes, size);
    if (script.type != MSGPACK_OBJECT_ARRAY) return;
    Run run = {0};
    sandbox_open(&run.sandbox, zone);
    Line line;
    for (uint32_t i = 0; i < object_count(&script) && i < MOST_LINES; i++)
        if (read_line(&script.via.array.ptr[i], &line)) run_line(&run, line);
    finish(&run);
    sandbox_close(&run.sandbox);
}

// Inventing

static const SchemaMethod *method_of(const Node *node, Line *line) {
    return read_line(node, line) ? schema_find_method(line->method, &(Refusal){0}) : NULL;
}

static void learn(Inventor *inventor, const Node *script) {
    Line line;
    for (uint32_t i = 0; i < object_count(script); i++) {
        const SchemaMethod *method = method_of(&script->via.array.ptr[i], &line);
        if (method) inventor_learn(inventor, slot_of_params(method), line.params);
    }
}

static Node invent_line(Inventor *inventor, Node call) {
    Random *random = inventor->random;
    uint32_t client = one_in(random, 4) ? random_below(random, SANDBOX_CLIENTS) : 0;
    return make_line(inventor->zone, client, one_in(random, 3) ? random_below(random, SEQUELS) : THEN_AWAIT, call);
}

static void change_line(Inventor *inventor, Node *node) {
    Line line;
    const SchemaMethod *method = method_of(node, &line);
    if (!method || line.params->type != MSGPACK_OBJECT_MAP) {
        *node = invent_line(inventor, invent_call(inventor, invent_method(inventor)));
    } else if (one_in(inventor->random, 8)) {
        *node = invent_line(inventor, node->via.array.ptr[2]);
    } else if (one_in(inventor->random, 8)) {
        const SchemaField *field = schema_extra_fields[random_below(inventor->random, method_extra_fields(method))];
        invent_field(inventor, slot_of_params(method), field, line.params);
    } else {
        inventor_change(inventor, slot_of_params(method), line.params);
    }
}

static void change_script(Inventor *inventor, Node *script) {
    Random *random = inventor->random;
    uint32_t count = object_count(script), choice = count >= MOST_LINES ? 0 : count ? random_below(random, 10) : 2;
    uint32_t index = count ? random_below(random, count) : 0, later = index + random_below(random, count - index + 1);
    if (choice == 0)
        node_remove(script, index);
    else if (choice == 1)
        list_insert(inventor->zone, script, later, node_copy(inventor->zone, script->via.array.ptr[index]));
    else if (choice < 6)
        list_insert(inventor->zone, script, later,
                    invent_line(inventor, invent_call(inventor, invent_method(inventor))));
    else
        change_line(inventor, &script->via.array.ptr[index]);
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    if (one_in(random, 32)) return false;
    Node script = node_decode(zone, bytes, size);
    if (script.type != MSGPACK_OBJECT_ARRAY) script = NODE_LIST;
    Inventor inventor = {.random = random, .zone = zone, .wild = one_in(random, 3)};
    learn(&inventor, &script);
    // A run is slow beside a change, so it is given several.
    do change_script(&inventor, &script);
    while (!one_in(random, 5));
    node_encode(out, script);
    return true;
}

// Seeds

static Node script_on(msgpack_zone *zone, Node scene, Node calls) {
    Node script = NODE_LIST, load = node_of(zone, "['world.load', {}]");
    map_put(zone, &load.via.array.ptr[1], "scene", scene);
    list_add(zone, &script, make_line(zone, 0, THEN_STEP, load));
    for (uint32_t i = 0; i < object_count(&calls); i++) {
        Node call = calls.via.array.ptr[i];
        uint32_t client = object_count(&call) == 3 ? (uint32_t)call.via.array.ptr[--call.via.array.size].via.u64 : 0;
        list_add(zone, &script, make_line(zone, client, THEN_AWAIT, call));
    }
    return script;
}

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    // Each story is calls, as [method, params] or [method, params, client], that chance would seldom put together.
    Node stories = node_read(zone, "tests/fuzz/seeds/stories.json");
    Node scene = node_read(zone, "tests/fuzz/seeds/pen.json");
    for (uint32_t i = 0; i < object_count(&stories); i++)
        seeds_add_value(seeds, script_on(zone, scene, stories.via.map.ptr[i].val));
    for (const char *const *path = sample_scenes; *path; path++)
        seeds_add_value(seeds, script_on(zone, node_read(zone, *path), NODE_LIST));
    // And every method is called, a few times.
    Inventor inventor = {.random = &(Random){0}, .zone = zone};
    Node start = script_on(zone, scene, NODE_LIST), script = start;
    learn(&inventor, &start);
    for (uint32_t i = 0; i < 3 * schema_method_count(); i++) {
        list_add(zone, &script,
                 invent_line(&inventor, invent_call(&inventor, schema_method(i % schema_method_count()))));
        if (object_count(&script) < SEED_LINES) continue;
        seeds_add_value(seeds, script);
        script = start;
    }
    seeds_add_value(seeds, script);
}

// A MessagePack list of deltas for `world.apply`, whose checksums are mended. The replica has a cosmetic world.
#include "daemon/base/map.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/sandbox.h"

enum { MOST_DELTAS = 4 };

static void add_delta(Sandbox *sandbox, Node *deltas, const char *json) {
    Node params = node_of(sandbox->zone, json);
    const Node *cursor = object_find(&sandbox->remembered, "cursor");
    if (cursor) map_put(sandbox->zone, &params, "since", *cursor);
    list_add(sandbox->zone, deltas, *object_find(sandbox_call(sandbox, "world.delta", params), "delta"));
}

static void add_seed(Seeds *seeds, msgpack_zone *zone, const char *scene, const char *first, const char *later) {
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    sandbox_load(&sandbox, node_read(zone, scene));
    Node deltas = NODE_LIST;
    add_delta(&sandbox, &deltas, first);
    sandbox_require(&sandbox, "world.step", "{'ticks': 2}");
    sandbox_require(&sandbox, "batch",
                    "{'calls': [['body.destroy', {'body': 'ball'}], ['surface.create', {'name': 'tar'}],"
                    " ['body.set', {'body': 'crate', 'layer': 'new'}], ['body.teleport', {'body': 'rock'}],"
                    " ['body.create', {'name': 'late', 'shape': {'type': 'sphere', 'radius': 1}}]]}");
    add_delta(&sandbox, &deltas, later);
    seeds_add_value(seeds, deltas);
    sandbox_close(&sandbox);
}

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    add_seed(seeds, zone, "tests/service/saved/fair.json", "{}", "{}");
    add_seed(seeds, zone, "tests/fuzz/seeds/pen.json", "{}", "{}");
    add_seed(seeds, zone, "tests/fuzz/seeds/pen.json", "{'region': [[-1, -9, -1], [7, 9, 7]]}",
             "{'region': [[-9, -9, -9], [-1, 9, 7]]}");
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    enum { GROWTH = 64 };
    Node deltas = node_decode(zone, bytes, size);
    if (deltas.type != MSGPACK_OBJECT_ARRAY || object_count(&deltas) == 0) return false;
    Node *delta = &deltas.via.array.ptr[random_below(random, object_count(&deltas))];
    if (delta->type != MSGPACK_OBJECT_BIN || delta->via.bin.size == 0) return false;
    size = delta->via.bin.size;
    uint8_t *copy = memcpy(zone_allocate(zone, size + GROWTH, 1), delta->via.bin.ptr, size);
    // Little that follows a change of length is still sound.
    if (one_in(random, 4))
        size = LLVMFuzzerMutate(copy, size, size + GROWTH);
    else
        copy[random_below(random, (uint32_t)size)] ^=
            one_in(random, 2) ? 1U << random_below(random, 8) : random_below(random, 256);
    if (object_count(&deltas) < MOST_DELTAS && one_in(random, 16))
        list_add(zone, &deltas, node_bytes(copy, size));
    else
        *delta = node_bytes(copy, size);
    node_encode(out, deltas);
    return true;
}

static void apply(Sandbox *sandbox, const Node *delta) {
    uint32_t checksum = 0;
    if (delta->type != MSGPACK_OBJECT_BIN || delta->via.bin.size < sizeof checksum) return;
    char *bytes = (char *)delta->via.bin.ptr;
    size_t size = delta->via.bin.size - sizeof checksum;
    checksum = (uint32_t)hash_bytes(0, bytes, size);
    memcpy(bytes + size, &checksum, sizeof checksum);
    Node params = node_of(sandbox->zone, "{'world': 'replica'}");
    map_put(sandbox->zone, &params, "delta", *delta);
    if (!sandbox_call(sandbox, "world.apply", params)) return;
    sandbox_require(sandbox, "world.step", "{'world': 'replica', 'ticks': 2}");
    sandbox_require(sandbox, "world.describe", "{'world': 'replica'}");
    sandbox_require(sandbox, "query.ray_all", "{'world': 'replica', 'origin': [0, 9, 0], 'direction': [0, -1, 0]}");
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    Node deltas = node_decode(zone, bytes, size);
    if (deltas.type != MSGPACK_OBJECT_ARRAY) return;
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    sandbox_require(&sandbox, "world.create", "{'name': 'replica', 'kind': 'replica', 'paused': true}");
    sandbox_require(&sandbox, "world.create", "{'name': 'debris', 'kind': 'cosmetic', 'parent': 'replica'}");
    sandbox_require(&sandbox, "body.create",
                    "{'world': 'debris', 'position': [0, 1, 0], 'shape': {'type': 'box', 'half_extents': [2, 1, 2]}}");
    for (uint32_t i = 0; i < object_count(&deltas) && i < MOST_DELTAS; i++) apply(&sandbox, &deltas.via.array.ptr[i]);
    sandbox_close(&sandbox);
}

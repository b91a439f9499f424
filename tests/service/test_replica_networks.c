// Replicas behind a network that delays, loses, repeats and damages their deltas.
#include "daemon/base/map.h"
#include "schemas/schema.h"
#include "tests/service/replicas.h"
#include "tests/support/random.h"

enum { ROUNDS = 150, NAMES = 24, LONGEST_DELAY = 6, HALF_REGION = 12 };

// A delta on its way, and the world that it shows.
typedef struct {
    Reply delta, world;
    double middle; // of its region, along X
} Packet;

// Many of these are refused, for a name that is taken or missing.
static void edit_at_random(Peer *peer, Random *random) {
    uint32_t name = random_below(random, NAMES), other = random_below(random, NAMES);
    double x = random_between(random, -45, 45), speed = random_between(random, -60, 60);
    switch (random_below(random, 9)) {
    case 0: peer_try(peer, "body.destroy", "{'body': 'b%u'}", name); break;
    case 1: peer_try(peer, "body.teleport", "{'body': 'b%u', 'position': [%g, 2, 0]}", name, x); break;
    case 2: peer_try(peer, "body.set", "{'body': 'b%u', 'velocity': [%g, 0, 0]}", name, speed); break;
    case 3: peer_try(peer, "body.set", "{'body': 'b%u', 'name': 'b%u', 'user_id': %u}", name, other, other); break;
    case 4: peer_try(peer, "body.set", "{'body': 'b%u', 'shape': %s}", name, other % 2 ? BALL : CUBE); break;
    case 5: peer_try(peer, "body.set", "{'body': 'b%u', 'enabled': %s}", name, other % 2 ? "true" : "false"); break;
    default:
        peer_try(peer, "body.create", "{'name': 'b%u', 'type': '%s', 'position': [%g, 1, 0], 'shape': " CUBE "}", name,
                 other % 4 ? "dynamic" : "static", x);
    }
}

static Reply find_body(Reply world, unsigned long long id) {
    const msgpack_object_array *bodies = &value_at(world, "bodies")->via.array;
    for (uint32_t i = 0; i < bodies->size; i++)
        if (integer_at(&bodies->ptr[i], "id") == id) return &bodies->ptr[i];
    return NULL;
}

static void expect_copy(Reply body, Reply copy) {
    static const char *const exact[] = {"name", "user_id", "enabled", "colliders.0.shape_type"};
    static const char *const rounded[] = {"position.0", "position.1", "position.2", "velocity.0", "angular_velocity.2"};
    for (size_t k = 0; k < COUNT_OF(exact); k++)
        EXPECT(msgpack_object_equal(*value_at(body, exact[k]), *value_at(copy, exact[k])));
    for (size_t k = 0; k < COUNT_OF(rounded); k++)
        EXPECT_NEAR(number_at(copy, rounded[k]), number_at(body, rounded[k]), k < 3 ? 0.0005 : 0.002);
    const msgpack_object *a = value_at(body, "rotation")->via.array.ptr, *b = value_at(copy, "rotation")->via.array.ptr;
    double dot = 0;
    for (int k = 0; k < 4; k++) dot += number_at(&a[k], "") * number_at(&b[k], "");
    EXPECT_NEAR(fabs(dot), 1, 1e-6);
}

static void expect_mirror(Peer *player, const Packet *packet, bool regional) {
    Reply mirror = CALL(player, "world.describe", "{'world': 'mirror'}");
    uint32_t copies = 0;
    for (uint32_t i = 0; i < count_at(packet->world, "bodies"); i++) {
        Reply body = &value_at(packet->world, "bodies")->via.array.ptr[i];
        Reply copy = find_body(mirror, integer_at(body, "id"));
        double beyond = fabs(number_at(body, "position.0") - packet->middle) - HALF_REGION;
        if (!regional || beyond <= 0) EXPECT(copy);
        if (regional && beyond > 9 && !text_at_is(body, "name", "ground")) EXPECT(!copy);
        if (copy) expect_copy(body, copy);
        copies += copy != NULL;
    }
    EXPECT(copies == count_at(mirror, "bodies"));
}

// The player joins late, and its acknowledgements are as unreliable as the deltas.
TEST_ROUNDS(a_replica_is_exact_after_each_delta_that_it_applies, 3) {
    Daemon server = start_yard(), player = start_player();
    Random random = {(uint64_t)_i};
    bool regional = _i > 0;
    Packet sent[ROUNDS];
    ReplyText cursors[ROUNDS] = {0};
    uint32_t applied = 0, ignored = 0;
    double middle = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 3; i++) edit_at_random(server.peer, &random);
        CALL(server.peer, "world.step", "{'ticks': %u}", random_below(&random, 5));
        middle = fmin(fmax(middle + random_between(&random, -5, 5), -40), 40);
        char region[96] = "";
        if (regional)
            snprintf(region, sizeof region, ", 'region': [[%f, -1e6, -1e6], [%f, 1e6, 1e6]]", middle - HALF_REGION,
                     middle + HALF_REGION);
        uint32_t heard = round > LONGEST_DELAY ? round - 1 - random_below(&random, LONGEST_DELAY) : 0;
        sent[round] = (Packet){delta_since(server.peer, &cursors[heard], region), .middle = middle};
        sent[round].world = CALL(server.peer, "world.describe", "{}");
        if (round < 20) continue;
        const Packet *packet = &sent[round - random_below(&random, LONGEST_DELAY)];
        Reply reply = apply_delta(player.peer, packet->delta);
        cursors[round] = text_at(reply, "cursor");
        bool took = text_at_is(reply, "outcome", "applied");
        if (took) expect_mirror(player.peer, packet, regional);
        applied += took;
        ignored += !took;
    }
    CALL(player.peer, "world.step", "{'world': 'mirror', 'ticks': 30}");
    EXPECT(state_integer(player.peer, "mirror", "awake") == 0);
    EXPECT(applied > ROUNDS / 5 && ignored > ROUNDS / 5);
    daemon_stop(&server);
    daemon_stop(&player);
}

static size_t mutate(char *bytes, size_t size, Random *random) {
    for (uint32_t changes = 1 + random_below(random, 2); changes > 0; changes--) {
        uint32_t at = random_below(random, (uint32_t)size - 4), kind = random_below(random, 8);
        if (kind == 0 && size > 8)
            memmove(bytes + at, bytes + at + 1, --size - at);
        else if (kind < 4)
            bytes[at] = (char)random_bits(random);
        else
            bytes[at] = (char)(bytes[at] ^ 1 << random_below(random, 8));
    }
    return size;
}

static ReplyText hash_of(Peer *player) {
    return text_at(CALL(player, "world.hash", "{'world': 'mirror'}"), "hash");
}

// Most have a checksum that fits, and so stand or fall by what they say. Round 1 changes what the replica has already.
TEST_ROUNDS(a_mutated_delta_is_refused_whole_or_leaves_a_sound_world, 2) {
    Daemon server = start_server(), player = start_player();
    Peer *peer = player.peer;
    const char *region = ", 'region': [[-99, -99, -99], [99, 99, 99]]";
    Reply first = delta_since(server.peer, &(ReplyText){0}, region);
    CALL(server.peer, "body.set", "{'body': 'prop', 'name': 'thing'}");
    CALL(server.peer, "body.set", "{'body': 'level', 'name': 'prop'}");
    CALL(server.peer, "body.destroy", "{'body': 'crate'}");
    CALL(server.peer, "world.step", "{}");
    ReplyText since = _i ? text_at(first, "cursor") : (ReplyText){0};
    Text good = object_text(value_at(delta_since(server.peer, &since, region), "delta"));
    Random random = {(uint64_t)_i};
    char *bytes = malloc(good.size);
    uint32_t refused = 0, taken = 0;
    apply_delta(peer, first);
    ReplyText hash = hash_of(peer);
    for (int round = 0; round < 500; round++) {
        size_t size = mutate(memcpy(bytes, good.data, good.size), good.size, &random);
        uint32_t checksum = (uint32_t)hash_bytes(0, bytes, size - 4);
        bool forged = round % 10 > 0 || memcmp(bytes, good.data, size) == 0;
        if (forged) memcpy(bytes + size - 4, &checksum, 4);
        if (!apply_bytes(peer, bytes, size)) {
            EXPECT(strcmp(peer->error.field, "delta") == 0 && strcmp(hash_of(peer).string, hash.string) == 0);
            refused++;
            continue;
        }
        EXPECT(forged);
        taken++;
        CALL(peer, "world.step", "{'world': 'mirror'}");
        CALL(peer, "world.describe", "{'world': 'mirror'}");
        ray_down(peer, "mirror", 4);
        CALL(peer, "world.destroy", "{'world': 'mirror'}");
        CALL(peer, "world.create", "{'name': 'mirror', 'kind': 'replica', 'paused': true, 'budget': 5000}");
        apply_delta(peer, first);
    }
    EXPECT(refused > 100 && taken > 50);
    free(bytes);
    daemon_stop(&server);
    daemon_stop(&player);
}

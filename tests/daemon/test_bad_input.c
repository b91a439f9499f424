// Whatever arrives on the socket, the daemon lives, and a refused command changes nothing.
#include "daemon/base/array.h"
#include "ipc/message.h"
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

#include <sys/socket.h>

typedef struct {
    const char *method, *params;
} Call;

// All are sound in a world from `start_furnished`, in this order. The tests spoil them.
static const Call CALLS[] = {
    {"body.create", "{'position': [3.5, 2.5, 0.1], 'rotation': [0.1, 0.2, 0.3, 0.9], 'velocity': [1.5, 0.1, 0.1],"
                    " 'angular_velocity': [0.1, 2.5, 0.1], 'mass': 2.5, 'linear_damping': 0.1, 'angular_damping': 0.1,"
                    " 'user_id': 7, 'shape': {'type': 'capsule', 'radius': 0.2, 'half_height': 0.4}}"},
    {"body.create", "{'colliders': [{'position': [0.1, 4.5, 0.1], 'rotation': [0, 0, 0, 1], 'density': 500.5, 'shape':"
                    " {'type': 'hull', 'points': [[0, 0, 0], [1.5, 0, 0], [0, 1.5, 0], [0, 0, 1.5]]}},"
                    " {'shape': {'type': 'box', 'half_extents': [0.2, 0.3, 0.4]}}]}"},
    {"world.load", "{'scene': {'surfaces': {'ice': {'friction': 0.1, 'restitution': 0.2}}, 'bodies': ["
                   "{'shape': {'type': 'sphere', 'radius': 0.3}, 'position': [-3.5, 1.5, 0.5]},"
                   "{'type': 'static', 'shape': {'type': 'mesh', 'triangles': [[0, 2, 1]],"
                   " 'vertices': [[-5.5, 0.1, 0.1], [0.1, 0.1, 0.1], [-5.5, 0.2, 5.5]]}}]}}"},
    {"body.set", "{'body': 'crate', 'mass': 20.5, 'velocity': [0.1, 1.5, 0.1], 'position': [0.1, 0.6, 0.1]}"},
    {"body.impulse", "{'body': 'crate', 'impulse': [0.1, 50.5, 0.1], 'point': [0.1, 1, 0.1], 'angular': [1.5, 0, 0]}"},
    {"body.force", "{'body': 'crate', 'force': [9.5, 0.1, 0.1], 'torque': [0.1, 1.5, 0.1], 'seconds': 0.5}"},
    {"body.teleport", "{'body': 'crate', 'position': [0.1, 2.5, 0.1], 'rotation': [0.1, 0.6, 0.1, 0.8]}"},
    {"body.move_to", "{'body': 'lift', 'position': [9.5, 2.5, 0.1], 'rotation': [0, 0.6, 0, 0.8], 'seconds': 1.5}"},
    {"joint.create", "{'type': 'cone_twist', 'a': 'lift', 'b': 'crate', 'anchor_a': [-4.5, 0.1, 0.1], 'anchor_b':"
                     " [4.5, 0.1, 0.1], 'frame_a': [0, 0, 0.1, 0.9], 'limit': [-0.5, 0.5], 'swing_limit': 0.7}"},
    {"ragdoll.create", "{'name': 'doll', 'position': [0.1, 0.1, 5.5], 'rotation': [0, 0.6, 0, 0.8], 'enabled': true}"},
    {"ragdoll.create",
     "{'name': 'pair', 'position': [0.1, 0.1, -5.5], 'mode': 'powered', 'strength': 1.5, 'definition':"
     " {'bones': [{'name': 'a', 'mass': 2.5}, {'name': 'b', 'parent': 'a', 'position': [0.1, 0.5, 0.1],"
     " 'joint': {'type': 'ball', 'pivot': [0.1, 0.2, 0.1], 'swing_limit': 0.5, 'stiffness': 9.5}}]}}"},
    {"world.settings", "{'gravity': [0.1, -9.5, 0.1], 'tick_rate': 90.5, 'substeps': 3, 'contact_hertz': 30.5}"},
    {"query.ray", "{'origin': [0.1, 9.5, 0.1], 'direction': [0.1, -1.5, 0.1], 'max_distance': 50.5}"},
};

static Daemon start_furnished(int back_end) {
    Daemon daemon = stage_start(back_end, "--paused --threads 2");
    stage_furnish(daemon.peer);
    CALL(daemon.peer, "body.create", "{'name': 'lift', 'type': 'kinematic', 'shape': 'cube', 'position': [9, 1, 0]}");
    CALL(daemon.peer, "world.step", "{}");
    return daemon;
}

typedef struct {
    ReplyText hash;
    unsigned long long revision;
} Fingerprint;

static Fingerprint fingerprint(Peer *peer) {
    return (Fingerprint){stage_hash(peer), integer_at(CALL(peer, "world.state", "{}"), "revision")};
}

static void expect_unchanged(Peer *peer, const Fingerprint *before) {
    Fingerprint now = fingerprint(peer);
    EXPECT(strcmp(now.hash.string, before->hash.string) == 0 && now.revision == before->revision);
}

static void expect_to_run_on(Daemon *daemon) {
    CALL(daemon->peer, "world.settings", "{'tick_rate': 1000}");
    CALL(daemon->peer, "world.resume", "{}");
    stage_expect_unharmed(daemon);
    daemon_stop(daemon);
}

TEST_ROUNDS(a_message_cut_at_any_byte_changes_nothing, BACK_ENDS) {
    Daemon daemon = start_furnished(_i);
    Fingerprint before = fingerprint(daemon.peer);
    msgpack_sbuffer request = {0};
    wire_pack_request(&request, 1, CALLS[0].method, CALLS[0].params);
    for (size_t size = 1; size < request.size; size++) {
        Wire wire = wire_open(&daemon);
        EXPECT(wire_send(&wire, request.data, size) && shutdown(wire.socket, SHUT_WR) == 0);
        for (Reply reply; (reply = wire_receive(&wire));) EXPECT(text_at_is(reply, "2.code", "bad_request"));
        wire_close(&wire);
    }
    msgpack_sbuffer_destroy(&request);
    expect_unchanged(daemon.peer, &before);
    expect_to_run_on(&daemon);
}

// The daemon must say why, and hang up, without waiting for the rest of the message.
static void expect_turned_away(const Daemon *daemon, const char *params, size_t size, const char *code) {
    msgpack_sbuffer request = {0};
    wire_pack_head(&request, 5, "body.create");
    msgpack_sbuffer_write(&request, params, size);
    Wire wire = wire_open(daemon);
    wire_send(&wire, request.data, request.size);
    Reply reply = wire_receive(&wire);
    ck_assert_msg(reply && text_at_is(reply, "2.code", code), "no %s for params that begin %02x", code, *params & 255);
    EXPECT(integer_at(reply, "1") == 5 && !wire_receive(&wire));
    wire_close(&wire);
    msgpack_sbuffer_destroy(&request);
}

TEST_ROUNDS(oversized_and_malformed_messages_are_turned_away, BACK_ENDS) {
    // An array, a map, a str, a bin and an ext of 4 billion; and an array of 64 million, which would take 1.5 GiB.
    static const char *const CLAIMS[] = {"\xdd\xff\xff\xff\xff", "\xdf\xff\xff\xff\xff", "\xdb\xff\xff\xff\xff",
                                         "\xc6\xff\xff\xff\xff", "\xc9\xff\xff\xff\xff", "\xdd\x04\x00\x00\x00"};
    Daemon daemon = start_furnished(_i);
    Fingerprint before = fingerprint(daemon.peer);
    for (size_t i = 0; i < COUNT_OF(CLAIMS); i++) expect_turned_away(&daemon, CLAIMS[i], 6, "limit");

    // Arrays within arrays, and maps within maps.
    static char deep[1 << 20];
    expect_turned_away(&daemon, memset(deep, 0x91, sizeof deep), sizeof deep, "limit");
    expect_turned_away(&daemon, memset(deep, 0x81, sizeof deep), sizeof deep, "limit");
    // Claims that are each modest, and together are not.
    for (size_t i = 0; i < 20; i++) memcpy(deep + 5 * i, (char[]){'\xdd', 0, '\x7f', 0, 0}, 5);
    expect_turned_away(&daemon, deep, 100, "limit");
    // The one byte that MessagePack never uses.
    expect_turned_away(&daemon, "\xc1", 1, "bad_request");

    expect_unchanged(daemon.peer, &before);
    expect_to_run_on(&daemon);
}

TEST_ROUNDS(random_bytes_change_nothing, BACK_ENDS) {
    Daemon daemon = start_furnished(_i);
    Fingerprint before = fingerprint(daemon.peer);
    Random random = {(uint64_t)_i};
    for (int round = 0; round < 200; round++) {
        uint64_t noise[64];
        for (size_t i = 0; i < COUNT_OF(noise); i++) noise[i] = random_bits(&random);
        Wire wire = wire_open(&daemon);
        wire_send(&wire, noise, 1 + random_below(&random, sizeof noise));
        wire_finish(&wire);
        wire_close(&wire);
    }
    expect_unchanged(daemon.peer, &before);
    expect_to_run_on(&daemon);
}

static void expect_all_finite(AtollReader *reader) {
    const AtollFrame *frame = stage_next_frame(reader);
    for (uint32_t row = 0; row < frame->count; row++)
        for (int i = 0; i < 3; i++)
            EXPECT(isfinite(frame->position[row][i]) && isfinite(frame->rotation[row][i]) &&
                   isfinite(frame->velocity[row][i]) && isfinite(frame->angular_velocity[row][i]));
}

// Many of these are still sound, with numbers of any size, so they try the engine too.
TEST_ROUNDS(calls_with_flipped_bits_leave_a_finite_world, 2 * BACK_ENDS) {
    Daemon daemon = start_furnished(_i % BACK_ENDS);
    AtollReader *reader = stage_attach(daemon.peer, NULL);
    Random random = {(uint64_t)_i};
    for (int round = 1; round <= 400; round++) {
        const Call *call = &CALLS[random_below(&random, COUNT_OF(CALLS))];
        msgpack_sbuffer request = {0};
        wire_pack_request(&request, 1, call->method, call->params);
        uint32_t bit = random_below(&random, (uint32_t)request.size * 8);
        ((unsigned char *)request.data)[bit / 8] ^= 1U << bit % 8;
        Wire wire = wire_open(&daemon);
        wire_send(&wire, request.data, request.size);
        wire_finish(&wire);
        wire_close(&wire);
        msgpack_sbuffer_destroy(&request);
        if (round % 10) continue;
        CALL(daemon.peer, "world.step", "{}");
        expect_all_finite(reader);
    }
    atoll_detach(reader);
    daemon_stop(&daemon);
}

typedef struct {
    Peer *peer;
    const Call *call;
    const msgpack_object *params;
    unsigned numbers;
} Spoiler;

static void spoil_number(Spoiler *spoiler, msgpack_object *number) {
    static const double POISONS[] = {NAN, INFINITY, -INFINITY, 1e38, -1e300};
    msgpack_object sound = *number;
    for (size_t i = 0; i < COUNT_OF(POISONS); i++) {
        *number = (msgpack_object){i % 2 ? MSGPACK_OBJECT_FLOAT32 : MSGPACK_OBJECT_FLOAT64, {.f64 = POISONS[i]}};
        msgpack_sbuffer packed = {0};
        msgpack_pack_object(&(msgpack_packer){&packed, msgpack_sbuffer_write}, *spoiler->params);
        const AtollError *error = &spoiler->peer->error;
        if (peer_try_packed(spoiler->peer, spoiler->call->method, &packed) || strcmp(error->code, "invalid") != 0 ||
            !error->field[0])
            ck_abort_msg("%s with %g as its number %u is not refused as invalid, with the field", spoiler->call->method,
                         POISONS[i], spoiler->numbers);
        msgpack_sbuffer_destroy(&packed);
    }
    *number = sound;
    spoiler->numbers++;
}

static void spoil_each_number(Spoiler *spoiler, msgpack_object *value) {
    if (value->type == MSGPACK_OBJECT_ARRAY)
        for (uint32_t i = 0; i < value->via.array.size; i++) spoil_each_number(spoiler, &value->via.array.ptr[i]);
    else if (value->type == MSGPACK_OBJECT_MAP)
        for (uint32_t i = 0; i < value->via.map.size; i++) spoil_each_number(spoiler, &value->via.map.ptr[i].val);
    else if (message_number(value, &(double){0}))
        spoil_number(spoiler, value);
}

TEST_ROUNDS(a_number_that_is_not_finite_is_refused_wherever_it_stands, BACK_ENDS) {
    Daemon daemon = start_furnished(_i);
    for (const Call *call = CALLS; call < CALLS + COUNT_OF(CALLS); call++) {
        Fingerprint before = fingerprint(daemon.peer);
        msgpack_sbuffer packed = {0};
        wire_pack_params(&packed, call->params);
        msgpack_object params;
        EXPECT(message_decode(packed.data, packed.size, daemon.peer->results, &params) == FRAMING_COMPLETE);
        Spoiler spoiler = {daemon.peer, call, &params, 0};
        spoil_each_number(&spoiler, &params);
        EXPECT(spoiler.numbers > 0);
        expect_unchanged(daemon.peer, &before);
        CALL(daemon.peer, call->method, "%s", call->params);
        msgpack_sbuffer_destroy(&packed);
    }
    expect_to_run_on(&daemon);
}

TEST(a_packed_array_cannot_smuggle_one) {
    Daemon daemon = start_furnished(1);
    Fingerprint before = fingerprint(daemon.peer);
    // Base64 of the float32 triples (0 0 0), (1 0 0), (0 1 0), and then (0 0 NaN) or (0 0 1).
    static const char HULL[] = "{'shape': {'type': 'hull', 'points': 'AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    REFUSED(daemon.peer, "invalid", NULL, "body.create", "%sAAAAAAAAAAAAAMB/'}}", HULL);
    expect_unchanged(daemon.peer, &before);
    CALL(daemon.peer, "body.create", "%sAAAAAAAAAAAAAIA/'}}", HULL);
    daemon_stop(&daemon);
}

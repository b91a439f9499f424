// Sets of clones: that they are exact, and the methods' rules.
#include "schemas/params_clones.h"
#include "tests/service/expect.h"

#define PUSHED "'actions': [{'type': 'force', 'body': 'crate', 'components': ['y'], 'range': [-500, 500]}]"
#define HEIGHT "[{'type': 'position', 'body': 'crate', 'components': ['y']}]"

static Daemon start_with_clones(uint32_t count) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "clones.create",
         "{'name': 'c', 'count': %u, " PUSHED ", 'observations': " HEIGHT ", 'starts': " HEIGHT "}", count);
    return daemon;
}

static ReplyText clone_hash(Peer *peer, uint32_t clone) {
    return text_at(CALL(peer, "clones.hash", "{'name': 'c', 'clones': [%u]}", clone), "hashes.0");
}

static ReplyText hash_of(Peer *peer, const char *world) {
    return text_at(CALL(peer, "world.hash", "{'world': '%s'}", world), "hash");
}

#define EXPECT_SAME(a, b) ck_assert_str_eq((a).string, (b).string)

// Each clone has actions of its own, and the last has those that the world itself is given by commands.
TEST_ROUNDS(a_clone_is_what_the_world_would_be_whatever_its_company, 3) {
    uint32_t count = (uint32_t[]){1, 19, 40}[_i];
    Daemon daemon =
        daemon_start((const char *[]){"--paused --threads 1", "--paused --threads 2", "--paused --threads 3"}[_i]);
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'bodies': [{'type': 'static', 'shape': " TRIANGLE "}, {'name': 'crate', 'position': [0, 0.5, 0], "
         "'mass': 10, 'shape': " CUBE "}, {'name': 'lid', 'position': [0, 1.6, 0], 'mass': 1, 'shape': " CUBE "}],"
         " 'joints': [{'name': 'hinge', 'type': 'hinge', 'a': 'crate', 'b': 'lid', 'anchor_a': [0, 1.1, 0], "
         "'motor': {'target': 0, 'max_force': 20}}]}}");
    CALL(peer, "ragdoll.create", "{'name': 'bob', 'position': [1, 0, 0], 'enabled': true}");
    CALL(peer, "world.step", "{'ticks': 3}");
    CALL(peer, "clones.create",
         "{'name': 'c', 'count': %u, 'actions': [{'type': 'force', 'body': 'crate', 'components': ['x']}, "
         "{'type': 'impulse', 'body': 'bob.head', 'components': ['z']}, {'type': 'motor_target', 'joint': 'hinge'}]}",
         count);
    for (int call = 0; call < 8; call++) {
        char *others = repeat_json("[#, 1, 0.#]", count - 1);
        CALL(peer, "clones.step", "{'name': 'c', 'ticks': 3, 'actions': [%s%s[%d, 2, %g]]}", others,
             count > 1 ? "," : "", 50 * call, call / 8.0);
        free(others);
        for (int tick = 0; tick < 3; tick++) {
            CALL(peer, "body.force", "{'body': 'crate', 'force': [%d, 0, 0]}", 50 * call);
            if (tick == 0) CALL(peer, "body.impulse", "{'body': 'bob.head', 'impulse': [0, 0, 2]}");
            if (tick == 0) CALL(peer, "joint.set_motors", "{'joints': ['hinge'], 'targets': [%g]}", call / 8.0);
            CALL(peer, "world.step", "{}");
        }
        EXPECT_SAME(clone_hash(peer, count - 1), hash_of(peer, "main"));
    }
    EXPECT(count == 1 || strcmp(clone_hash(peer, 0).string, clone_hash(peer, 1).string) != 0);
    daemon_stop(&daemon);
}

TEST(a_subset_resets_in_place_of_its_step_or_alone) {
    Daemon daemon = start_with_clones(3);
    Peer *peer = daemon.peer;
    ReplyText start = hash_of(peer, "main");
    // Twice its weight lifts it at 1 g, for half a second.
    Reply rows = CALL(peer, "clones.step",
                      "{'name': 'c', 'ticks': 30, 'actions': [196.2, 0, 0], 'reset': [2, 1], "
                      "'starts': [7, 8], 'packed': false}");
    EXPECT_NEAR(number_at(rows, "observations.0.0"), 0.5 + 9.81 / 8, 0.02);
    EXPECT(number_at(rows, "observations.1.0") == 8 && number_at(rows, "observations.2.0") == 7);
    expect_within(CALL(peer, "clones.hash", "{'name': 'c'}"), "{'ticks': [30, 0, 0]}");

    CALL(peer, "clones.call", "{'name': 'c', 'clone': 0, 'method': 'body.destroy', 'params': {'body': 'crate'}}");
    expect_within(CALL(peer, "clones.observe", "{'name': 'c', 'clones': [2, 0], 'packed': false}"),
                  "{'observations': [[7], [0]]}");
    Reply packed = value_at(CALL(peer, "clones.reset", "{'name': 'c', 'clones': [0]}"), "observations");
    float height = 0;
    EXPECT(packed->via.bin.size == sizeof height);
    memcpy(&height, packed->via.bin.ptr, sizeof height);
    EXPECT(height == 0.5F);
    EXPECT_SAME(clone_hash(peer, 0), start);
    CALL(peer, "clones.call", "{'name': 'c', 'clone': 0, 'method': 'body.get', 'params': {'body': 'crate'}}");

    CALL(peer, "body.create", "{'name': 'later', 'position': [5, 5, 5]}");
    CALL(peer, "snapshot.take", "{'name': 'harder'}");
    CALL(peer, "clones.reset", "{'name': 'c', 'snapshot': 'harder'}");
    EXPECT_SAME(clone_hash(peer, 1), hash_of(peer, "main"));
    CALL(peer, "clones.reset", "{'name': 'c'}");
    REFUSED(peer, "not_found", "params.body", "clones.call",
            "{'name': 'c', 'clone': 1, 'method': 'body.get', 'params': {'body': 'later'}}");
    expect_within(CALL(peer, "clones.list", "{}"), "{'sets': [{'name': 'c', 'count': 3, 'ticks': 30, 'resets': 9}]}");
    daemon_stop(&daemon);
}

TEST(a_refused_step_names_the_number_and_changes_nothing) {
    static const BadInput inputs[] = {
        {"'actions': [1, 2, 501]", "invalid", "actions[2]"},
        {"'actions': 'AAAAAAAAwH8AAAAA'", "invalid", "actions[1]"}, // 0, NaN, 0
        {"'actions': [1, 2]", "invalid", "actions"},
        {"'actions': [[1, 2, 3]]", "invalid", "actions"},
        {"'reset': [0, 3]", "invalid", "reset[1]"},
        {"'reset': [1, 1]", "invalid", "reset[1]"},
        {"'reset': [0, 'a']", "invalid", "reset[1]"},
        {"'reset': 'CQAAAAAAAAA='", "invalid", "reset[0]"},
        {"'reset': [0, 1], 'starts': [1, 2e7]", "invalid", "starts[1]"},
        {"'reset': [0], 'starts': [1, 2]", "invalid", "starts"},
        {"'reset': [0], 'snapshot': 'none'", "not_found", "snapshot"},
        {"'ticks': 10001", "invalid", "ticks"},
    };
    Daemon daemon = start_with_clones(3);
    Peer *peer = daemon.peer;
    CALL(peer, "clones.step", "{'name': 'c', 'actions': [100, 200, 300]}");
    Reply before = CALL(peer, "clones.hash", "{'name': 'c'}");
    expect_refusals(peer, "clones.step", "{'name': 'c', ", "}", "", inputs, sizeof inputs / sizeof *inputs);

    msgpack_sbuffer params = pack_json("{'name': 'c', 'actions': 0}");
    params.size--;
    msgpack_sbuffer_write(&params, "\xc4\x0c", 2);
    msgpack_sbuffer_write(&params, (const char *)(float[]){0, 0, NAN}, 12);
    EXPECT(!peer_try_packed(peer, "clones.step", &params) && strstr(peer->error.message, "crate.force.y in row 2"));
    msgpack_sbuffer_destroy(&params);
    EXPECT(msgpack_object_equal(*before, *CALL(peer, "clones.hash", "{'name': 'c'}")));
    daemon_stop(&daemon);
}

TEST(a_set_that_makes_no_sense_is_refused) {
    static const BadInput inputs[] = {
        {"'actions': [{'type': 'force', 'body': 'ground'}]", "invalid", "actions[0].body"},
        {"'actions': [{'type': 'force', 'body': 'crat'}]", "not_found", "actions[0].body"},
        {"'actions': [{'type': 'force', 'body': 'crate', 'joint': 1}]", "invalid", "actions[0].joint"},
        {"'actions': [{'type': 'mass', 'body': 'crate', 'range': [0, 1]}]", "invalid", "actions[0].range"},
        {"'actions': [{'type': 'motor_target', 'joint': 'hinge'}]", "invalid", "actions[0].joint"},
        {"'actions': [{'type': 'effort', 'joint': 'hinge', 'axis': 'slide_y'}]", "invalid", "actions[0].axis"},
        {"'actions': [{'type': 'effort', 'joint': 'weld'}]", "invalid", "actions[0].axis"},
        {"'starts': [{'type': 'joint_position', 'joint': 'hinge'}]", "invalid", "starts[0].joint"},
        {"'starts': [{'type': 'force', 'body': 'crate'}]", "invalid", "starts[0].type"},
        {"'observations': [{'type': 'gravity', 'components': ['x', 'x']}]", "invalid", "observations[0].components"},
        {"'observations': [{'type': 'rays', 'body': 'crate', 'directions': []}]", "invalid",
         "observations[0].directions"},
        {"'snapshot': 'none'", "not_found", "snapshot"},
    };
    Daemon daemon = start_with_clones(1);
    Peer *peer = daemon.peer;
    CALL(peer, "joint.create", "{'name': 'hinge', 'type': 'hinge', 'a': 'ground', 'b': 'crate'}");
    CALL(peer, "joint.create", "{'name': 'weld', 'type': 'generic', 'a': 'crate'}");
    expect_refusals(peer, "clones.create", "{'name': 'd', 'count': 2, ", "}", "", inputs,
                    sizeof inputs / sizeof *inputs);
    REFUSED(peer, "exists", "name", "clones.create", "{'name': 'c', 'count': 1}");
    char *wide = repeat_json("{'type': 'gravity'}", 6);
    REFUSED(peer, "limit", "count", "clones.create", "{'name': 'd', 'count': %d, 'actions': [%s]}", MAX_CLONES, wide);
    free(wide);
    for (int i = 1; i < MAX_CLONE_SETS; i++) CALL(peer, "clones.create", "{'name': 's%d', 'count': 1}", i);
    REFUSED(peer, "limit", "", "clones.create", "{'name': 'd', 'count': 1}");
    CALL(peer, "clones.destroy", "{'name': 'c'}");
    CALL(peer, "body.destroy", "{'body': 'crate', 'at_tick': 9}");
    REFUSED(peer, "invalid", "world", "clones.create", "{'name': 'd', 'count': 1}");
    daemon_stop(&daemon);
}

TEST(a_clone_takes_commands_and_is_copied_into_a_world) {
    Daemon daemon = start_with_clones(2);
    Peer *peer = daemon.peer;
    static const char call[] = "{'name': 'c', 'clone': 1, 'method': '%s', 'params': %s}";
    CALL(peer, "clones.call", call, "body.create", "{'position': [0, 3, 0], 'shape': " TETRAHEDRON "}");
    Reply hits =
        CALL(peer, "clones.call", call, "query.rays", "{'origins': [[0.1, 0, 0.1]], 'directions': [[0, 1, 0]]}");
    EXPECT(integer_at(hits, "result.count") == 1);
    REFUSED(peer, "invalid", "method", "clones.call", call, "world.step", "{}");
    REFUSED(peer, "invalid", "method", "clones.call", call, "snapshot.take", "{'name': 's'}");
    REFUSED(peer, "invalid", "params", "clones.call", call, "body.destroy", "{'body': 'crate', 'at_tick': 5}");
    REFUSED(peer, "invalid", "clone", "clones.copy", "{'name': 'c', 'clone': 2, 'to': 'copy'}");
    REFUSED(peer, "exists", "to", "clones.copy", "{'name': 'c', 'clone': 1, 'to': 'main'}");
    CALL(peer, "clones.copy", "{'name': 'c', 'clone': 1, 'to': 'copy'}");
    CALL(peer, "clones.step", "{'name': 'c', 'ticks': 60}");
    CALL(peer, "world.step", "{'world': 'copy', 'ticks': 60}");
    EXPECT_SAME(clone_hash(peer, 1), hash_of(peer, "copy"));
    EXPECT(state_integer(peer, "copy", "bodies") == 3 && state_integer(peer, "main", "bodies") == 2);
    daemon_stop(&daemon);
}

TEST_ROUNDS(commands_cannot_take_a_clone_past_its_share_of_bodies, 2) {
    uint32_t count = _i ? 1024 : 1, most = _i ? MAX_SET_BODIES / count : MAX_CLONE_BODIES;
    Daemon daemon = start_with_clones(count);
    char *bodies = repeat_json("{}", most - 2);
    CALL(daemon.peer, "clones.call",
         "{'name': 'c', 'clone': 0, 'method': 'world.load', 'params': {'scene': {'bodies': [%s]}}}", bodies);
    REFUSED(daemon.peer, "limit", NULL, "clones.call", "{'name': 'c', 'clone': 0, 'method': 'body.create'}");
    free(bodies);
    daemon_stop(&daemon);
}

TEST(a_world_shows_a_clone_in_its_ring) {
    Daemon daemon = start_with_clones(2);
    Peer *peer = daemon.peer;
    CALL(peer, "clones.step", "{'name': 'c', 'ticks': 60}"); // it falls asleep
    CALL(peer, "clones.show", "{'name': 'c', 'clone': 1, 'to': 'view'}");
    CALL(peer, "world.create", "{'name': 'debris', 'kind': 'cosmetic', 'parent': 'view'}");
    AtollReader *reader = atoll_attach(peer->client, "view", NULL);
    unsigned long long epoch = state_integer(peer, "view", "epoch");
    for (int call = 0; call < 4; call++) {
        Reply rows =
            CALL(peer, "clones.step", "{'name': 'c', 'ticks': 5, 'actions': [0, 400], 'packed': false, 'reset': [%s]}",
                 call == 3 ? "1" : "");
        const AtollFrame *frame = NULL;
        EXPECT(atoll_frame(reader, &frame, NULL) == ATOLL_OK);
        EXPECT_NEAR(frame->position[1][1], number_at(rows, "observations.1.0"), 1e-6);
        EXPECT((frame->epoch == epoch) == (call < 3));
        EXPECT_SAME(clone_hash(peer, 1), hash_of(peer, "view"));
        EXPECT_NEAR(number_at(ray_down(peer, "debris", 0), "point.1"), frame->position[1][1] + 0.5, 1e-3);
    }
    atoll_detach(reader);
    REFUSED(peer, "denied", NULL, "world.step", "{'world': 'view'}");
    REFUSED(peer, "invalid", "world", "record.start", "{'world': 'view'}");
    CALL(peer, "clones.show", "{'name': 'c', 'clone': 0, 'to': 'view'}");
    EXPECT_SAME(clone_hash(peer, 0), hash_of(peer, "view"));
    CALL(peer, "clones.destroy", "{'name': 'c'}");
    REFUSED(peer, "not_found", "world", "world.state", "{'world': 'view'}");
    daemon_stop(&daemon);
}

TEST(a_claim_covers_a_worlds_clones_and_an_owned_set_ends_with_its_owner) {
    Daemon daemon = start_with_clones(1);
    Peer *holder = peer_connect(&daemon, NULL), *observer = peer_connect(&daemon, "observer");
    CALL(holder, "authority.claim", "{}");
    CALL(holder, "clones.create", "{'name': 'own', 'count': 1, 'owned': true}");
    CALL(holder, "clones.step", "{'name': 'c'}");
    REFUSED(daemon.peer, "denied", NULL, "clones.step", "{'name': 'c'}");
    REFUSED(daemon.peer, "denied", NULL, "clones.destroy", "{'name': 'c'}");
    REFUSED(daemon.peer, "denied", NULL, "clones.create", "{'name': 'd', 'count': 1}");
    CALL(observer, "clones.observe", "{'name': 'c'}");
    peer_close(holder);
    while (count_at(CALL(observer, "clones.list", "{}"), "sets") > 1) continue;
    CALL(daemon.peer, "clones.step", "{'name': 'c'}");
    peer_close(observer);
    daemon_stop(&daemon);
}

// The call is 20 million ticks, and never gets to its end.
TEST_ROUNDS(a_long_call_holds_up_no_one, 2) {
    Daemon daemon = start_with_clones(2000);
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    char *actions = repeat_json("100", 2000), *request = NULL;
    EXPECT(asprintf(&request, "[0, 1, 'clones.step', [{'name': 'c', 'ticks': 10000, 'actions': [%s]}]]", actions) > 0);
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, request);
    while (integer_at(CALL(peer, "clones.get", "{'name': 'c'}"), "ticks") == 0) continue;
    CALL(peer, "world.step", "{'ticks': 5}");
    EXPECT(integer_at(CALL(observer, "clones.hash", "{'name': 'c'}"), "ticks.1999") == 0);
    if (_i == 0) {
        CALL(peer, "clones.destroy", "{'name': 'c'}");
        EXPECT(text_at_is(pipe_receive(&pipe), "2.code", "not_found"));
    }
    pipe_close(&pipe);
    if (_i == 1) CALL(peer, "clones.reset", "{'name': 'c', 'clones': [0]}");
    free(actions);
    free(request);
    peer_close(observer);
    daemon_stop(&daemon);
}

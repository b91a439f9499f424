#include "daemon/base/array.h"
#include "schemas/pack.h"
#include "tests/service/expect.h"

static Daemon start_with_bob(const char *mode) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "ragdoll.create", "{'name': 'bob', 'position': [9, 0, 0], 'mode': '%s'}", mode);
    return daemon;
}

static void expect_at(Peer *peer, const char *world, const char *body, double x, double y, double z) {
    EXPECT_NEAR(body_number(peer, world, body, "position.0"), x, 1e-4);
    EXPECT_NEAR(body_number(peer, world, body, "position.1"), y, 1e-4);
    EXPECT_NEAR(body_number(peer, world, body, "position.2"), z, 1e-4);
}

TEST(poses_come_as_lists_or_packed_for_many_ragdolls_at_once) {
    Daemon daemon = start_with_bob("animated");
    Peer *peer = daemon.peer;
    CALL(peer, "ragdoll.create", "{'name': 'ann', 'position': [5, 0, 0]}");
    ReplyText before = text_at(CALL(peer, "world.hash", "{}"), "hash");
    CALL(peer, "ragdoll.set_poses",
         "{'poses': [{'ragdoll': 'bob', 'position': [9, 0, 1], 'bones': ['head'], 'rotations': [[1, 0, 0, 1]]}, "
         "{'ragdoll': 'ann', 'space': 'world', 'bones': [0], 'positions': [5, 2, 0]}]}");
    EXPECT(!text_at_is(CALL(peer, "world.hash", "{}"), "hash", before.string));
    CALL(peer, "world.step", "{}");
    expect_at(peer, "main", "bob.head", 9, 1.52, 1.142);
    expect_at(peer, "main", "ann.head", 5, 2.692, 0.03);

    float rotations[11][4] = {{0}};
    for (int i = 0; i < 11; i++) rotations[i][i ? 3 : 1] = 1;
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 3);
    put_string(&out, "ragdoll", "bob");
    put_string(&out, "space", "parent");
    pack_string(&out, "rotations");
    msgpack_pack_bin_with_body(&out, rotations, sizeof rotations);
    EXPECT(peer_try_packed(peer, "ragdoll.pose", &params));
    msgpack_sbuffer_destroy(&params);
    CALL(peer, "world.step", "{}");
    expect_at(peer, "main", "bob.head", 9, 1.672, 0.97);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_bad_pose_moves_no_ragdoll) {
    static const BadInput poses[] = {
        {"'rotations': [[0, 0, 0, 1]]", "invalid", "rotations"},
        {"'bones': ['head'], 'rotations': [[0, 0, 0, 0]]", "invalid", "rotations[0]"},
        {"'bones': ['hed'], 'rotations': [[0, 0, 0, 1]]", "not_found", "bones[0]"},
        {"'bones': [11], 'rotations': [[0, 0, 0, 1]]", "not_found", "bones[0]"},
        {"'bones': ['head', 2], 'positions': [0, 0, 0, 0, 0, 0]", "invalid", "bones[1]"},
        {"'bones': ['head']", "invalid", "bones"},
        {"'bones': ['head'], 'positions': [[0, 1e5, 0]], 'seconds': 99", "invalid", "positions"},
        {"'position': [1e6, 0, 0]", "invalid", "seconds"},
    };
    Daemon daemon = start_with_bob("animated");
    expect_refusals(daemon.peer, "ragdoll.set_poses",
                    "{'poses': [{'ragdoll': 'bob', 'position': [9, 1, 0]}, {'ragdoll': 'bob', ", "}]}", "poses[1].",
                    poses, COUNT_OF(poses));
    CALL(daemon.peer, "ragdoll.pose", "{'ragdoll': 'bob', 'position': [1e5, 0, 0], 'teleport': true}");
    expect_at(daemon.peer, "main", "bob.head", 1e5, 1.672, 0.03);
    daemon_stop(&daemon);
}
END_TEST

TEST(each_mode_makes_and_removes_its_own_parts) {
    Daemon daemon = start_with_bob("powered");
    Peer *peer = daemon.peer;
    CALL(peer, "ragdoll.set", "{'ragdoll': 'bob', 'strength': 2, 'bone_strengths': {'head': 0.5}, 'blend_time': 1}");
    Reply bob = CALL(peer, "ragdoll.get", "{'ragdoll': 'bob'}");
    EXPECT(number_at(bob, "bones.0.strength") == 1 && number_at(bob, "bones.1.strength") == 2);
    expect_within(CALL(peer, "joint.get", "{'joint': 'bob.neck'}"), "{'motor': {'stiffness': 75, 'max_force': 20}}");
    expect_within(CALL(peer, "drive.get", "{'drive': %llu}", integer_at(bob, "drive")), "{'linear': {'mode': 'soft'}}");
    REFUSED(peer, "not_found", "bone_strengths", "ragdoll.set", "{'ragdoll': 'bob', 'bone_strengths': {'tail': 1}}");

    unsigned long long revision = integer_at(CALL(peer, "world.describe", "{}"), "revision");
    CALL(peer, "ragdoll.set", "{'ragdoll': 'bob', 'mode': 'simple'}");
    Reply news = CALL(peer, "world.describe", "{'since': %llu}", revision);
    EXPECT(count_at(news, "bodies") == 12 && count_at(news, "joints") == 10 && count_at(news, "removed.drives") == 1);
    Reply hit = ray_down(peer, "main", 9);
    EXPECT(text_at_is(hit, "name", "bob.body") && integer_at(hit, "rig") == integer_at(bob, "id"));
    hit = CALL(peer, "query.ray", "{'origin': [9, 5, 0], 'direction': [0, -1, 0], 'exclude': ['bob']}");
    EXPECT(text_at_is(hit, "name", "ground"));
    CALL(peer, "ragdoll.destroy", "{'ragdoll': 'bob'}");
    expect_within(CALL(peer, "world.state", "{}"), "{'bodies': 2, 'shapes': 2, 'joints': 0, 'drives': 0, 'rigs': 0}");
    daemon_stop(&daemon);
}
END_TEST

TEST(impulses_and_teleports_address_a_bone_or_the_whole) {
    Daemon daemon = start_with_bob("animated");
    Peer *peer = daemon.peer;
    REFUSED(peer, "invalid", "ragdoll", "ragdoll.impulse", "{'ragdoll': 'bob', 'impulse': [1, 0, 0]}");
    CALL(peer, "ragdoll.toggle", "{'ragdoll': 'bob', 'enabled': true}");
    CALL(peer, "ragdoll.impulse", "{'ragdoll': 'bob', 'impulse': [73.9, 0, 0]}");
    CALL(peer, "ragdoll.impulse", "{'ragdoll': 'bob', 'bone': 'head', 'impulse': [6.1, 0, 0]}");
    CALL(peer, "ragdoll.teleport", "{'ragdoll': 'bob', 'position': [0, 5, 0], 'keep_velocity': true}");
    EXPECT_NEAR(body_number(peer, "main", "bob.head", "velocity.0"), 2, 1e-5);
    EXPECT_NEAR(body_number(peer, "main", "bob.chest", "velocity.0"), 1, 1e-5);
    expect_at(peer, "main", "bob.pelvis", 0, 5.98, 0);

    CALL(peer, "ragdoll.teleport", "{'ragdoll': 'bob', 'bone': 'head', 'position': [3, 9, 0.03], 'carry': true}");
    CALL(peer, "ragdoll.teleport", "{'ragdoll': 'bob', 'bone': 'head', 'position': [3, 10, 0]}");
    expect_at(peer, "main", "bob.head", 3, 10, 0);
    expect_at(peer, "main", "bob.pelvis", 3, 9 - 0.692, 0);
    EXPECT(number_at(CALL(peer, "ragdoll.get", "{'ragdoll': 'bob'}"), "speed") == 0);
    daemon_stop(&daemon);
}
END_TEST

TEST(it_gets_up_only_when_it_may) {
    Daemon daemon = start_with_bob("limp");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 40}");
    expect_within(CALL(peer, "ragdoll.get_up", "{'ragdoll': 'bob'}"), "{'allowed': false, 'reason': 'too_soon'}");
    CALL(peer, "ragdoll.set", "{'ragdoll': 'bob', 'get_up_delay': 0.5, 'get_up_speed': 0.2}");
    expect_within(CALL(peer, "ragdoll.get_up", "{'ragdoll': 'bob'}"), "{'allowed': false, 'reason': 'too_fast'}");
    CALL(peer, "world.step", "{'ticks': 200}");
    EXPECT(flag_at(CALL(peer, "ragdoll.get_up", "{'ragdoll': 'bob', 'dry_run': true}"), "allowed"));
    EXPECT(text_at_is(CALL(peer, "ragdoll.get", "{'ragdoll': 'bob'}"), "mode", "limp"));

    Reply place = CALL(peer, "ragdoll.get_up", "{'ragdoll': 'bob'}");
    EXPECT_NEAR(number_at(place, "position.1"), 0.002, 0.002);
    CALL(peer, "world.step", "{'ticks': 60}");
    expect_at(peer, "main", "bob.pelvis", number_at(place, "position.0"), number_at(place, "position.1") + 0.98,
              number_at(place, "position.2"));
    daemon_stop(&daemon);
}
END_TEST

// It starts inside the player's stand-in, which must not throw it out.
TEST(a_cosmetic_client_spawns_one_from_an_authoritative_body) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.settings", "{'gravity': [0, 0, 0]}");
    CALL(daemon.peer, "body.create",
         "{'name': 'player', 'position': [9, 5, 0], 'rotation': [0, 1, 0, 0], 'velocity': [3, 0, 0], "
         "'angular_velocity': [0, 0, 1], 'shape': {'type': 'capsule', 'radius': 0.3, 'half_height': 0.6}}");
    Peer *peer = peer_connect(&daemon, "cosmetic");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic', 'settings': {'gravity': [0, 0, 0]}}");
    ReplyText before = text_at(CALL(peer, "world.hash", "{}"), "hash");
    CALL(peer, "ragdoll.spawn", "{'world': 'fx', 'name': 'dead', 'from_body': 'player'}");
    expect_at(peer, "fx", "dead.head", 9, 4.1 + 1.672, -0.03);
    EXPECT_NEAR(body_number(peer, "fx", "dead.head", "velocity.0"), 3 - 0.772, 1e-4);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", before.string));
    EXPECT(count_at(CALL(peer, "pair.list", "{'world': 'fx'}"), "pairs") == 0);
    CALL(daemon.peer, "world.step", "{'ticks': 10}");
    EXPECT(state_integer(daemon.peer, "fx", "tick") == 10 && state_integer(peer, "fx", "contacts") == 0);

    REFUSED(peer, "not_found", "from_body", "ragdoll.spawn", "{'world': 'fx', 'name': 'x', 'from_body': 'playr'}");
    REFUSED(peer, "invalid", "from_body", "ragdoll.spawn", "{'world': 'fx', 'name': 'x'}");
    peer_close(peer);
    daemon_stop(&daemon);
}
END_TEST

TEST(and_from_an_authoritative_ragdoll) {
    Daemon daemon = start_with_bob("animated");
    Peer *peer = peer_connect(&daemon, "cosmetic");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(daemon.peer, "ragdoll.pose",
         "{'ragdoll': 'bob', 'position': [9, 0, 2], 'bones': ['chest'], 'rotations': [[0.2, 0, 0, 1]], 'seconds': 1}");
    CALL(daemon.peer, "world.step", "{'ticks': 30}");
    CALL(peer, "ragdoll.spawn", "{'world': 'fx', 'name': 'bob', 'from_ragdoll': 'bob'}");
    static const char *const paths[] = {"position.1", "position.2", "rotation.0", "velocity.2", "angular_velocity.0"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        double original = body_number(peer, "main", "bob.head", paths[i]);
        EXPECT(original > 0.05);
        EXPECT_NEAR(body_number(peer, "fx", "bob.head", paths[i]), original, 1e-5);
    }
    EXPECT(text_at_is(CALL(peer, "ragdoll.get", "{'world': 'fx', 'ragdoll': 'bob'}"), "mode", "limp"));
    peer_close(peer);
    daemon_stop(&daemon);
}
END_TEST

// An @ stands for the number of a ragdoll, a # for that of a bone, and a $ for the name of a body.
static const char *const EDITS[][2] = {
    {"ragdoll.create", "{'name': 'r@', 'position': [0, 1, 3], 'mode': 'powered', 'user_id': #}"},
    {"ragdoll.spawn", "{'name': 'r@', 'from_ragdoll': 'r0', 'user_id': #}"},
    {"ragdoll.set", "{'ragdoll': 'r@', 'mode': 'simple', 'strength': #}"},
    {"ragdoll.set", "{'ragdoll': 'r@', 'mode': 'powered', 'root_strength': #}"},
    {"ragdoll.set", "{'ragdoll': 'r@', 'mode': 'limp', 'get_up_delay': 0, 'get_up_speed': #}"},
    {"ragdoll.set", "{'ragdoll': 'r@', 'mode': 'animated', 'blend_time': 0.0#}"},
    {"ragdoll.pose", "{'ragdoll': 'r@', 'position': [1, 0, 3], 'bones': [#], 'rotations': [[1, 2, 3, 4]]}"},
    {"ragdoll.pose", "{'ragdoll': 'r@', 'bones': [#], 'rotations': [[1, 0, 0, 0]], 'teleport': true}"},
    {"ragdoll.impulse", "{'ragdoll': 'r@', 'bone': #, 'impulse': [9, 9, 9]}"},
    {"ragdoll.impulse", "{'ragdoll': 'r@', 'angular': [#, 0, 0]}"},
    {"ragdoll.teleport", "{'ragdoll': 'r@', 'bone': #, 'position': [0, 3, 3], 'carry': true, 'keep_velocity': true}"},
    {"ragdoll.get_up", "{'ragdoll': 'r@', 'reach': #}"},
    {"body.destroy", "{'body': 'r@.$'}"},
    {"body.set", "{'body': 'r@.$', 'enabled': false}"},
    {"body.set", "{'body': 'r@.$', 'type': 'static'}"},
    {"body.set", "{'body': 'r@.$', 'colliders': []}"},
    {"joint.set", "{'joint': 'r@.neck', 'break_force': 1#}"},
    {"ragdoll.destroy", "{'ragdoll': 'r@'}"},
};

static void edit_at_random(Peer *peer, Random *random) {
    static const char *const bodies[] = {"pelvis", "chest", "left_shin", "body"};
    const char *const *edit = EDITS[random_below(random, COUNT_OF(EDITS))];
    uint32_t ragdoll = random_below(random, 2), bone = random_below(random, 11);
    char params[256];
    int length = 0;
    for (const char *at = edit[1]; *at; at++) {
        size_t room = sizeof params - (size_t)length;
        if (*at == '@' || *at == '#')
            length += snprintf(params + length, room, "%u", *at == '@' ? ragdoll : bone);
        else if (*at == '$')
            length += snprintf(params + length, room, "%s", bodies[bone % 4]);
        else
            params[length++] = *at;
    }
    Reply reply = peer_try(peer, edit[0], "%.*s", length, params);
    EXPECT(reply || strstr("not_found exists invalid", peer->error.code));
    reply = peer_try(peer, "ragdoll.get", "{'ragdoll': 'r%u'}", ragdoll);
    EXPECT(!reply || (isfinite(number_at(reply, "position.1")) && isfinite(number_at(reply, "speed"))));
}

TEST(random_edits_give_one_world_on_any_threads) {
    ReplyText hashes[2];
    for (int run = 0; run < 2; run++) {
        Daemon daemon = daemon_start(run ? "--paused --threads 2" : "--paused --threads 1 --simd scalar");
        CALL(daemon.peer, "body.create", "{'type': 'static', 'shape': " TRIANGLE "}");
        CALL(daemon.peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
        Random random = {4};
        for (int i = 0; i < 500; i++) {
            edit_at_random(daemon.peer, &random);
            if (i % 2) CALL(daemon.peer, "world.step", "{}");
        }
        hashes[run] = text_at(CALL(daemon.peer, "world.hash", "{}"), "hash");
        daemon_stop(&daemon);
    }
    ck_assert_str_eq(hashes[0].string, hashes[1].string);
}
END_TEST

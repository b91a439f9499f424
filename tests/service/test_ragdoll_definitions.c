#include "daemon/base/array.h"
#include "schemas/pack.h"
#include "tests/service/expect.h"

#define ROOT "{'name': 'hub', 'position': [0, 2, 0], 'mass': 5, 'colliders': [{'shape': " TETRAHEDRON "}]}"
#define LIMB "'name': 'arm', 'parent': 'hub', 'position': [2, 2, 0], 'mass': 2, 'colliders': [{'shape': " BALL "}]"
#define FLAIL                                                                                                          \
    "{'bones': [" ROOT ", {" LIMB ", 'joint': {'type': 'hinge', 'name': 'pin', 'pivot': [1, 2, 0], "                   \
    "'frame': [0, 1, 0, 1], 'limit': [-1, 2], 'friction': 3, 'stiffness': 400}}]}"

TEST(a_scene_names_definitions_and_joins_things_to_its_ragdolls) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply counts = CALL(peer, "world.load",
                        "{'scene': {'ragdoll_definitions': {'flail': " FLAIL "}, 'bodies': [{'name': 'post', 'type': "
                        "'static'}], 'ragdolls': [{'name': 'f', 'position': [9, 0, 0], 'rotation': [0, 1, 0, 0], "
                        "'definition': 'flail', 'mode': 'powered', 'root_strength': 0}, {'name': 'bob', 'position': "
                        "[-9, 0, 0]}], 'joints': [{'type': 'fixed', 'a': 'f.hub'}]}}");
    expect_within(counts, "{'bodies': 14, 'colliders': 13, 'joints': 12, 'ragdolls': 2, 'ragdoll_definitions': 1}");
    expect_within(CALL(peer, "body.get", "{'body': 'f.arm'}"), "{'position': [7, 2, 0], 'mass': 2, 'solver_order': 2}");
    expect_within(CALL(peer, "joint.get", "{'joint': 'f.pin'}"),
                  "{'anchor_a': [1, 0, 0], 'anchor_b': [-1, 0, 0], 'limit': [-1, 2], 'friction': 3}");
    expect_within(
        CALL(peer, "ragdoll.list", "{}"),
        "{'ragdolls': [{'definition': 'flail', 'mode': 'powered'}, {'definition': 'human', 'enabled': false}]}");

    // The arm's 19.6 N·m sag it by that over the stiffness, give or take the friction.
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(2 - body_number(peer, "main", "f.arm", "position.1"), 19.62 / 400, 3.0 / 400 + 0.005);
    daemon_stop(&daemon);
}
END_TEST

TEST(definitions_are_listed_replaced_inherited_and_forgotten) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "ragdoll.define", "{'name': 'flail', 'definition': " FLAIL "}");
    expect_within(CALL(peer, "ragdoll.definition", "{'name': 'flail'}"), FLAIL);
    expect_within(CALL(peer, "ragdoll.definitions", "{'world': 'fx'}"),
                  "{'definitions': [{'name': 'human', 'bones': 11, 'bundled': true}, {'name': 'flail', 'bones': 2}]}");
    CALL(peer, "ragdoll.create", "{'world': 'fx', 'name': 'f', 'position': [9, 0, 0], 'definition': 'flail'}");
    REFUSED(peer, "invalid", "name", "ragdoll.undefine", "{'world': 'fx', 'name': 'flail'}");
    REFUSED(peer, "invalid", "name", "ragdoll.undefine", "{'name': 'human'}");

    CALL(peer, "ragdoll.define", "{'world': 'fx', 'name': 'flail', 'definition': {'bones': [" ROOT "]}}");
    EXPECT(count_at(CALL(peer, "ragdoll.definition", "{'world': 'fx', 'name': 'flail'}"), "bones") == 1);
    CALL(peer, "ragdoll.undefine", "{'world': 'fx', 'name': 'flail'}");
    EXPECT(count_at(CALL(peer, "ragdoll.definition", "{'world': 'fx', 'name': 'flail'}"), "bones") == 2);
    CALL(peer, "ragdoll.undefine", "{'name': 'flail'}");
    EXPECT(state_integer(peer, "main", "shapes") == 2);
    REFUSED(peer, "not_found", "name", "ragdoll.definition", "{'world': 'fx', 'name': 'flail'}");
    expect_within(CALL(peer, "ragdoll.get", "{'world': 'fx', 'ragdoll': 'f'}"),
                  "{'bones': [{'name': 'hub'}, {'name': 'arm'}]}");
    EXPECT(strstr(REFUSED(peer, "not_found", "name", "ragdoll.definition", "{'name': 'humen'}"), "\"human\"?"));
    daemon_stop(&daemon);
}
END_TEST

TEST(the_human_read_back_and_given_again_falls_the_same) {
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    put_string(&out, "name", "copy");
    pack_string(&out, "definition");
    msgpack_pack_object(&out, *CALL(peer, "ragdoll.definition", "{'name': 'human'}"));
    EXPECT(peer_try_packed(peer, "ragdoll.define", &params));
    msgpack_sbuffer_destroy(&params);

    CALL(peer, "world.create", "{'name': 'other', 'paused': true}");
    ReplyText hashes[2];
    for (int i = 0; i < 2; i++) {
        const char *world = i ? "other" : "main";
        CALL(peer, "world.load",
             "{'world': '%s', 'scene': {'bodies': [{'type': 'static', 'shape': " TRIANGLE "}], 'ragdolls': [{'name': "
             "'bob', 'position': [0, 1, 0], 'enabled': true, 'definition': '%s'}]}}",
             world, i ? "human" : "copy");
        CALL(peer, "world.step", "{'world': '%s', 'ticks': 120}", world);
        EXPECT(body_number(peer, world, "bob.head", "position.1") < 0.8);
        hashes[i] = text_at(CALL(peer, "world.hash", "{'world': '%s'}", world), "hash");
    }
    ck_assert_str_eq(hashes[0].string, hashes[1].string);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_bad_definition_is_refused_by_its_field) {
    static const BadInput joints[] = {
        {"'type': 'slider'", "invalid", "type"},
        {"'type': 'hinge', 'swing_limit': 1", "invalid", "swing_limit"},
        {"'type': 'hinge', 'axes': {'turn_y': {}}", "invalid", "axes.turn_y"},
        {"'type': 'ball', 'axes': {'turn_y': {'motor': {}}}", "invalid", "axes.turn_y.motor"},
        {"'type': 'ball', 'strength': -1", "invalid", "strength"},
    };
    static const BadInput bones[] = {
        {"'name': 'arm'", "invalid", "parent"},
        {"'name': 'arm', 'parent': 'hub'", "invalid", "joint"},
        {"'name': 'arm', 'parent': 'arm', 'joint': {'type': 'ball'}", "not_found", "parent"},
        {"'name': 'hub', 'parent': 'hub', 'joint': {'type': 'ball'}", "invalid", "name"},
        {"'name': 'arm', 'parent': 'hub', 'joint': {'type': 'ball'}, 'colliders': [{'shape': " TRIANGLE "}]", "invalid",
         "colliders[0].shape"},
        {"'name': 'arm', 'parent': 'hub', 'joint': {'type': 'ball'}, 'colliders': [{'shape': " BALL
         ", 'surface': 'x'}]",
         "not_found", "colliders[0].surface"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_refusals(peer, "ragdoll.define", "{'name': 'd', 'definition': {'bones': [" ROOT ", {" LIMB ", 'joint': {",
                    "}}]}}", "definition.bones[1].joint.", joints, COUNT_OF(joints));
    expect_refusals(peer, "ragdoll.create", "{'name': 'r', 'position': [0, 0, 0], 'definition': {'bones': [" ROOT ", {",
                    "}]}}", "definition.bones[1].", bones, COUNT_OF(bones));
    REFUSED(peer, "invalid", "definition.bones", "ragdoll.define", "{'name': 'd', 'definition': {'bones': []}}");
    REFUSED(peer, "exists", "scene.joints[0].name", "world.load",
            "{'scene': {'ragdoll_definitions': {'d': " FLAIL "}, 'ragdolls': [{'name': 'bob', 'position': [0, 0, 0]}], "
            "'joints': [{'type': 'ball', 'name': 'bob.neck', 'a': 'crate'}]}}");
    EXPECT(count_at(CALL(peer, "ragdoll.definitions", "{}"), "definitions") == 1);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_ragdoll_may_have_256_bones_and_no_more) {
    Daemon daemon = start_yard();
    for (uint32_t limbs = 255; limbs <= 256; limbs++) {
        char *bones =
            repeat_json("{'name': 'b#', 'parent': 'hub', 'position': [#, 5, 0], 'joint': {'type': 'ball'}}", limbs);
        Reply made = peer_try(daemon.peer, "ragdoll.create",
                              "{'name': 'r%u', 'position': [0, 0, 9], 'mode': 'simple', 'definition': {'bones': [" ROOT
                              ", %s]}}",
                              limbs, bones);
        EXPECT(limbs == 255 ? count_at(made, "bodies") == 256 : strcmp(daemon.peer->error.code, "limit") == 0);
        free(bones);
    }
    EXPECT(body_number(daemon.peer, "main", "r255.body", "mass") == 260);
    daemon_stop(&daemon);
}
END_TEST

TEST(the_motors_of_the_heaviest_ragdoll_stay_within_their_ranges) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "ragdoll.create",
         "{'name': 'f', 'position': [9, 0, 0], 'mode': 'powered', 'definition': {'bones': [" ROOT ", {'name': 'arm', "
         "'parent': 'hub', 'position': [2, 2, 0], 'mass': 1e9, 'colliders': [{'shape': " BALL "}], "
         "'joint': {'type': 'hinge', 'pivot': [1, 2, 0]}}]}}");
    Reply world = CALL(daemon.peer, "world.describe", "{}");
    EXPECT_NEAR(number_at(world, "joints.0.motor.stiffness"), 1e11, 1e4);
    EXPECT_NEAR(number_at(world, "drives.0.linear.spring"), 1e11, 1e4);
    daemon_stop(&daemon);
}

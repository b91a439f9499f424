// Layers, pairs, joints and rays.
#include "tests/service/fixtures.h"

TEST_ROUNDS(a_sleeper_falls_once_it_no_longer_collides_with_its_ground, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'layer': 'props'}");
    const char *method = _i ? "layer.set" : "pair.set";
    const char *two = _i ? "'a': 'props', 'b': 'default'" : "'a': 'crate', 'b': 'ground'";
    CALL(peer, method, "{%s, 'collide': false}", two);
    CALL(peer, method, "{%s, 'collide': true}", two);
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'crate'}"), "asleep"));
    CALL(peer, method, "{%s, 'collide': false}", two);
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "position.1"), 0.5 - 9.81 / 8, 0.06);
    daemon_stop(&daemon);
}
END_TEST

TEST(there_are_64_layers_and_a_refusal_takes_none) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    for (int i = 1; i < 63; i++) CALL(peer, "layer.set", "{'a': 'l%d', 'b': 'l%d', 'collide': false}", i, i);
    REFUSED(peer, "limit", "b", "layer.set", "{'a': 'x', 'b': 'y', 'collide': false}");
    CALL(peer, "body.set", "{'body': 'crate', 'layer': 'last'}");
    REFUSED(peer, "limit", "layer", "body.create", "{'layer': 'x'}");
    Reply hit = CALL(peer, "query.ray", "{'origin': [0, -9, 0], 'direction': [0, 1, 0], 'layers': ['last']}");
    EXPECT(text_at_is(hit, "name", "crate"));
    REFUSED(peer, "invalid", "b", "pair.set", "{'a': 'crate', 'b': 'crate', 'collide': false}");
    REFUSED(peer, "not_found", "a", "pair.set", "{'a': 'x', 'b': 'crate', 'collide': false}");
    daemon_stop(&daemon);
}
END_TEST

TEST(a_joint_holds_until_it_is_destroyed) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 5, 0]}");
    Reply made = CALL(peer, "joint.create",
                      "{'name': 'hook', 'type': 'cone_twist', 'a': 'ground', 'b': 'crate', 'anchor_a': [0, 7, 0],"
                      " 'anchor_b': [0, 1, 0], 'limit': [-0.5, 0.25], 'swing_limit': 1, 'user_id': 3}");
    REFUSED(peer, "exists", "name", "joint.create", "{'name': 'hook', 'type': 'ball', 'a': 'ground', 'b': 'crate'}");
    REFUSED(peer, "not_found", "a", "joint.create", "{'type': 'ball', 'a': 77, 'b': 'crate'}");
    REFUSED(peer, "invalid", "b", "joint.create", "{'type': 'ball', 'a': 'crate', 'b': 'crate'}");
    Reply joint = value_at(CALL(peer, "world.describe", "{}"), "joints.0");
    EXPECT(integer_at(joint, "id") == integer_at(made, "id") && text_at_is(joint, "type", "cone_twist"));
    EXPECT(number_at(joint, "limit.1") == 0.25 && number_at(joint, "swing_limit") == 1 &&
           number_at(joint, "user_id") == 3);
    CALL(peer, "world.step", "{'ticks': 120}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "position.1"), 5, 0.01);
    CALL(peer, "joint.destroy", "{'joint': %llu}", integer_at(made, "id"));
    REFUSED(peer, "not_found", "joint", "joint.destroy", "{'joint': 'hook'}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "velocity.1"), -9.81 / 2, 0.01);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_ray_names_what_it_hits) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply made = CALL(peer, "body.create",
                      "{'position': [9, 2, 0], 'user_id': 7, 'colliders': [{'shape': " BALL ", 'position': [0, 0, 3]},"
                      " {'shape': " BALL ", 'user_id': 8}]}");
    Reply hit = ray_down(peer, "main", 9);
    EXPECT(integer_at(hit, "body") == integer_at(made, "id") && !value_at(hit, "name") && !value_at(hit, "rig"));
    EXPECT(integer_at(hit, "collider") == 1 && integer_at(hit, "user_id") == 7 &&
           integer_at(hit, "collider_user_id") == 8);
    EXPECT_NEAR(number_at(hit, "distance"), 47.5, 1e-4);
    EXPECT_NEAR(number_at(hit, "normal.1"), 1, 1e-4);
    hit = CALL(peer, "query.ray", "{'origin': [9, 2, 0], 'direction': [1, 0, 0]}");
    EXPECT(flag_at(hit, "started_inside") && number_at(hit, "distance") == 0);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_ray_keeps_to_its_reach_and_its_filters) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    const char *down = "'origin': [0, 5, 0], 'direction': [0, -1, 0]";
    EXPECT(!value_at(CALL(peer, "query.ray", "{%s, 'max_distance': 3.9}", down), ""));
    EXPECT(!value_at(CALL(peer, "query.ray", "{%s, 'layers': []}", down), ""));
    EXPECT(!value_at(CALL(peer, "query.ray", "{'origin': [0, 0.5, 0], 'direction': [0, 0, 0]}"), ""));
    EXPECT(text_at_is(CALL(peer, "query.ray", "{%s, 'exclude': ['crate']}", down), "name", "ground"));
    REFUSED(peer, "not_found", "exclude[1]", "query.ray", "{%s, 'exclude': ['crate', 99]}", down);
    EXPECT(
        strstr(REFUSED(peer, "not_found", "layers[0]", "query.ray", "{%s, 'layers': ['defualt']}", down), "default"));
    daemon_stop(&daemon);
}
END_TEST

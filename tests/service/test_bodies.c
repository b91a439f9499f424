#include "schemas/schema.h"
#include "tests/service/fixtures.h"

TEST(a_body_reports_what_it_was_given) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply made = CALL(peer, "body.create",
                      "{'name': 'bell', 'position': [20000.125, 2, 3], 'rotation': [0, 2, 0, 0], 'velocity': [1, 0, 0],"
                      " 'linear_damping': 0.25, 'layer': 'props', 'user_id': 18446744073709551615,"
                      " 'user_data': {'hit points': [3, 'é']}, 'colliders': [{'shape': " CUBE ", 'density': 1},"
                      " {'shape': " CUBE ", 'position': [4, 0, 0], 'density': 3, 'layer': 'tip', 'user_id': 9}]}");
    Reply body = CALL(peer, "body.get", "{'body': %llu}", integer_at(made, "id"));
    EXPECT(text_at_is(body, "name", "bell") && text_at_is(body, "type", "dynamic") && !flag_at(body, "asleep"));
    EXPECT_NEAR(number_at(body, "position.0"), 20000.125, 1e-5);
    EXPECT(number_at(body, "rotation.1") == 1 && number_at(body, "velocity.0") == 1);
    EXPECT_NEAR(number_at(body, "mass"), 4, 1e-5);
    EXPECT_NEAR(number_at(body, "centre_of_mass.0"), 3, 1e-5);
    EXPECT_NEAR(number_at(body, "inertia.1.1"), 4.0 / 6 + 1 * 9 + 3 * 1, 1e-4);
    EXPECT(number_at(body, "linear_damping") == 0.25 && integer_at(body, "user_id") == UINT64_MAX);
    EXPECT(text_at_is(body, "colliders.0.layer", "props") && text_at_is(body, "colliders.1.layer", "tip"));
    EXPECT(integer_at(body, "colliders.1.user_id") == 9 && text_at_is(body, "user_data.hit points.1", "é"));
    daemon_stop(&daemon);
}

TEST(a_body_that_makes_no_sense_is_refused) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    REFUSED(peer, "exists", "name", "body.create", "{'name': 'crate'}");
    REFUSED(peer, "invalid", "velocity", "body.create", "{'type': 'static', 'velocity': [1, 0, 0]}");
    REFUSED(peer, "invalid", "asleep", "body.create", "{'type': 'kinematic', 'asleep': true}");
    REFUSED(peer, "invalid", "shape", "body.create", "{'shape': " BALL ", 'colliders': []}");
    REFUSED(peer, "invalid", "density", "body.create", "{'density': 5}");
    REFUSED(peer, "invalid", "shape", "body.create", "{'shape': " TRIANGLE "}");
    REFUSED(peer, "invalid", "shape", "body.create", "{'shape': {'type': 'sphere', 'radius': 1e6}}");
    REFUSED(peer, "invalid", "name", "body.create", "{'name': '%0256d'}", 0);
    REFUSED(peer, "limit", "user_data", "body.create", "{'user_data': '%020000d'}", 0);
    char *colliders = repeat_json("{'shape': " BALL "}", MAX_BODY_COLLIDERS + 1);
    REFUSED(peer, "limit", "colliders", "body.create", "{'colliders': [%s]}", colliders);
    free(colliders);
    EXPECT(state_integer(peer, "main", "bodies") == 2);
    daemon_stop(&daemon);
}

TEST(a_destroyed_body_frees_its_name_but_not_its_id) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply crate = CALL(peer, "body.get", "{'body': 'crate'}");
    CALL(peer, "joint.create", "{'name': 'pin', 'type': 'ball', 'a': 'ground', 'b': 'crate'}");
    EXPECT(strstr(REFUSED(peer, "not_found", "body", "body.destroy", "{'body': 'carte'}"), "\"crate\"?"));
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    REFUSED(peer, "not_found", "joint", "joint.destroy", "{'joint': 'pin'}");
    REFUSED(peer, "not_found", "shape", "shape.get", "{'shape': %llu}", integer_at(crate, "colliders.0.shape"));
    EXPECT(text_at_is(ray_down(peer, "main", 0), "name", "ground"));
    CALL(peer, "body.create", "{'name': 'crate'}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': %llu}", integer_at(crate, "id"));
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 0}");
    daemon_stop(&daemon);
}

TEST(set_changes_what_is_given_and_keeps_the_rest) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'velocity': [1, 0, 0], 'angular_damping': 2, 'layer': 'props'}");
    CALL(peer, "body.set",
         "{'body': 'crate', 'name': 'ball', 'position': [5, 3, 0], 'shape': " BALL ", 'linear_damping': 1,"
         " 'angular_velocity': [0, 2, 0], 'user_id': 4, 'user_data': 'x'}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 'crate'}");
    Reply ball = CALL(peer, "body.get", "{'body': 'ball'}");
    EXPECT(number_at(ball, "velocity.0") == 1 && number_at(ball, "angular_velocity.1") == 2);
    EXPECT(number_at(ball, "linear_damping") == 1 && number_at(ball, "angular_damping") == 2);
    EXPECT(text_at_is(ball, "layer", "props") && integer_at(ball, "user_id") == 4 &&
           text_at_is(ball, "user_data", "x"));
    EXPECT_NEAR(number_at(ball, "mass"), 10, 1e-5);
    EXPECT_NEAR(number_at(ray_down(peer, "main", 5), "point.1"), 3.5, 1e-4);

    CALL(peer, "body.set", "{'body': 'ball', 'name': 'ball', 'density': 6, 'asleep': true}");
    EXPECT_NEAR(body_number(peer, "main", "ball", "mass"), M_PI, 1e-4);
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'ball'}"), "asleep"));
    CALL(peer, "body.set", "{'body': 'ball', 'type': 'static', 'shape': " TRIANGLE "}");
    CALL(peer, "body.set", "{'body': 'ball', 'type': 'dynamic', 'colliders': [{'shape': " CUBE "}], 'mass': 2}");
    CALL(peer, "world.step", "{'ticks': 200}");
    EXPECT_NEAR(body_number(peer, "main", "ball", "position.1"), 0.5, 0.01);
    daemon_stop(&daemon);
}

TEST(a_refused_set_changes_nothing) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'level', 'type': 'static', 'shape': " TRIANGLE "}");
    Reply before = CALL(peer, "world.describe", "{}");
    REFUSED(peer, "exists", "name", "body.set", "{'body': 'crate', 'mass': 1, 'name': 'ground'}");
    REFUSED(peer, "not_found", "surface", "body.set", "{'body': 'crate', 'layer': 'new', 'surface': 'mud'}");
    REFUSED(peer, "invalid", "shape", "body.set", "{'body': 'crate', 'name': 'x', 'shape': " TRIANGLE "}");
    REFUSED(peer, "invalid", "type", "body.set", "{'body': 'level', 'position': [1, 0, 0], 'type': 'dynamic'}");
    REFUSED(peer, "invalid", "angular_velocity", "body.set", "{'body': 'ground', 'angular_velocity': [1, 0, 0]}");
    EXPECT(msgpack_object_equal(*before, *CALL(peer, "world.describe", "{}")));
    EXPECT(count_at(CALL(peer, "world.state", "{}"), "layers") == 1);
    daemon_stop(&daemon);
}

TEST(an_impulse_wakes_a_body_and_changes_its_momentum) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'asleep': true}");
    CALL(peer, "body.impulse",
         "{'body': 'crate', 'impulse': [0, 50, 0], 'point': [0.5, 0.5, 0], 'angular': [5, 0, 0]}");
    Reply crate = CALL(peer, "body.get", "{'body': 'crate'}");
    double inertia = 10.0 / 6;
    EXPECT(!flag_at(crate, "asleep"));
    EXPECT_NEAR(number_at(crate, "velocity.1"), 5, 1e-5);
    EXPECT_NEAR(number_at(crate, "angular_velocity.0"), 5 / inertia, 1e-4);
    EXPECT_NEAR(number_at(crate, "angular_velocity.2"), 25 / inertia, 1e-4);
    REFUSED(peer, "invalid", "body", "body.impulse", "{'body': 'ground', 'impulse': [0, 1, 0]}");
    daemon_stop(&daemon);
}

TEST(a_force_acts_for_one_tick_or_for_its_seconds) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [0, 100, 0]}");
    CALL(peer, "body.force", "{'body': 'crate', 'force': [600, 0, 0]}");
    CALL(peer, "body.force", "{'body': 'crate', 'force': [0, 0, 40], 'torque': [0, 10, 0], 'seconds': 0.5}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(body_number(peer, "main", "crate", "velocity.0"), 1, 1e-3);
    EXPECT_NEAR(body_number(peer, "main", "crate", "velocity.2"), 2, 1e-3);
    EXPECT_NEAR(body_number(peer, "main", "crate", "angular_velocity.1"), 3, 1e-2);
    REFUSED(peer, "invalid", "body", "body.force", "{'body': 'ground'}");
    daemon_stop(&daemon);
}

TEST(a_teleport_shows_in_the_next_query) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'velocity': [1, 0, 0]}");
    CALL(peer, "body.teleport", "{'body': 'crate', 'position': [100, 0, 0], 'keep_velocity': true}");
    EXPECT(text_at_is(ray_down(peer, "main", 0), "name", "ground"));
    EXPECT_NEAR(number_at(ray_down(peer, "main", 100), "distance"), 49.5, 1e-4);
    EXPECT(body_number(peer, "main", "crate", "velocity.0") == 1);
    CALL(peer, "body.teleport", "{'body': 'crate', 'rotation': [0, 0, 0.38268343, 0.92387953]}");
    EXPECT(body_number(peer, "main", "crate", "velocity.0") == 0);
    EXPECT_NEAR(number_at(ray_down(peer, "main", 100), "point.1"), M_SQRT1_2, 1e-3);
    daemon_stop(&daemon);
}

TEST(a_kinematic_body_is_carried_to_its_place_and_stops) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'lift', 'type': 'kinematic', 'position': [9, 1, 0], 'shape': " CUBE "}");
    REFUSED(peer, "invalid", "body", "body.move_to", "{'body': 'crate', 'seconds': 1}");
    REFUSED(peer, "invalid", "seconds", "body.move_to", "{'body': 'lift', 'position': [1e7, 0, 0], 'seconds': 0}");
    CALL(peer, "body.move_to", "{'body': 'lift', 'position': [9, 5, 0], 'seconds': 1}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(body_number(peer, "main", "lift", "position.1"), 3, 1e-4);
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT_NEAR(body_number(peer, "main", "lift", "position.1"), 5, 1e-4);
    daemon_stop(&daemon);
}

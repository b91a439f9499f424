// Drives, which are a kind of object of their own.
#include "tests/service/expect.h"

TEST_ROUNDS(a_hard_drive_holds_a_49_newton_metre_load_at_60_and_sags_at_40, 2) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'settings': {'tick_rate': 120}, 'shapes': {'ball': {'type': 'sphere', 'radius': 0.15}},"
         " 'bodies': [{'name': 'hand', 'shape': 'ball', 'mass': 2}, {'name': 'load', 'shape': 'ball', 'mass': 10, "
         "'position': [0.5, 0, 0]}],"
         " 'joints': [{'type': 'fixed', 'a': 'hand', 'b': 'load', 'anchor_b': [-0.5, 0, 0]}],"
         " 'drives': [{'name': 'd', 'a': 'hand', 'linear': {'mode': 'hard'}, 'angular': {'max_speed': 10, 'strength': "
         "%d}}]}}",
         _i ? 40 : 60);
    CALL(peer, "world.step", "{'ticks': %d}", _i ? 120 : 240);
    Reply drive = CALL(peer, "drive.get", "{'drive': 'd'}");
    EXPECT_NEAR(number_at(drive, "torque.2"), _i ? 40 : 10 * 9.81 * 0.5, 0.5);
    // The weak one's swing ends, after a second, where its work has matched gravity's: 40 a = 49.05 sin a.
    EXPECT_NEAR(number_at(drive, "angular_error.2"), _i ? -1.083 : 0, 0.02);
    daemon_stop(&daemon);
}

TEST(a_soft_drive_is_a_spring_and_disabling_it_keeps_its_tuning) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'lamp', 'mass': 10}");
    CALL(peer, "drive.create", "{'name': 'd', 'a': 'lamp', 'linear': {'spring': 1000, 'damping': 200}}");
    CALL(peer, "world.step", "{'ticks': 90}");
    Reply drive = CALL(peer, "drive.get", "{'drive': 'd'}");
    expect_within(drive, "{'b': null, 'linear': {'mode': 'soft', 'strength': null}, 'angular': {'mode': 'disabled'}}");
    EXPECT_NEAR(number_at(drive, "linear_error.1"), -10 * 9.81 / 1000, 0.002);
    EXPECT_NEAR(number_at(drive, "force.1"), 10 * 9.81, 0.5);

    const char *const helpless[] = {"{'mode': 'disabled'}", "{'mode': 'soft', 'strength': [500, 0, 500]}"};
    for (int i = 0; i < 2; i++) {
        CALL(peer, "drive.set", "{'drive': 'd', 'linear': %s}", helpless[i]);
        CALL(peer, "world.step", "{'ticks': 15}");
        EXPECT_NEAR(body_number(peer, "main", "lamp", "velocity.1"), -9.81 / 4 * (i + 1), 0.02);
    }
    expect_within(CALL(peer, "drive.get", "{'drive': 'd'}"),
                  "{'linear': {'mode': 'soft', 'spring': 1000, 'damping': 200, 'strength': [500, 0, 500]}}");
    daemon_stop(&daemon);
}

TEST(drives_and_joints_are_counted_named_and_described_apart) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    expect_within(CALL(peer, "world.load",
                       "{'scene': {'joints': [{'name': 'x', 'type': 'ball', 'a': 'crate'}],"
                       " 'drives': [{'name': 'x', 'a': 'ground', 'b': 'crate', 'user_id': 4, 'solver_order': 2}, {'a': "
                       "'crate'}]}}"),
                  "{'joints': 1, 'drives': 2}");
    expect_within(CALL(peer, "world.state", "{}"), "{'joints': 1, 'drives': 2}");
    Reply all = CALL(peer, "world.describe", "{}");
    expect_within(
        all, "{'joints': [{'name': 'x'}], 'drives': [{'name': 'x', 'user_id': 4, 'solver_order': 2}, {'name': null}]}");
    EXPECT(count_at(CALL(peer, "drive.list", "{'body': 'ground'}"), "drives") == 1);
    REFUSED(peer, "not_found", "joint", "joint.destroy", "{'joint': %llu}", integer_at(all, "drives.0.id"));
    REFUSED(peer, "not_found", "drive", "drive.set", "{'drive': %llu}", integer_at(all, "joints.0.id"));

    CALL(peer, "drive.destroy", "{'drive': 'x'}");
    CALL(peer, "joint.get", "{'joint': 'x'}");
    CALL(peer, "body.destroy", "{'body': 'crate'}");
    Reply since = CALL(peer, "world.describe", "{'since': %llu}", integer_at(all, "revision"));
    EXPECT(count_at(since, "removed.drives") == 2 && count_at(since, "removed.joints") == 1);
    daemon_stop(&daemon);
}

TEST(a_bad_drive_is_refused_by_name) {
    static const BadInput inputs[] = {
        {"'name': 'first'", "exists", "name"},
        {"'b': 'crate'", "invalid", "b"},
        {"'b': 'nobody'", "not_found", "b"},
        {"'break_force': 1", "invalid", "break_force"},
        {"'linear': {'mode': 'off'}", "invalid", "linear.mode"},
        {"'linear': {'strength': [1, 2]}", "invalid", "linear.strength"},
        {"'angular': {'strength': -1}", "invalid", "angular.strength"},
        {"'angular': {'max_speed': 1e12}", "invalid", "angular.max_speed"},
    };
    Daemon daemon = start_yard();
    expect_refusals(daemon.peer, "world.load", "{'scene': {'drives': [{'name': 'first', 'a': 'crate'}, {'a': 'crate', ",
                    "}]}}", "scene.drives[1].", inputs, sizeof inputs / sizeof *inputs);
    daemon_stop(&daemon);
}

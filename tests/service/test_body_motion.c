// What a body's fields and methods do to its motion.
#include "daemon/base/array.h"
#include "tests/service/expect.h"

// The yard, with the crate far above the ground.
static Daemon start_aloft(const char *fields) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "body.set", "{'body': 'crate', 'position': [0, 100, 0], %s}", fields);
    return daemon;
}

static Reply crate(Peer *peer) {
    return CALL(peer, "body.get", "{'body': 'crate'}");
}

TEST(overrides_decide_how_an_impulse_turns_a_body) {
    Daemon daemon = start_aloft("'centre_of_mass': [1, 0, 0], 'inertia': [[2, 0, 0], [0, 4, 0], [0, 0, 5]]");
    Peer *peer = daemon.peer;
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [0, 20, 0], 'point': [0, 100, 0]}");
    // 10 kg × 2² / 2 + 5 kg·m² × 4² / 2
    expect_within(crate(peer), "{'velocity': [0, 2, 0], 'angular_velocity': [0, 0, -4], 'kinetic_energy': 60}");
    expect_within(CALL(peer, "body.velocity_at", "{'body': 'crate', 'point': [0, 101, 0]}"), "{'velocity': [4, 6, 0]}");
    expect_within(CALL(peer, "body.velocity_at", "{'body': 'ground', 'point': [1, 2, 3]}"), "{'velocity': [0, 0, 0]}");
    REFUSED(peer, "invalid", "point", "body.velocity_at", "{'body': 'crate'}");
    daemon_stop(&daemon);
}

TEST(gravity_is_scaled_and_locked_axes_stay_still) {
    Daemon daemon = start_aloft("'gravity_scale': -0.5, 'translation_locks': ['x'], 'rotation_locks': ['y', 'z']");
    Peer *peer = daemon.peer;
    CALL(peer, "body.impulse", "{'body': 'crate', 'impulse': [10, 0, 20], 'angular': [5, 5, 5]}");
    CALL(peer, "world.step", "{'ticks': 60}");
    Reply body = crate(peer);
    EXPECT_NEAR(number_at(body, "velocity.1"), 9.81 / 2, 1e-3);
    EXPECT_NEAR(number_at(body, "position.0"), 0, 1e-6);
    EXPECT_NEAR(number_at(body, "position.2"), 2, 1e-3);
    EXPECT_NEAR(number_at(body, "angular_velocity.0"), 5 / (10.0 / 6), 1e-3);
    EXPECT_NEAR(hypot(number_at(body, "angular_velocity.1"), number_at(body, "angular_velocity.2")), 0, 1e-5);
    daemon_stop(&daemon);
}

TEST(added_velocity_wakes_a_body_whatever_its_mass) {
    Daemon daemon = start_aloft("'asleep': true");
    Peer *peer = daemon.peer;
    CALL(peer, "body.add_velocity", "{'body': 'crate', 'velocity': [1, 2, 0]}");
    CALL(peer, "body.add_velocity", "{'body': 'crate', 'velocity': [1, 0, 0], 'angular_velocity': [0, 3, 0]}");
    expect_within(crate(peer), "{'asleep': false, 'velocity': [2, 2, 0], 'angular_velocity': [0, 3, 0]}");
    static const BadInput bad[] = {
        {"'body': 'ground', 'velocity': [1, 0, 0]", "invalid", "body"},
        {"'body': 'crate', 'velocity': [1e5, 0, 0]", "invalid", "velocity"},
        {"'body': 'crate', 'velocity': [1, 0, 0], 'angular_velocity': [0, 2e5, 0]", "invalid", "angular_velocity"},
    };
    expect_refusals(peer, "body.add_velocity", "{", "}", "", bad, COUNT_OF(bad));
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_held_force_gives_force_times_time_at_any_tick_rate, 3) {
    const int rate = (int[]){24, 60, 250}[_i];
    Daemon daemon = start_aloft("'gravity_scale': 0");
    CALL(daemon.peer, "world.settings", "{'tick_rate': %d}", rate);
    CALL(daemon.peer, "body.force", "{'body': 'crate', 'force': [100, 0, 0], 'seconds': 0.33}");
    CALL(daemon.peer, "world.step", "{'ticks': %d}", rate / 2);
    EXPECT_NEAR(number_at(crate(daemon.peer), "velocity.0"), 3.3, 1e-4);
    daemon_stop(&daemon);
}

TEST(held_forces_are_read_and_cleared) {
    Daemon daemon = start_aloft("'gravity_scale': 0");
    Peer *peer = daemon.peer;
    CALL(peer, "body.force", "{'body': 'crate', 'force': [20, 0, 0], 'seconds': 2}");
    CALL(peer, "world.step", "{'ticks': 30}");
    CALL(peer, "body.force", "{'body': 'crate', 'point': [0, 101, 0], 'torque': [0, 1, 0], 'seconds': 3}");
    expect_within(CALL(peer, "body.forces", "{'body': 'crate'}"),
                  "{'count': 2, 'forces': [{'force': [20, 0, 0], 'point': null, 'seconds': 1.5},"
                  " {'torque': [0, 1, 0], 'point': [0, 101, 0], 'seconds': 3}]}");
    CALL(peer, "body.clear_forces", "{'body': 'crate'}");
    CALL(peer, "body.clear_forces", "{'body': 'ground'}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(number_at(crate(peer), "velocity.0"), 1, 1e-4);
    expect_within(CALL(peer, "body.forces", "{'body': 'crate'}"), "{'count': 0, 'forces': []}");
    expect_within(CALL(peer, "body.forces", "{'body': 'ground'}"), "{'count': 0}");
    daemon_stop(&daemon);
}

TEST(a_disabled_body_waits_unseen_with_its_velocity) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'position': [0, 9, 0], 'velocity': [2, 0, 0], 'enabled': false}");
    CALL(peer, "body.create", "{'name': 'lift', 'type': 'kinematic', 'enabled': false}");
    REFUSED(peer, "invalid", "body", "body.force", "{'body': 'crate', 'force': [1, 0, 0]}");
    REFUSED(peer, "invalid", "body", "body.move_to", "{'body': 'lift', 'seconds': 1}");
    REFUSED(peer, "invalid", "asleep", "body.set", "{'body': 'crate', 'asleep': true}");
    CALL(peer, "world.step", "{'ticks': 30}");
    expect_within(crate(peer), "{'position': [0, 9, 0], 'velocity': [2, 0, 0]}");
    EXPECT(text_at_is(ray_down(peer, "main", 0), "name", "ground"));
    CALL(peer, "body.set", "{'body': 'crate', 'enabled': true}");
    CALL(peer, "world.step", "{'ticks': 30}");
    EXPECT_NEAR(number_at(crate(peer), "position.0"), 1, 1e-4);
    daemon_stop(&daemon);
}

TEST(a_body_sleeps_by_its_own_thresholds) {
    Daemon daemon = start_aloft("'gravity_scale': 0, 'velocity': [1, 0, 0], 'sleep_speed': 2, 'sleep_delay': 2");
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 110}");
    EXPECT(!flag_at(crate(peer), "asleep"));
    CALL(peer, "world.step", "{'ticks': 20}");
    EXPECT(flag_at(crate(peer), "asleep"));
    CALL(peer, "body.set", "{'body': 'crate', 'never_sleep': true}");
    CALL(peer, "world.step", "{'ticks': 200}");
    EXPECT(!flag_at(crate(peer), "asleep"));
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_landing_is_reported_if_it_is_faster_than_the_threshold, 2) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    // A fall of 1 m ends at 4.43 m/s.
    CALL(peer, "body.set", "{'body': 'crate', 'position': [0, 1.5, 0], 'contact_events': true, 'impact_threshold': %d}",
         _i ? 5 : 4);
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT(count_at(CALL(peer, "events.read", "{'types': ['contact_begin']}"), "events") == (_i ? 0 : 1));
    daemon_stop(&daemon);
}

TEST(a_renewed_lifetime_ends_as_it_was_told_to) {
    Daemon daemon = start_aloft("'lifetime': 1, 'expiry': 'freeze'");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'spark', 'lifetime': 1}");
    CALL(peer, "world.step", "{'ticks': 45}");
    expect_within(CALL(peer, "body.get", "{'body': 'spark'}"), "{'lifetime': 0.25, 'expiry': 'remove'}");
    CALL(peer, "body.set", "{'body': 'crate', 'lifetime': 1.25}");
    CALL(peer, "world.step", "{'ticks': 45}");
    REFUSED(peer, "not_found", "body", "body.get", "{'body': 'spark'}");
    expect_within(crate(peer), "{'type': 'dynamic', 'lifetime': 0.5, 'expiry': 'freeze'}");
    CALL(peer, "world.step", "{'ticks': 60}");
    expect_within(crate(peer), "{'type': 'static', 'lifetime': null, 'velocity': [0, 0, 0]}");
    EXPECT_NEAR(number_at(crate(peer), "position.1"), 100 - 9.81 * 2 * 2 / 2, 0.4);
    daemon_stop(&daemon);
}

TEST(a_body_that_leaves_the_bounds_is_disabled) {
    Daemon daemon = start_aloft("'gravity_scale': 0, 'velocity': [6, 0, 0]");
    Peer *peer = daemon.peer;
    expect_within(CALL(peer, "world.settings", "{}"), "{'bounds': [[-1e6, -1e6, -1e6], [1e6, 1e6, 1e6]]}");
    static const BadInput bad[] = {
        {"'bounds': [[0, 0, 0]]", "invalid", "bounds"},
        {"'bounds': [[0, 0, 0], [1, 0, 1]]", "invalid", "bounds"},
        {"'bounds': [[0, 0, 0], [1, 2e7, 1]]", "invalid", "bounds[1]"},
    };
    expect_refusals(peer, "world.settings", "{'substeps': 2, ", "}", "", bad, COUNT_OF(bad));
    expect_refusals(peer, "world.load", "{'scene': {'settings': {", "}}}", "scene.settings.", bad, COUNT_OF(bad));
    expect_within(CALL(peer, "world.settings", "{'bounds': [[-1, -2, -3], [2.95, 200, 3]]}"),
                  "{'bounds': [[-1, -2, -3], [2.95, 200, 3]]}");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT(!flag_at(crate(peer), "enabled"));
    EXPECT_NEAR(number_at(crate(peer), "position.0"), 3, 1e-3);
    daemon_stop(&daemon);
}

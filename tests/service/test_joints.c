// Joints of each type, against mechanics.
#include "tests/service/expect.h"

#include <math.h>

#define G 9.81
#define HALF_TURN 3.14159265358979
// A frame whose +X is the world's +Y, and one whose +X is the world's +Z.
#define UPRIGHT "[0, 0, 1, 1]"
#define ACROSS "[0, -1, 0, 1]"

// A static "post" and a 10 kg "ball" of radius 0.5, whose inertia is 1 kg·m², both at the origin.
static Daemon start_lab(double gravity) {
    Daemon daemon = daemon_start("--paused --threads 1");
    CALL(daemon.peer, "world.load",
         "{'scene': {'settings': {'gravity': [0, %g, 0], 'sleep': false},"
         " 'bodies': [{'name': 'post', 'type': 'static'}, {'name': 'ball', 'shape': " BALL ", 'mass': 10}]}}",
         -gravity);
    return daemon;
}

static void join(Peer *peer, const char *fields) {
    CALL(peer, "joint.create", "{'name': 'j', 'a': 'post', 'b': 'ball', %s}", fields);
}

static Reply after(Peer *peer, int ticks) {
    CALL(peer, "world.step", "{'ticks': %d}", ticks);
    return CALL(peer, "joint.get", "{'joint': 'j'}");
}

TEST(a_pendulum_on_the_world_has_its_period_far_from_the_origin) {
    Daemon daemon = start_lab(G);
    Peer *peer = daemon.peer;
    CALL(peer, "body.set",
         "{'body': 'ball', 'position': [500000.01, 0, 0], 'velocity': [0.2, 0, 0], 'angular_velocity': [0, 0, 0.1]}");
    CALL(peer, "joint.create",
         "{'name': 'j', 'type': 'hinge', 'a': 'ball', 'anchor_a': [0, 2, 0], 'frame_a': " ACROSS "}");
    double frequency = sqrt(10 * G * 2 / (1 + 10 * 2 * 2));
    for (int second = 1; second <= 3; second++) {
        Reply joint = after(peer, 60);
        EXPECT_NEAR(number_at(joint, "angle"), 0.1 / frequency * sin(frequency * second), 5e-4);
        EXPECT_NEAR(number_at(joint, "angle_rate"), 0.1 * cos(frequency * second), 1e-3);
        EXPECT(!value_at(joint, "b") && number_at(joint, "anchor_b.0") == 500000.01);
        EXPECT(number_at(joint, "anchor_a.1") == 2 && number_at(joint, "point_b.1") == 2);
    }
    daemon_stop(&daemon);
}

TEST(a_cantilever_bears_its_weight_and_its_moment_asleep_too) {
    Daemon daemon = start_lab(G);
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'sleep': true}");
    join(peer, "'type': 'fixed', 'anchor_a': [-1, 0, 0], 'anchor_b': [-1, 0, 0], 'break_torque': 400");
    Reply joint = after(peer, 180);
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'ball'}"), "asleep"));
    EXPECT_NEAR(number_at(joint, "force.1"), 10 * G, 0.5);
    EXPECT_NEAR(number_at(joint, "torque.2"), 10 * G, 0.5);
    EXPECT_NEAR(number_at(joint, "shear"), 10 * G, 0.5);
    EXPECT_NEAR(number_at(joint, "bending"), 10 * G, 0.5);
    EXPECT_NEAR(number_at(joint, "axial"), 0, 0.5);
    EXPECT_NEAR(number_at(joint, "torsion"), 0, 0.01);
    EXPECT_NEAR(number_at(joint, "break_share"), 10 * G / 400, 0.002);
    daemon_stop(&daemon);
}

TEST(a_distance_joint_is_a_rod_a_rope_or_a_spring) {
    Daemon daemon = start_lab(G);
    Peer *peer = daemon.peer;
    join(peer, "'type': 'distance', 'anchor_a': [0, 2, 0]");
    Reply joint = after(peer, 30);
    expect_within(joint, "{'mode': 'rod', 'length': 2, 'at_limit': false}");
    EXPECT_NEAR(number_at(joint, "axial"), 10 * G, 0.5);

    CALL(peer, "joint.set", "{'joint': 'j', 'mode': 'rope', 'length': 4}");
    joint = after(peer, 30);
    EXPECT_NEAR(number_at(joint, "travel_rate"), G / 2, 0.02);
    EXPECT(number_at(joint, "axial") == 0 && !flag_at(joint, "at_limit"));
    joint = after(peer, 60);
    expect_within(joint,
                  "{'mode': 'rope', 'length': 4, 'at_limit': true, 'axis_states': {'slide_x': {'at_limit': 'high'}}}");
    EXPECT_NEAR(number_at(joint, "travel"), 4, 0.002);
    EXPECT_NEAR(number_at(joint, "limit_force"), -10 * G, 0.5);

    CALL(peer, "joint.set", "{'joint': 'j', 'mode': 'spring', 'spring': {'stiffness': 1000, 'damping': 200}}");
    EXPECT_NEAR(number_at(after(peer, 120), "travel"), 4 + 10 * G / 1000, 0.001);
    CALL(peer, "joint.set", "{'joint': 'j', 'length': 3}");
    EXPECT_NEAR(number_at(after(peer, 120), "travel"), 3 + 10 * G / 1000, 0.001);

    CALL(peer, "joint.set", "{'joint': 'j', 'mode': 'rod', 'anchor_a': [0, -6.098, 0]}");
    joint = after(peer, 60);
    expect_within(joint, "{'mode': 'rod', 'length': 3, 'spring': null}");
    EXPECT_NEAR(number_at(joint, "axial"), -10 * G, 0.5);
    daemon_stop(&daemon);
}

TEST(a_sliders_spring_has_its_frequency) {
    Daemon daemon = start_lab(0);
    join(daemon.peer, "'type': 'slider', 'spring': {'stiffness': 40, 'rest': 0.5}");
    EXPECT_NEAR(number_at(after(daemon.peer, 45), "travel"), 0.5 - 0.5 * cos(2 * 0.75), 0.005);
    EXPECT_NEAR(number_at(after(daemon.peer, 90), "travel"), 0.5 - 0.5 * cos(2 * 2.25), 0.01);
    daemon_stop(&daemon);
}

TEST(a_motor_stalls_until_it_is_given_more_force) {
    Daemon daemon = start_lab(G);
    Peer *peer = daemon.peer;
    join(peer, "'type': 'slider', 'frame_a': " UPRIGHT ", 'frame_b': " UPRIGHT
               ", 'limit': [0, 9], 'motor': {'velocity': 1, 'max_force': 90}");
    Reply joint = after(peer, 30);
    expect_within(joint, "{'motor': {'mode': 'velocity'}, 'at_limit': true}");
    EXPECT_NEAR(number_at(joint, "motor_force"), 90, 0.01);
    EXPECT_NEAR(number_at(joint, "limit_force"), 10 * G - 90, 0.1);
    CALL(peer, "joint.set", "{'joint': 'j', 'motor': {'max_force': 200}}");
    joint = after(peer, 30);
    EXPECT_NEAR(number_at(joint, "travel_rate"), 1, 0.001);
    EXPECT_NEAR(number_at(joint, "motor_force"), 10 * G, 0.1);
    daemon_stop(&daemon);
}

TEST(a_hinge_stops_at_a_limit_past_half_a_turn_and_by_friction) {
    Daemon daemon = start_lab(0);
    Peer *peer = daemon.peer;
    join(peer, "'type': 'hinge', 'limit': [0, 4.7124]");
    CALL(peer, "body.set", "{'body': 'ball', 'angular_velocity': [3, 0, 0]}");
    EXPECT_NEAR(number_at(after(peer, 120), "angle"), 1.5 * HALF_TURN, 0.01);
    CALL(peer, "joint.set", "{'joint': 'j', 'limit': null, 'friction': 2}");
    CALL(peer, "body.set", "{'body': 'ball', 'angular_velocity': [3, 0, 0]}");
    EXPECT_NEAR(number_at(after(peer, 120), "angle"), 1.5 * HALF_TURN + 3.0 * 3 / (2 * 2), 0.02);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_cone_swings_as_far_as_its_limit_about_each_axis, 2) {
    Daemon daemon = start_lab(0);
    join(daemon.peer, "'type': 'cone_twist', 'swing_limit': [0.3, 0.8], 'limit': [-0.1, 0.1]");
    CALL(daemon.peer, "body.force", "{'body': 'ball', 'torque': [0, %d, %d], 'seconds': 9}", 5 * !_i, 5 * _i);
    Reply joint = after(daemon.peer, 90);
    EXPECT_NEAR(number_at(joint, "swing"), _i ? 0.8 : 0.3, 0.005);
    EXPECT_NEAR(number_at(joint, "twist"), 0, 0.005);
    EXPECT_NEAR(number_at(joint, "swing_limit_torque"), 5, 0.05);
    EXPECT(flag_at(joint, "at_swing_limit") && flag_at(joint, "at_limit"));
    daemon_stop(&daemon);
}

TEST(a_hinge2_steers_while_it_spins) {
    Daemon daemon = start_lab(0);
    join(daemon.peer, "'type': 'hinge2', 'motor': {'velocity': 10}, 'axes': {'turn_y': {'motor': {'target': 0.5}}}");
    Reply joint = after(daemon.peer, 60);
    EXPECT_NEAR(number_at(joint, "axis_states.turn_y.position"), 0.5, 0.002);
    EXPECT_NEAR(number_at(joint, "angle"), 10, 0.1);
    EXPECT_NEAR(body_number(daemon.peer, "main", "ball", "angular_velocity.2"), -10 * sin(0.5), 0.02);
    daemon_stop(&daemon);
}

TEST(a_generic_joint_moves_only_along_the_axes_that_it_names) {
    Daemon daemon = start_lab(0);
    Peer *peer = daemon.peer;
    join(peer, "'type': 'generic', 'axes': {'slide_y': {}, 'slide_z': {'limit': [-0.25, 0.25]}, 'turn_y': {'limit': "
               "[-3, 3]}}");
    CALL(peer, "body.set", "{'body': 'ball', 'velocity': [1, 1, 1], 'angular_velocity': [1, 1, 1]}");
    Reply joint = after(peer, 60);
    expect_within(joint,
                  "{'axes': {'slide_x': {'limit': 'locked'}, 'slide_y': {'limit': 'free'}}, 'motor_force': null}");
    const char *const axes[] = {"turn_x", "turn_y", "turn_z", "slide_x", "slide_y", "slide_z"};
    const double positions[] = {0, 1, 0, 0, 1, 0.25};
    for (int i = 0; i < 6; i++)
        EXPECT_NEAR(number_at(value_at(value_at(joint, "axis_states"), axes[i]), "position"), positions[i], 0.01);
    daemon_stop(&daemon);
}

static void expect_break_in_ring(Peer *peer, Reply told) {
    AtollEvents *events = atoll_events_attach(peer->client, "main", integer_at(told, "number"), NULL);
    const AtollEvent *event = NULL;
    EXPECT(events && atoll_events_next(events, 1, &event, NULL) == ATOLL_OK);
    EXPECT(event->type == ATOLL_JOINT_BREAK && event->joint == integer_at(told, "joint") && event->joint_user_id == 7);
    EXPECT(strcmp(event->joint_name, "j") == 0 && event->a.id == integer_at(told, "a"));
    EXPECT(event->b.id == (value_at(told, "b") ? integer_at(told, "b") : 0));
    EXPECT(event->force[1] == number_at(told, "force.1") && event->point[1] == number_at(told, "point.1"));
    atoll_events_detach(events);
}

TEST_ROUNDS(a_joint_breaks_within_5_percent_of_its_threshold_and_says_so, 2) {
    Daemon daemon = start_lab(0);
    Peer *peer = daemon.peer;
    Reply made = CALL(peer, "joint.create",
                      "{'name': 'j', 'type': 'ball', %s, 'anchor_a': [0, 1, 0], 'anchor_b': [0, 1, 0], 'break_force': "
                      "100, 'user_id': 7}",
                      _i ? "'a': 'ball'" : "'a': 'post', 'b': 'ball'");
    unsigned long long revision = state_integer(peer, "main", "revision");
    CALL(peer, "world.settings", "{'gravity': [0, -9.5, 0]}");
    EXPECT_NEAR(number_at(after(peer, 60), "break_share"), 0.95, 0.005);
    CALL(peer, "world.settings", "{'gravity': [0, -10.5, 0]}");
    CALL(peer, "world.step", "{'ticks': 30}");

    Reply events = CALL(peer, "events.read", "{'types': ['joint_break'], 'body': 'ball'}"),
          event = value_at(events, "events.0");
    EXPECT(count_at(events, "events") == 1 && integer_at(event, "joint") == integer_at(made, "id"));
    expect_within(event, _i ? "{'joint_name': 'j', 'joint_user_id': 7, 'name_a': 'ball', 'b': null}"
                            : "{'joint_name': 'j', 'joint_user_id': 7, 'name_a': 'post', 'name_b': 'ball'}");
    EXPECT_NEAR(number_at(event, "force.1"), 100, 5);
    EXPECT_NEAR(number_at(event, "point.1"), 1, 0.01);
    expect_break_in_ring(peer, event);

    EXPECT(integer_at(CALL(peer, "world.describe", "{'since': %llu}", revision), "removed.joints.0") ==
           integer_at(made, "id"));
    REFUSED(peer, "not_found", "joint", "joint.get", "{'joint': 'j'}");
    EXPECT(state_integer(peer, "main", "joints") == 0 && body_number(peer, "main", "ball", "velocity.1") < -4);
    join(peer, "'type': 'ball'");
    daemon_stop(&daemon);
}

TEST(a_cosmetic_world_has_joints_that_break_for_its_subscribers) {
    Daemon daemon = start_lab(G);
    Peer *peer = peer_connect(&daemon, "cosmetic");
    CALL(peer, "world.create", "{'name': 'fx', 'kind': 'cosmetic'}");
    CALL(peer, "events.subscribe", "{'world': 'fx', 'types': ['joint_break']}");
    CALL(peer, "body.create", "{'world': 'fx', 'name': 'sign', 'position': [0, 9, 0]}");
    REFUSED(peer, "not_found", "b", "joint.create", "{'world': 'fx', 'type': 'ball', 'a': 'sign', 'b': 'post'}");
    CALL(peer, "joint.create", "{'world': 'fx', 'name': 'nail', 'type': 'fixed', 'a': 'sign', 'break_force': 5}");
    CALL(daemon.peer, "world.step", "{'ticks': 10}");
    const char *method = NULL, *params = NULL;
    EXPECT(atoll_notification_json(peer->client, 5, &method, &params, NULL) == ATOLL_OK);
    EXPECT(strstr(params, "joint_break") && strstr(params, "nail"));
    EXPECT(state_integer(peer, "fx", "joints") == 0);
    peer_close(peer);
    daemon_stop(&daemon);
}

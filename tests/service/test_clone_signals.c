// What each type of action does to a clone, and what each type of observation reads.
#include "tests/service/expect.h"

// In the yard, clear of its crate: "hand" hangs on "arm", and that on the world, by hinges about X.
#define ARM                                                                                                            \
    "{'scene': {'bodies': [{'name': 'arm', 'position': [5, 9, 0], 'mass': 2, 'shape': " BALL "}, "                     \
    "{'name': 'hand', 'position': [5, 7, 0], 'mass': 2, 'shape': " BALL "}], 'joints': ["                              \
    "{'name': 'shoulder', 'type': 'hinge', 'a': 'arm', 'anchor_a': [0, 1, 0], 'anchor_b': [5, 10, 0]}, "               \
    "{'name': 'wrist', 'type': 'hinge', 'a': 'arm', 'b': 'hand', 'anchor_a': [0, -1, 0], 'anchor_b': [0, 1, 0]}]}}"

// Makes one clone, gives it the row as its actions or, with no ticks, as its start, and expects these observations.
static void expect_row(Peer *peer, const char *signals, const char *row, int ticks, const char *observations,
                       const char *expected, double tolerance) {
    CALL(peer, "clones.create", "{'name': 'c', 'count': 1, '%s': [%s], 'observations': [%s]}",
         ticks ? "actions" : "starts", signals, observations);
    Reply reply =
        ticks ? CALL(peer, "clones.step", "{'name': 'c', 'packed': false, 'ticks': %d, 'actions': [%s]}", ticks, row)
              : CALL(peer, "clones.reset", "{'name': 'c', 'packed': false, 'starts': [%s]}", row);
    Reply numbers = value_at(reply, "observations.0");
    for (uint32_t i = 0; i < numbers->via.array.size; i++) {
        char *end = NULL;
        double right = strtod(expected, &end), found = number_at(&numbers->via.array.ptr[i], "");
        if (end == expected || !(fabs(found - right) <= tolerance))
            ck_abort_msg("number %u of %s is %g, not %g", i, observations, found, right);
        expected = end;
    }
    EXPECT(*expected == '\0');
    CALL(peer, "clones.destroy", "{'name': 'c'}");
}

#define OF(type, object, ...) "{'type': '" type "', " object __VA_ARGS__ "}"
#define PUCK "'body': 'puck'"
#define CRATE "'body': 'crate'"
#define HAND "'body': 'hand'"
#define WRIST "'joint': 'wrist'"
#define SHOULDER "'joint': 'shoulder'"
#define PUCK_MOTION OF("velocity", PUCK, "") "," OF("angular_velocity", PUCK, "")

// The puck has 2 kg and 0.2 kg·m², and its +X is the world's +Y.
TEST(pushes_follow_newtons_laws) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'name': 'puck', 'position': [0, 9, 0], 'rotation': [0, 0, 1, 1], 'mass': 2, "
         "'gravity_scale': 0, 'shape': " BALL "}");
    expect_row(peer, OF("force", PUCK, ", 'frame': 'puck'"), "4, 0, 2", 30, PUCK_MOTION, "0 1 0.5 0 0 0", 1e-4);
    expect_row(peer, OF("torque", PUCK, ", 'components': ['z', 'x']"), "2, 4", 30, PUCK_MOTION, "0 0 0 10 0 5", 1e-3);
    expect_row(peer, OF("impulse", PUCK, ", 'point': [0.5, 0, 0]"), "2, 0, 0", 9, PUCK_MOTION, "1 0 0 0 0 -5", 1e-4);
    expect_row(peer, OF("angular_impulse", PUCK, ""), "0, 1, 0", 9, PUCK_MOTION, "0 0 0 0 5 0", 1e-4);
    expect_row(peer, OF("mass", PUCK, "") "," OF("impulse", PUCK, ""), "8, 4, 0, 0", 0, PUCK_MOTION, "0.5 0 0 0 0 0",
               1e-6);
    expect_row(
        peer, OF("velocity", PUCK, "") "," OF("angular_velocity", PUCK, ""), "0, 3, 0, 0, 0, 2", 0,
        OF("velocity", PUCK, ", 'frame': 'puck', 'point': [1, 0, 0]") "," OF("gravity", "'frame': 'puck'", "") "," OF(
            "position", CRATE, ", 'frame': 'puck'") "," OF("rotation", CRATE, ", 'frame': 'puck'"),
        "3 2 0  -1 0 0  -8.5 0 0  0 0 -0.70711 0.70711", 1e-4);
    CALL(peer, "body.set", "{'body': 'puck', 'type': 'kinematic'}");
    expect_row(peer, OF("move_to", PUCK, ", 'components': ['x']"), "3", 30,
               OF("position", PUCK, "") ", {'type': 'time'}," OF("enabled", PUCK, ""), "3 9 0 0.5 1", 1e-4);
    daemon_stop(&daemon);
}

TEST(contacts_and_rays_sense_the_ground) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'zone', 'type': 'static', 'sensor': true, 'shape': " BALL "}");
    expect_row(peer, OF("gravity", "'components': ['y']", ""), "-5", 20,
               OF("contact_force", CRATE, "") "," OF("touching", CRATE, ", 'other': 'ground'") "," OF(
                   "touching", CRATE, ", 'other': 'zone'") "," OF("sensed", "'body': 'zone'", ", 'other': 'crate'"),
               "0 50 0 1 0 1", 0.1);
    // The mean of the two frictions is 0.2, which takes 0.2 g from its speed.
    CALL(peer, "surface.create", "{'name': 'rink', 'friction': 0.4}");
    CALL(peer, "collider.set", "{'body': 'ground', 'surface': 'rink'}");
    expect_row(peer, OF("friction", "'surface': 'default'", "") "," OF("velocity", CRATE, ""), "0, 3, 0, 0", 30,
               OF("velocity", CRATE, ""), "2.019 0 0", 0.02);
    // It is rolled a right angle, so its -X is down.
    expect_row(
        peer, OF("position", CRATE, "") "," OF("rotation", CRATE, ""), "0, 4, 0, 0, 0, 5, 5", 0,
        OF("rays", CRATE, ", 'directions': [[-1, 0, 0], [-1, 1, 0], [0, -1, 0]], 'max_distance': 9") "," OF(
            "rays", CRATE,
            ", 'directions': [[0, -1, 0]], 'points': [[0, 0, 0], [2, 1, 0]], 'level': true") "," OF("rays", CRATE,
                                                                                                    ", 'directions': "
                                                                                                    "[[-1, 0, 0]], "
                                                                                                    "'exclude': "
                                                                                                    "['ground']"),
        "4 5.65685 9  4 5  100", 1e-4);
    daemon_stop(&daemon);
}

TEST(a_start_bends_a_linkage_and_carries_it_whole) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load", ARM);
    // The arm points along -Z, and the hand hangs down from it. Rates come first, and are kept through the bending.
    expect_row(peer,
               OF("joint_rate", SHOULDER, "") "," OF("joint_rate", WRIST, "") "," OF(
                   "joint_position", SHOULDER, "") "," OF("joint_position", WRIST, ""),
               "1, 2, 1.5707963, -1.5707963", 0,
               OF("position", HAND, "") "," OF("velocity", HAND, "") "," OF("joint_rate", SHOULDER, "") "," OF(
                   "joint_rate", WRIST, "") "," OF("joint_position", WRIST, ""),
               "5 9 -2  0 2 -3  1 2 -1.5708", 1e-4);
    CALL(peer, "joint.destroy", "{'joint': 'shoulder'}");
    expect_row(peer,
               OF("rotation", HAND, ", 'whole': true") "," OF("position", HAND, ", 'whole': true") "," OF(
                   "angular_velocity", HAND, ", 'whole': true"),
               "0, 0, 1, 1,  0, 20, 0,  0, 0, 1", 0,
               OF("position", "'body': 'arm'", "") "," OF("velocity", "'body': 'arm'", "") "," OF(
                   "rays", HAND, ", 'directions': [[0, 1, 0]]") "," OF("rays", HAND,
                                                                       ", 'directions': [[0, 1, 0]], 'whole': true"),
               "-2 20 0  0 -2 0  1.5 100", 1e-4);
    for (int gimbal = 0; gimbal < 2; gimbal++) {
        CALL(peer, "joint.destroy", "{'joint': 'wrist'}");
        CALL(peer, "joint.create", "{'name': 'wrist', 'a': 'arm', 'b': 'hand', 'anchor_a': [0, -2, 0], 'type': %s}",
             gimbal ? "'generic', 'axes': {'turn_x': {'limit': 'free'}, 'turn_y': {'limit': [-1, 1]}, 'turn_z': "
                      "{'limit': 'free'}}"
                    : "'ball'");
        const char *turns = OF("joint_position", WRIST, ", 'axis': 'turn_y'") "," OF(
            "joint_position", WRIST, ", 'axis': 'turn_x'") "," OF("joint_position", WRIST, ", 'axis': 'turn_z'");
        expect_row(peer, turns, "0.5, -0.7, 0.3", 0, turns, "0.5 -0.7 0.3", gimbal ? 1e-4 : 0.02);
    }
    daemon_stop(&daemon);
}

TEST(efforts_motors_and_drives_move_joints) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.load", ARM);
    CALL(peer, "joint.set", "{'joint': 'shoulder', 'motor': {'target': 0}}");
    // The hand has 2.2 kg·m² about the wrist, and the shoulder's motor holds the arm against the reaction.
    expect_row(peer, OF("effort", WRIST, "") "," OF("gravity", "'components': ['y']", ""), "2.2, 0", 6,
               OF("joint_rate", WRIST, "") "," OF("motor_force", SHOULDER, ""), "0.1 6.2", 0.01);
    CALL(peer, "joint.set", "{'joint': 'wrist', 'motor': {'target': 0}}");
    expect_row(peer, OF("motor_target", WRIST, ""), "1.5707963", 60,
               OF("joint_position", WRIST, "") "," OF("joint_force", WRIST, "") "," OF("joint_torque", WRIST, ""),
               "1.5708  0 19.62 0  19.62 0 0", 0.05);
    CALL(peer, "joint.set", "{'joint': 'wrist', 'motor': {'mode': 'velocity'}, 'break_force': 100}");
    expect_row(peer, OF("motor_velocity", WRIST, "") "," OF("motor_max_force", WRIST, ""), "0.5, 1000", 6,
               OF("joint_rate", WRIST, "") "," OF("intact", WRIST, ""), "0.5 1", 1e-3);
    expect_row(peer, OF("force", HAND, ", 'components': ['y']") "," OF("effort", WRIST, ""), "-200, 0", 6,
               OF("joint_force", WRIST, "") "," OF("intact", WRIST, ""), "0 0 0 0", 0);
    CALL(peer, "drive.create",
         "{'name': 'grip', 'a': 'crate', 'anchor_b': [0, 0.5, 0], 'linear': {'mode': 'hard'}, "
         "'angular': {'mode': 'hard'}}");
    expect_row(peer,
               OF("drive_position", "'drive': 'grip'", ", 'components': ['y']") "," OF("drive_rotation",
                                                                                       "'drive': 'grip'", ""),
               "3, 0, 1, 0, 1", 60, OF("position", CRATE, "") "," OF("rotation", CRATE, ""), "0 3 0  0 0.7071 0 0.7071",
               1e-3);
    daemon_stop(&daemon);
}

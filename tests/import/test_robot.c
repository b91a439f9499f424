// Imported robots in a real daemon.
#include "daemon/base/array.h"
#include "daemon/base/vec.h"
#include "tests/import/robots.h"

#include <stdio.h>

static Quat turn_about(Vec3 unit, float angle) {
    Vec3 v = vec_scale(unit, sinf(angle / 2));
    return (Quat){v.x, v.y, v.z, cosf(angle / 2)};
}

static Vec3 random_vec(Random *random) {
    float x = random_between(random, -1, 1), y = random_between(random, -1, 1);
    return (Vec3){x, y, random_between(random, -1, 1)};
}

// A chain is letters: x, y and z turn, and X, Y and Z slide. It gives the text of a robot, and where its last link is
// when the joints stand at `positions`. Each joint has a frame and a sense of its own.
static Pose write_chain(FILE *out, const char *chain, const float *positions, Random *random) {
    Pose pose = POSE_IDENTITY;
    Quat at_zero = QUAT_IDENTITY;
    Mat3 basis = mat_from_quat(turn_about(vec_normalize(random_vec(random)), 1));
    fputs("<robot><link name='0'/>", out);
    for (int i = 0; chain[i]; i++) {
        bool slides = chain[i] < 'a';
        Vec3 xyz = i == 0 ? random_vec(random) : (Vec3){0, 0, 0}, rpy = random_vec(random);
        Quat origin =
            quat_multiply(turn_about((Vec3){0, 0, 1}, rpy.z),
                          quat_multiply(turn_about((Vec3){0, 1, 0}, rpy.y), turn_about((Vec3){1, 0, 0}, rpy.x)));
        at_zero = quat_multiply(at_zero, origin);
        Vec3 axis = quat_unrotate(at_zero, (Vec3[]){basis.x, basis.y, basis.z}[chain[i] - (slides ? 'X' : 'x')]);
        if (random_below(random, 2)) axis = vec_negate(axis);
        fprintf(out,
                "<link name='%d'>%s</link><joint name='%d' type='%s'><parent link='%d'/><child link='%d'/>"
                "<origin xyz='%.9g %.9g %.9g' rpy='%.9g %.9g %.9g'/><axis xyz='%.9g %.9g %.9g'/>"
                "<limit lower='-1' upper='1.25'/></joint>",
                i + 1, chain[i + 1] ? "" : MASS("1"), i, slides ? "prismatic" : "revolute", i, i + 1, xyz.x, xyz.y,
                xyz.z, rpy.x, rpy.y, rpy.z, axis.x, axis.y, axis.z);
        Pose motion = {vec_scale(axis, slides ? positions[i] : 0), turn_about(axis, slides ? 0 : positions[i])};
        pose = pose_compose(pose_compose(pose, (Pose){xyz, origin}), motion);
    }
    fputs("</robot>", out);
    return pose;
}

static void expect_axes(Reply joint, Reply body, const float *positions, size_t count) {
    static const char *const axes[] = {"turn_x", "turn_y", "turn_z", "slide_x", "slide_y", "slide_z"};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        Reply key = value_at(value_at(body, "user_data.axes"), axes[i]);
        double position = number_at(value_at(value_at(joint, "axis_states"), axes[i]), "position");
        double sign = key ? number_at(key, "sign") : 1;
        EXPECT_NEAR(sign * position, key ? positions[text_at(key, "name").string[0] - '0'] : 0, 1e-4);
        if (key) EXPECT_NEAR(number_at(value_at(value_at(joint, "axes"), axes[i]), "limit.1"), sign > 0 ? 1.25 : 1, 0);
        count -= key != NULL;
    }
    EXPECT(count == 0);
}

TEST(a_chain_is_one_joint_that_measures_what_its_joints_would) {
    static const char *const chains[] = {"xy", "zx", "xyz", "xzy", "XY", "zZ", "XYz", "Xy", "yX", "zyXZ", "ZXYyxz"};
    Daemon daemon = robots_start();
    Random random = {4};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        float positions[6];
        for (int k = 0; k < 6; k++) positions[k] = random_between(&random, -1, 1);
        char text[4096], flags[32];
        FILE *out = fmemopen(text, sizeof text, "w");
        Pose end = write_chain(out, chains[i], positions, &random);
        fclose(out);
        snprintf(flags, sizeof flags, "--name %s", chains[i]);
        EXPECT(strstr(robots_load(text, flags), "Loaded 2 bodies and 1 joint"));
        size_t count = strlen(chains[i]);
        Vec3 p = end.position;
        Quat q = end.rotation;
        CALL(daemon.peer, "body.teleport",
             "{'body': '%s.%zu', 'position': [%.9g, %.9g, %.9g], 'rotation': [%.9g, %.9g, %.9g, %.9g]}", chains[i],
             count, p.x, p.z, -p.y, q.x, q.z, -q.y, q.w);
        Reply body = CALL(daemon.peer, "body.get", "{'body': '%s.%zu'}", chains[i], count);
        expect_axes(CALL(daemon.peer, "joint.get", "{'joint': '%s'}", text_at(body, "user_data.joint").string), body,
                    positions, count);
    }
    daemon_stop(&daemon);
}

static Reply joint_after(const Daemon *daemon, int ticks, const char *joint) {
    CALL(daemon->peer, "world.step", "{'ticks': %d}", ticks);
    return CALL(daemon->peer, "joint.get", "{'joint': '%s'}", joint);
}

// clang-format off
// The tensor's frame is rolled by 30°, so the moment about Z is iyy sin² + izz cos² + 2 iyz sin cos.
TEST(a_motor_has_the_effort_to_turn_the_files_inertia) {
    Daemon daemon = robots_start();
    robots_load(ROBOT(LINK("a", "")
        LINK("b", "<inertial><origin xyz='0.5 0 0' rpy='0.5235988 0 0'/><mass value='4'/>"
                  "<inertia ixx='3' iyy='2' izz='4' iyz='0.5'/></inertial>")
        JOINT("j", "continuous", "a", "b", AXIS("0 0 1") "<limit effort='3'/><dynamics friction='1'/>")), "");
    EXPECT_NEAR(number_at(joint_after(&daemon, 10, "j"), "angle_rate"), 0, 1e-4);
    CALL(daemon.peer, "joint.set", "{'joint': 'j', 'motor': {'mode': 'velocity', 'velocity': 100}}");
    double moment = 2 * 0.25 + 4 * 0.75 + 0.5 * sqrt(3) / 2 + 4 * 0.5 * 0.5;
    EXPECT_NEAR(number_at(joint_after(&daemon, 60, "j"), "angle_rate"), (3 - 1) / moment, 0.004);
    EXPECT(number_at(CALL(daemon.peer, "body.get", "{'body': 'b'}"), "angular_velocity.1") > 0);
    daemon_stop(&daemon);
}

TEST(damped_planar_and_floating_links_fall_as_they_should) {
    Daemon daemon = robots_start();
    robots_load(ROBOT(LINK("a", "") LINK("damped", MASS("2")) LINK("sliding", MASS("1")) LINK("free", MASS("1"))
        LINK("hanging", MASS_AT("1", "0 0 -1"))
        JOINT("j", "prismatic", "a", "damped", AXIS("0 0 1") "<dynamics damping='40'/>")
        JOINT("k", "planar", "a", "sliding", AXIS("1 0 1")) JOINT("l", "floating", "a", "free", "")
        JOINT("m", "spherical", "a", "hanging", "")), "");
    EXPECT_NEAR(number_at(joint_after(&daemon, 60, "j"), "travel_rate"), -2 * 9.81 / 40, 0.005);
    Reply sliding = CALL(daemon.peer, "body.get", "{'body': 'sliding'}");
    EXPECT_NEAR(number_at(sliding, "velocity.0"), 9.81 / 2, 0.02);
    EXPECT_NEAR(number_at(sliding, "velocity.1"), -9.81 / 2, 0.02);
    EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'free'}"), "velocity.1"), -9.81, 0.001);
    EXPECT_NEAR(number_at(CALL(daemon.peer, "joint.get", "{'joint': 'm'}"), "axial"), 9.81, 0.05);
    daemon_stop(&daemon);
}

// Two parallel turns cannot be one joint. Level, each bears the load's weight times its distance.
TEST(a_massless_link_that_stays_a_body_carries_its_load) {
    Daemon daemon = robots_start();
    robots_load(ROBOT(LINK("a", "") LINK("rod", "") LINK("b", MASS_AT("10", "0.5 0 0"))
        JOINT("j", "continuous", "a", "rod", AXIS("0 -1 0"))
        JOINT("k", "continuous", "rod", "b", AXIS("0 -1 0") AT("1 0 0"))), "");
    CALL(daemon.peer, "joint.set", "{'joint': 'j', 'motor': {'mode': 'position', 'target': 0}}");
    CALL(daemon.peer, "joint.set", "{'joint': 'k', 'motor': {'mode': 'position', 'target': 0}}");
    EXPECT_NEAR(number_at(joint_after(&daemon, 60, "j"), "motor_force"), 98.1 * 1.5, 0.5);
    EXPECT_NEAR(number_at(joint_after(&daemon, 1, "k"), "motor_force"), 98.1 * 0.5, 0.5);
    EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'b'}"), "position.1"), 0, 1e-3);
    daemon_stop(&daemon);
}

TEST(a_robot_passes_through_itself_and_not_through_another) {
    static const char robot[] = ROBOT(LINK("a", COLLISION("<box size='1 1 1'/>"))
        LINK("b", MASS("1") COLLISION("<sphere radius='0.5'/>")) JOINT("j", "floating", "a", "b", AT("0 0 1")));
    Daemon daemon = robots_start();
    robots_load(robot, "--name upper");
    EXPECT_FAILS("atollctl load r.urdf --name upper", 1, "--name gives it another name");
    robots_load(robot, "--name lower --position 0 -2 0 --rotation 1 0 0 0");
    CALL(daemon.peer, "world.step", "{'ticks': 90}");
    EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'upper.b'}"), "position.1"), -1, 0.01);
    EXPECT_NEAR(number_at(CALL(daemon.peer, "body.get", "{'body': 'lower.b'}"), "position.1"), -3 - 9.81 / 2 * 2.25, 0.1);
    daemon_stop(&daemon);
}
// clang-format on

TEST(the_example_arm_bears_its_weight_on_its_motors) {
    Daemon daemon = robots_start();
    EXPECT_SAYS("atollctl load " SOURCE_DIR "/examples/arm.urdf", "4 bodies, 3 joints, 8.5 kg");
    static const char hold[] = "{'motor': {'mode': 'position', 'target': 0}}";
    CALL(daemon.peer, "joint.set", "{'joint': 'shoulder_pan', 'axes': {'turn_x': %s, 'turn_y': %s}}", hold, hold);
    CALL(daemon.peer, "joint.set", "{'joint': 'elbow', 'axes': {'turn_x': %s}}", hold);
    double torque = 9.81 * (4 * 0.25 + 3 * 0.7 + 1.5 * 0.9);
    EXPECT_NEAR(number_at(joint_after(&daemon, 180, "shoulder_pan"), "axis_states.turn_y.motor_force"), torque,
                0.01 * torque);
    daemon_stop(&daemon);
}

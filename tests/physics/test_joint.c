#include "tests/physics/lab.h"

static const Vec3 ZERO = {0, 0, 0};

// A joint at the world's origin, from a static pin to a body that is not turned.
static JointDef pin_joint(Lab *lab, JointType type, BodyId body) {
    BodyId pin = body_create(lab->world, &(BodyDef){BODY_STATIC, .rotation = QUAT_IDENTITY});
    JointDef def = joint_default_def(type, pin, body);
    def.frame_b.position = vec_negate(lab_place(lab, body));
    return def;
}

static float anchor_gap(const Lab *lab, const JointDef *def) {
    Vec3 a = vec_add(lab_place(lab, def->a), quat_rotate(lab_state(lab, def->a).rotation, def->frame_a.position));
    Vec3 b = vec_add(lab_place(lab, def->b), quat_rotate(lab_state(lab, def->b).rotation, def->frame_b.position));
    return vec_length(vec_sub(a, b));
}

// The last is a bead on a long arm, whose inertia about the pivot is 25,000 times its own.
TEST_ROUNDS(a_pendulum_keeps_its_period, 3) {
    Lab lab = lab_open_sleepless();
    double angle = 0.1, length = 2, radius = _i == 2 ? 0.02 : 0.3;
    BodyId bob =
        lab_dynamic(&lab, shape_sphere((float)radius), (Position){0, -length * cos(angle), length * sin(angle)});
    JointDef def = pin_joint(&lab, _i == 0 ? JOINT_BALL : JOINT_HINGE, bob);
    joint_create(lab.world, &def);
    double period = 2 * PI * sqrt((length + 0.4 * radius * radius / length) / GRAVITY) * (1 + angle * angle / 16);
    lab_run(&lab, 600);
    EXPECT_NEAR(lab_place(&lab, bob).z, length * sin(angle) * cos(2 * PI * 10 / period), 0.002);
    EXPECT_NEAR(anchor_gap(&lab, &def), 0, 0.0005);
    lab_close(&lab);
}

TEST(a_hinge_carries_a_door_and_lets_it_swing) {
    Lab lab = lab_open_sleepless();
    BodyId door = lab_dynamic(&lab, shape_box((Vec3){0.5F, 1, 0.02F}), (Position){0.5, 0, 0});
    JointDef def = pin_joint(&lab, JOINT_HINGE, door);
    def.frame_a.rotation = def.frame_b.rotation =
        quat_multiply(quat_from_turn((Vec3){0, 0.7F, 0}), quat_from_turn((Vec3){0, 0, PI / 2}));
    joint_create(lab.world, &def);
    // An angular impulse about the hinge gives the spin L / (m w² / 3).
    float moment = body_properties(lab.world, door).mass * (1 + 0.04F * 0.04F / 4) / 3;
    body_apply_impulse(lab.world, door, ZERO, NULL, (Vec3){0, moment, 0});
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, door).rotation), ((Vec3){0, 2, 0}), 0.01);
    lab_close(&lab);
}

TEST_ROUNDS(a_hinge_stops_at_a_limit_past_half_a_turn, 4) {
    Lab lab = lab_open_weightless();
    float stop = (float[]){PI, 1.5F * PI, 10, -4}[_i], way = stop < 0 ? -1 : 1;
    BodyId rod = lab_dynamic(&lab, shape_capsule(0.02F, 0.48F), (Position){0, 0.5, 0});
    JointDef def = pin_joint(&lab, JOINT_HINGE, rod);
    def.has_limit = true;
    def.limit_low = float_min(stop, 0);
    def.limit_high = float_max(stop, 0);
    joint_create(lab.world, &def);
    body_set_velocity(lab.world, rod, (Vec3){0, 0, 1.5F * way}, (Vec3){3 * way, 0, 0});
    double energy = lab_kinetic_energy(&lab, rod), angle = 0;
    for (int tick = 0; tick < 240; tick++) {
        lab_run(&lab, 1);
        angle += remainder(atan2(lab_place(&lab, rod).z, lab_place(&lab, rod).y) - angle, 2 * PI);
        EXPECT(lab_kinetic_energy(&lab, rod) < 1.01 * energy);
    }
    EXPECT_NEAR(angle, stop, PI / 180);
    lab_close(&lab);
}

static JointDef cone_on_limb(Lab *lab) {
    JointDef def = pin_joint(lab, JOINT_CONE_TWIST,
                             lab_dynamic(lab, shape_box((Vec3){0.3F, 0.05F, 0.05F}), (Position){0.3, 0, 0}));
    def.has_limit = def.has_swing_limit = true;
    def.limit_low = -0.3F;
    def.limit_high = 0.8F;
    def.swing_limit = 0.5F;
    return def;
}

TEST(a_cone_holds_a_limb_at_its_edge) {
    Lab lab = lab_open_sleepless();
    JointDef def = cone_on_limb(&lab);
    joint_create(lab.world, &def);
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, def.b).rotation), ((Vec3){0, 0, -0.5F}), 0.002);
    lab_close(&lab);
}

TEST_ROUNDS(a_cone_limits_its_twist_both_ways, 2) {
    Lab lab = lab_open_weightless();
    JointDef def = cone_on_limb(&lab);
    joint_create(lab.world, &def);
    body_set_velocity(lab.world, def.b, ZERO, (Vec3){_i ? 4 : -4, 0, 0});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, def.b).rotation), ((Vec3){_i ? 0.8F : -0.3F, 0, 0}), 0.002);
    lab_close(&lab);
}

TEST(a_joint_that_starts_past_its_limit_comes_back_gently) {
    Lab lab = lab_open_weightless();
    JointDef def = cone_on_limb(&lab);
    def.frame_a.rotation = quat_from_turn((Vec3){0, 0, 0.5F + PI / 6});
    joint_create(lab.world, &def);
    for (int tick = 0; tick < 60; tick++) {
        lab_run(&lab, 1);
        EXPECT(vec_length(lab_state(&lab, def.b).velocity) < 0.1);
    }
    EXPECT_NEAR(quat_to_turn(lab_state(&lab, def.b).rotation).z, PI / 6, 0.035);
    lab_close(&lab);
}

TEST(joined_bodies_collide_only_if_asked_or_parted) {
    Lab lab = lab_open();
    BodyId a = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0}),
           b = lab_dynamic(&lab, lab_cube(), (Position){0.9, 0, 0});
    JointDef def = joint_default_def(JOINT_BALL, a, b);
    def.frame_a.position.x = 0.9F;
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 1);
    EXPECT(world_counts(lab.world).contacts == 0);
    joint_destroy(lab.world, joint);
    def.collide_connected = true;
    JointId second = joint_create(lab.world, &def);
    lab_run(&lab, 1);
    EXPECT(world_counts(lab.world).contacts == 1);
    EXPECT(!joint_exists(lab.world, joint) && body_next_joint(lab.world, b, 0) == second);
    EXPECT(body_next_joint(lab.world, b, second) == 0);
    body_destroy(lab.world, a);
    EXPECT(!joint_exists(lab.world, second));
    lab_close(&lab);
}

TEST(a_kinematic_body_tows_what_is_joined_to_it) {
    Lab lab = lab_open();
    BodyId load = lab_dynamic(&lab, shape_sphere(0.2F), (Position){0, -1, 0});
    body_set_damping(lab.world, load, 0, 20);
    JointDef def = pin_joint(&lab, JOINT_BALL, load);
    joint_create(lab.world, &def);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, load).asleep);
    body_set_type(lab.world, def.a, BODY_KINEMATIC);
    body_set_velocity(lab.world, def.a, (Vec3){0, 0.02F, 0}, ZERO);
    lab_run(&lab, 300);
    EXPECT_VEC_NEAR(lab_place(&lab, load), ((Vec3){0, -0.9F, 0}), 0.001);
    lab_close(&lab);
}

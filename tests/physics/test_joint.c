// The types of joint, and their limits.
#include "tests/physics/joints.h"

// The last is a bead on a long arm, whose inertia about the pivot is 25,000 times its own.
TEST_ROUNDS(a_pendulum_keeps_its_period, 3) {
    Lab lab = lab_open_sleepless();
    double angle = 0.1, length = 2, radius = _i == 2 ? 0.02 : 0.3;
    BodyId bob =
        lab_dynamic(&lab, shape_sphere((float)radius), (Position){0, -length * cos(angle), length * sin(angle)});
    JointDef def = pin_joint(&lab, _i == 0 ? JOINT_BALL : JOINT_HINGE, bob);
    JointId joint = joint_create(lab.world, &def);
    double period = 2 * PI * sqrt((length + 0.4 * radius * radius / length) / GRAVITY) * (1 + angle * angle / 16);
    lab_run(&lab, 600);
    EXPECT_NEAR(lab_place(&lab, bob).z, length * sin(angle) * cos(2 * PI * 10 / period), 0.002);
    EXPECT_NEAR(anchor_gap(&lab, joint), 0, 0.0005);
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
    def.axes[TURN_X].low = float_min(stop, 0);
    def.axes[TURN_X].high = float_max(stop, 0);
    JointId joint = joint_create(lab.world, &def);
    body_set_velocity(lab.world, rod, (Vec3){0, 0, 1.5F * way}, (Vec3){3 * way, 0, 0});
    double energy = lab_kinetic_energy(&lab, rod), angle = 0;
    for (int tick = 0; tick < 240; tick++) {
        lab_run(&lab, 1);
        angle += remainder(atan2f(lab_place(&lab, rod).z, lab_place(&lab, rod).y) - angle, 2 * PI);
        EXPECT(lab_kinetic_energy(&lab, rod) < 1.01 * energy);
        EXPECT_NEAR(axis_of(&lab, joint, TURN_X).position, angle, 1e-3);
    }
    EXPECT_NEAR(angle, stop, PI / 180);
    EXPECT(axis_of(&lab, joint, TURN_X).at_limit == (int)way);
    lab_close(&lab);
}

static JointDef cone_on_limb(Lab *lab) {
    JointDef def = pin_joint(lab, JOINT_CONE_TWIST,
                             lab_dynamic(lab, shape_box((Vec3){0.3F, 0.05F, 0.05F}), (Position){0.3, 0, 0}));
    def.axes[TURN_X].low = -0.3F;
    def.axes[TURN_X].high = 0.8F;
    def.swing_limit[0] = def.swing_limit[1] = 0.5F;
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
    def.a = body_create(lab.world, &(BodyDef){BODY_STATIC, .rotation = QUAT_IDENTITY});
    joint_create(lab.world, &def);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, load).asleep);
    body_set_type(lab.world, def.a, BODY_KINEMATIC);
    body_set_velocity(lab.world, def.a, (Vec3){0, 0.02F, 0}, ZERO);
    lab_run(&lab, 300);
    EXPECT_VEC_NEAR(lab_place(&lab, load), ((Vec3){0, -0.9F, 0}), 0.001);
    lab_close(&lab);
}

TEST_ROUNDS(an_oval_cone_stops_a_limb_on_its_ellipse, 6) {
    Lab lab = lab_open_sleepless();
    JointDef def = cone_on_limb(&lab);
    def.swing_limit[0] = _i == 5 ? 0 : 0.3F, def.swing_limit[1] = 0.9F;
    def.frame_a.rotation = def.frame_b.rotation = quat_from_turn((Vec3){0.5F * (float)_i, 0, 0});
    body_set_damping(lab.world, def.b, 0, 5);
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 400);
    JointState state = joint_state(lab.world, joint);
    float y = state.axes[TURN_Y].position, z = state.axes[TURN_Z].position;
    EXPECT_NEAR(_i == 5 ? fabsf(y) + fabsf(z) / 0.9F : hypotf(y / 0.3F, z / 0.9F), 1, 0.003);
    EXPECT_NEAR(state.swing, acosf(quat_rotate(lab_state(&lab, def.b).rotation, (Vec3){1, 0, 0}).x), 1e-3);
    EXPECT(_i == 5 ? state.axes[TURN_Z].at_limit != 0 : state.at_swing_limit);
    // The limit holds the limb's weight, at the arm that is left to it.
    float weight = body_properties(lab.world, def.b).mass * (float)GRAVITY;
    if (_i == 0) EXPECT_NEAR(state.swing_limit_torque, weight * 0.3 * cos(0.9), 0.01 * weight * 0.3);
    lab_close(&lab);
}

TEST(a_slider_runs_down_its_slope_to_its_stop) {
    Lab lab = lab_open_sleepless();
    BodyId cart = add_weight(&lab, lab_cube(), (Position){0, 0, 1}, 10);
    JointDef def = pin_joint(&lab, JOINT_SLIDER, cart);
    def.frame_a.rotation = def.frame_b.rotation = quat_from_turn((Vec3){0, 0, -PI / 6});
    def.axes[SLIDE_X].high = 4;
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 60);
    EXPECT_NEAR(axis_of(&lab, joint, SLIDE_X).rate, GRAVITY / 2, 1e-3);
    EXPECT_NEAR(axis_of(&lab, joint, SLIDE_X).position, GRAVITY / 4, 0.015);
    lab_run(&lab, 60);
    JointAxisState slide = axis_of(&lab, joint, SLIDE_X);
    EXPECT(slide.at_limit == 1);
    EXPECT_NEAR(slide.limit_force, -10 * GRAVITY / 2, 0.05);
    EXPECT_VEC_NEAR(lab_place(&lab, cart), ((Vec3){4 * cosf(PI / 6), -2, 1}), 0.002);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, cart).rotation), ZERO, 0.002);
    lab_close(&lab);
}

// Two free bodies, one sliding on the other as both turn.
TEST_ROUNDS(a_joint_keeps_momentum, JOINT_TYPES) {
    Lab lab = lab_open_weightless();
    BodyId a = add_weight(&lab, shape_box((Vec3){0.5F, 0.1F, 0.2F}), (Position){0, 0, 0}, 3);
    BodyId b = add_weight(&lab, shape_box((Vec3){0.1F, 0.3F, 0.2F}), (Position){1, 0.2, 0}, 1);
    JointDef def = joint_at_place(&lab, (JointType)_i, a, b, (Vec3){0.7F, 0, 0});
    def.collide_connected = false;
    for (uint32_t i = 0; i < JOINT_AXES; i++)
        if (joint_open_axes(def.type) >> i & 1) def.axes[i].motor = (Motor){MOTOR_SOFT, 0.3F, 0, 100, 20, 1, 0};
    joint_create(lab.world, &def);
    body_set_velocity(lab.world, a, ZERO, (Vec3){0.5F, 1, 0.3F});
    Vec3 before = lab_angular_momentum(&lab, a);
    lab_run(&lab, 120);
    Vec3 push_a = vec_scale(lab_state(&lab, a).velocity, 3), push_b = lab_state(&lab, b).velocity;
    Vec3 orbits = vec_add(vec_cross(lab_place(&lab, a), push_a), vec_cross(lab_place(&lab, b), push_b));
    Vec3 spins = vec_add(lab_angular_momentum(&lab, a), lab_angular_momentum(&lab, b));
    EXPECT_VEC_NEAR(vec_add(push_a, push_b), ZERO, 1e-4);
    EXPECT_VEC_NEAR(vec_add(orbits, spins), before, 0.002 * vec_length(before));
    lab_close(&lab);
}

TEST_ROUNDS(a_rope_only_pulls_and_a_rod_pushes_too, 2) {
    Lab lab = lab_open_sleepless();
    BodyId load = add_weight(&lab, shape_sphere(0.1F), (Position){0, 2, 0}, 5);
    JointDef def = joint_default_def(JOINT_DISTANCE, 0, load);
    def.axes[SLIDE_X].high = 2;
    if (_i == 1) def.axes[SLIDE_X].low = 2;
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_place(&lab, load).y, _i ? 2 : 2 - GRAVITY / 8, 0.015);
    lab_run(&lab, 90);
    EXPECT_NEAR(lab_place(&lab, load).y, _i ? 2 : -2, 1e-3);
    EXPECT_NEAR(joint_load(lab.world, joint).axial, (_i ? -5 : 5) * GRAVITY, 0.01);
    lab_close(&lab);
}

TEST(a_two_axis_hinge_steers_a_spinning_wheel) {
    Lab lab = lab_open_sleepless();
    BodyId wheel = add_weight(&lab, shape_box((Vec3){0.1F, 0.3F, 0.3F}), (Position){0.2, 0, 0}, 10);
    JointDef def = pin_joint(&lab, JOINT_HINGE2, wheel);
    def.axes[TURN_X].motor = (Motor){MOTOR_VELOCITY, .velocity = 20, .max_force = 1e4F};
    def.axes[TURN_Y].motor = (Motor){MOTOR_HARD, .target = 4, .max_force = 1e4F, .max_speed = 4};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 120);
    Vec3 axle = {cosf(4), 0, -sinf(4)};
    EXPECT_VEC_NEAR(quat_rotate(lab_state(&lab, wheel).rotation, (Vec3){1, 0, 0}), axle, 0.002);
    EXPECT_VEC_NEAR(lab_state(&lab, wheel).angular_velocity, vec_scale(axle, 20), 0.05);
    EXPECT_NEAR(axis_of(&lab, joint, TURN_X).position, 40, 0.05);
    EXPECT_NEAR(axis_of(&lab, joint, TURN_Y).position, 4, 1e-3);
    lab_close(&lab);
}

// Each bit of the round locks one turn. The free ones are pushed to limits that are past half a turn where they may be.
TEST_ROUNDS(a_generic_joint_turns_about_x_then_y_then_z, 8) {
    Lab lab = lab_open_sleepless();
    BodyId body = add_weight(&lab, shape_box((Vec3){0.3F, 0.2F, 0.1F}), (Position){0.1, 0.1, 0}, 2);
    JointDef def = pin_joint(&lab, JOINT_GENERIC, body);
    float stops[JOINT_AXES] = {4, _i == 0 ? 1 : 3.5F, 5, 0.5F, 0, 0.25F};
    for (int i = 0; i < JOINT_AXES; i++) {
        if (_i >> i & 1) stops[i] = 0;
        def.axes[i] = (JointAxis){0, stops[i], .motor = {MOTOR_VELOCITY, .velocity = 2, .max_force = 100}};
    }
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 200);
    Quat right = quat_multiply(quat_from_turn((Vec3){stops[0], 0, 0}), quat_from_turn((Vec3){0, stops[1], 0}));
    right = quat_multiply(right, quat_from_turn((Vec3){0, 0, stops[2]}));
    EXPECT_VEC_NEAR(quat_to_turn(quat_multiply(quat_inverse(right), lab_state(&lab, body).rotation)), ZERO, 0.005);
    EXPECT_VEC_NEAR(position_sub(joint_state(lab.world, joint).anchor_b, def.origin), ((Vec3){0.5F, 0, 0.25F}), 0.002);
    for (int i = 0; i < JOINT_AXES; i++) EXPECT_NEAR(axis_of(&lab, joint, i).position, stops[i], 0.003);
    lab_close(&lab);
}

TEST(a_joint_to_the_world_is_as_exact_far_from_the_origin) {
    Lab lab = lab_open_sleepless();
    Position pivots[] = {{0, 0, 0}, {586507.123, 10, -20000.456}};
    BodyId bobs[2];
    for (int i = 0; i < 2; i++) {
        bobs[i] = lab_dynamic(&lab, lab_cube(), position_add(pivots[i], (Vec3){1, 0, 0}));
        JointDef def = joint_default_def(JOINT_BALL, 0, bobs[i]);
        def.origin = pivots[i];
        def.frame_b.position.x = -1;
        joint_create(lab.world, &def);
    }
    lab_run(&lab, 45);
    EXPECT_VEC_NEAR(position_sub(lab_state(&lab, bobs[1]).position, pivots[1]), lab_place(&lab, bobs[0]), 1e-5);
    lab_close(&lab);
}

TEST(a_body_teleported_from_its_joint_is_drawn_back_and_not_launched) {
    Lab lab = lab_open_weightless();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    JointDef def = pin_joint(&lab, JOINT_FIXED, cube);
    JointId joint = joint_create(lab.world, &def);
    body_teleport(lab.world, cube, (Position){10, 0, 0}, quat_from_turn((Vec3){1, 2, 0}), false);
    for (int tick = 0; tick < 60; tick++) {
        lab_run(&lab, 1);
        EXPECT(vec_length(lab_state(&lab, cube).velocity) < 1e-3);
    }
    EXPECT_NEAR(anchor_gap(&lab, joint), 0, 1e-5);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, cube).rotation), ZERO, 1e-4);
    lab_close(&lab);
}

// Where one sweep cannot carry the load from end to end, too little softness would let it shake itself apart.
TEST_ROUNDS(a_long_line_of_joints_gains_no_energy, 3) {
    enum { LINKS = 30 };
    Lab lab = lab_open_sleepless();
    BodyId links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_weight(&lab, shape_box((Vec3){0.25F, 0.05F, 0.2F}), (Position){0.25 + 0.5 * i, 0, 0}, 5);
        JointType type = (JointType[]){JOINT_FIXED, JOINT_HINGE, JOINT_BALL}[_i];
        JointDef def = joint_at_place(&lab, type, i ? links[i - 1] : 0, links[i], (Vec3){0.5F * (float)i, 0, 0});
        def.frame_a.rotation = def.frame_b.rotation = quat_from_turn((Vec3){0, PI / 2, 0});
        joint_create(lab.world, &def);
    }
    for (int second = 0; second < 20; second++) {
        lab_run(&lab, 60);
        double energy = 0;
        for (int i = 0; i < LINKS; i++)
            energy += lab_kinetic_energy(&lab, links[i]) + 5 * GRAVITY * lab_place(&lab, links[i]).y;
        EXPECT(energy < 0.005 * (5 * LINKS) * GRAVITY * (0.5 * LINKS / 2));
    }
    lab_close(&lab);
}

// The twist has no meaning where the frames' X axes are opposite.
TEST_ROUNDS(a_joint_that_starts_turned_half_round_rights_itself_in_place, 2 * 3) {
    static const JointType types[] = {JOINT_FIXED, JOINT_SLIDER, JOINT_HINGE};
    Lab lab = lab_open_weightless();
    BodyId last = 0, links[3];
    for (int i = 0; i < 3; i++) {
        BodyId link = add_weight(&lab, shape_box((Vec3){0.25F, 0.04F, 0.04F}), (Position){0.25 + 0.5 * i, 0, 0}, 2);
        JointDef def = joint_at_place(&lab, types[_i % 3], last, link, (Vec3){0.5F * (float)i, 0, 0});
        if (def.type == JOINT_SLIDER) def.axes[SLIDE_X].low = 0, def.axes[SLIDE_X].high = 0.1F;
        if (def.type == JOINT_HINGE) def.axes[TURN_X].low = -1, def.axes[TURN_X].high = 1;
        def.frame_a.rotation = def.frame_b.rotation = quat_from_turn((Vec3){0, -PI / 2, 0});
        if (i == 1)
            def.frame_b.rotation = quat_multiply(quat_normalize((Quat){1, _i < 3 ? 0 : 1, 0, 0}), def.frame_b.rotation);
        joint_create(lab.world, &def);
        last = links[i] = link;
    }
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        EXPECT(vec_length(lab_place(&lab, last)) < 1.5F); // its reach, and its slides
    }
    // Hinges go on swinging, and give a little as they do.
    for (int i = 0; i < 3; i++) body_set_velocity(lab.world, links[i], ZERO, ZERO);
    lab_run(&lab, 15);
    EXPECT_NEAR(joint_state(lab.world, body_next_joint(lab.world, last, 0)).swing, 0, 1e-3);
    lab_close(&lab);
}

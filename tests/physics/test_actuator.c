// Friction, springs, motors and drives.
#include "tests/physics/joints.h"

// A 2 kg ball on a slider along X, or 0.5 m out along Z from a hinge about X. Returns its mass or its moment.
static float add_rig(Lab *lab, bool turns, JointDef *def) {
    BodyId ball = add_weight(lab, shape_sphere(0.1F), (Position){0, 0, 0.5}, 2);
    *def = pin_joint(lab, turns ? JOINT_HINGE : JOINT_SLIDER, ball);
    return turns ? 2 * (0.25F + 0.4F * 0.01F) : 2;
}

static JointAxisName axis_for(bool turns) {
    return turns ? TURN_X : SLIDE_X;
}

TEST_ROUNDS(a_spring_swings_at_its_frequency_and_keeps_swinging, 2) {
    Lab lab = lab_open_weightless();
    JointDef def;
    float mass = add_rig(&lab, _i, &def);
    def.axes[axis_for(_i)].stiffness = mass * (2 * PI) * (2 * PI);
    def.axes[axis_for(_i)].rest = 0.2F;
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 10 * 60 + 15);
    JointAxisState state = axis_of(&lab, joint, axis_for(_i));
    EXPECT_NEAR(state.position, 0.2, 0.2 * 2 * PI * 10 * 0.001); // a frequency 0.1% off would give this much
    EXPECT_NEAR(state.rate, 0.2 * 2 * PI, 0.02 * 0.2 * 2 * PI);
    lab_close(&lab);
}

TEST(a_damped_spring_dies_away_at_its_rate) {
    Lab lab = lab_open_weightless();
    JointDef def;
    float mass = add_rig(&lab, false, &def), decay = 0.5F;
    def.axes[SLIDE_X].stiffness = mass * (4 * PI * PI + decay * decay);
    def.axes[SLIDE_X].damping = 2 * mass * decay;
    def.axes[SLIDE_X].rest = 1;
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 120);
    EXPECT_NEAR(1 - axis_of(&lab, joint, SLIDE_X).position, expf(-2 * decay), 0.005);
    lab_close(&lab);
}

TEST_ROUNDS(a_spring_of_any_stiffness_sags_by_its_load, 4) {
    Lab lab = lab_open_sleepless();
    float stiffness = (float[]){100, 1e4F, 1e6F, 1e9F}[_i];
    JointDef def = joint_default_def(JOINT_DISTANCE, 0, add_weight(&lab, lab_cube(), (Position){0, -1, 0}, 3));
    def.axes[SLIDE_X].stiffness = stiffness, def.axes[SLIDE_X].rest = 1, def.axes[SLIDE_X].damping = 30;
    joint_create(lab.world, &def);
    lab_run(&lab, 240);
    EXPECT_NEAR(lab_place(&lab, def.b).y, -1 - 3 * GRAVITY / stiffness, 1e-5);
    lab_close(&lab);
}

TEST_ROUNDS(friction_stops_an_axis_in_the_distance_that_its_work_takes, 2) {
    Lab lab = lab_open_weightless();
    JointDef def;
    float mass = add_rig(&lab, _i, &def);
    def.axes[axis_for(_i)].friction = 1.5F;
    JointId joint = joint_create(lab.world, &def);
    body_set_velocity(lab.world, def.b, _i ? (Vec3){0, -1, 0} : (Vec3){2, 0, 0}, (Vec3){_i ? 2 : 0, 0, 0});
    lab_run(&lab, 200);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).position, mass * 4 / 2 / 1.5, 0.01);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).rate, 0, 1e-5);
    lab_close(&lab);
}

// The arm's weight turns it by 9.81 N·m.
TEST_ROUNDS(friction_or_a_motor_holds_an_arm_without_creeping_or_else_stalls, 2 * 3) {
    Lab lab = lab_open_sleepless();
    JointDef def;
    float moment = add_rig(&lab, true, &def), strength = (float)GRAVITY * (_i % 2 ? 0.9F : 1.02F);
    if (_i < 2) def.axes[TURN_X].friction = strength;
    if (_i >= 2) def.axes[TURN_X].motor = (Motor){_i < 4 ? MOTOR_VELOCITY : MOTOR_HARD, 0, 0, strength, 0, 0, 1};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, _i % 2 ? 12 : 600);
    JointAxisState state = axis_of(&lab, joint, TURN_X);
    EXPECT_NEAR(state.rate, _i % 2 ? (GRAVITY - strength) / moment * 0.2 : 0, 0.005);
    if (_i % 2 == 0) EXPECT_NEAR(state.position, 0, 5e-4);
    EXPECT_NEAR(state.motor_force, _i < 2 ? 0 : _i % 2 ? -strength : -GRAVITY, 0.01);
    lab_close(&lab);
}

// Stuck friction makes a ball as stiff as a weld, and it must then be no softer at its anchor.
// Two, so that neither is a lone joint, which would be exact.
TEST(friction_holds_small_beads_on_long_arms_still) {
    Lab lab = lab_open_sleepless();
    BodyId inner = 0;
    for (int i = 0; i < 2; i++) {
        BodyId bead = add_weight(&lab, shape_sphere(0.1F), (Position){0.5 + i, 0, 0}, 1);
        JointDef def = joint_at_place(&lab, JOINT_BALL, inner, bead, (Vec3){(float)i, 0, 0});
        for (int turn = TURN_X; turn <= TURN_Z; turn++) def.axes[turn].friction = 100;
        joint_create(lab.world, &def);
        inner = bead;
    }
    lab_run(&lab, 600);
    EXPECT_VEC_NEAR(lab_state(&lab, inner).velocity, ZERO, 0.01);
    EXPECT_NEAR(lab_place(&lab, inner).y, 0, 0.1);
    lab_close(&lab);
}

TEST_ROUNDS(a_motor_speeds_up_at_its_force_and_then_gives_only_what_friction_takes, 2) {
    Lab lab = lab_open_weightless();
    JointDef def;
    float mass = add_rig(&lab, _i, &def);
    def.axes[axis_for(_i)].friction = mass;
    def.axes[axis_for(_i)].motor = (Motor){MOTOR_VELOCITY, .velocity = -3, .max_force = 3 * mass};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 60);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).rate, -2, 0.002);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).motor_force, -3 * mass, 1e-4);
    lab_run(&lab, 60);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).rate, -3, 1e-4);
    EXPECT_NEAR(axis_of(&lab, joint, axis_for(_i)).motor_force, -mass, 0.01);
    lab_close(&lab);
}

TEST_ROUNDS(a_motor_stalls_against_its_limit_sleeps_there_and_leaves_at_once, 2) {
    Lab lab = lab_open();
    JointDef def;
    add_rig(&lab, false, &def);
    float strength = _i ? 1e9F : 500;
    def.axes[SLIDE_X].high = 0.5F;
    def.axes[SLIDE_X].motor = (Motor){MOTOR_VELOCITY, .velocity = 1, .max_force = strength};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 90);
    JointAxisState state = axis_of(&lab, joint, SLIDE_X);
    EXPECT(state.at_limit == 1 && lab_state(&lab, def.b).asleep);
    EXPECT_NEAR(state.position, 0.5, 1e-4);
    EXPECT_NEAR(state.motor_force, strength, 1e-4 * strength);
    EXPECT_NEAR(state.limit_force, -strength, 1e-4 * strength);
    joint_set(lab.world, joint, &def);
    EXPECT(lab_state(&lab, def.b).asleep);
    LAB_SET_JOINT(&lab, joint, axes[SLIDE_X].motor.velocity, -1);
    lab_run(&lab, 1);
    EXPECT_NEAR(axis_of(&lab, joint, SLIDE_X).rate, -1, 1e-4);
    lab_close(&lab);
}

TEST_ROUNDS(a_slow_motor_does_not_fall_asleep_on_its_way, 2) {
    Lab lab = lab_open();
    JointDef def;
    add_rig(&lab, true, &def);
    def.axes[TURN_X].motor = _i ? (Motor){MOTOR_HARD, .target = 0.02F, .max_force = 100, .max_speed = 0.002F}
                                : (Motor){MOTOR_VELOCITY, .velocity = 0.002F, .max_force = 100};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 660);
    EXPECT_NEAR(axis_of(&lab, joint, TURN_X).position, _i ? 0.02 : 0.022, 2e-4);
    EXPECT(lab_state(&lab, def.b).asleep == _i);
    lab_close(&lab);
}

TEST(a_hard_motor_turns_to_a_far_target_without_overshooting) {
    Lab lab = lab_open_weightless();
    JointDef def;
    add_rig(&lab, true, &def);
    def.axes[TURN_X].motor = (Motor){MOTOR_HARD, .target = 9, .max_force = 10, .max_speed = 6};
    JointId joint = joint_create(lab.world, &def);
    for (int tick = 0; tick < 180; tick++) {
        lab_run(&lab, 1);
        EXPECT(axis_of(&lab, joint, TURN_X).position < 9.001 && axis_of(&lab, joint, TURN_X).rate < 6.001);
    }
    EXPECT_NEAR(axis_of(&lab, joint, TURN_X).position, 9, 1e-4);
    lab_close(&lab);
}

TEST(a_soft_motor_gives_as_its_stiffness_says) {
    Lab lab = lab_open_sleepless();
    JointDef def;
    add_rig(&lab, true, &def);
    def.axes[TURN_X].motor = (Motor){MOTOR_SOFT, .max_force = 100, .stiffness = 50, .damping = 10};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 240);
    JointAxisState state = axis_of(&lab, joint, TURN_X);
    EXPECT_NEAR(50 * state.position, GRAVITY * cosf(state.position), 0.01);
    EXPECT_NEAR(state.motor_force, -50 * state.position, 0.01);
    lab_close(&lab);
}

static void set_half(JointDef *drive, JointAxisName first, Motor motor) {
    for (uint32_t i = first; i < first + 3; i++) drive->axes[i].motor = motor;
}

// A 2 kg ball with 10 kg fixed 0.5 m to its side: 49 N·m. The load is welded on at either centre, or is a part of the
// ball.
TEST_ROUNDS(a_drive_holds_an_offset_load_at_60_and_sags_at_40, 2 * 3) {
    Lab lab = lab_open_sleepless();
    WorldSettings settings = *world_settings(lab.world);
    settings.tick_rate = 120;
    world_configure(lab.world, &settings);
    float strength = _i % 2 ? 40 : 60;
    BodyId ball = add_weight(&lab, shape_sphere(0.15F), (Position){0, 0, 0}, _i < 4 ? 2 : 12);
    if (_i < 4) {
        JointDef weld =
            joint_at_place(&lab, JOINT_FIXED, ball, add_weight(&lab, shape_sphere(0.15F), (Position){0.5, 0, 0}, 10),
                           (Vec3){_i < 2 ? 0 : 0.5F, 0, 0});
        joint_create(lab.world, &weld);
    } else {
        Mat3 inertia = {{0.108F, 0, 0}, {0, 0.525F, 0}, {0, 0, 0.525F}};
        body_set_mass_overrides(lab.world, ball, &(MassOverrides){true, true, {5.0F / 12, 0, 0}, inertia});
    }
    JointDef def = pin_joint(&lab, JOINT_DRIVE, ball);
    set_half(&def, SLIDE_X, (Motor){MOTOR_HARD, .max_force = 1e4F, .max_speed = 5});
    set_half(&def, TURN_X, (Motor){MOTOR_HARD, .max_force = strength, .max_speed = 5});
    JointId drive = joint_create(lab.world, &def);
    float sag = 0;
    for (int tick = 0; tick < 360; tick++) {
        lab_run(&lab, 1);
        sag = fmaxf(-quat_to_turn(lab_state(&lab, ball).rotation).z, sag);
        EXPECT_VEC_NEAR(lab_place(&lab, ball), ZERO, 0.002);
        if (tick == (_i % 2 ? 30 : 240))
            EXPECT_NEAR(joint_load(lab.world, drive).torque.z, fmin(strength, 5 * GRAVITY), 0.3);
    }
    // The weak one lets it fall until the drive's work has matched gravity's: 40 a = 49.05 sin a, at a = 1.083.
    EXPECT_NEAR(sag, _i % 2 ? 1.083 : 0, _i % 2 ? 0.02 : 0.002);
    lab_close(&lab);
}

TEST(a_hard_drive_goes_straight_to_its_frame_at_its_speed) {
    Lab lab = lab_open_sleepless();
    JointDef def = joint_default_def(JOINT_DRIVE, 0, add_weight(&lab, lab_cube(), (Position){0, 0, 0}, 1));
    def.frame_a = (Pose){{2, 3, 6}, quat_from_turn((Vec3){1, -2, 2})};
    set_half(&def, SLIDE_X, (Motor){MOTOR_HARD, .max_force = 1e5F, .max_speed = 3.5F});
    set_half(&def, TURN_X, (Motor){MOTOR_HARD, .max_force = 1e5F, .max_speed = 1.5F});
    joint_create(lab.world, &def);
    for (int half = 1; half <= 2; half++) {
        lab_run(&lab, half == 1 ? 60 : 90);
        EXPECT_VEC_NEAR(lab_place(&lab, def.b), vec_scale((Vec3){2, 3, 6}, (float)half / 2), 0.002);
        EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, def.b).rotation), vec_scale((Vec3){1, -2, 2}, (float)half / 2),
                        0.002);
    }
    lab_close(&lab);
}

TEST(a_body_on_an_animated_hard_drive_has_its_frames_velocity_and_keeps_it_when_let_go) {
    Lab lab = lab_open_sleepless();
    JointDef def = joint_default_def(JOINT_DRIVE, 0, add_weight(&lab, lab_cube(), (Position){0, 0, 0}, 5));
    set_half(&def, SLIDE_X, (Motor){MOTOR_HARD, .max_force = 1e4F, .max_speed = 10});
    JointId drive = joint_create(lab.world, &def);
    for (int tick = 1; tick <= 30; tick++) {
        LAB_SET_JOINT(&lab, drive, frame_a.position.x, (float)tick / 30);
        lab_run(&lab, 1);
    }
    EXPECT_VEC_NEAR(lab_place(&lab, def.b), ((Vec3){1, 0, 0}), 1e-4);
    joint_destroy(lab.world, drive);
    lab_run(&lab, 1);
    EXPECT_NEAR(lab_state(&lab, def.b).velocity.x, 2, 1e-3);
    lab_close(&lab);
}

TEST(a_drive_of_no_strength_or_switched_off_gives_nothing_and_keeps_its_tuning) {
    Lab lab = lab_open_sleepless();
    JointDef def = joint_default_def(JOINT_DRIVE, 0, add_weight(&lab, lab_cube(), (Position){0, 0, 0}, 1));
    set_half(&def, SLIDE_X, (Motor){MOTOR_SOFT, .max_force = 0, .stiffness = 100, .damping = 20});
    set_half(&def, TURN_X, (Motor){MOTOR_OFF, .max_force = 50, .stiffness = 7, .max_speed = 3});
    JointId drive = joint_create(lab.world, &def);
    body_set_velocity(lab.world, def.b, ZERO, (Vec3){0, 1, 0});
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_state(&lab, def.b).velocity, ((Vec3){0, -(float)GRAVITY, 0}), 1e-4);
    EXPECT_VEC_NEAR(lab_state(&lab, def.b).angular_velocity, ((Vec3){0, 1, 0}), 1e-6);
    EXPECT(vec_is_zero(joint_load(lab.world, drive).force) && vec_is_zero(joint_load(lab.world, drive).torque));
    EXPECT(joint_definition(lab.world, drive).axes[TURN_Z].motor.stiffness == 7);
    LAB_SET_JOINT(&lab, drive, axes[SLIDE_Y].motor.max_force, 1000);
    lab_run(&lab, 180);
    EXPECT_NEAR(lab_place(&lab, def.b).y, -GRAVITY / 100, 1e-4);
    EXPECT(world_counts(lab.world).drives == 1 && world_counts(lab.world).joints == 0);
    lab_close(&lab);
}

// The crate's slot comes before the arm's in one round, and after them in the other.
TEST_ROUNDS(an_arm_stays_rigid_while_a_soft_drive_hangs_a_crate_from_it, 2) {
    enum { LINKS = 4, CRATE_MASS = 40, SPRING = 20000 };
    Lab lab = lab_open_sleepless();
    Position tip = {0.5 * LINKS + 0.3, 0, 0};
    BodyId crate = _i == 0 ? add_weight(&lab, shape_sphere(0.2F), tip, CRATE_MASS) : 0, hand = 0;
    for (int i = 0; i < LINKS; i++) {
        BodyId link = add_weight(&lab, shape_box((Vec3){0.25F, 0.04F, 0.04F}), (Position){0.25 + 0.5 * i, 0, 0}, 2);
        JointDef weld = joint_at_place(&lab, JOINT_FIXED, hand, link, (Vec3){0.5F * (float)i, 0, 0});
        joint_create(lab.world, &weld);
        hand = link;
    }
    if (crate == 0) crate = add_weight(&lab, shape_sphere(0.2F), tip, CRATE_MASS);
    JointDef grip = joint_at_place(&lab, JOINT_DRIVE, hand, crate, lab_place(&lab, crate));
    set_half(&grip, SLIDE_X, (Motor){MOTOR_SOFT, .max_force = NO_LIMIT, .stiffness = SPRING, .damping = 1000});
    joint_create(lab.world, &grip);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_place(&lab, hand).y, 0, 5e-4);
    EXPECT_NEAR(lab_place(&lab, crate).y, -CRATE_MASS * GRAVITY / SPRING, 1e-3);
    lab_close(&lab);
}

TEST(a_hard_motor_does_not_brake_for_what_an_idle_drive_has_let_go) {
    Lab lab = lab_open_weightless();
    JointDef hinge = pin_joint(&lab, JOINT_HINGE, add_weight(&lab, lab_cube(), (Position){0, 0, 0}, 1));
    hinge.axes[TURN_X].motor = (Motor){MOTOR_HARD, .target = 1, .max_force = 100, .max_speed = 2};
    JointId joint = joint_create(lab.world, &hinge);
    JointDef grip = joint_default_def(JOINT_DRIVE, hinge.b, add_weight(&lab, lab_cube(), (Position){0, 50, 0}, 40));
    joint_create(lab.world, &grip);
    lab_run(&lab, 15);
    EXPECT_NEAR(axis_of(&lab, joint, TURN_X).position, 2 * 0.25, 0.01);
    lab_close(&lab);
}

TEST(a_drive_cannot_push_its_body_through_a_wall) {
    Lab lab = lab_open_weightless();
    lab_static(&lab, shape_box((Vec3){0.1F, 5, 5}), (Position){2.1, 0, 0});
    JointDef def = joint_default_def(JOINT_DRIVE, 0, add_weight(&lab, lab_cube(), (Position){0, 0, 0}, 10));
    def.frame_a.position.x = 5;
    set_half(&def, SLIDE_X, (Motor){MOTOR_HARD, .max_force = 500, .max_speed = 5});
    JointId drive = joint_create(lab.world, &def);
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_place(&lab, def.b).x, 1.5, 0.002);
    EXPECT_NEAR(joint_load(lab.world, drive).force.x, 500, 0.1);
    lab_close(&lab);
}

// Loads that are far heavier than what bears them: trees of joints that are solved exactly, and boosted islands.
#include "tests/physics/joints.h"

TEST(a_long_welded_beam_is_rigid_and_bears_its_moment_from_the_first_tick) {
    enum { LENGTHS = 40 };
    Lab lab = lab_open_sleepless();
    BodyId inner = 0;
    JointId root = 0;
    for (int i = 0; i < LENGTHS; i++) {
        BodyId length = add_weight(&lab, shape_box((Vec3){0.25F, 0.05F, 0.05F}), (Position){0.25 + 0.5 * i, 0, 0}, 5);
        JointDef def = joint_at_place(&lab, JOINT_FIXED, inner, length, (Vec3){0.5F * (float)i, 0, 0});
        JointId joint = joint_create(lab.world, &def);
        if (i == 0) root = joint;
        inner = length;
    }
    for (int tick = 0; tick < 30; tick++) {
        lab_run(&lab, 1);
        EXPECT_NEAR(joint_load(lab.world, root).bending, 200 * GRAVITY * 10, 2);
    }
    EXPECT_NEAR(lab_place(&lab, inner).y, 0, 1e-4);
    lab_close(&lab);
}

// Twenty links of 0.3 kg. With a loop in it, through the ground, it is no tree, and is boosted instead.
TEST_ROUNDS(a_light_chain_swings_a_heavy_ball_without_stretching, 3) {
    enum { LINKS = 20 };
    Lab lab = lab_open_sleepless();
    BodyId above = 0;
    JointId joints[LINKS + 1];
    for (int i = 0; i <= LINKS; i++) {
        float mass = i < LINKS ? 0.3F : _i == 1 ? 150 : 30;
        BodyId link = add_weight(&lab, shape_sphere(0.1F), (Position){0, -0.125 - 0.25 * i, 0}, mass);
        JointDef def = joint_at_place(&lab, JOINT_BALL, above, link, (Vec3){0, -0.25F * (float)i, 0});
        joints[i] = joint_create(lab.world, &def);
        if (i == 0 && _i == 2) joint_create(lab.world, &def);
        body_set_velocity(lab.world, link, (Vec3){-0.5F * lab_place(&lab, link).y, 0, 0}, (Vec3){0, 0, 0.5F});
        above = link;
    }
    lab_run(&lab, 60);
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        float stretch = 0;
        for (int i = 0; i <= LINKS; i++) stretch += anchor_gap(&lab, joints[i]);
        EXPECT_NEAR(stretch / (0.25 * LINKS), 0, _i == 2 ? 0.02 : 0.001);
    }
    lab_close(&lab);
}

TEST_ROUNDS(a_chain_that_is_loaded_at_once_breaks_only_at_its_weak_link_and_its_threshold, 2) {
    enum { LINKS = 6, WEAK = 2 };
    Lab lab = lab_open();
    BodyId above = 0;
    for (int i = 0; i < LINKS; i++) {
        BodyId link = add_weight(&lab, shape_sphere(0.2F), (Position){0, -0.5 - i, 0}, 10);
        JointDef def = joint_at_place(&lab, JOINT_BALL, above, link, (Vec3){0, (float)-i, 0});
        def.break_force = 10 * (float)(GRAVITY * (LINKS - i)) * (_i && i == WEAK ? 0.98F : 1.02F);
        joint_create(lab.world, &def);
        above = link;
    }
    lab_run(&lab, 60);
    EXPECT(world_counts(lab.world).joints == LINKS - (uint32_t)_i);
    if (_i) EXPECT_NEAR(lab_last(&lab, EVENT_JOINT_BREAK).touch.point.y, -WEAK, 0.001);
    lab_close(&lab);
}

// Three level links of 1 m and 10 g, with 20 kg at the end. The shoulder is strong enough, or 10% too weak.
TEST_ROUNDS(a_light_arm_holds_a_heavy_load_with_the_torques_that_statics_gives, 2) {
    enum { LINKS = 3 };
    Lab lab = lab_open_sleepless();
    BodyId inner = 0;
    JointId joints[LINKS];
    for (int i = 0; i < LINKS; i++) {
        bool last = i == LINKS - 1;
        BodyId link = add_weight(&lab, shape_sphere(0.1F), (Position){0, 0, i + (last ? 1 : 0.5)}, last ? 20 : 0.01F);
        JointDef def = joint_at_place(&lab, JOINT_HINGE, inner, link, (Vec3){0, 0, (float)i});
        float strength = _i && i == 0 ? 0.9F * 60 * (float)GRAVITY : 1000;
        def.axes[TURN_X].motor = (Motor){MOTOR_HARD, .max_force = strength, .max_speed = 2};
        joints[i] = joint_create(lab.world, &def);
        inner = link;
    }
    lab_run(&lab, _i ? 6 : 120);
    // What the shoulder lacks is the load's acceleration: a tenth of g.
    EXPECT_NEAR(lab_state(&lab, inner).velocity.y, _i ? -0.01 * GRAVITY : 0, 0.001);
    for (int i = 0; i < LINKS; i++) {
        EXPECT_NEAR(axis_of(&lab, joints[i], TURN_X).motor_force, -20 * GRAVITY * (LINKS - i) * (_i ? 0.9 : 1), 0.5);
        if (i > 0 || !_i) EXPECT_NEAR(axis_of(&lab, joints[i], TURN_X).position, 0, 1e-4);
    }
    lab_close(&lab);
}

// Light links and a heavy hand, on motors that take half a second to get it moving. The second has a loop, and is no
// tree.
TEST_ROUNDS(a_line_of_hard_motors_goes_to_its_targets_and_stays, 2) {
    enum { LINKS = 4 };
    Lab lab = lab_open_weightless();
    BodyId inner = 0;
    JointId joints[LINKS];
    for (int i = 0; i < LINKS; i++) {
        BodyId link = add_weight(&lab, shape_box((Vec3){0.05F, 0.05F, 0.25F}), (Position){0, 0, 0.25 + 0.5 * i},
                                 i == LINKS - 1 && !_i ? 20 : 1);
        JointDef def = joint_at_place(&lab, JOINT_HINGE, inner, link, (Vec3){0, 0, 0.5F * (float)i});
        if (_i && i == 0) joint_create(lab.world, &def);
        def.axes[TURN_X].motor = (Motor){MOTOR_HARD, .target = 0.3F, .max_force = 100, .max_speed = 2};
        joints[i] = joint_create(lab.world, &def);
        inner = link;
    }
    lab_run(&lab, _i ? 300 : 180);
    for (int i = 0; i < LINKS; i++) {
        EXPECT_NEAR(axis_of(&lab, joints[i], TURN_X).position, 0.3, 1e-3);
        EXPECT_NEAR(axis_of(&lab, joints[i], TURN_X).rate, 0, 0.01);
    }
    lab_close(&lab);
}

TEST_ROUNDS(a_rope_bridge_that_is_let_go_in_its_sag_calms_down_at_any_tick_rate, 2) {
    enum { PLANKS = 20 };
    Lab lab = lab_open_sleepless();
    WorldSettings settings = *world_settings(lab.world);
    settings.tick_rate = _i ? 240 : 30;
    world_configure(lab.world, &settings);
    BodyId planks[PLANKS + 1] = {0};
    for (int i = 0; i <= PLANKS; i++) {
        // On a parabola 10 m wide and 0.5 m deep.
        float x = 0.5F * (float)i - 5, middle = x + 0.25F;
        if (i < PLANKS)
            planks[i] =
                add_weight(&lab, shape_box((Vec3){0.22F, 0.03F, 0.5F}), (Position){middle, middle * middle / 50, 0}, 5);
        BodyId a = i == PLANKS || i == 0 ? 0 : planks[i - 1], b = planks[i == PLANKS ? i - 1 : i];
        JointDef def = joint_at_place(&lab, JOINT_HINGE, a, b, (Vec3){x, x * x / 50, 0});
        def.frame_a.rotation = def.frame_b.rotation = quat_from_turn((Vec3){0, PI / 2, 0});
        joint_create(lab.world, &def);
    }
    lab_run(&lab, 8 * (uint32_t)settings.tick_rate);
    double energy = 0;
    for (int i = 0; i < PLANKS; i++) energy += lab_kinetic_energy(&lab, planks[i]);
    // Falling by a centimetre would give it 10 J.
    EXPECT_NEAR(energy, 0, 10);
    lab_close(&lab);
}

TEST(a_slow_hard_motor_in_a_loop_holds_its_load) {
    Lab lab = lab_open_sleepless();
    BodyId arm = add_weight(&lab, shape_box((Vec3){0.05F, 0.05F, 0.5F}), (Position){0, 0, 0.5}, 10);
    BodyId load = add_weight(&lab, shape_sphere(0.3F), (Position){0, 0, 1}, 200);
    JointDef def = joint_at_place(&lab, JOINT_FIXED, arm, load, (Vec3){0, 0, 1});
    joint_create(lab.world, &def);
    def = pin_joint(&lab, JOINT_HINGE, arm);
    joint_create(lab.world, &def);
    def.axes[TURN_X].motor = (Motor){MOTOR_HARD, .max_force = 1e5F, .max_speed = 0.1F};
    JointId motor = joint_create(lab.world, &def);
    lab_run(&lab, 300);
    EXPECT_NEAR(axis_of(&lab, motor, TURN_X).rate, 0, 1e-3);
    EXPECT_NEAR(axis_of(&lab, motor, TURN_X).position, 0, 0.01);
    lab_close(&lab);
}

TEST(a_small_carriage_runs_true_far_along_its_rail_whichever_side_it_is) {
    Lab lab = lab_open_sleepless();
    BodyId cart = add_weight(&lab, shape_box((Vec3){0.05F, 0.05F, 0.05F}), (Position){0, 0, 0}, 1);
    BodyId rail = body_create(lab.world, &(BodyDef){BODY_STATIC, .rotation = QUAT_IDENTITY});
    JointDef def = joint_default_def(JOINT_SLIDER, cart, rail);
    def.axes[SLIDE_X].motor = (Motor){MOTOR_VELOCITY, .velocity = -100, .max_force = 1e5F};
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 180);
    EXPECT_VEC_NEAR(lab_place(&lab, cart), ((Vec3){300, 0, 0}), 0.01);
    EXPECT_NEAR(joint_load(lab.world, joint).force.y, -GRAVITY, 0.01);
    lab_close(&lab);
}

TEST(a_held_box_that_is_forced_into_the_ground_comes_away_cleanly) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId hand = body_create(lab.world, &(BodyDef){BODY_KINEMATIC, {0, 1, 0}, QUAT_IDENTITY, .mass = 1});
    BodyId box = add_weight(&lab, shape_box((Vec3){0.1F, 0.1F, 0.1F}), (Position){0, 1, 0}, 2);
    JointDef def = joint_default_def(JOINT_FIXED, hand, box);
    JointId joint = joint_create(lab.world, &def);
    body_move_to(lab.world, hand, (Position){0, -0.3, 0}, QUAT_IDENTITY, 0.5);
    lab_run(&lab, 300);
    EXPECT(lab_place(&lab, box).y > 0.07);
    body_move_to(lab.world, hand, (Position){0, 1, 0}, QUAT_IDENTITY, 0.5);
    lab_run(&lab, 32);
    EXPECT_NEAR(anchor_gap(&lab, joint), 0, 1e-4);
    EXPECT_NEAR(joint_load(lab.world, joint).force.y, 2 * GRAVITY, 0.1);
    lab_close(&lab);
}

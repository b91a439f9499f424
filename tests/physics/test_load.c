// What joints bear, and how they break.
#include "tests/physics/joints.h"

TEST(each_link_of_a_hanging_chain_bears_the_weight_below_it_even_asleep) {
    enum { LINKS = 4 };
    Lab lab = lab_open();
    JointId joints[LINKS];
    BodyId above = 0;
    for (int i = 0; i < LINKS; i++) {
        BodyId link = add_weight(&lab, shape_sphere(0.2F), (Position){0, -0.5 - i, 0}, 3);
        JointDef def = joint_at_place(&lab, i % 2 ? JOINT_BALL : JOINT_HINGE, above, link, (Vec3){0, (float)-i, 0});
        joints[i] = joint_create(lab.world, &def);
        above = link;
    }
    lab_run(&lab, 120);
    EXPECT(lab_state(&lab, above).asleep);
    for (int i = 0; i < LINKS; i++) {
        JointLoad load = joint_load(lab.world, joints[i]);
        float weight = 3 * (float)(GRAVITY * (LINKS - i));
        EXPECT_VEC_NEAR(load.force, ((Vec3){0, weight, 0}), 1e-3 * weight);
        EXPECT_NEAR(load.axial, weight, 1e-3 * weight);
        EXPECT(load.shear < 1e-3 && load.bending < 1e-3 && load.break_share == 0);
    }
    lab_close(&lab);
}

// Four lengths of 1 m and 5 kg, on a wall. The wall is the joint's a, and then its b.
TEST_ROUNDS(a_cantilever_bears_its_shear_and_its_bending_moment, 2) {
    enum { LENGTHS = 4 };
    Lab lab = lab_open_sleepless();
    BodyId inner = lab_static(&lab, shape_box((Vec3){0.5F, 4, 4}), (Position){-0.5, -3, 1});
    JointId joints[LENGTHS];
    for (int i = 0; i < LENGTHS; i++) {
        BodyId length = add_weight(&lab, shape_box((Vec3){0.5F, 0.1F, 0.1F}), (Position){0.5 + i, 0, 0}, 5);
        JointDef def =
            joint_at_place(&lab, JOINT_FIXED, _i ? length : inner, _i ? inner : length, (Vec3){(float)i, 0, 0});
        def.break_torque = 1000;
        joints[i] = joint_create(lab.world, &def);
        inner = length;
    }
    for (int tick = 0; tick < 600; tick++) {
        body_hold_force(lab.world, inner, ZERO, NULL, (Vec3){7, 0, 0}, 0);
        lab_run(&lab, 1);
    }
    for (int i = 0; i < LENGTHS; i++) {
        JointLoad load = joint_load(lab.world, joints[i]);
        double weight = 5 * GRAVITY * (LENGTHS - i), moment = weight * (LENGTHS - i) / 2;
        EXPECT_NEAR(load.shear, weight, 0.01 * weight);
        EXPECT_NEAR(load.bending, moment, 0.01 * moment);
        EXPECT_NEAR(load.torque.z, _i ? -moment : moment, 0.01 * moment);
        EXPECT_NEAR(load.torsion, 7, 0.07);
        EXPECT_NEAR(load.axial, 0, 0.02 * weight);
        EXPECT_NEAR(load.break_share, hypot(moment, 7) / 1000, 0.004);
    }
    EXPECT_NEAR(lab_place(&lab, inner).y, 0, 0.035);
    lab_close(&lab);
}

TEST_ROUNDS(a_joint_breaks_at_its_threshold, 2 * 3) {
    Lab lab = lab_open_weightless();
    BodyId body = add_weight(&lab, lab_cube(), (Position){0, -1, 0}, 20);
    bool twists = _i % 2;
    JointDef def = pin_joint(&lab, (JointType[]){JOINT_FIXED, JOINT_HINGE, JOINT_SLIDER}[_i / 2], body);
    *(twists ? &def.break_torque : &def.break_force) = 1000;
    JointId joint = joint_create(lab.world, &def);
    float load = 0;
    while (joint_exists(lab.world, joint) && load < 2000) {
        Vec3 down = {0, -(load += 5), 0};
        body_hold_force(lab.world, body, twists ? ZERO : down, NULL, twists ? down : ZERO, 0);
        lab_run(&lab, 1);
    }
    EXPECT_NEAR(load, 1000, 10);
    Event event = lab_last(&lab, EVENT_JOINT_BREAK);
    EXPECT(lab_count(&lab, EVENT_JOINT_BREAK) == 1 && event.joint == joint && event.touch.a == 0);
    EXPECT(event.touch.b == body && event.tick == world_counts(lab.world).tick);
    EXPECT_VEC_NEAR(twists ? event.torque : event.force, ((Vec3){0, 1000, 0}), 10);
    lab_close(&lab);
}

TEST_ROUNDS(a_weight_breaks_its_hook_only_if_it_is_over_the_threshold, 2) {
    Lab lab = lab_open();
    JointDef def = pin_joint(&lab, JOINT_BALL, add_weight(&lab, shape_sphere(0.3F), (Position){0, -1, 0}, 10));
    def.break_force = 10 * (float)GRAVITY / (_i ? 1.02F : 0.98F);
    JointId joint = joint_create(lab.world, &def);
    lab_run(&lab, 60);
    EXPECT(joint_exists(lab.world, joint) == !_i);
    lab_close(&lab);
}

// It can take its threshold for two ticks at most: 33 N·s of the ball's 1,000.
TEST(what_breaks_a_joint_is_not_stopped_by_it) {
    Lab lab = lab_open_weightless();
    BodyId panel = add_weight(&lab, shape_box((Vec3){0.05F, 1, 1}), (Position){0, 0, 0}, 10);
    JointDef def = pin_joint(&lab, JOINT_FIXED, panel);
    def.break_force = 1000;
    JointId joint = joint_create(lab.world, &def);
    BodyId ball = add_weight(&lab, shape_sphere(0.3F), (Position){-1, 0, 0}, 100);
    body_set_velocity(lab.world, ball, (Vec3){10, 0, 0}, ZERO);
    lab_run(&lab, 30);
    EXPECT(!joint_exists(lab.world, joint));
    EXPECT_NEAR(100 * lab_state(&lab, ball).velocity.x + 10 * lab_state(&lab, panel).velocity.x, 975, 9);
    lab_close(&lab);
}

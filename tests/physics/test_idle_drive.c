// Drives that are off, or use few of their axes, which the solver passes over; and heavy loads on light loops.
#include "tests/physics/joints.h"

enum { BALLS = 21 }; // more than a block has lanes

static void hold_up(Lab *lab, JointId drive, bool on) {
    LAB_SET_JOINT(lab, drive, axes[SLIDE_Y].motor,
                  (Motor){on ? MOTOR_SOFT : MOTOR_OFF, .max_force = NO_LIMIT, .stiffness = 2000, .damping = 130});
}

// Each ball spins in a slot, beside a drive. The drives are turned on and off in different patterns.
static uint64_t switch_drives(Simd simd) {
    Lab lab = lab_open_with(1, simd);
    JointId drives[BALLS];
    for (int i = 0; i < BALLS; i++) {
        BodyId ball = add_weight(&lab, shape_sphere(0.1F), (Position){i, 0, 0}, 2);
        body_set_velocity(lab.world, ball, ZERO, (Vec3){1, 2, 3});
        JointDef def = joint_at_place(&lab, JOINT_GENERIC, 0, ball, lab_place(&lab, ball));
        def.axes[SLIDE_X].low = def.axes[SLIDE_X].high = 0;
        joint_create(lab.world, &def);
        def = joint_at_place(&lab, JOINT_DRIVE, 0, ball, lab_place(&lab, ball));
        drives[i] = joint_create(lab.world, &def);
    }
    uint64_t hash = 0;
    for (int round = 1; round < 12; round++) {
        for (int i = 0; i < BALLS; i++) hold_up(&lab, drives[i], i / round % 2);
        lab_run(&lab, 3);
        hash = hash * 31 + world_hash(lab.world);
    }
    lab_close(&lab);
    return hash;
}

TEST(an_idle_drive_is_the_same_whatever_shares_its_block) {
    uint64_t alone = switch_drives(SIMD_SCALAR);
    for (Simd simd = SIMD_SSE2; simd < SIMD_COUNT; simd++)
        EXPECT(!simd_available(simd) || switch_drives(simd) == alone);
}

TEST(a_drive_that_is_turned_off_lets_go_at_once_and_takes_hold_again) {
    Lab lab = lab_open_sleepless();
    BodyId ball = add_weight(&lab, shape_sphere(0.1F), (Position){0, 0, 0}, 2);
    JointDef def = pin_joint(&lab, JOINT_GENERIC, ball);
    joint_create(lab.world, &def);
    def = pin_joint(&lab, JOINT_DRIVE, ball);
    JointId drive = joint_create(lab.world, &def);
    for (int round = 0; round < 2; round++) {
        hold_up(&lab, drive, true);
        lab_run(&lab, 90);
        EXPECT_NEAR(lab_place(&lab, ball).y, -2 * GRAVITY / 2000, 1e-5);
        hold_up(&lab, drive, false);
        lab_run(&lab, 6);
        EXPECT_NEAR(lab_state(&lab, ball).velocity.y, -GRAVITY * 0.1, 1e-3);
        EXPECT_VEC_NEAR(joint_load(lab.world, drive).force, ZERO, 0);
    }
    lab_close(&lab);
}

// 74 kg rests a quarter of the way between two pads of 0.4 kg. Hard drives hold each to the world and to the load.
TEST(a_loop_of_hard_drives_on_light_parts_shares_a_heavy_load_by_the_lever_rule) {
    Lab lab = lab_open_sleepless();
    BodyId load = add_weight(&lab, shape_box((Vec3){0.3F, 0.2F, 0.1F}), (Position){0, 0.3, 0}, 74);
    const float places[] = {-0.1F, 0.3F}, shares[] = {0.75F, 0.25F};
    JointId props[2];
    for (int i = 0; i < 2; i++) {
        Vec3 place = {places[i], 0, 0};
        BodyId pad = add_weight(&lab, shape_sphere(0.03F), (Position){places[i], 0, 0}, 0.4F);
        JointDef above = joint_at_place(&lab, JOINT_DRIVE, pad, load, place);
        JointDef below = joint_at_place(&lab, JOINT_DRIVE, 0, pad, place);
        for (int axis = 0; axis < JOINT_AXES; axis++) {
            below.axes[axis].motor.mode = MOTOR_HARD;
            if (axis >= SLIDE_X || axis == TURN_X) above.axes[axis].motor.mode = MOTOR_HARD;
        }
        joint_create(lab.world, &above);
        props[i] = joint_create(lab.world, &below);
    }
    lab_run(&lab, 120);
    // In a loop a hard drive gives a little: about 1 µm for each N on a pad this light, and two are in series.
    EXPECT_VEC_NEAR(lab_place(&lab, load), ((Vec3){0, 0.3F, 0}), 2e-3);
    for (int i = 0; i < 2; i++)
        EXPECT_NEAR(joint_load(lab.world, props[i]).force.y, (74 * shares[i] + 0.4) * GRAVITY, 2);
    lab_close(&lab);
}

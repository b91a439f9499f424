// A 45 g rod of radius 4 mm, pinched between two 50 g pads that slide toward it.
#include "tests/physics/joints.h"

typedef struct {
    float force, tick_rate;
    Vec3 turn; // of the rod, from upright
    bool by_motors;
    bool of_plate; // as thin as the rod, but larger than its pads, which are thick
} Pinch;

// Returns the rod.
static BodyId set_pinch(Lab *lab, Pinch pinch) {
    WorldSettings settings = *world_settings(lab->world);
    settings.tick_rate = pinch.tick_rate;
    world_configure(lab->world, &settings);
    surface_set(lab->world, 0, (Surface){.friction = 0.7F});
    for (int side = -1; side <= 1; side += 2) {
        Vec3 half = pinch.of_plate ? (Vec3){0.025F, 0.025F, 0.025F} : (Vec3){0.005F, 0.01F, 0.01F};
        BodyId pad = add_weight(lab, shape_box(half), (Position){(0.004 + half.x) * side, 0, 0}, 0.05F);
        JointDef def = joint_at_place(lab, JOINT_SLIDER, 0, pad, lab_place(lab, pad));
        if (pinch.by_motors) {
            def.axes[SLIDE_X].motor =
                (Motor){MOTOR_VELOCITY, .velocity = -0.05F * (float)side, .max_force = pinch.force};
        } else {
            body_hold_force(lab->world, pad, (Vec3){-pinch.force * (float)side, 0, 0}, NULL, ZERO, 100);
        }
        joint_create(lab->world, &def);
    }
    BodyDef rod = {BODY_DYNAMIC, .rotation = quat_from_turn(pinch.turn), .mass = 0.045F};
    return lab_add(lab, rod, pinch.of_plate ? shape_box((Vec3){0.004F, 0.1F, 0.1F}) : shape_capsule(0.004F, 0.05F));
}

// Along the pads. Nothing holds the three of them from drifting together the other way.
static float slip_since(const Lab *lab, BodyId rod, Vec3 start) {
    Vec3 now = lab_place(lab, rod);
    return hypotf(now.y - start.y, now.z - start.z);
}

TEST_ROUNDS(a_pinched_rod_does_not_creep_in_a_minute, 2) {
    Lab lab = lab_open_sleepless();
    BodyId rod = set_pinch(&lab, (Pinch){12, 60, {_i ? PI / 2 : 0, 0, 0}, false, false});
    lab_run(&lab, 3600);
    EXPECT_NEAR(slip_since(&lab, rod, ZERO), 0, 0.0005);
    lab_close(&lab);
}

TEST_ROUNDS(a_hard_pinch_does_not_close_through_a_thin_rod_or_plate, 8) {
    Lab lab = lab_open_sleepless();
    Pinch pinch = {50, _i % 2 ? 60 : 30, {0.3F, 0, 0}, _i % 4 >= 2, _i >= 4};
    BodyId rod = set_pinch(&lab, pinch);
    // It falls a little while the motors take hold.
    if (pinch.by_motors) lab_run(&lab, 10);
    Vec3 start = lab_place(&lab, rod);
    EXPECT_NEAR(start.y, 0, 0.005);
    lab_run(&lab, 120);
    EXPECT_NEAR(slip_since(&lab, rod, start), 0, 0.0005);
    lab_close(&lab);
}

TEST(a_pinch_that_is_too_weak_lets_the_rod_slide_as_coulomb_says) {
    Lab lab = lab_open_sleepless();
    BodyId rod = set_pinch(&lab, (Pinch){0.25F, 60, ZERO, false, false});
    lab_run(&lab, 9);
    EXPECT_NEAR(lab_state(&lab, rod).velocity.y, -0.15 * (GRAVITY - 2 * 0.7 * 0.25 / 0.045), 0.03);
    lab_close(&lab);
}

// A limb whose tip lies on the floor can swing about the line from there to its joint, and the tip rolls.
#include "tests/physics/joints.h"

static double peak_energy(Lab *lab, BodyId body) {
    double peak = 0;
    for (int tick = 0; tick < 150; tick++) {
        lab_run(lab, 1);
        peak = fmax(lab_kinetic_energy(lab, body), peak);
    }
    return peak;
}

// Rolling does no work, so the energy of the swing should hold. Anchors that lag raise it several times over.
TEST_ROUNDS(a_limb_that_swings_on_its_tip_is_neither_fed_nor_damped, 4) {
    Lab lab = lab_open_sleepless();
    lab_floor(&lab);
    Quat lean = quat_from_turn((Vec3){0, 0, _i % 2 ? 1.2F : 0.9F});
    Vec3 axis = quat_rotate(lean, (Vec3){0, 1, 0}), centre = vec_add_scaled((Vec3){0, 0.05F, 0}, axis, 0.15F);
    BodyId limb = lab_add(&lab, (BodyDef){BODY_DYNAMIC, {centre.x, centre.y, centre.z}, .rotation = lean},
                          shape_capsule(0.05F, 0.15F));
    JointDef def = joint_default_def(JOINT_BALL, 0, limb);
    def.frame_b.position = (Vec3){_i / 2 ? 0.04F : 0.08F, 0.2F, 0};
    def.frame_a.position = vec_add(centre, quat_rotate(lean, def.frame_b.position));
    joint_create(lab.world, &def);
    lab_run(&lab, 60);
    body_set_velocity(lab.world, limb, ZERO, axis);
    double first = peak_energy(&lab, limb);
    for (int i = 0; i < 3; i++) EXPECT_NEAR(peak_energy(&lab, limb) / first, 1, 0.4);
    lab_close(&lab);
}

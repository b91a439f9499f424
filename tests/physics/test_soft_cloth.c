// Cloth, and the air.
#include "tests/physics/softs.h"

TEST(a_hanging_cloth_s_pins_carry_its_weight_and_it_sleeps) {
    Lab lab = lab_open();
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 8), soft_default_material(FABRIC_SHEET), (Position){0, 2, 0});
    pin_particle(lab.world, cloth, 0);
    pin_particle(lab.world, cloth, 8);
    lab_run(&lab, 1200);
    SoftReading reading = soft_read(lab.world, cloth);
    double weight = body_properties(lab.world, cloth).mass * GRAVITY;
    EXPECT_NEAR(reading.pin_force.y, -weight, 0.01 * weight);
    EXPECT_NEAR(lab_state(&lab, cloth).position.y, 1.5, 0.03);
    EXPECT(lab_state(&lab, cloth).asleep);
    lab_close(&lab);
}

TEST_ROUNDS(a_cloth_stretches_by_its_load_over_its_stiffness, 3) {
    uint32_t segments = 4U << _i, side = segments + 1;
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_SHEET);
    BodyId cloth = add_soft(lab.world, grid_fabric(1, segments), material, (Position){0, 0, 0.5});
    uint32_t held[17], pulled[17];
    for (uint32_t i = 0; i < side; i++) held[i] = i, pulled[i] = segments * side + i;
    soft_pin(lab.world, cloth, held, side, NULL, 0);
    soft_hold_force(lab.world, cloth, pulled, side, (Vec3){0, 0, 200}, 10);
    lab_run(&lab, 40);
    double stretch = 200 / material.stretch;
    EXPECT_NEAR(2 * lab_state(&lab, cloth).position.z - 1, stretch, 0.02 * stretch);
    EXPECT_NEAR(soft_read(lab.world, cloth).pin_force.z, 200, 1);
    lab_close(&lab);
}

// Every side is held to a shear of 0.01, which the pins of one must bear.
TEST_ROUNDS(a_cloth_shears_by_its_modulus, 2) {
    uint32_t segments = 4U << _i, side = segments + 1;
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_SHEET);
    material.stretch = 0;
    BodyId cloth = add_soft(lab.world, grid_fabric(1, segments), material, (Position){0, 0, 0});
    for (uint32_t i = 0; i < side * side; i++) {
        Position place = soft_particle_position(lab.world, cloth, i);
        place.x += 0.01 * place.z;
        soft_pin(lab.world, cloth, &i, 1, &place, 0);
    }
    lab_run(&lab, 2);
    SoftPinReading pins[9];
    soft_read_pins(lab.world, cloth, pins, side);
    double force = 0;
    for (uint32_t i = 0; i < side; i++) force += pins[i].force.x;
    EXPECT_NEAR(force, 0.01 * material.shear, 0.02 * 0.01 * material.shear);
    lab_close(&lab);
}

// It rests on two sides, where it sags as a beam does, or on all four, for which Navier's series gives 0.004062.
TEST_ROUNDS(a_sheet_bends_as_a_plate, 2) {
    Lab lab = lab_open_sleepless();
    SoftMaterial material = airless(FABRIC_SHEET);
    material.stretch = material.shear = 0.1F, material.bend = 0.01F;
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 8), material, (Position){0, 0, 0});
    LAB_SET_OPTION(&lab, cloth, gravity_scale, 0.005F);
    body_set_damping(lab.world, cloth, 4, 0);
    for (uint32_t i = 0; i < 9; i++) soft_pin(lab.world, cloth, (uint32_t[]){i, 72 + i}, 2, NULL, 0);
    for (uint32_t i = 0; _i == 1 && i < 9; i++) soft_pin(lab.world, cloth, (uint32_t[]){9 * i, 9 * i + 8}, 2, NULL, 0);
    lab_run(&lab, 300);
    double sag = (_i ? 0.004062 : 5.0 / 384) * material.density * 0.005 * GRAVITY / material.bend;
    EXPECT_NEAR(soft_particle_position(lab.world, cloth, 40).y, -sag, 0.05 * sag);
    lab_close(&lab);
}

TEST_ROUNDS(a_sheet_falls_flat_at_its_terminal_speed, 2) {
    Lab lab = lab_open();
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.drag = _i ? 0.6F : 2, material.bend = 0.01F;
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 4U << _i), material, (Position){0, 0, 0});
    lab_run(&lab, 60);
    double speed = sqrt(2 * material.density * GRAVITY / (1.2 * material.drag));
    EXPECT_NEAR(lab_state(&lab, cloth).velocity.y, -speed, 0.01 * speed);
    lab_close(&lab);
}

// The wind is 10 m/s, and meets a square metre at an angle whose sine is 0.6.
TEST(a_held_sheet_bears_the_drag_and_the_lift_of_its_wind) {
    Lab lab = lab_open_weightless();
    LAB_SET_SETTING(&lab, wind_gusts, 0);
    LAB_SET_SETTING(&lab, wind, (Vec3){0, 0, 50});
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.own_wind = true, material.wind = (Vec3){16, 12, 0}, material.wind_share = 0.5F;
    material.drag = 2, material.lift = 0.5F, material.density = 30;
    BodyId cloth = add_soft(lab.world, grid_fabric(1, 4), material, (Position){0, 0, 0});
    soft_pin(lab.world, cloth, NULL, 25, NULL, 0);
    lab_run(&lab, 2);
    Vec3 force = soft_read(lab.world, cloth).pin_force;
    double head = 1.2 * 10 * 10 / 2;
    EXPECT_NEAR(vec_dot(force, (Vec3){0.8F, 0.6F, 0}), head * 2 * (0.6 * 0.6 + 0.02 * 0.8 * 0.8), 0.2);
    EXPECT_NEAR(vec_dot(force, (Vec3){-0.6F, 0.8F, 0}), head * 0.5 * 0.6 * 0.8, 0.1);
    EXPECT_NEAR(force.z, 0, 1e-3);
    lab_close(&lab);
}

TEST(wind_wakes_a_flag_and_keeps_it_fluttering) {
    Lab lab = lab_open();
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.density = 0.1F;
    BodyId flag = add_soft(lab.world, grid_fabric(1, 8), material, (Position){0, 0, 0});
    body_teleport(lab.world, flag, (Position){0, 0, 0}, quat_from_turn((Vec3){PI / 2, 0, 0}), false);
    for (uint32_t row = 0; row < 9; row++) pin_particle(lab.world, flag, 9 * row);
    body_set_asleep(lab.world, flag, true);
    LAB_SET_SETTING(&lab, wind, (Vec3){12, 0, 0});
    EXPECT(!lab_state(&lab, flag).asleep);
    lab_run(&lab, 180);
    double low = INFINITY, high = -INFINITY;
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        Position tip = soft_particle_position(lab.world, flag, 44);
        low = fmin(low, tip.z), high = fmax(high, tip.z);
        EXPECT(tip.x > 0.1);
    }
    ck_assert_msg(high - low > 0.05 && !lab_state(&lab, flag).asleep, "it swings by %g m", high - low);
    lab_close(&lab);
}

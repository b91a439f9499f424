// Solids and balloons, under the `constraints` solver unless a test takes each in turn.
#include "tests/physics/softs.h"

static void squash(World *world, BodyId id, float share) {
    uint32_t count = soft_fabric(world, id)->particle_count;
    for (uint32_t i = 0; i < count; i++) {
        Position place = soft_particle_position(world, id, i);
        place.y *= share;
        soft_set_particles(world, id, &i, 1, &place, NULL);
    }
}

TEST_ROUNDS(a_squashed_volume_comes_back, 4) {
    Lab lab = lab_open_weightless();
    Fabric *fabric = _i % 2 ? ball_fabric(0.5F, 0.3F, true) : box_fabric((Vec3){1, 1, 1}, 3, 3, 3);
    BodyId body = add_soft(lab.world, fabric, solid_under(SOFT_CONSTRAINTS), (Position){0, 0, 0});
    float share = _i < 2 ? 0.4F : 0.02F;
    squash(lab.world, body, share);
    SoftReading reading = soft_read(lab.world, body);
    EXPECT_NEAR(reading.volume / reading.rest_volume, share, 1e-3);
    lab_run(&lab, 90);
    reading = soft_read(lab.world, body);
    EXPECT_NEAR(reading.volume / reading.rest_volume, 1, 0.02);
    EXPECT_NEAR(reading.greatest_load, 0, 0.02);
    EXPECT_NEAR(vec_length(lab_place(&lab, body)), 0, 1e-3);
    lab_close(&lab);
}

TEST_ROUNDS(a_crate_does_not_creep_on_a_cube, 2) {
    Lab lab = lab_open_sleepless();
    lab_floor(&lab);
    add_soft(lab.world, box_fabric((Vec3){0.4F, 0.4F, 0.4F}, 2, 2, 2), solid_under(_i ? SOFT_FEM : SOFT_CONSTRAINTS),
             (Position){0, 0.21, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0.02, 0.52, 0.01});
    def.mass = 20;
    BodyId crate = lab_add(&lab, def, shape_box((Vec3){0.3F, 0.1F, 0.3F}));
    lab_run(&lab, 120);
    Vec3 settled = lab_place(&lab, crate);
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(lab_place(&lab, crate), settled, 2e-4);
    lab_close(&lab);
}

TEST_ROUNDS(a_ball_that_is_dropped_stops_rocking, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId ball = add_soft(lab.world, ball_fabric(0.5F, 0.25F, true), solid_under(_i ? SOFT_FEM : SOFT_CONSTRAINTS),
                           (Position){0, 0, 0});
    body_teleport(lab.world, ball, (Position){0, 1, 0}, quat_from_turn((Vec3){0.3F, 0, 0.1F}), false);
    EXPECT(all_sleep_within(&lab, 300));
    lab_close(&lab);
}

// A sphere's skin bears a tension of p r / 2 both ways, and a net of triangles has a Poisson's ratio of a third.
TEST_ROUNDS(a_balloon_swells_with_its_pressure, 3) {
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_SHEET);
    material.stretch = 200, material.pressure = _i == 1 ? 80 : 20, material.damping = 20;
    BodyId balloon =
        add_soft(lab.world, ball_fabric(0.5F, _i == 2 ? 0.12F : 0.2F, false), material, (Position){0, 0, 0});
    lab_run(&lab, 60);
    SoftReading reading = soft_read(lab.world, balloon);
    EXPECT_NEAR(reading.pressure * reading.volume, material.pressure * reading.rest_volume, 1e-3);
    double scale = cbrt((double)reading.volume / reading.rest_volume);
    double strain = reading.pressure * 0.5 * scale * scale / 2 * (1 - 1.0 / 3) / material.stretch;
    EXPECT_NEAR(scale - 1, strain, 0.05 * strain);
    lab_close(&lab);
}

TEST(a_closed_sheet_s_bulk_brings_back_its_volume) {
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_SHEET);
    material.stretch = 0, material.bend = 0, material.bulk = 1e9F;
    BodyId bag = add_soft(lab.world, ball_fabric(0.5F, 0.2F, false), material, (Position){0, 0, 0});
    squash(lab.world, bag, 0.95F);
    lab_run(&lab, 5);
    SoftReading reading = soft_read(lab.world, bag);
    EXPECT_NEAR(reading.volume / reading.rest_volume, 1, 0.005);
    lab_close(&lab);
}

TEST(a_material_is_refused_by_the_field_that_its_fabric_cannot_have) {
    Fabric *rope = rope_fabric(1, 2), *skin = ball_fabric(1, 1, false);
    SoftMaterial material = airless(FABRIC_ROPE);
    const char *field = NULL;
    EXPECT(!soft_material_fault(&material, rope, &field));
    material.pressure = 1;
    EXPECT(!soft_material_fault(&material, skin, &field));
    EXPECT(soft_material_fault(&material, rope, &field));
    ck_assert_str_eq(field, "pressure");
    material.solver = SOFT_FEM;
    EXPECT(soft_material_fault(&material, skin, &field));
    ck_assert_str_eq(field, "solver");
    fabric_release(rope);
    fabric_release(skin);
}

// Ropes.
#include "tests/physics/softs.h"

// The a of y = a cosh(x / a), for a rope of this length between level pins: length = 2 a sinh(span / 2a).
static double catenary_parameter(double length, double span) {
    double low = 0.01, high = 1000;
    for (int i = 0; i < 60; i++) {
        double a = (low + high) / 2;
        *(2 * a * sinh(span / (2 * a)) > length ? &low : &high) = a;
    }
    return low;
}

static const struct {
    float length, span;
    uint32_t segments, substeps;
    float tick_rate;
    double x;
} hangings[] = {{2, 1, 20, 8, 60, 0},
                {2, 1.9F, 16, 8, 60, 0},
                {5, 4, 100, 8, 60, 0},
                {10, 6, 40, 8, 60, 20000},
                {2, 1.5F, 30, 2, 30, 0}};

TEST_ROUNDS(a_rope_hangs_in_its_catenary, COUNT_OF(hangings)) {
    float length = hangings[_i].length, span = hangings[_i].span;
    uint32_t segments = hangings[_i].segments;
    double x = hangings[_i].x;
    Lab lab = lab_open_sleepless();
    LAB_SET_SETTING(&lab, soft_substeps, hangings[_i].substeps);
    LAB_SET_SETTING(&lab, tick_rate, hangings[_i].tick_rate);
    SoftMaterial material = soft_default_material(FABRIC_ROPE);
    BodyId rope = add_soft(lab.world, rope_fabric(length, segments), material, (Position){x, 0, 0});
    body_set_damping(lab.world, rope, 3, 0);
    soft_pin(lab.world, rope, (uint32_t[]){0, segments}, 2, (Position[]){{x - span / 2, 0, 0}, {x + span / 2, 0, 0}},
             1);
    lab_run(&lab, 6 * (uint32_t)hangings[_i].tick_rate);

    double a = catenary_parameter(length, span), sag = a * (cosh(span / (2 * a)) - 1);
    for (uint32_t i = 0; i <= segments; i++) {
        double arc = length * ((double)i / segments - 0.5);
        Position place = soft_particle_position(lab.world, rope, i);
        EXPECT_NEAR(hypot(place.x - x - a * asinh(arc / a), place.y - (hypot(a, arc) - a - sag)), 0, 0.02 * sag);
    }
    SoftPinReading pins[2];
    EXPECT(soft_read_pins(lab.world, rope, pins, 2) == 2);
    double weight = material.density * GRAVITY;
    for (int end = 0; end < 2; end++) {
        EXPECT_NEAR(pins[end].force.y, -weight * length / 2, 0.01 * weight * length / 2);
        EXPECT_NEAR(pins[end].force.x, (end ? -1 : 1) * weight * a, 0.02 * weight * a);
    }
    lab_close(&lab);
}

// The load is 2,500 times the rope's own weight.
TEST_ROUNDS(a_rope_stretches_by_its_load_over_its_stiffness, 3) {
    uint32_t segments = 4U << 2 * _i;
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_ROPE);
    BodyId rope = add_soft(lab.world, rope_fabric(2, segments), material, (Position){1, 0, 0});
    pin_particle(lab.world, rope, 0);
    soft_hold_force(lab.world, rope, &segments, 1, (Vec3){1e4F, 0, 0}, 10);
    lab_run(&lab, 30);
    EXPECT_NEAR(soft_particle_position(lab.world, rope, segments).x - 2, 2 * 1e4 / material.stretch, 1e-3);
    EXPECT_NEAR(soft_read(lab.world, rope).greatest_load, 1e4 / material.stretch, 1e-3);
    EXPECT_NEAR(soft_read(lab.world, rope).pin_force.x, 1e4, 10);
    lab_close(&lab);
}

// A rod's swing dies at half the rate at which its spin is damped, which is a tenth of `damping`.
TEST(a_pinned_rope_s_swing_dies_away) {
    Lab lab = lab_open_sleepless();
    SoftMaterial material = airless(FABRIC_ROPE);
    material.damping = 4;
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 0, 0});
    def.rotation = quat_from_turn((Vec3){0, 0, 0.1F - PI / 2});
    Fabric *fabric = rope_fabric(1, 6);
    BodyId rope = soft_create(lab.world, &def, &material, fabric);
    fabric_release(fabric);
    pin_particle(lab.world, rope, 0);
    float below = particle_at(&lab, rope, 0).x, first = lab_place(&lab, rope).x - below, swing = 0;
    lab_run(&lab, 285);
    for (int tick = 0; tick < 50; tick++) {
        lab_run(&lab, 1);
        swing = fmaxf(swing, fabsf(lab_place(&lab, rope).x - below));
    }
    EXPECT_NEAR(swing / first, expf(-material.damping / 20 * 5), 0.05);
    lab_close(&lab);
}
END_TEST

TEST(a_tether_holds_what_the_edges_would_not) {
    Lab lab = lab_open_weightless();
    SoftMaterial material = airless(FABRIC_ROPE);
    material.stretch = 10, material.tethers = true, material.tether_slack = 0.1F;
    BodyId rope = add_soft(lab.world, rope_fabric(2, 10), material, (Position){1, 0, 0});
    pin_particle(lab.world, rope, 0);
    body_hold_force(lab.world, rope, (Vec3){20, 0, 0}, &(Position){2, 0, 0}, (Vec3){0, 0, 0}, 10);
    lab_run(&lab, 240);
    EXPECT_NEAR(soft_particle_position(lab.world, rope, 10).x, 2.2, 1e-3);
    EXPECT_NEAR(soft_read(lab.world, rope).pin_force.x, 20, 0.1);
    lab_close(&lab);
}

// Its ends are held, but free to turn, so its middle sags by 5 w L⁴ / 384 EI. It is stretchy enough not to hang by
// that.
TEST_ROUNDS(a_rope_bends_as_a_beam, 2) {
    uint32_t segments = 8U << _i;
    Lab lab = lab_open_sleepless();
    SoftMaterial material = airless(FABRIC_ROPE);
    material.stretch = 0.1F, material.bend = 0.01F;
    BodyId rope = add_soft(lab.world, rope_fabric(1, segments), material, (Position){0, 0, 0});
    LAB_SET_OPTION(&lab, rope, gravity_scale, 0.005F);
    body_set_damping(lab.world, rope, 4, 0);
    soft_pin(lab.world, rope, (uint32_t[]){0, segments}, 2, NULL, 0);
    lab_run(&lab, 300);
    double sag = 5 * material.density * 0.005 * GRAVITY / (384 * material.bend);
    EXPECT_NEAR(soft_particle_position(lab.world, rope, segments / 2).y, -sag, 0.05 * sag);
    lab_close(&lab);
}

TEST(a_rope_falls_across_the_air_at_its_terminal_speed) {
    Lab lab = lab_open();
    SoftMaterial material = soft_default_material(FABRIC_ROPE);
    material.radius = 0.05F;
    BodyId rope = add_soft(lab.world, rope_fabric(1, 8), material, (Position){0, 0, 0});
    lab_run(&lab, 180);
    double speed = sqrt(material.density * GRAVITY / (1.2 * material.drag * material.radius));
    EXPECT_NEAR(lab_state(&lab, rope).velocity.y, -speed, 0.01 * speed);
    lab_close(&lab);
}

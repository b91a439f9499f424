// Restitution: a body that is dropped from h comes back up to e² h.
#include "tests/physics/lab.h"

static Lab open_lively(float restitution, float tick_rate) {
    Lab lab = lab_open();
    WorldSettings settings = *world_settings(lab.world);
    settings.tick_rate = tick_rate;
    world_configure(lab.world, &settings);
    surface_set(lab.world, 0, (Surface){.friction = 0.6F, .restitution = restitution});
    return lab;
}

// Runs until the body has risen and begun to fall again. Returns the greatest height of its centre in that rise.
static float next_apex(Lab *lab, BodyId body) {
    float apex = -INFINITY;
    for (int tick = 0; tick < 1000; tick++) {
        lab_run(lab, 1);
        bool rising = lab_state(lab, body).velocity.y > 0;
        if (rising || apex > -INFINITY) apex = float_max(lab_place(lab, body).y, apex);
        if (!rising && apex > -INFINITY) break;
    }
    return apex;
}

// The small ones are fast enough to be swept.
TEST_ROUNDS(a_perfect_ball_comes_back_to_its_height_every_time, 9) {
    float radius = (float[]){0.5F, 0.1F, 0.02F}[_i / 3];
    Lab lab = open_lively(1, (float[]){60, 30, 144}[_i % 3]);
    lab_floor(&lab);
    BodyId ball = lab_dynamic(&lab, shape_sphere(radius), (Position){0, 2 + radius, 0});
    for (int bounce = 0; bounce < 20; bounce++) EXPECT_NEAR(next_apex(&lab, ball) - radius, 1.99, 0.03);
    lab_close(&lab);
}

// The heights put the impact at every phase of a tick.
TEST_ROUNDS(a_bounce_reaches_the_square_of_the_restitution, 12) {
    Lab lab = open_lively(0.5F, _i < 8 ? 60 : 30);
    lab_floor(&lab);
    double height = 2 + 0.03 * _i;
    BodyId body = lab_dynamic(&lab, _i % 2 ? lab_cube() : shape_sphere(0.5F), (Position){0, 0.5 + height, 0});
    EXPECT_NEAR(next_apex(&lab, body) - 0.5, height / 4, 0.01);
    EXPECT_NEAR(vec_length(lab_state(&lab, body).angular_velocity), 0, 0.05);
    lab_close(&lab);
}

// The block is narrower than the cube both ways, or one.
TEST_ROUNDS(a_cube_that_lands_flat_on_a_narrow_block_bounces_straight_back, 2) {
    Lab lab = open_lively(1, 60);
    lab_static(&lab, shape_box((Vec3){0.375F, 0.5F, _i ? 2 : 0.375F}), (Position){0, -0.5, 0});
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 2.5, 0});
    EXPECT_NEAR(next_apex(&lab, cube) - 0.5, 1.99, 0.03);
    EXPECT_NEAR(vec_length(lab_state(&lab, cube).angular_velocity), 0, 0.05);
    lab_close(&lab);
}

// The small one is swept.
TEST_ROUNDS(a_bounce_is_right_under_a_held_force_and_a_share_of_gravity, 2) {
    float radius = _i ? 0.02F : 0.5F;
    Lab lab = open_lively(1, 60);
    lab_floor(&lab);
    BodyId ball = lab_dynamic(&lab, shape_sphere(radius), (Position){0, 1.5, 0});
    body_set_mass(lab.world, ball, 2);
    LAB_SET_OPTION(&lab, ball, gravity_scale, 0.5F);
    body_hold_force(lab.world, ball, (Vec3){0, -30, 0}, NULL, (Vec3){0, 0, 0}, 100);
    for (int bounce = 0; bounce < 20; bounce++) EXPECT_NEAR(next_apex(&lab, ball), 1.5, 0.01);
    lab_close(&lab);
}

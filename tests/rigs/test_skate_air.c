// A skateboard's jumps, flights and landings.
#include "tests/rigs/skater.h"

#define TOP ((Vec3){0, 1, 0})
#define NOSE ((Vec3){0, 0, 1})

// Returns how far its centre of mass rose.
static double fly(Skater *skater) {
    double from = skater_centre(skater).y, highest = from;
    for (uint32_t left = skater_ticks(skater, 3); left > 0; left--) {
        skater_tick(skater);
        highest = fmax(highest, skater_centre(skater).y);
        if (skater->skateboard.controller.state != RIDE_AIR) break;
    }
    return highest - from;
}

static void expect_rolling_on(Skater *skater, double speed, double tolerance) {
    ck_assert_int_eq(skater_last(skater, RIDE_EVENT_LAND).cause, CAUSE_LANDED);
    skater_run(skater, 1);
    ck_assert_int_eq(skater->skateboard.controller.state, RIDE_GROUND);
    ck_assert_uint_eq(skater->skateboard.feedback.wheels_down, BOARD_WHEELS);
    ck_assert_uint_eq(skater->skateboard.rider.mounted, skater->ridden);
    EXPECT_NEAR(skater->skateboard.controller.speed, speed, tolerance);
}

TEST_ROUNDS(a_jump_rises_with_its_strength_and_lands_and_rolls_on, LONG_RIDE(VARIED_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 5);
    const Controller *controller = &skater.skateboard.controller;
    const ControllerSettings *settings = &controller->settings;
    for (uint32_t i = 0; i < 3; i++) {
        float strength = (float)i / 2, speed = controller->speed;
        double height = settings->min_jump_height + strength * (settings->max_jump_height - settings->min_jump_height);
        skater_jump(&skater, strength);
        EXPECT_NEAR(fly(&skater), height, 0.015 + 0.03 * height);
        double launch = sqrt(2 * GRAVITY * height);
        EXPECT_NEAR(skater_last(&skater, RIDE_EVENT_JUMP).speed, launch, 0.05);
        EXPECT_NEAR(controller->landing.air_time, 2 * launch / GRAVITY, 0.06);
        EXPECT_NEAR(controller->landing.speed, launch, 0.4);
        EXPECT_NEAR(controller->clocks.since_jump, controller->clocks.air, 1e-4);
        EXPECT(controller->landing.tilt < 0.1F && controller->clocks.since_landing == 0);
        expect_rolling_on(&skater, speed - 0.2, 0.15);
        ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), i + 1);
        ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_LAND), i + 1);
        ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_STATE), 2 * i + 2);
    }
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(without_spin_the_deck_keeps_its_heading_whatever_the_rider_does, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(1, _i ? -4 : 4);
    skater_jump(&skater, 1);
    skater.skateboard.posture.crouch = 0.6F;
    for (uint32_t i = skater_ticks(&skater, 0.75); i > 0; i--) {
        skater_tick(&skater);
        EXPECT_NEAR(skater_axis(&skater, NOSE).x, 0, 0.05);
    }
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_jump_in_the_air_waits_a_moment_for_the_ground_and_is_then_dropped, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 2);
    const Controller *controller = &skater.skateboard.controller;
    skater_jump(&skater, 0.5F);
    skater_run(&skater, 0.1);
    skater_jump(&skater, 0.5F);
    fly(&skater);
    skater_run(&skater, 0.7);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), 1);

    skater_jump(&skater, 0.5F);
    skater_tick(&skater);
    while (controller->forecast.time > controller->settings.jump_grace / 2) skater_tick(&skater);
    skater_jump(&skater, 0.5F);
    fly(&skater);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), 2);
    skater_tick(&skater);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), 3);
    ck_assert_int_eq(controller->state, RIDE_AIR);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(it_can_still_jump_just_after_it_has_left_a_ledge, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_open(_i);
    terrain_box(&skater.lab, skater.site, (Vec3){-5, -1, -5}, (Vec3){5, 0, 2});
    skater_start(&skater, POSE_IDENTITY, 5);
    skater_run_through(&skater, RIDE_GROUND, 1);
    ck_assert_int_eq(skater.skateboard.controller.cause, CAUSE_LEFT_GROUND);
    ck_assert_uint_eq(skater.skateboard.controller.forecast.body, 0);
    skater_jump(&skater, 0);
    EXPECT_NEAR(fly(&skater), skater.skateboard.controller.settings.min_jump_height, 0.01);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(it_foresees_its_landing_and_levels_out_to_meet_it, LONG_RIDE(PLAIN_ROUNDS)) {
    const float angle = 0.45F;
    Skater skater = skater_open(_i);
    BodyId bank = terrain_bank(&skater.lab, skater.site, angle, 4);
    skater_start(&skater, LEVEL_AT(0, 0, -3), 5);
    const Controller *controller = &skater.skateboard.controller;
    skater_run(&skater, 0.3);
    skater_jump(&skater, 1);
    skater_tick(&skater);
    Forecast forecast = controller->forecast;
    ck_assert_uint_eq(forecast.body, bank);
    EXPECT_NEAR(quat_unrotate(skater.site.rotation, forecast.normal).z, -sinf(angle), 1e-3);
    EXPECT_NEAR(skater_run_through(&skater, RIDE_AIR, 2), forecast.time, 0.06);
    Vec3 point = placement_within(skater.site, (Placement){forecast.point, QUAT_IDENTITY}).position;
    EXPECT_NEAR(vec_length(vec_sub(skater_deck(&skater).position, point)), 0, 0.4);
    ck_assert_int_eq(controller->cause, CAUSE_LANDED);
    EXPECT_NEAR(controller->landing.tilt, 0, 0.1);
    ck_assert_uint_eq(controller->forecast.body, 0);
    skater_close(&skater);
}
END_TEST

// Jumps, and spins for as long as that angle takes.
static void spin_through(Skater *skater, float angle) {
    Controller *controller = &skater->skateboard.controller;
    skater_jump(skater, 1);
    controller->input.spin = angle / (0.5F * controller->settings.spin_rate);
    skater_run(skater, 0.5);
    controller->input.spin = 0;
    fly(skater);
    EXPECT_NEAR(controller->landing.spin, angle, 0.15);
}

TEST_ROUNDS(half_a_turn_lands_fakie, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 4);
    spin_through(&skater, _i % 2 ? PI : -PI);
    EXPECT_NEAR(skater_axis(&skater, NOSE).z, -1, 0.03);
    // Its wheels have to be spun the other way.
    expect_rolling_on(&skater, -3.8 * (2 * skater_rolling_share(&skater) - 1), 0.2);
    EXPECT(skater.skateboard.controller.fakie);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_landing_that_is_a_little_askew_loses_its_speed_across_the_board, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 5);
    spin_through(&skater, 0.5F);
    EXPECT_NEAR(skater.skateboard.controller.landing.yaw, 0.5, 0.15);
    expect_rolling_on(&skater, 4.9 * cos(0.5), 0.35);
    skater_close(&skater);
}
END_TEST

static void expect_bad_landing(Skater *skater, RideCause cause) {
    ck_assert_int_eq(skater->skateboard.controller.state, RIDE_WIPEOUT);
    ck_assert_int_eq(skater->skateboard.controller.cause, cause);
    ck_assert_int_eq(skater_last(skater, RIDE_EVENT_LAND).cause, cause);
    ck_assert_uint_eq(skater_count(skater, RIDE_EVENT_THROWN), skater->ridden);
    EXPECT(!skater->ridden || skater->ragdoll.mode == RAGDOLL_LIMP);
}

TEST_ROUNDS(a_landing_across_its_travel_is_a_wipeout, PLAIN_ROUNDS) {
    Skater skater = skater_on_floor(_i, 4);
    spin_through(&skater, PI / 2);
    EXPECT_NEAR(skater.skateboard.controller.landing.yaw, PI / 2, 0.2);
    expect_bad_landing(&skater, CAUSE_BAD_HEADING);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_tilted_landing_is_a_wipeout_unless_it_levels_out, LONG_RIDE(2 * PLAIN_ROUNDS)) {
    bool levels = _i >= PLAIN_ROUNDS;
    Skater skater = skater_on_floor(_i % PLAIN_ROUNDS, 0);
    if (!levels) skater.skateboard.controller.settings.level_rate = 0;
    skater_reset(&skater, (Pose){{0, 1.5F, 0}, quat_from_turn((Vec3){0.9F, 0, 0})}, (Vec3){0, 2, 0});
    skater_run(&skater, 0.1);
    fly(&skater);
    EXPECT_NEAR(skater.skateboard.controller.landing.tilt, levels ? 0 : 0.9, 0.1);
    if (levels) expect_rolling_on(&skater, 0, 0.3);
    if (!levels) expect_bad_landing(&skater, CAUSE_BAD_TILT);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_drop_is_a_wipeout_only_above_the_landing_speed, LONG_RIDE(2 * PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i % PLAIN_ROUNDS, 0);
    float speed = skater.skateboard.controller.settings.max_landing_speed * (_i < PLAIN_ROUNDS ? 0.93F : 1.07F);
    skater_reset(&skater, LEVEL_AT(0, board_height(&skater.def) + speed * speed / (2 * (float)GRAVITY), 0), NOSE);
    skater_run(&skater, 0.1);
    fly(&skater);
    EXPECT_NEAR(skater.skateboard.controller.landing.speed, speed, 0.2);
    if (_i < PLAIN_ROUNDS) expect_rolling_on(&skater, 0.85, 0.3);
    if (_i >= PLAIN_ROUNDS) expect_bad_landing(&skater, CAUSE_HARD_LANDING);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(it_jumps_off_a_wall_that_it_is_flying_past, PLAIN_ROUNDS) {
    Skater skater = skater_open(_i);
    terrain_floor(&skater.lab, skater.site);
    terrain_wall(&skater.lab, skater.site, 0.5F);
    skater_start(&skater, (Pose){{-8, 0, 0}, quat_from_turn((Vec3){0, PI / 2, 0})}, 5);
    const ControllerSettings *settings = &skater.skateboard.controller.settings;
    skater_jump(&skater, 1);
    skater_run(&skater, 0.4);
    EXPECT(!skater_last(&skater, RIDE_EVENT_JUMP).off_wall);
    float outward = fmaxf(-skater_velocity(&skater).z, 0);
    skater_jump(&skater, 0);
    skater_tick(&skater);
    EXPECT(skater_last(&skater, RIDE_EVENT_JUMP).off_wall);
    Vec3 velocity = skater_velocity(&skater);
    EXPECT_NEAR(velocity.x, 5, 0.1);
    EXPECT_NEAR(velocity.y, sqrt(2 * GRAVITY * settings->min_jump_height) - GRAVITY * skater_tick_time(&skater), 0.02);
    EXPECT_NEAR(velocity.z, -settings->wall_jump_speed - outward, 0.02);
    // It is already leaving that wall.
    skater_jump(&skater, 0);
    fly(&skater);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), 2);
    expect_rolling_on(&skater, 5, 0.7);
    EXPECT_NEAR(skater_axis(&skater, TOP).y, 1, 0.01);
    skater_close(&skater);
}
END_TEST

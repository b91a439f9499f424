// What a skateboard's controller does on the ground.
#include "tests/rigs/skater.h"

#define NOSE ((Vec3){0, 0, 1})

// m/s² that the wheels' rolling resistance takes.
static double rolling_loss(void) {
    return WHEEL_SURFACE.rolling_resistance * GRAVITY;
}

static void expect_riding(const Skater *skater) {
    ck_assert_int_eq(skater->skateboard.controller.state, RIDE_GROUND);
    ck_assert_uint_eq(skater->skateboard.feedback.wheels_down, BOARD_WHEELS);
    ck_assert_uint_eq(skater->skateboard.rider.mounted, skater->ridden);
}

TEST_ROUNDS(a_stroke_gives_its_acceleration_for_its_time, LONG_RIDE(2 * PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 0);
    Controller *controller = &skater.skateboard.controller;
    const ControllerSettings *settings = &controller->settings;
    controller->input.push = 0.8F;
    skater_run(&skater, settings->push_interval);
    double gain = 0.8 * settings->push_acceleration * settings->push_time - rolling_loss() * settings->push_interval;
    EXPECT_NEAR(skater_velocity(&skater).z, gain, 0.05 * gain);
    ck_assert_int_eq(controller->move, MOVE_PUSH);
    EXPECT_NEAR(controller->clocks.since_push, settings->push_interval, 1e-4);
    skater_run(&skater, settings->push_interval);
    EXPECT_NEAR(skater_velocity(&skater).z, 2 * gain, 0.1 * gain);
    EXPECT_NEAR(skater_velocity(&skater).x, 0, 0.1);
    ck_assert_uint_eq(skater.log.count, 0);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(pushing_goes_the_way_that_it_rolls_and_stops_at_the_push_speed, LONG_RIDE(2 * PLAIN_ROUNDS)) {
    float way = _i < PLAIN_ROUNDS ? 1 : -1, fastest = 0;
    Skater skater = skater_on_floor(_i % PLAIN_ROUNDS, way * 2);
    Controller *controller = &skater.skateboard.controller;
    controller->settings.push_speed = 4;
    controller->input.push = 1;
    for (uint32_t i = skater_ticks(&skater, 3.2); i > 0; i--) {
        skater_tick(&skater);
        fastest = fmaxf(fastest, way * skater_velocity(&skater).z);
    }
    EXPECT_NEAR(fastest, 4, 0.02);
    EXPECT_NEAR(controller->speed, way * 4, 0.15);
    ck_assert_uint_eq(controller->fakie, way < 0);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(it_does_not_push_in_a_hard_carve, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 5.5F);
    skater.skateboard.controller.input.push = 1;
    for (int side = -1; side <= 1; side += 2) {
        skater.skateboard.steering_input.hard_turn = (float)side;
        skater_run(&skater, 0.6);
    }
    EXPECT(skater.skateboard.controller.clocks.since_push == CLOCK_MOST);
    skater.skateboard.steering_input.hard_turn = 0;
    skater_tick(&skater);
    ck_assert_int_eq(skater.skateboard.controller.move, MOVE_PUSH);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_brake_stops_it_in_the_distance_that_its_strength_gives, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 4);
    Controller *controller = &skater.skateboard.controller;
    double speed = skater_velocity(&skater).z, from = skater_centre(&skater).z;
    controller->input.brake = 1;
    skater_run(&skater, 2);
    double distance = speed * speed / (2 * (controller->settings.brake_deceleration + rolling_loss()));
    EXPECT_NEAR(skater_centre(&skater).z - from, distance, 0.02 * distance);
    EXPECT_NEAR(skater_velocity(&skater).z, 0, 0.015);
    ck_assert_int_eq(controller->move, MOVE_BRAKE);
    expect_riding(&skater);
    skater_run(&skater, 1);
    EXPECT(skater.ridden || board_is_asleep(skater.world, &skater.skateboard.board));
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_brake_holds_it_on_a_slope_until_it_is_let_off, LONG_RIDE(PLAIN_ROUNDS)) {
    const float angle = 0.15F;
    Skater skater = skater_open(_i);
    terrain_bank(&skater.lab, skater.site, angle, 3);
    skater_start(&skater, (Pose){{0, 10 * tanf(angle), 10}, quat_from_turn((Vec3){-angle, 0, 0})}, 0);
    skater.skateboard.controller.input.brake = 1;
    skater_run(&skater, 1);
    Vec3 held = skater_centre(&skater);
    skater_run(&skater, 2);
    EXPECT_NEAR(skater_centre(&skater).z, held.z, 0.005);
    skater.skateboard.controller.input.brake = 0;
    skater_run(&skater, 1);
    double speed = GRAVITY * sinf(angle) * skater_rolling_share(&skater) - rolling_loss();
    EXPECT_NEAR(skater.skateboard.controller.speed, -speed, 0.05 * speed);
    EXPECT(skater.skateboard.controller.fakie);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_powerslide_slows_it_by_the_wheels_friction_and_ends_straight, LONG_RIDE(CHEAPER_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 9);
    Controller *controller = &skater.skateboard.controller;
    float side = _i % 2 ? 1 : -1, angle = controller->settings.slide_angle;
    controller->input.slide = side;
    skater_run(&skater, 0.4);
    Vec3 nose = skater_axis(&skater, NOSE), before = skater_velocity(&skater);
    EXPECT_NEAR(atan2f(nose.x, nose.z) - atan2f(before.x, before.z), side * angle, 0.05);
    ck_assert_int_eq(controller->move, MOVE_SLIDE);
    EXPECT_NEAR(controller->clocks.move, 0.4, 1e-4);
    skater_run(&skater, 0.3);
    double friction = (WHEEL_SURFACE.friction + 0.6) / 2, loss = friction * GRAVITY * sinf(angle) * 0.3;
    EXPECT_NEAR(before.z - skater_velocity(&skater).z, loss, 0.15 * loss);
    controller->input.slide = 0;
    skater_run(&skater, 1);
    ck_assert_int_eq(controller->move, MOVE_COAST);
    EXPECT(controller->speed > 1);
    EXPECT_NEAR(skater_axis(&skater, NOSE).x, 0, 0.25);
    EXPECT_NEAR(skater_centre(&skater).x, 0, 0.7);
    expect_riding(&skater);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_manual_holds_its_angle_on_one_truck_and_adds_no_speed, LONG_RIDE(CHEAPER_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 3);
    Controller *controller = &skater.skateboard.controller;
    double speed = skater_velocity(&skater).z;
    for (int end = 1; end >= -1; end -= 2) {
        controller->input.manual = (float)end;
        skater_run(&skater, 1.2);
        EXPECT_NEAR(asinf(skater_axis(&skater, NOSE).y), end * (double)controller->settings.manual_angle, 0.01);
        ck_assert_uint_eq(skater.skateboard.feedback.touching,
                          3U << (end > 0 ? PART_REAR_LEFT_WHEEL : PART_FRONT_LEFT_WHEEL));
        ck_assert_int_eq(controller->move, MOVE_MANUAL);
        EXPECT_NEAR(controller->clocks.move, 1.2, 1e-4);
        controller->input.manual = 0;
        skater_run(&skater, 0.8);
        expect_riding(&skater);
    }
    EXPECT_NEAR(skater_velocity(&skater).z, speed - 4 * rolling_loss(), 0.08);
    ck_assert_uint_eq(skater.log.count, 0);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(spin_in_a_manual_is_a_kickturn, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 0);
    Controller *controller = &skater.skateboard.controller;
    controller->input.manual = 1;
    skater_run(&skater, 0.6);
    controller->input.spin = 0.5F;
    skater_run(&skater, 1);
    controller->input = (ControllerInput){0};
    Vec3 nose = skater_axis(&skater, NOSE);
    EXPECT_NEAR(atan2f(nose.x, nose.z), 0.5 * 0.4 * controller->settings.spin_rate, 0.15);
    skater_run(&skater, 1);
    expect_riding(&skater);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_grind_is_ground_and_slows_by_the_trucks_friction, PLAIN_ROUNDS) {
    Skater skater = skater_open(_i);
    terrain_floor(&skater.lab, skater.site);
    terrain_rail(&skater.lab, skater.site, 3, 7, 0.3F);
    skater_start(&skater, LEVEL_AT(0, 0, -1.6F), 7);
    Controller *controller = &skater.skateboard.controller;
    skater_run(&skater, 0.3);
    skater_jump(&skater, 0.5F);
    skater_tick(&skater);
    skater_run_through(&skater, RIDE_AIR, 1);
    skater_run(&skater, 0.2);
    ck_assert_int_eq(controller->state, RIDE_GROUND);
    ck_assert_int_eq(controller->move, MOVE_GRIND);
    double speed = skater_velocity(&skater).z, loss = (TRUCK_SURFACE.friction + 0.6) / 2 * GRAVITY * 0.2;
    skater_run(&skater, 0.2);
    EXPECT_NEAR(speed - skater_velocity(&skater).z, loss, 0.25 * loss);
    skater_run(&skater, 1.5);
    EXPECT(skater_deck(&skater).position.z > 9);
    expect_riding(&skater);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(pumping_on_the_flat_gains_nothing, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 4);
    double speed = skater_velocity(&skater).z;
    for (int i = 0; i < 6; i++) {
        skater.skateboard.controller.input.pump = (float)(i % 2);
        skater_run(&skater, 0.5);
    }
    ck_assert_int_eq(skater.skateboard.controller.move, MOVE_PUMP);
    EXPECT_NEAR(skater_velocity(&skater).z, speed - 3 * rolling_loss(), 0.04);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(it_rolls_off_a_ledge_level_and_keeps_its_speed, 2 * PLAIN_ROUNDS) {
    float speed = _i < PLAIN_ROUNDS ? 3 : -3;
    Skater skater = skater_open(_i % PLAIN_ROUNDS);
    terrain_floor(&skater.lab, skater.site);
    terrain_box(&skater.lab, skater.site, (Vec3){-2, 0, -1}, (Vec3){2, 0.3F, 1});
    skater_start(&skater, LEVEL_AT(0, 0.3F, 0), speed);
    for (uint32_t i = skater_ticks(&skater, 1.5); i > 0; i--) {
        skater_tick(&skater);
        EXPECT_NEAR(skater_axis(&skater, NOSE).y, 0, 0.15);
    }
    EXPECT_NEAR(fabsf(skater_velocity(&skater).z), 3 - 1.5 * rolling_loss(), 0.15);
    expect_riding(&skater);
    skater_close(&skater);
}
END_TEST

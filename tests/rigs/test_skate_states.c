// A skateboard's wipeouts and resets, and a controller that only observes.
#include "tests/rigs/skater.h"

#define STILL ((Vec3){0, 0, 0})

static Skater toward_wall(int round, float speed) {
    Skater skater = skater_open(round);
    terrain_floor(&skater.lab, skater.site);
    terrain_wall(&skater.lab, skater.site, 0.6F + speed / 2);
    skater_start(&skater, POSE_IDENTITY, speed);
    return skater;
}

static void stand_up(Skater *skater) {
    Placement upright = skateboard_upright(skater->world, &skater->skateboard, skater_rider(skater));
    skater_reset(skater, placement_within(skater->site, upright), STILL);
}

TEST_ROUNDS(a_wall_at_speed_is_a_wipeout_and_throws_the_rider, LONG_RIDE(VARIED_ROUNDS)) {
    Skater skater = toward_wall(_i, 6);
    const Controller *controller = &skater.skateboard.controller;
    EXPECT_NEAR(skater_run_through(&skater, RIDE_GROUND, 1), 0.55, 0.07);
    ck_assert_int_eq(controller->state, RIDE_WIPEOUT);
    ck_assert_int_eq(controller->cause, CAUSE_CRASH);
    RideEvent change = skater_last(&skater, RIDE_EVENT_STATE);
    EXPECT(change.from == RIDE_GROUND && change.to == RIDE_WIPEOUT && change.cause == CAUSE_CRASH);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_THROWN), skater.ridden);
    if (skater.ridden) {
        EXPECT(skater_last(&skater, RIDE_EVENT_THROWN).speed > 2);
        EXPECT(skater.ragdoll.mode == RAGDOLL_LIMP && !skater.skateboard.rider.mounted);
        skater_run(&skater, 2);
        EXPECT(skater_centre(&skater).y < 0.45F);
        ck_assert_int_eq(controller->state, RIDE_WIPEOUT);
    }
    EXPECT(skater_deck(&skater).position.z < 3.6F);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_bar_at_the_chest_throws_a_rider_unless_it_is_slow, 2) {
    Skater skater = skater_open(1);
    terrain_floor(&skater.lab, skater.site);
    terrain_box(&skater.lab, skater.site, (Vec3){-3, 1.25F, 0.8F}, (Vec3){3, 1.45F, 1});
    skater_start(&skater, POSE_IDENTITY, _i ? 1 : 4);
    skater_run(&skater, 1);
    EXPECT(skater_velocity(&skater).z < (_i ? 0.5F : 3));
    ck_assert_uint_eq(skater.skateboard.rider.mounted, _i);
    ck_assert_int_eq(skater.skateboard.controller.cause, _i ? CAUSE_RESET : CAUSE_CRASH);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(nudging_a_wall_and_pushing_on_it_is_no_crash, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = toward_wall(_i, 0.5F);
    skater.skateboard.controller.input.push = 0.3F;
    float hardest = 0;
    for (uint32_t i = skater_ticks(&skater, 2); i > 0; i--) {
        skater_tick(&skater);
        hardest = fmaxf(hardest, skater.skateboard.feedback.blow);
    }
    EXPECT(hardest > 1);
    ck_assert_uint_eq(skater.log.count, 0);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_wipeout_takes_no_input_and_a_reset_ends_it, PLAIN_ROUNDS) {
    Skater skater = toward_wall(_i, 6);
    Controller *controller = &skater.skateboard.controller;
    skater_run_through(&skater, RIDE_GROUND, 1);
    controller->input.push = skater.skateboard.steering_input.turn = 1;
    skater_jump(&skater, 1);
    skater_run(&skater, 0.5);
    ck_assert_int_eq(controller->move, MOVE_NONE);
    EXPECT_NEAR(controller->clocks.state, 0.5, 1e-4);
    EXPECT(skater.skateboard.steering.tilt == 0);
    EXPECT(skater.skateboard.feedback.wheels[0].drag == skater.def.wheel.wipeout_drag);

    skateboard_let_go(&skater.skateboard);
    skater_jump(&skater, 1);
    skater_reset(&skater, LEVEL_AT(0, board_height(&skater.def), 0), (Vec3){0, 0, -2});
    RideEvent change = skater_last(&skater, RIDE_EVENT_STATE);
    EXPECT(change.from == RIDE_WIPEOUT && change.to == RIDE_GROUND && change.cause == CAUSE_RESET);
    skater_run(&skater, 1);
    ck_assert_int_eq(controller->move, MOVE_COAST);
    ck_assert_uint_eq(skater.skateboard.rider.mounted, skater.ridden);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_JUMP), 0);
    EXPECT_NEAR(controller->speed, -2 + WHEEL_SURFACE.rolling_resistance * GRAVITY, 0.05);
    skater_close(&skater);
}
END_TEST

TEST(a_board_with_no_rider_recovers_on_its_wheels) {
    Skater skater = skater_on_floor(0, 0);
    skater_reset(&skater, LEVEL_AT(0, 3, 0), STILL);
    skater_run(&skater, 1);
    ck_assert_int_eq(skater.skateboard.controller.cause, CAUSE_HARD_LANDING);
    skater_run_through(&skater, RIDE_WIPEOUT, 1.5);
    ck_assert_int_eq(skater.skateboard.controller.cause, CAUSE_RECOVERED);
    skater_close(&skater);
}
END_TEST

TEST(a_board_on_its_back_is_overturned_and_sleeps_until_it_is_stood_up) {
    Skater skater = skater_on_floor(0, 0);
    Quat heading = quat_from_turn((Vec3){0, 1, 0});
    skater_reset(&skater, (Pose){{2, 0.046F, 3}, quat_multiply(heading, (Quat){0, 0, 1, 0})}, STILL);
    skater_run(&skater, 2);
    ck_assert_int_eq(skater.skateboard.controller.state, RIDE_WIPEOUT);
    ck_assert_int_eq(skater.skateboard.controller.cause, CAUSE_OVERTURNED);
    EXPECT(board_is_asleep(skater.world, &skater.skateboard.board));
    stand_up(&skater);
    Pose deck = skater_deck(&skater);
    EXPECT_NEAR(vec_length(vec_sub(deck.position, (Vec3){2, board_height(&skater.def), 3})), 0, 0.005);
    EXPECT_NEAR(vec_length(turn_toward(deck.rotation, heading)), 0, 0.01);
    skater_close(&skater);
}
END_TEST

TEST(a_rider_that_is_knocked_off_is_a_wipeout) {
    Skater skater = skater_on_floor(1, 2);
    ragdoll_apply_impulse(skater.world, &skater.ragdoll, (Vec3){600, 0, 0}, NULL, STILL);
    skater_run(&skater, 1.5);
    ck_assert_int_eq(skater.skateboard.controller.state, RIDE_WIPEOUT);
    ck_assert_uint_eq(skater_count(&skater, RIDE_EVENT_THROWN), 1);
    stand_up(&skater);
    skater_run(&skater, 1);
    EXPECT(skater.skateboard.controller.state == RIDE_GROUND && skater.skateboard.rider.mounted);
    skater_close(&skater);
}
END_TEST

TEST(an_idle_board_sleeps_and_input_wakes_it) {
    Skater skater = skater_on_floor(0, 0);
    skater.skateboard.controller.input.pump = skater.skateboard.controller.input.spin = 1;
    skater_run(&skater, 1);
    EXPECT(board_is_asleep(skater.world, &skater.skateboard.board));
    EXPECT_NEAR(skater.skateboard.controller.clocks.state, 1.4, 1e-4);
    skater_jump(&skater, 1);
    skater_run(&skater, 0.2);
    EXPECT(skater_deck(&skater).position.y > 0.5F);
    skater_close(&skater);
}
END_TEST

TEST_ROUNDS(a_teleport_carries_it_on_as_it_was, PLAIN_ROUNDS) {
    Skater skater = skater_on_floor(_i, 5);
    Pose to = {{40, skater_deck(&skater).position.y, 7}, quat_from_turn((Vec3){0, PI / 2, 0})};
    float speed = skater.skateboard.controller.speed;
    skateboard_teleport(skater.world, &skater.skateboard, skater_rider(&skater), placement_compose(skater.site, to),
                        true);
    skater_run(&skater, 1);
    EXPECT_NEAR(skater_velocity(&skater).x, speed - WHEEL_SURFACE.rolling_resistance * GRAVITY, 0.03);
    EXPECT_NEAR(skater_deck(&skater).position.z, 7, 0.1);
    ck_assert_uint_eq(skater.log.count, 0);
    skater_close(&skater);
}
END_TEST

// Off a ledge, along the floor and into a wall, with every input held.
static Skater run_course(int round, ControllerMode mode) {
    Skater skater = skater_open(round);
    terrain_floor(&skater.lab, skater.site);
    terrain_box(&skater.lab, skater.site, (Vec3){-5, 0, -5}, (Vec3){5, 0.25F, 2});
    terrain_wall(&skater.lab, skater.site, 8);
    skater_start(&skater, LEVEL_AT(0, 0.25F, 0), 7);
    skateboard_set_controller(skater.world, &skater.skateboard, mode);
    skater.skateboard.controller.input = (ControllerInput){1, 1, 1, 1, 1, 1, 1, 1};
    skater_run(&skater, 2);
    return skater;
}

TEST_ROUNDS(an_observer_keeps_the_states_and_moves_nothing, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater loose = run_course(_i, CONTROLLER_NONE), watched = run_course(_i, CONTROLLER_OBSERVE);
    ck_assert_uint_eq(world_hash(watched.world), world_hash(loose.world));
    ck_assert_uint_eq(skater_count(&loose, RIDE_EVENT_STATE), 0);
    ck_assert_uint_ge(watched.log.count, 4);
    const RideEvent *events = watched.log.items;
    EXPECT(events[0].cause == CAUSE_LEFT_GROUND && events[1].type == RIDE_EVENT_LAND);
    EXPECT(events[2].to == RIDE_GROUND && events[3].cause == CAUSE_CRASH);
    ck_assert_uint_eq(skater_count(&watched, RIDE_EVENT_JUMP), 0);
    skater_close(&loose);
    skater_close(&watched);
}
END_TEST

TEST_ROUNDS(a_controller_that_is_taken_away_lets_go_of_the_deck, LONG_RIDE(PLAIN_ROUNDS)) {
    Skater skater = skater_on_floor(_i, 2);
    skater.skateboard.controller.input.manual = 1;
    skater_run(&skater, 0.6);
    ck_assert_uint_eq(skater.skateboard.feedback.wheels_down, 2);
    skateboard_set_controller(skater.world, &skater.skateboard, CONTROLLER_NONE);
    skater_run(&skater, 1);
    ck_assert_uint_eq(skater.skateboard.feedback.wheels_down, BOARD_WHEELS);
    skater_close(&skater);
}
END_TEST

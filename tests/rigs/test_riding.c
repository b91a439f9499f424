// A character on things that move.
#include "tests/rigs/stage.h"

#define STILL ((Vec3){0, 0, 0})

// Its top is at y = 0.
static BodyId add_deck(Stage *stage, BodyType type) {
    return stage_box(stage, type, (Vec3){-2, -0.2F, -2}, (Vec3){2, 0, 2});
}

static Vec3 on_deck(const Stage *stage, const Character *rider, BodyId deck) {
    Vec3 offset = vec_sub(feet(stage, rider), stage_place(stage, deck));
    return vec_sub(quat_unrotate(body_state(stage->world, deck).rotation, offset), (Vec3){0, 0.1F, 0});
}

TEST(it_stays_on_a_lift_that_swings) {
    Stage stage = stage_open(60);
    BodyId lift = add_deck(&stage, BODY_KINEMATIC);
    Character *rider = stage_character(&stage, STILL);
    for (int tick = 1; tick <= 3600; tick++) {
        body_move_to(stage.world, lift, (Position){0, 2 * sin(tick / 60.0) - 0.1, 0}, QUAT_IDENTITY, 0);
        stage_tick(&stage);
        EXPECT(grounded(&stage, rider) && vec_length(on_deck(&stage, rider, lift)) < 1e-4);
    }
    stage_close(&stage);
}
END_TEST

TEST(what_is_given_a_new_target_in_every_tick_has_its_speed) {
    Stage stage = stage_with_floor(60);
    BodyId lift = add_deck(&stage, BODY_KINEMATIC);
    BodyId car = stage_box(&stage, BODY_KINEMATIC, (Vec3){-4, 0.3F, 9}, (Vec3){-2, 1.3F, 11});
    body_teleport(stage.world, lift, (Position){0, 4.9, 0}, QUAT_IDENTITY, false);
    stage_character(&stage, (Vec3){0, 0, 10});
    Character *rider = stage_character(&stage, (Vec3){0, 5, 0});
    for (int tick = 1; tick <= 60; tick++) {
        body_move_to(stage.world, lift, (Position){3 * tick / 60.0, 4.9 + tick / 60.0, 0}, QUAT_IDENTITY, 0);
        body_move_to(stage.world, car, (Position){6 * tick / 60.0 - 3, 0.8, 10}, QUAT_IDENTITY, 0);
        if (tick == 10) rider->input.jump = 2.6F;
        stage_tick(&stage);
    }
    EXPECT_NEAR(vec_length(vec_sub(body_state(stage.world, rider->body).velocity, (Vec3){3, 1, 0})), 0, 1e-3);
    EXPECT_NEAR(stage.news.landing.speed, 2.6, 0.05);
    EXPECT(stage.hits == 1 && vec_is_zero(body_state(stage.world, car).velocity));
    EXPECT_NEAR(stage.news.hit.velocity.x, 6, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_hops_when_a_lift_stops_dead_unless_it_sticks, 6) {
    Stage stage = stage_open(TICK_RATES[_i / 2]);
    BodyId lift = add_deck(&stage, BODY_KINEMATIC);
    Character *rider = stage_character(&stage, STILL);
    rider->settings.stick_to_floor = _i % 2;
    body_set_velocity(stage.world, lift, (Vec3){0, 2.4F, 0}, STILL);
    stage_run(&stage, 1);
    body_set_velocity(stage.world, lift, STILL, STILL);
    float hop = 0;
    for (uint32_t i = stage_ticks(&stage, 1); i > 0; i--) {
        stage_tick(&stage);
        hop = fmaxf(hop, on_deck(&stage, rider, lift).y);
    }
    EXPECT_NEAR(hop, _i % 2 ? 0 : 2.4 * 2.4 / 2 / GRAVITY, 0.002);
    EXPECT(grounded(&stage, rider));
    stage_close(&stage);
}
END_TEST

// It is asleep as the lift starts; or walks to and fro; or is teleported on as the lift is under way.
TEST_ROUNDS(it_stays_on_the_deck_of_a_tall_lift, 9) {
    Stage stage = stage_open(TICK_RATES[_i / 3]);
    BodyId lift = add_deck(&stage, BODY_KINEMATIC);
    Character *rider = stage_character(&stage, STILL);
    stage_run(&stage, 1);
    EXPECT(body_state(stage.world, rider->body).asleep);
    for (int trip = 0; trip < 2; trip++) {
        body_move_to(stage.world, lift, (Position){0, trip ? -0.1 : 8.8, 0}, QUAT_IDENTITY, 15);
        for (uint32_t i = 0, second = stage_ticks(&stage, 1); i < (trip ? 16 : 15) * second; i++) {
            if (_i % 3 == 1) rider->input.velocity = (Vec3){i / second % 2 == (uint32_t)trip ? 1.4F : -1.4F, 0, 0};
            if (_i % 3 == 2 && i % (4 * second) == 0)
                character_teleport(stage.world, rider, (Position){1, stage_place(&stage, lift).y + 0.1, 1}, STILL);
            stage_tick(&stage);
            EXPECT(grounded(&stage, rider) && rider->state.platform == lift);
            EXPECT_NEAR(on_deck(&stage, rider, lift).y, 0, 1e-4);
        }
        EXPECT_NEAR(feet(&stage, rider).y, trip ? 0 : 8.9, 1e-3);
    }
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(a_turning_platform_carries_it_and_turns_it, 3) {
    Stage stage = stage_open(TICK_RATES[_i]);
    BodyId table = add_deck(&stage, BODY_KINEMATIC);
    Character *rider = stage_character(&stage, (Vec3){1.5F, 0, 0});
    body_set_velocity(stage.world, table, STILL, (Vec3){0, 1, 0});
    stage_run(&stage, 5);
    EXPECT_NEAR(vec_length(vec_sub(on_deck(&stage, rider, table), (Vec3){1.5F, 0, 0})), 0, 1e-4);
    EXPECT_NEAR(character_yaw(stage.world, rider), 5 - 2 * PI, 1e-3);
    BodyState state = body_state(stage.world, rider->body);
    EXPECT_NEAR(quat_rotate(state.rotation, (Vec3){0, 0, 1}).x, sin(5), 1e-3);
    EXPECT_NEAR(vec_length(state.velocity), 1.5, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(a_jump_on_a_moving_platform_lands_where_it_began, 6) {
    Stage stage = stage_open(TICK_RATES[_i / 2]);
    BodyId deck = add_deck(&stage, BODY_KINEMATIC);
    body_set_velocity(stage.world, deck, (Vec3){20, _i % 2 ? 3 : -5, 0}, (Vec3){0, 0.5F, 0});
    Character *rider = stage_character(&stage, (Vec3){1, 0, 0});
    stage_run(&stage, 0.2F);
    rider->input.jump = 2.6F;
    float highest = 0;
    for (uint32_t i = stage_ticks(&stage, 0.6F); i > 0; i--) {
        stage_tick(&stage);
        highest = fmaxf(highest, on_deck(&stage, rider, deck).y);
    }
    EXPECT_NEAR(highest, 0.345, 0.001);
    EXPECT(grounded(&stage, rider) && stage.landings == 1);
    EXPECT_NEAR(stage.news.landing.speed, 2.6, 0.01);
    EXPECT_NEAR(vec_length(vec_sub(on_deck(&stage, rider, deck), (Vec3){1, 0, 0})), 0, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST(it_keeps_a_platforms_speed_when_it_is_swept_off_and_is_not_teleported_with_it) {
    Stage stage = stage_open(60);
    BodyId deck = add_deck(&stage, BODY_KINEMATIC);
    Character *rider = stage_character(&stage, STILL);
    body_set_velocity(stage.world, deck, (Vec3){0, 0, 3}, STILL);
    rider->input.velocity = (Vec3){3, 0, 0};
    stage_run(&stage, 2);
    EXPECT(!rider->state.platform && character_is_falling(stage.world, rider));
    EXPECT_NEAR(feet(&stage, rider).z, 6, 1e-3);

    rider->input.velocity = STILL;
    character_teleport(stage.world, rider, (Position){0, 0, 6}, STILL);
    stage_box(&stage, BODY_STATIC, (Vec3){-1, 0.5F, 7}, (Vec3){1, 2, 7.1F});
    stage_run(&stage, 0.5F);
    EXPECT_NEAR(feet(&stage, rider).z, 6.7, 1e-3);
    body_teleport(stage.world, deck, (Position){50, 0, 0}, QUAT_IDENTITY, false);
    stage_run(&stage, 0.5F);
    EXPECT(feet(&stage, rider).x == 0 && feet(&stage, rider).y < -1);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(a_conveyor_carries_it_through_a_jump, 3) {
    Stage stage = stage_open(TICK_RATES[_i]);
    BodyId belt = add_deck(&stage, BODY_STATIC);
    Character *rider = stage_character(&stage, (Vec3){-1.5F, 0, 0});
    stage_run(&stage, 1);
    LAB_SET_COLLIDER(&stage.lab, belt, surface_velocity, (Vec3){1, 0, 0});
    stage_tick(&stage);
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, rider).x, -0.5, 1e-4);
    rider->input.jump = 2.6F;
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, rider).x, 0.5, 1e-4);
    rider->input.velocity = (Vec3){-1, 0, 0};
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, rider).x, 0.5, 1e-4);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_jumps_up_through_a_one_way_platform_and_drops_through_it, 6) {
    Stage stage = stage_with_floor(TICK_RATES[_i / 2]);
    BodyId shelf = _i % 2 ? stage_section(&stage, (const float[][2]){{-2, 1}, {1.1F, 1}, {2, 1}}, 3)
                          : stage_box(&stage, BODY_STATIC, (Vec3){-2, 0.8F, -2}, (Vec3){2, 1, 2});
    LAB_SET_COLLIDER(&stage.lab, shelf, one_way, (Vec3){0, 1, 0});
    Character *jumper = stage_character(&stage, (Vec3){-3, 0, 0});
    jumper->input.velocity = (Vec3){4, 0, 0};
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, jumper).x, 1, 1e-4);
    const float jumps[] = {4.3F, 5}; // to 0.94 m, and to 1.27 m
    for (int i = 0; i < 2; i++) {
        jumper->input = (CharacterInput){.jump = jumps[i]};
        stage_run(&stage, 1.5F);
        EXPECT(grounded(&stage, jumper));
        EXPECT_NEAR(feet(&stage, jumper).y, i, 1e-4);
    }
    for (int i = 0; i < 2; i++) {
        jumper->input.drop = true;
        stage_run(&stage, 1);
        EXPECT_NEAR(feet(&stage, jumper).y, 0, 1e-4);
    }
    stage_close(&stage);
}
END_TEST

TEST(a_rising_one_way_lift_picks_it_up_and_a_crusher_leaves_it_on_the_floor) {
    Stage stage = stage_with_floor(60);
    BodyId lift = stage_box(&stage, BODY_KINEMATIC, (Vec3){-1, -1.2F, -1}, (Vec3){1, -1, 1});
    BodyId crusher = stage_box(&stage, BODY_KINEMATIC, (Vec3){4, 2, -2}, (Vec3){8, 2.5F, 2});
    LAB_SET_COLLIDER(&stage.lab, lift, one_way, (Vec3){0, 1, 0});
    stage_character(&stage, STILL);
    const Character *victim = stage_character(&stage, (Vec3){6, 0, 0}), *rider = victim - 1;
    stage_run(&stage, 1);
    body_set_velocity(stage.world, lift, (Vec3){0, 2.5F, 0}, STILL);
    body_set_velocity(stage.world, crusher, (Vec3){0, -3, 0}, STILL);
    for (int i = 0; i < 60; i++) {
        stage_tick(&stage);
        EXPECT(feet(&stage, victim).y > -2e-4);
    }
    EXPECT_NEAR(feet(&stage, rider).y, 1.5, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_weighs_on_a_dynamic_floor_and_rides_it, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    BodyId raft = stage_crate(&stage, (Vec3){-2, 0, -2}, (Vec3){2, 0.2F, 2}, 120);
    Character *rider = stage_character(&stage, (Vec3){0.5F, 0.7F, 0});
    stage_run(&stage, 3);
    Touch support;
    EXPECT(body_state(stage.world, rider->body).asleep && body_support(stage.world, raft, &support));
    EXPECT_NEAR(support.impulse * TICK_RATES[_i], 200 * GRAVITY, 40);
    EXPECT(stage.landings == 1);
    EXPECT_NEAR(stage.news.landing.height, 0.5, 0.03);
    body_set_velocity(stage.world, raft, (Vec3){5, 0, 0}, STILL);
    stage_run(&stage, 2);
    EXPECT(stage_place(&stage, raft).x > 1);
    EXPECT_NEAR(vec_length(vec_sub(on_deck(&stage, rider, raft), (Vec3){0.5F, 0, 0})), 0, 0.005);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_walks_over_a_seesaw_and_tips_it, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    BodyId plank = stage_crate(&stage, (Vec3){-2, 0.4F, -0.5F}, (Vec3){2, 0.5F, 0.5F}, 30);
    stage_box(&stage, BODY_STATIC, (Vec3){-0.05F, 0, -1}, (Vec3){0.05F, 0.4F, 1});
    Character *walker = stage_character(&stage, (Vec3){-1.5F, 0.5F, 0});
    stage_run(&stage, 2);
    EXPECT(quat_to_turn(body_state(stage.world, plank).rotation).z > 0.18 && grounded(&stage, walker));
    walker->input.velocity = (Vec3){1, 0, 0};
    stage_run(&stage, 3);
    EXPECT(quat_to_turn(body_state(stage.world, plank).rotation).z < -0.18 && grounded(&stage, walker));
    stage_close(&stage);
}
END_TEST

// A character on things that stand still.
#include "tests/rigs/stage.h"
#include "tests/worlds/terrain.h"

#define DEGREE (PI / 180)

// Ten steps of rise 0.2 and tread 0.3 from x = 1, and then a landing.
static void add_stairs(Stage *stage, bool as_mesh) {
    float points[22][2] = {{-50, 0}, [21] = {60, 2}};
    for (int i = 0; i < 10; i++) {
        float x = 1 + 0.3F * (float)i, y = 0.2F * (float)i;
        points[2 * i + 1][0] = points[2 * i + 2][0] = x;
        points[2 * i + 1][1] = y;
        points[2 * i + 2][1] = y + 0.2F;
        if (!as_mesh) stage_box(stage, BODY_STATIC, (Vec3){x, y, -50}, (Vec3){60, y + 0.2F, 50});
    }
    if (as_mesh)
        stage_section(stage, (const float(*)[2])points, 22);
    else
        stage_box(stage, BODY_STATIC, (Vec3){-50, -1, -50}, (Vec3){50, 0, 50});
}

static Vec3 heading(float speed, float angle) {
    return (Vec3){speed * cosf(angle), 0, speed * sinf(angle)};
}

TEST_ROUNDS(it_climbs_stairs_and_comes_down_them_at_any_speed_and_rate, 3) {
    for (int way = 0; way < 8; way++) {
        Stage stage = stage_open(TICK_RATES[_i]);
        add_stairs(&stage, way & 4);
        Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
        Vec3 velocity = heading(way & 1 ? 4 : 0.3F, way & 2 ? 45 * DEGREE : 0);
        uint32_t ticks = stage_ticks(&stage, 4.5F / velocity.x);
        for (int leg = 0; leg < 2; leg++) {
            walker->input.velocity = leg ? vec_negate(velocity) : velocity;
            for (uint32_t i = 0; i < ticks; i++) {
                float before = feet(&stage, walker).y;
                stage_tick(&stage);
                EXPECT(grounded(&stage, walker) && (feet(&stage, walker).y - before) * (leg ? -1 : 1) > -2e-4);
            }
            EXPECT_NEAR(feet(&stage, walker).y, leg ? 0 : 2, 0.001);
            EXPECT_NEAR(feet(&stage, walker).x, leg ? 0 : velocity.x * (float)ticks / TICK_RATES[_i], 0.01);
        }
        EXPECT(stage.landings == 0);
        stage_close(&stage);
    }
}
END_TEST

// As it rolls off one edge, its feet are over the step after the next.
TEST_ROUNDS(it_comes_down_stairs_that_are_narrower_than_its_radius, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    for (int i = 0; i < 6; i++)
        stage_box(&stage, BODY_STATIC, (Vec3){-9, 0, -9}, (Vec3){2 - 0.24F * (float)i, 0.22F * (float)(i + 1), 9});
    Character *walker = stage_character(&stage, (Vec3){0.5F, 6 * 0.22F, 0});
    walker->input.velocity = heading(1, 30 * DEGREE);
    for (uint32_t i = stage_ticks(&stage, 3); i > 0; i--) {
        stage_tick(&stage);
        EXPECT(grounded(&stage, walker));
    }
    EXPECT_NEAR(feet(&stage, walker).y, 0, 1e-3);
    stage_close(&stage);
}
END_TEST

static float height_gained_at_ledge(float rate, float height, Vec3 velocity, bool as_mesh, float step_height) {
    Stage stage = stage_with_floor(rate);
    if (as_mesh)
        stage_section(&stage, (const float[][2]){{0.5F, 0}, {0.5F, height}, {50, height}}, 3);
    else
        stage_box(&stage, BODY_STATIC, (Vec3){0.5F, 0, -50}, (Vec3){50, height, 50});
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->settings.step_height = step_height;
    walker->input.velocity = velocity;
    float highest = 0;
    for (uint32_t i = stage_ticks(&stage, 3); i > 0; i--) {
        stage_tick(&stage);
        highest = fmaxf(highest, feet(&stage, walker).y);
    }
    stage_close(&stage);
    return highest;
}

TEST_ROUNDS(it_mounts_a_ledge_up_to_its_step_height_and_no_higher, 3) {
    for (int way = 0; way < 8; way++) {
        Vec3 velocity = heading(way & 1 ? 4 : 0.3F, way & 2 ? 45 * DEGREE : 0);
        EXPECT_NEAR(height_gained_at_ledge(TICK_RATES[_i], 0.4F, velocity, way & 4, 0.3F), 0, 1e-4);
        EXPECT_NEAR(height_gained_at_ledge(TICK_RATES[_i], 0.31F, velocity, way & 4, 0.3F), 0, 1e-4);
        EXPECT_NEAR(height_gained_at_ledge(TICK_RATES[_i], 0.3F, velocity, way & 4, 0.3F), 0.3, 2e-4);
        EXPECT_NEAR(height_gained_at_ledge(TICK_RATES[_i], 0.5F, velocity, way & 4, 0.5F), 0.5, 2e-4);
    }
}
END_TEST

TEST_ROUNDS(it_steps_over_logs_and_bevels_but_not_onto_skirting, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    stage_add(&stage, BODY_STATIC, shape_capsule(0.12F, 5), (Vec3){1, 0.12F, 0}, quat_from_turn((Vec3){PI / 2, 0, 0}));
    stage_box(&stage, BODY_STATIC, (Vec3){2, 0, -5}, (Vec3){2.02F, 0.28F, 5});
    stage_section(&stage, (const float[][2]){{3, 0}, {3.15F, 0.26F}, {5.95F, 0.26F}, {5.95F, 0.4F}, {6, 0.4F}, {6, 3}},
                  6);
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->input.velocity = (Vec3){1.5F, 0, 0};
    stage_run(&stage, 3);
    EXPECT_NEAR(feet(&stage, walker).x, 4.5, 0.01);
    stage_run(&stage, 2);
    EXPECT_NEAR(feet(&stage, walker).y, 0.26, 1e-4);
    EXPECT_NEAR(feet(&stage, walker).x, 5.95 - sqrt(0.3 * 0.3 - 0.16 * 0.16), 1e-3);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_keeps_to_the_slope_limit_and_does_not_creep, 6) {
    bool steep = _i % 2;
    float slope = tanf(steep ? 50 * DEGREE : 40 * DEGREE);
    Stage stage = stage_open(TICK_RATES[_i / 2]);
    stage_section(&stage, (const float[][2]){{-9, 0}, {1, 0}, {31, 30 * slope}}, 3);
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->input.velocity = (Vec3){3, 0, 0};
    stage_run(&stage, 3);
    Vec3 top = feet(&stage, walker);
    EXPECT_NEAR(top.y, steep ? 0 : 8 * slope + 0.3 * (1 / cosf(40 * DEGREE) - 1), 0.002);
    walker->input.velocity = (Vec3){0, 0, 0};
    WorldSettings settings = *world_settings(stage.world);
    settings.sleep = false;
    world_configure(stage.world, &settings);
    stage_run(&stage, 10);
    EXPECT(grounded(&stage, walker) && vec_length(vec_sub(feet(&stage, walker), top)) < 1e-4);

    // Neither does it leave the slope on the way down, nor get up the steep one by jumping.
    walker->input.velocity = (Vec3){steep ? 3 : -6, 0, 0};
    for (uint32_t i = stage_ticks(&stage, 2); i > 0; i--) {
        walker->input.jump = steep ? 2.6F : 0;
        stage_tick(&stage);
        EXPECT(steep ? feet(&stage, walker).y < 0.35 : grounded(&stage, walker));
    }
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_slides_down_a_steep_slope_and_stands_in_a_gully, 3) {
    Stage stage = stage_open(TICK_RATES[_i]);
    stage_section(&stage, (const float[][2]){{-5, 10}, {0, 0}, {5, 10}}, 3);
    Character *walker = stage_character(&stage, (Vec3){2, 5, 0});
    stage_run(&stage, 3);
    EXPECT(grounded(&stage, walker) && stage.landings == 1);
    EXPECT_NEAR(feet(&stage, walker).y, 0.3 * (sqrt(5) - 1), 1e-3);
    EXPECT_NEAR(stage.news.landing.height, 5 - feet(&stage, walker).y, 0.02);
    walker->input.velocity = (Vec3){0.5F, 0, 2};
    stage_run(&stage, 1);
    EXPECT(grounded(&stage, walker) && stage.landings == 1);
    EXPECT_NEAR(feet(&stage, walker).z, 2, 0.001);
    stage_close(&stage);
}
END_TEST

static float level(float x, float z) {
    (void)x, (void)z;
    return 0;
}

TEST_ROUNDS(seams_neither_bob_it_nor_catch_it, 9) {
    Stage stage = stage_open(TICK_RATES[_i % 3]);
    for (int i = 0; _i < 6 && i < 2; i++) {
        Shape *ground = terrain_shape(_i < 3 ? SHAPE_MESH : SHAPE_HEIGHTFIELD, 12, level);
        stage_add(&stage, BODY_STATIC, ground, (Vec3){6 * (float)i - 1, 0, -1}, QUAT_IDENTITY);
    }
    for (int i = 0; i < 12; i++) {
        float x = (float)i - 1;
        stage_box(&stage, BODY_STATIC, (Vec3){x, 0, 2}, (Vec3){x + 1, 3, 3});
        for (int k = -1; _i >= 6 && k < 2; k++)
            stage_box(&stage, BODY_STATIC, (Vec3){x, -1, (float)k}, (Vec3){x + 1, 0, (float)k + 1});
    }
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->input.velocity = heading(5, 30 * DEGREE);
    for (uint32_t i = 1; i <= stage_ticks(&stage, 2); i++) {
        stage_tick(&stage);
        float time = (float)i / TICK_RATES[_i % 3];
        EXPECT(grounded(&stage, walker));
        EXPECT_NEAR(feet(&stage, walker).y, 0, 1e-5);
        EXPECT_NEAR(feet(&stage, walker).x, walker->input.velocity.x * time, 1e-4);
        EXPECT_NEAR(feet(&stage, walker).z, fminf(2.5F * time, 1.7F), 2e-4);
    }
    stage_close(&stage);
}
END_TEST

static void expect_to_come_to_rest(Stage *stage, Character *walker, Vec3 place) {
    stage_run(stage, 3);
    Vec3 rest = feet(stage, walker);
    EXPECT_NEAR(vec_length(vec_sub(rest, place)), 0, 0.002);
    for (int i = 0; i < 60; i++) {
        stage_tick(stage);
        EXPECT(grounded(stage, walker) && vec_length(vec_sub(feet(stage, walker), rest)) < 1e-4);
    }
    EXPECT(vec_length(body_state(stage->world, walker->body).velocity) < 0.01);
    stage_close(stage);
}

TEST_ROUNDS(it_is_still_in_an_acute_corner, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        Quat turn = quat_from_turn((Vec3){0, side * 10 * DEGREE, 0});
        stage_add(&stage, BODY_STATIC, shape_box((Vec3){9, 3, 1}), quat_rotate(turn, (Vec3){0, 0, side}), turn);
    }
    Character *walker = stage_character(&stage, (Vec3){-5, 0, 0.2F});
    walker->input.velocity = (Vec3){4, 0, 0.3F};
    expect_to_come_to_rest(&stage, walker, (Vec3){-0.3F / sinf(10 * DEGREE), 0, 0});
}
END_TEST

TEST_ROUNDS(it_is_still_under_a_ceiling_that_comes_down, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    stage_section(&stage, (const float[][2]){{10, 0}, {-5, 3}}, 2);
    Character *walker = stage_character(&stage, (Vec3){-3, 0, 0});
    walker->input.velocity = (Vec3){4, 0, 0};
    expect_to_come_to_rest(&stage, walker, (Vec3){10 - 5 * (1.5F + 0.3F * sqrtf(1.04F)), 0, 0});
}
END_TEST

TEST_ROUNDS(it_is_still_on_a_step_with_no_room_above, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    stage_box(&stage, BODY_STATIC, (Vec3){-9, 1.9F, -9}, (Vec3){9, 3, 9});
    stage_box(&stage, BODY_STATIC, (Vec3){1, 0, -9}, (Vec3){9, 0.25F, 9});
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->input.velocity = (Vec3){2, 0, 0};
    expect_to_come_to_rest(&stage, walker, (Vec3){1 - sqrtf(0.09F - 0.15F * 0.15F), 0.1F, 0});
}
END_TEST

TEST_ROUNDS(a_jump_has_its_height_and_time_at_any_rate, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    Character *jumper = stage_character(&stage, (Vec3){0, 0, 0});
    jumper->input.jump = 2.6F;
    float tick = 1 / TICK_RATES[_i], time = 0, highest = 0;
    do {
        stage_tick(&stage);
        time += tick;
        highest = fmaxf(highest, feet(&stage, jumper).y);
        if (grounded(&stage, jumper)) break;
        EXPECT_NEAR(feet(&stage, jumper).y, 2.6 * time - GRAVITY / 2 * time * time, 1e-5);
        EXPECT(character_is_falling(stage.world, jumper) == (time > 2.6 / GRAVITY));
        jumper->input.jump = 9; // which does nothing in the air
    } while (time < 1);
    EXPECT_NEAR(highest, 0.345, 0.001);
    EXPECT_NEAR(time, 0.53 + tick / 2, tick / 2 + 1e-3);
    EXPECT(stage.landings == 1);
    EXPECT_NEAR(stage.news.landing.height, 2.6 * 2.6 / 2 / GRAVITY, 1e-3);

    stage_box(&stage, BODY_STATIC, (Vec3){-1, 1.9F, -1}, (Vec3){1, 2, 1});
    jumper->input.jump = 5;
    stage_run(&stage, 0.3F);
    EXPECT(stage.landings == 2);
    EXPECT_NEAR(stage.news.landing.height, 0.1, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(its_acceleration_is_the_same_at_any_rate, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    Character *runner = stage_character(&stage, (Vec3){0, 0, 0});
    runner->settings.acceleration = 7;
    runner->settings.air_acceleration = 0;
    runner->input.velocity = (Vec3){5, 0, 0};
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, runner).x, 5 - 25.0 / 14, 1e-4);
    runner->input.jump = 4;
    stage_tick(&stage);
    runner->input.velocity = (Vec3){0, 0, 5};
    stage_run(&stage, 0.5F);
    EXPECT_NEAR(body_state(stage.world, runner->body).velocity.x, 5, 1e-5);
    EXPECT(feet(&stage, runner).z == 0);
    stage_close(&stage);
}
END_TEST

TEST(it_crouches_and_stands_only_where_there_is_room) {
    Stage stage = stage_with_floor(60);
    BodyId roof = stage_box(&stage, BODY_STATIC, (Vec3){1, 1.3F, -5}, (Vec3){9, 2, 5});
    Character *walker = stage_character(&stage, (Vec3){0, 0, 0});
    walker->input.velocity = (Vec3){2, 0, 0};
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, walker).x, 0.7, 1e-4);
    walker->input.crouch = true;
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, walker).x, 2.7, 1e-3);
    walker->input = (CharacterInput){0};
    stage_run(&stage, 2);
    EXPECT(walker->state.crouched && body_collider(stage.world, walker->body, 0).shape->half_height < 0.31);
    body_destroy(stage.world, roof);
    stage_tick(&stage);
    EXPECT(!walker->state.crouched);
    EXPECT_NEAR(feet(&stage, walker).y, 0, 1e-5);
    stage_close(&stage);
}
END_TEST

static float hills(float x, float z) {
    return 0.4F * sinf(x) * cosf(0.8F * z);
}

TEST_ROUNDS(it_walks_the_same_far_from_the_origin, 2) {
    Stage stages[2] = {stage_open(60), stage_open(60)};
    stages[1].origin = _i ? (Position){586507, 0, -586507} : (Position){5000, 0, 5000};
    for (Stage *stage = stages; stage < stages + 2; stage++) {
        add_stairs(stage, false);
        stage_add(stage, BODY_STATIC, terrain_shape(SHAPE_HEIGHTFIELD, 24, hills), (Vec3){4, 2, -3}, QUAT_IDENTITY);
        stage_add(stage, BODY_STATIC, shape_cylinder(1, 3), (Vec3){9, 2, 2}, QUAT_IDENTITY);
        stage_character(stage, (Vec3){0, 0, 0})->input.velocity = (Vec3){1.4F, 0, 0.2F};
    }
    for (int tick = 0; tick < 600; tick++) {
        Vec3 places[2];
        for (int i = 0; i < 2; i++) {
            stages[i].troupe.characters.items->input.jump = tick % 250 == 200 ? 2.6F : 0;
            stage_tick(&stages[i]);
            places[i] = feet(&stages[i], stages[i].troupe.characters.items);
        }
        EXPECT_NEAR(vec_length(vec_sub(places[0], places[1])), 0, 1e-3);
        EXPECT(tick < 599 || places[1].x > 11);
    }
    stage_close(&stages[0]);
    stage_close(&stages[1]);
}
END_TEST

TEST(it_stands_against_any_gravity_and_flies_without) {
    Stage stage = stage_open(60);
    WorldSettings settings = *world_settings(stage.world);
    settings.gravity = (Vec3){0, 0, -9.81F};
    world_configure(stage.world, &settings);
    stage_box(&stage, BODY_STATIC, (Vec3){-9, -9, -1}, (Vec3){9, 9, 0});
    stage_box(&stage, BODY_STATIC, (Vec3){-9, 1, 0}, (Vec3){9, 9, 0.25F});
    stage_box(&stage, BODY_STATIC, (Vec3){-9, -9, 4}, (Vec3){9, 9, 5});
    Character *walker = stage_character(&stage, (Vec3){0, 0, 1});
    walker->input.velocity = (Vec3){0, 1, 2};
    stage_run(&stage, 2);
    EXPECT_NEAR(vec_length(vec_sub(feet(&stage, walker), (Vec3){0, 2, 0.25F})), 0, 1e-3);
    EXPECT_NEAR(character_floor(stage.world, walker)->normal.z, 1, 1e-5);
    walker->settings.gravity = false;
    character_reconfigure(stage.world, walker);
    stage_run(&stage, 2);
    EXPECT_NEAR(vec_length(vec_sub(feet(&stage, walker), (Vec3){0, 4, 2.2F})), 0, 1e-3);
    walker->settings.solid = false;
    character_reconfigure(stage.world, walker);
    stage_run(&stage, 2);
    EXPECT_NEAR(feet(&stage, walker).z, 6.2, 1e-3);
    stage_close(&stage);
}
END_TEST

TEST(it_sleeps_until_its_floor_goes_and_gets_out_of_what_it_is_put_in) {
    Stage stage = stage_with_floor(60);
    BodyId pedestal = stage_box(&stage, BODY_STATIC, (Vec3){-1, 0, -1}, (Vec3){1, 3, 1});
    Character *idler = stage_character(&stage, (Vec3){0, 2.4F, 0});
    stage_run(&stage, 1);
    EXPECT(body_state(stage.world, idler->body).asleep && stage.landings == 0);
    EXPECT_NEAR(feet(&stage, idler).y, 3, 1e-4);
    body_destroy(stage.world, pedestal);
    stage_run(&stage, 0.5F);
    EXPECT_NEAR(feet(&stage, idler).y, 3 - GRAVITY / 8, 0.09);
    stage_close(&stage);
}
END_TEST

TEST(it_says_where_it_fits_and_how_far_it_would_get) {
    Stage stage = stage_with_floor(60);
    stage_box(&stage, BODY_STATIC, (Vec3){1, 0, -9}, (Vec3){9, 0.2F, 9});
    BodyId wall = stage_box(&stage, BODY_STATIC, (Vec3){4, 1.5F, -9}, (Vec3){9, 3, 9});
    const Character *asker = stage_character(&stage, (Vec3){0, 0, 0});
    CharacterAnswer answer = character_test_move(stage.world, asker, (Position){0, 0, 0}, (Vec3){6, 0, 2}, 999);
    EXPECT(answer.obstacle.body == wall && answer.floor.body);
    EXPECT_NEAR(vec_length(position_sub(answer.position, (Position){3.7, 0.2, 2})), 0, 1e-3);
    answer = character_test_move(stage.world, asker, (Position){0, 5, 0}, (Vec3){0, -9, 0}, 999);
    EXPECT(answer.floor.body && !answer.obstacle.body && fabs(answer.position.y) < 1e-4);
    answer = character_test_place(stage.world, asker, (Position){3.8, 0.2, 0}, false, 999);
    EXPECT(answer.obstacle.body == wall);
    EXPECT_NEAR(answer.depth, 0.1, 1e-4);
    answer = character_test_place(stage.world, asker, (Position){3.8, 0.2, 0}, true, 999);
    EXPECT(!answer.obstacle.body && answer.floor.body);
    EXPECT(character_test_place(stage.world, asker, (Position){3.8, 0.2, 0}, false, 1).gave_up);
    stage_close(&stage);
}
END_TEST

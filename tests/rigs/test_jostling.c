// A character among dynamic bodies, other characters and sensors.
#include "tests/rigs/stage.h"
#include "tests/worlds/edits.h"
#include "tests/worlds/terrain.h"

#define STILL ((Vec3){0, 0, 0})

// With friction 0.6, its 500 N slides up to 85 kg.
TEST_ROUNDS(it_pushes_a_crate_and_not_a_car, 9) {
    const float masses[] = {1, 50, 1200};
    Stage stage = stage_with_floor(TICK_RATES[_i / 3]);
    BodyId crate = stage_crate(&stage, (Vec3){1, 0, -1}, (Vec3){3, 1, 1}, masses[_i % 3]);
    Character *pusher = stage_character(&stage, STILL);
    pusher->input.velocity = (Vec3){1.4F, 0, 0};
    stage_run(&stage, 3);
    float moved = stage_place(&stage, crate).x - 2;
    // It shares its momentum with the 50 kg, and the two then gain speed at (500 - 294) / 130 m/s².
    const double ways[] = {3.5, 3.5 - pow(1.4 * 50 / 130, 2) / (2 * 206.0 / 130), 0};
    EXPECT_NEAR(moved, ways[_i % 3], _i % 3 == 1 ? 3 * 1.4 / TICK_RATES[_i / 3] : 0.02);
    EXPECT_NEAR(feet(&stage, pusher).x, 0.7 + moved, 0.01);
    EXPECT(stage.hits == 0 && grounded(&stage, pusher));
    float impulse = 0;
    for (uint32_t i = stage_ticks(&stage, 1); i > 0; i--) {
        Touch touch;
        stage_tick(&stage);
        if (bodies_touch(stage.world, crate, pusher->body, &touch)) impulse += touch.impulse;
    }
    // In each tick it loses what the contact gives under the load, which is 1.2 mm at 30 Hz.
    EXPECT_NEAR(stage_place(&stage, crate).x - 2 - moved, _i % 3 == 2 ? 0 : 1.4, 1.2 / TICK_RATES[_i / 3]);
    float force = fminf(0.6F * (float)GRAVITY * masses[_i % 3], 500);
    EXPECT_NEAR(impulse, force, 0.05 * force);

    // It does not spring back when it stops pushing.
    pusher->input.velocity = STILL;
    float stop = feet(&stage, pusher).x;
    stage_run(&stage, 1);
    EXPECT_NEAR(feet(&stage, pusher).x, stop, 0.005);
    stage_close(&stage);
}
END_TEST

TEST_ROUNDS(it_steps_onto_a_pallet_and_kicks_a_can, 3) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    BodyId can = stage_crate(&stage, (Vec3){1, 0, -0.05F}, (Vec3){1.2F, 0.25F, 0.15F}, 0.3F);
    BodyId pallet = stage_crate(&stage, (Vec3){5, 0, -1}, (Vec3){7, 0.28F, 1}, 150);
    Character *walker = stage_character(&stage, STILL);
    walker->input.velocity = (Vec3){1.5F, 0, 0};
    stage_run(&stage, 4);
    EXPECT(vec_length(vec_sub(stage_place(&stage, can), (Vec3){1.1F, 0.125F, 0.05F})) > 0.2);
    EXPECT(grounded(&stage, walker) && walker->state.floor.body == pallet);
    EXPECT_NEAR(feet(&stage, walker).x, 6, 0.15);
    EXPECT_NEAR(stage_place(&stage, pallet).x, 6, 0.05);
    stage_close(&stage);
}
END_TEST

static BodyId add_missile(Stage *stage, BodyType type, float mass, float speed) {
    BodyId missile = stage_box(stage, type, (Vec3){-5.07F, 0.4F, -1}, (Vec3){-3.07F, 1.4F, 1});
    body_set_mass(stage->world, missile, mass);
    LAB_SET_OPTION(&stage->lab, missile, gravity_scale, 0);
    body_set_velocity(stage->world, missile, (Vec3){speed, 0, 0}, STILL);
    return missile;
}

TEST_ROUNDS(a_car_hits_it_once_and_they_share_its_momentum, 6) {
    Stage stage = stage_with_floor(TICK_RATES[_i / 2]);
    bool scripted = _i % 2;
    Character *victim = stage_character(&stage, STILL);
    stage_run(&stage, 1);
    BodyId car = add_missile(&stage, scripted ? BODY_KINEMATIC : BODY_DYNAMIC, 1200, 10);
    while (stage.hits == 0 && stage_place(&stage, car).x < 5) stage_tick(&stage);
    double shared = scripted ? 10 : 10.0 * 1200 / 1280;
    EXPECT(stage.news.hit.touch.body == car);
    EXPECT_NEAR(stage.news.hit.velocity.x, 10, 0.05);
    EXPECT_NEAR(stage.news.hit.impulse, 80 * shared, 10);
    stage_tick(&stage);
    EXPECT_NEAR(body_state(stage.world, car).velocity.x, shared, 0.1);
    stage_run(&stage, 2);
    EXPECT(stage.hits == 1 && feet(&stage, victim).x > stage_place(&stage, car).x + 1.28);

    // Left alone, it slides to a halt, and can then be hit again.
    float speed = body_state(stage.world, victim->body).velocity.x, start = feet(&stage, victim).x;
    body_destroy(stage.world, car);
    stage_run(&stage, 2);
    EXPECT_NEAR(feet(&stage, victim).x - start, speed * speed / 16, speed / TICK_RATES[_i / 2] + 0.01);
    stage.origin.x = feet(&stage, victim).x;
    add_missile(&stage, BODY_DYNAMIC, 1200, 3);
    stage_run(&stage, 2);
    EXPECT(stage.hits == 2);
    stage_close(&stage);
}
END_TEST

TEST(what_is_light_or_slow_is_no_hit_and_a_wall_behind_it_makes_no_more) {
    const struct {
        float mass, speed;
        uint32_t hits;
    } cases[] = {{10, 8, 0}, {5000, 0.5F, 0}, {5000, 4, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage stage = stage_with_floor(60);
        stage_box(&stage, BODY_STATIC, (Vec3){0.5F, 0, -5}, (Vec3){0.52F, 3, 5});
        Character *victim = stage_character(&stage, STILL);
        BodyId missile = add_missile(&stage, BODY_DYNAMIC, cases[i].mass, cases[i].speed);
        stage_run(&stage, 8);
        EXPECT(stage.hits == cases[i].hits && feet(&stage, victim).x > 0.02 && feet(&stage, victim).x < 0.2002);
        EXPECT(stage_place(&stage, missile).x < -0.45);
        stage_close(&stage);
    }
}
END_TEST

TEST(an_impulse_on_its_body_throws_it) {
    Stage stage = stage_with_floor(60);
    Character *victim = stage_character(&stage, STILL);
    stage_run(&stage, 1);
    body_apply_impulse(stage.world, victim->body, (Vec3){80 * 2, 80 * 4.905F, 0}, NULL, STILL);
    stage_run(&stage, 2);
    EXPECT_NEAR(stage.news.landing.height, 4.905 / 4, 1e-3);
    EXPECT_NEAR(feet(&stage, victim).x, 2 + 2 * 2 / 16.0, 0.06);
    stage_close(&stage);
}
END_TEST

TEST(the_presets_give_the_damage_of_their_games) {
    const DamageCurve *old = damage_presets[PRESET_DAYZ_1_29], *new = damage_presets[PRESET_DAYZ_1_30];
    EXPECT_NEAR(damage_of_fall(old[DAMAGE_HEALTH], 7), 2.0 / 9, 1e-6);
    EXPECT_NEAR(damage_of_fall(old[DAMAGE_SHOCK], 7), 4.0 / 9, 1e-6);
    EXPECT_NEAR(damage_of_fall(old[DAMAGE_LEGS], 7), 0.5, 1e-6);
    EXPECT_NEAR(damage_of_fall(new[DAMAGE_HEALTH], 7), 0.25, 1e-6);
    EXPECT_NEAR(damage_of_fall(new[DAMAGE_SHOCK], 7), 49.0 / 64, 1e-6);
    EXPECT_NEAR(damage_of_fall(new[DAMAGE_LEGS], 7), pow(0.8, 2.5), 1e-6);
    EXPECT(damage_of_fall(old[DAMAGE_HEALTH], 5) == 0 && damage_of_fall(old[DAMAGE_HEALTH], 20) == 1);
    EXPECT_NEAR(damage_of_fall((DamageCurve){0, 10, 0.37F}, 3), pow(0.3, 0.37), 1e-6);
}
END_TEST

static float closest_pair(const Stage *stage) {
    const Character *all = stage->troupe.characters.items;
    float least = INFINITY;
    for (uint32_t i = 1; i < stage->troupe.characters.count; i++)
        for (uint32_t k = 0; k < i; k++)
            least = fminf(least, vec_length(vec_sub(feet(stage, all + i), feet(stage, all + k))));
    return least;
}

TEST_ROUNDS(two_crowds_pass_through_each_other, 2) {
    Stage stage = stage_with_floor(TICK_RATES[_i]);
    Random random = {5};
    for (int i = 0; i < 32; i++) {
        int row = i / 2 % 4, rank = i / 8;
        float side = i % 2 ? 1 : -1, z = 0.9F * (float)row + random_between(&random, -0.1F, 0.1F);
        stage_character(&stage, (Vec3){side * (1 + 0.9F * (float)rank), 0, z})->input.velocity.x = -1.4F * side;
    }
    for (uint32_t i = stage_ticks(&stage, 14); i > 0; i--) {
        stage_tick(&stage);
        // Each plans against where the solver has left the others, so two can overlap by what they walk in a tick.
        EXPECT_NEAR(fminf(closest_pair(&stage), 0.6F), 0.6, 2 * 1.4 / TICK_RATES[_i]);
        for (int k = 0; k < 32; k++) {
            BodyState state = body_state(stage.world, stage.troupe.characters.items[k].body);
            EXPECT(vec_length(state.velocity) < 3 && fabs(state.position.y) < 1e-3);
        }
    }
    for (int i = 0; i < 32; i++) EXPECT(feet(&stage, &stage.troupe.characters.items[i]).x * (i % 2 ? -1 : 1) > 1);
    EXPECT(stage.hits == 0);
    stage_close(&stage);
}
END_TEST

TEST(characters_that_are_made_in_one_place_part) {
    Stage stage = stage_with_floor(60);
    for (int i = 0; i < 4; i++) stage_character(&stage, STILL);
    stage_run(&stage, 3);
    EXPECT(closest_pair(&stage) > 0.59);
    for (int i = 0; i < 4; i++) {
        Vec3 place = feet(&stage, &stage.troupe.characters.items[i]);
        EXPECT(vec_length(place) < 1.5 && fabsf(place.y) < 1e-3);
    }
    stage_close(&stage);
}
END_TEST

// Packed, they would fill a circle of 2.5 m in radius.
TEST(a_crowd_that_is_made_in_one_place_spreads_out_around_it) {
    Stage stage = stage_with_floor(60);
    for (int i = 0; i < 60; i++) stage_character(&stage, STILL);
    stage_run(&stage, 4);
    EXPECT(closest_pair(&stage) > 0.55);
    for (int i = 0; i < 60; i++) EXPECT(vec_length(feet(&stage, &stage.troupe.characters.items[i])) < 7.5);
    stage_close(&stage);
}
END_TEST

// The solver leaves it low on the slope, so only its final place is in the sensor.
TEST(sensors_rays_and_followers_have_its_place_at_the_end_of_the_tick) {
    Stage stage = stage_with_floor(60);
    stage_box(&stage, BODY_STATIC, (Vec3){0.35F, 0, -1}, (Vec3){3, 0.3F, 1});
    BodyId sensor = stage_box(&stage, BODY_STATIC, (Vec3){-2, 1.9F, -1}, (Vec3){3, 3, 1});
    LAB_SET_COLLIDER(&stage.lab, sensor, sensor, true);
    BodyId hat = stage_add(&stage, BODY_KINEMATIC, shape_sphere(0.01F), STILL, QUAT_IDENTITY);
    Character *walker = stage_character(&stage, STILL);
    FollowDef follow = follow_default_def();
    follow.position_leader = walker->body;
    follow.offset = (Vec3){0, 1, 0};
    body_follow(stage.world, hat, &follow);
    walker->input.velocity = (Vec3){12, 0, 0};
    stage_tick(&stage);
    Vec3 place = feet(&stage, walker);
    EXPECT(place.y > 0.2 && lab_count(&stage.lab, EVENT_SENSOR_ENTER) == 1);
    EXPECT_NEAR(vec_length(vec_sub(stage_place(&stage, hat), place)), 1, 1e-6);
    QueryHit hit;
    QueryFilter filter = query_default_filter();
    Query ray = {QUERY_RAY, .ray = {{place.x, 5, 0}, {0, -1, 0}, 9}};
    EXPECT(query_run(stage.world, &ray, &filter, &(QueryAnswer){.hits = {&hit, 1, 0}}) && hit.body == walker->body);
    EXPECT_NEAR(hit.point.y, place.y + 1.8, 1e-4);
    stage_close(&stage);
}
END_TEST

// Random walks

static float rough(float x, float z) {
    return 0.5F * sinf(1.7F * x + z) * cosf(2.3F * z) + 0.1F * sinf(9 * x * z);
}

static void add_clutter(Stage *stage, Random *random) {
    ShapeType type = random_below(random, 2) ? SHAPE_MESH : SHAPE_HEIGHTFIELD;
    stage_add(stage, BODY_STATIC, terrain_shape(type, 20, rough), (Vec3){-5, 0, -5}, QUAT_IDENTITY);
    for (int i = 0; i < 4; i++) {
        Quat turn = quat_from_turn((Vec3){0, (float)i * PI / 2, 0});
        stage_add(stage, BODY_STATIC, shape_box((Vec3){5, 40, 0.005F}), quat_rotate(turn, (Vec3){0, 0, 4.5F}), turn);
    }
    for (int i = 0; i < 60; i++) {
        Vec3 place = vec_multiply(random_vec(random, 4), (Vec3){1, 0.3F, 1});
        Quat turn = quat_from_turn(random_vec(random, 2));
        BodyType kind = i < 48 ? BODY_STATIC : i < 56 ? BODY_DYNAMIC : BODY_KINEMATIC;
        BodyId body = stage_add(stage, kind, random_shape(random), vec_add(place, (Vec3){0, 1, 0}), turn);
        if (kind == BODY_KINEMATIC) body_set_velocity(stage->world, body, vec_scale(place, -0.3F), (Vec3){0, 1, 0});
    }
}

// By the engine's own queries, which share no code with its sweeps.
static void expect_outside(const Stage *stage, const Character *walker) {
    QueryFilter filter = query_default_filter();
    filter.types = 1 << BODY_STATIC;
    ColliderDef capsule = body_collider(stage->world, walker->body, 0);
    Position middle = position_add(body_state(stage->world, walker->body).position, capsule.pose.position);
    QueryHit hits[16];
    QueryAnswer answer = {.hits = {hits, COUNT_OF(hits), 0}};
    Query overlap = {QUERY_OVERLAP, {.origin = middle}, capsule.shape, QUAT_IDENTITY, .measure = true};
    query_run(stage->world, &overlap, &filter, &answer);
    for (uint32_t i = 0; i < answer.hits.count; i++) EXPECT_NEAR(hits[i].depth, 0, 1e-3);
    EXPECT(fabs(middle.x) < 4.5 && fabs(middle.z) < 4.5 && middle.y > -0.6);
}

TEST_ROUNDS(a_random_walk_never_goes_into_what_is_static, 12) {
    Random random = {(uint64_t)_i};
    Stage stage = stage_open(TICK_RATES[_i % 3]);
    add_clutter(&stage, &random);
    for (int i = 0; i < 6; i++) stage_character(&stage, (Vec3){(float)i - 3, 3.5F, 0});
    for (int tick = 0; tick < 500; tick++) {
        for (Character *walker = stage.troupe.characters.items; walker < stage.troupe.characters.items + 6; walker++) {
            if (random_below(&random, 20)) continue;
            walker->input.velocity = random_vec(&random, random_below(&random, 5) ? 4 : 60);
            walker->input.jump = random_below(&random, 4) ? 0 : 4;
            walker->input.crouch = random_below(&random, 3) == 0;
        }
        stage_tick(&stage);
        for (int i = 0; i < 6; i++) expect_outside(&stage, &stage.troupe.characters.items[i]);
    }
    stage_close(&stage);
}
END_TEST

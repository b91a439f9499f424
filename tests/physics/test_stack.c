// Bodies that stand on each other: near the origin and far from it, and under blows from far heavier ones.
#include "tests/physics/joints.h"

enum { COLUMN = 10 };

// On a floor of its own, with each cube up to a centimetre out of line. With no seed, it is the whole
// centimetre, each way by turns.
static void add_column(Lab *lab, Position foot, uint64_t seed, BodyId cubes[COLUMN]) {
    Random random = {seed};
    lab_static(lab, shape_box((Vec3){20, 1, 20}), position_add(foot, (Vec3){0, -1, 0}));
    for (int i = 0; i < COLUMN; i++) {
        Vec3 at = {random_between(&random, -0.01F, 0.01F), 0.5F + (float)i, random_between(&random, -0.01F, 0.01F)};
        if (seed == 0) at.x = at.z = i % 2 ? 0.01F : -0.01F;
        cubes[i] = add_weight(lab, lab_cube(), position_add(foot, at), 1);
    }
}

static float drift(Vec3 from, Vec3 to) {
    return hypotf(to.x - from.x, to.z - from.z);
}

TEST_ROUNDS(a_column_of_ten_cubes_stands_still_at_its_height, 2) {
    Lab lab = lab_open_sleepless();
    BodyId cubes[COLUMN];
    add_column(&lab, (Position){0, 0, 0}, (uint64_t)_i, cubes);
    Vec3 start = lab_place(&lab, cubes[COLUMN - 1]);
    lab_run(&lab, 300);
    for (int tick = 300; tick < 3600; tick++) {
        for (int i = 0; i < COLUMN; i++) EXPECT_VEC_NEAR(lab_state(&lab, cubes[i]).velocity, ZERO, 0.001);
        lab_run(&lab, 1);
    }
    EXPECT_NEAR(lab_place(&lab, cubes[COLUMN - 1]).y, 9.5, 0.03);
    EXPECT_NEAR(drift(start, lab_place(&lab, cubes[COLUMN - 1])), 0, 0.01);
    lab_close(&lab);
}

// At the second distance, a float's step is 6.25 cm.
TEST_ROUNDS(a_column_far_away_does_as_it_does_at_the_origin, 2) {
    double distance = _i ? 586507 : 5000;
    Position feet[] = {{0, 0, 0}, {distance, distance, -distance}};
    Lab labs[] = {lab_open_sleepless(), lab_open_sleepless()};
    BodyId cubes[2][COLUMN];
    for (int k = 0; k < 2; k++) add_column(&labs[k], feet[k], 7, cubes[k]);
    for (int tick = 0; tick < 3600; tick++) {
        for (int k = 0; k < 2; k++) lab_run(&labs[k], 1);
        for (int i = 0; i < COLUMN; i++) {
            Vec3 far = position_sub(lab_state(&labs[1], cubes[1][i]).position, feet[1]);
            EXPECT_VEC_NEAR(far, lab_place(&labs[0], cubes[0][i]), 0.001);
        }
    }
    for (int k = 0; k < 2; k++) lab_close(&labs[k]);
}

TEST_ROUNDS(a_heavy_cube_dropped_on_a_light_one_rests_on_it, 3) {
    float mass = (float[]){100, 10, 1000}[_i];
    Lab lab = lab_open_sleepless();
    BodyId floor = lab_floor(&lab), light = add_weight(&lab, lab_cube(), (Position){0, 0.5, 0}, 1);
    BodyId heavy = add_weight(&lab, lab_cube(), (Position){0, 2, 0}, mass);
    lab_run(&lab, 600);
    EXPECT_NEAR(lab_place(&lab, light).y, 0.5, 0.02);
    EXPECT_NEAR(lab_place(&lab, heavy).y, 1.5, 0.02);
    EXPECT_NEAR(drift(ZERO, lab_place(&lab, light)), 0, 0.01);
    Touch touch;
    EXPECT(bodies_touch(lab.world, floor, light, &touch));
    EXPECT_NEAR(touch.impulse * 60, (mass + 1) * GRAVITY, 0.02 * (mass + 1) * GRAVITY);
    lab_close(&lab);
}

// On a stack of one to three.
TEST_ROUNDS(a_heavy_cube_stops_dead_on_light_ones_at_any_height_size_and_tick_rate, 12) {
    Random random = {(uint64_t)_i};
    float mass = (float[]){10, 30, 100, 300}[_i % 4], size = random_between(&random, 0.2F, 2);
    int count = 1 + _i / 4;
    Lab lab = lab_open();
    WorldSettings settings = *world_settings(lab.world);
    settings.tick_rate = (float[]){30, 60, 144}[_i % 3];
    world_configure(lab.world, &settings);
    lab_floor(&lab);
    Vec3 half = {size / 2, size / 2, size / 2};
    BodyId light = 0;
    for (int i = 0; i < count; i++) light = add_weight(&lab, shape_box(half), (Position){0, (i + 0.5) * size, 0}, 1);
    float rest = ((float)count + 0.5F) * size, height = random_between(&random, 0.1F, 2);
    Position from = {size * random_between(&random, -0.1F, 0.1F), rest + height,
                     size * random_between(&random, -0.1F, 0.1F)};
    BodyId heavy = add_weight(&lab, shape_box(half), from, mass);
    float lowest = INFINITY;
    for (int tick = 0; tick < 2 * (int)settings.tick_rate; tick++) {
        lab_run(&lab, 1);
        lowest = float_min(lab_place(&lab, heavy).y, lowest);
        EXPECT(lab_place(&lab, heavy).y < float_max(lowest, rest) + 0.005F);
        EXPECT_NEAR(drift(ZERO, lab_place(&lab, light)), 0, 0.01);
    }
    EXPECT_NEAR(lab_place(&lab, heavy).y, rest, 0.02);
    lab_close(&lab);
}

TEST(a_light_box_between_two_heavy_ones_passes_their_momentum) {
    Lab lab = lab_open_weightless();
    BodyId boxes[3];
    for (int i = 0; i < 3; i++)
        boxes[i] = add_weight(&lab, lab_cube(), (Position){i == 0 ? -0.5 : i, 0, 0}, (float[]){300, 1, 99}[i]);
    body_set_velocity(lab.world, boxes[0], (Vec3){4, 0, 0}, ZERO);
    lab_run(&lab, 60);
    for (int i = 0; i < 3; i++) EXPECT_VEC_NEAR(lab_state(&lab, boxes[i]).velocity, ((Vec3){3, 0, 0}), 0.03);
    lab_close(&lab);
}

// The light slab has no friction on the floor, so the blow and the grip of the heavy one carry it along.
TEST(a_heavy_cube_that_lands_at_a_run_takes_a_light_slab_with_it) {
    Lab lab = lab_open_sleepless();
    surface_set(lab.world, 0, (Surface){.friction = 0});
    lab_floor(&lab);
    BodyId slab = add_weight(&lab, shape_box((Vec3){2, 0.25F, 2}), (Position){0, 0.25, 0}, 1);
    BodyId cube = add_weight(&lab, lab_cube(), (Position){-0.5, 1.5, 0}, 99);
    LAB_SET_COLLIDER(&lab, cube, surface, lab_surface(&lab, (Surface){.friction = 1}));
    body_set_velocity(lab.world, cube, (Vec3){2, 0, 0}, ZERO);
    lab_run(&lab, 60);
    EXPECT_VEC_NEAR(lab_state(&lab, cube).velocity, ((Vec3){1.98F, 0, 0}), 0.005);
    EXPECT_VEC_NEAR(lab_state(&lab, slab).velocity, ((Vec3){1.98F, 0, 0}), 0.005);
    lab_close(&lab);
}

// Bodies on heightfields, and on meshes with materials.
#include "daemon/geometry/mesh.h"
#include "tests/physics/lab.h"

#define CELL 0.25F

enum { SIDE = 81, SAMPLES = SIDE * SIDE }; // 20 m square

static const Vec3 ZERO = {0, 0, 0};

// A plane through its first sample, which rises along X by `slope`.
static Shape *plane_field(float slope, const uint8_t *materials, const uint8_t *holes) {
    static float heights[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) heights[i] = slope * CELL * (float)(i % SIDE);
    ShapeError error;
    return shape_heightfield(&(HeightSamples){SIDE, SIDE, CELL, CELL, heights, materials, holes}, &error);
}

typedef enum { ONE_MESH, ONE_FIELD, TWO_FIELDS, GROUNDS } Ground;

// Level at y = 0, and 20 m square about the origin or more. Two fields meet along x = 0.
static void lay_ground(Lab *lab, Ground ground) {
    if (ground == ONE_MESH) lab_static(lab, lab_grid(SIDE - 1, CELL), (Position){0, 0, 0});
    if (ground == ONE_FIELD) lab_static(lab, plane_field(0, NULL, NULL), (Position){-10, 0, -10});
    for (int i = 0; i < 2 && ground == TWO_FIELDS; i++)
        lab_static(lab, plane_field(0, NULL, NULL), (Position){-20 * i, 0, -10});
}

// 5 m/s, 30 degrees off the grid.
static Vec3 launch(void) {
    return (Vec3){5 * cosf(PI / 6), 0, 5 * sinf(PI / 6)};
}

typedef enum { CUBE, BALL, LOCKED_CAPSULE, SLIDERS } Slider;

// Its centre is 0.5 m up.
static BodyId add_slider(Lab *lab, Slider slider, double x) {
    BodyOptions options = body_default_options();
    options.rotation_locks = slider == LOCKED_CAPSULE ? LOCK_ALL : 0;
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){x, 0.5, -3});
    def.options = &options;
    def.velocity = launch();
    return lab_add(lab, def,
                   slider == CUBE   ? lab_cube()
                   : slider == BALL ? shape_sphere(0.5F)
                                    : shape_capsule(0.3F, 0.2F));
}

// Each start meets the seam at another moment of a tick.
TEST_ROUNDS(a_body_without_friction_glides_over_inner_edges_and_seams, GROUNDS *SLIDERS) {
    for (int start = 0; start < 5; start++) {
        Lab lab = lab_open();
        surface_set(lab.world, 0, (Surface){.friction = 0});
        lay_ground(&lab, (Ground)(_i / SLIDERS));
        BodyId body = add_slider(&lab, (Slider)(_i % SLIDERS), -5 + 0.0147 * start);
        for (int tick = 0; tick < 120; tick++) {
            lab_run(&lab, 1);
            EXPECT_NEAR(lab_place(&lab, body).y, 0.5, 0.002);
        }
        Vec3 velocity = lab_state(&lab, body).velocity;
        EXPECT_NEAR(vec_length(velocity), 5, 0.05);
        EXPECT_NEAR(atan2f(velocity.z, velocity.x), PI / 6, 0.5 * PI / 180);
        lab_close(&lab);
    }
}
END_TEST

// A closed box, 20 m square and 1 m deep, whose top is where plane_field's is.
static Shape *slab_mesh(void) {
    Vec3 vertices[8];
    for (int i = 0; i < 8; i++) vertices[i] = (Vec3){i & 1 ? 20 : 0, i & 2 ? 0 : -1, i & 4 ? 20 : 0};
    const uint32_t corners[] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 4, 2, 2, 4, 6,
                                1, 3, 5, 3, 7, 5, 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6};
    ShapeError error;
    return shape_mesh_with_materials((ShapeSurface){vertices, corners, 8, 12}, NULL, &error);
}

// Each reaches `size` down from its centre.
static Shape *upright_shape(int kind, float size) {
    switch (kind) {
    case 0: return shape_sphere(size);
    case 1: return shape_capsule(0.6F * size, 0.4F * size);
    case 2: return shape_box((Vec3){size, size, size});
    default: return shape_cylinder(1.5F * size, size);
    }
}

// Four tiles meet at `corner`, each a quarter turn on from the last. Tiles 0 and 2 are slabs if `slabs` is 1 or 2, and
// the others if it is 2.
static void lay_tiles(Lab *lab, Position corner, float yaw, int slabs) {
    for (int i = 0; i < 4; i++) {
        BodyDef tile = lab_def(BODY_STATIC, corner);
        tile.rotation = quat_from_turn((Vec3){0, yaw + (float)i * PI / 2, 0});
        lab_add(lab, tile, slabs > i % 2 ? slab_mesh() : plane_field(0, NULL, NULL));
    }
}

TEST_ROUNDS(nothing_feels_where_four_tiles_meet_at_any_speed_or_heading, 12) {
    Random random = {_i};
    int kind = _i % 4;
    for (int round = 0; round < 24; round++) {
        Lab lab = lab_open_sleepless();
        surface_set(lab.world, 0, (Surface){.friction = 0});
        Position corner = {round % 3 ? 0 : 9000, 0, 0};
        lay_tiles(&lab, corner, round % 4 < 2 ? 0 : random_between(&random, 0, PI), _i / 4);
        float size = random_between(&random, 0.1F, 0.5F), heading = random_between(&random, 0, 2 * PI);
        float speed = powf(10, random_between(&random, -1, 1.3F));
        float run_up = 2 * size + random_between(&random, 0.1F, 0.4F);
        Vec3 way = {cosf(heading), 0, sinf(heading)};
        BodyOptions options = body_default_options();
        options.rotation_locks = kind == 1 ? LOCK_ALL : 0;
        BodyDef def = lab_def(BODY_DYNAMIC, position_add(corner, (Vec3){-run_up * way.x, size, 0.1F - run_up * way.z}));
        def.options = &options;
        def.rotation = quat_from_turn((Vec3){0, round % 2 ? random_between(&random, 0, 3) : 0, 0});
        def.velocity = vec_scale(way, speed);
        BodyId body = lab_add(&lab, def, upright_shape(kind, size));
        for (int ticks = (int)(60 * 2 * run_up / speed) + 2; ticks > 0; ticks--) {
            lab_run(&lab, 1);
            EXPECT_NEAR(lab_place(&lab, body).y, size, 0.002);
        }
        EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, def.velocity, 0.01 * speed);
        lab_close(&lab);
    }
}
END_TEST

// The second tile is 0.15 mm off, one way or another. Both are colliders of a lift that rises at 1 m/s.
TEST_ROUNDS(nothing_feels_a_seam_that_is_a_little_out_on_a_moving_body, 12) {
    const Vec3 errors[] = {{0, 1.5e-4F, 0}, {0, -1.5e-4F, 0}, {1.5e-4F, 0, 0}};
    for (int slabs = 0; slabs < 2; slabs++) {
        for (int phase = 0; phase < 4; phase++) {
            Lab lab = lab_open();
            surface_set(lab.world, 0, (Surface){.friction = 0});
            Shape *shape = slabs ? slab_mesh() : plane_field(0, NULL, NULL);
            ColliderDef tiles[] = {collider_default_def(shape), collider_default_def(shape)};
            tiles[0].pose.position = (Vec3){-20, 0, -10};
            tiles[1].pose.position = vec_add((Vec3){0, 0, -10}, errors[_i / 4]);
            BodyDef lift = lab_def(BODY_KINEMATIC, (Position){0, 0, 0});
            lift.colliders = tiles;
            lift.collider_count = 2;
            lift.velocity.y = 1;
            body_create(lab.world, &lift);
            shape_release(shape);
            Vec3 velocity = {2, 1, 0};
            BodyId body = lab_dynamic(&lab, upright_shape(_i % 4, 0.3F), (Position){-1 + phase / 120.0, 0.3, 0.1});
            if (_i % 4 == 1) LAB_SET_OPTION(&lab, body, rotation_locks, LOCK_ALL);
            body_set_velocity(lab.world, body, velocity, ZERO);
            lab_run(&lab, 60);
            EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, velocity, 0.02);
            EXPECT_NEAR(lab_place(&lab, body).y, 1.3, 0.002);
            lab_close(&lab);
        }
    }
}
END_TEST

// The next tile is 5 mm, 5 cm or 90 cm higher.
TEST_ROUNDS(a_step_up_to_the_next_tile_is_still_a_wall, 6) {
    const double steps[] = {0.005, 0.05, 0.9};
    Lab lab = lab_open();
    surface_set(lab.world, 0, (Surface){.friction = 0});
    lab_static(&lab, plane_field(0, NULL, NULL), (Position){-20, 0, -10});
    lab_static(&lab, slab_mesh(), (Position){0, steps[_i / 2], -10});
    BodyId body = lab_dynamic(&lab, upright_shape(2 + _i % 2, 0.5F), (Position){-1, 0.5, 0.1});
    body_set_velocity(lab.world, body, (Vec3){0.5F, 0, 0}, ZERO);
    lab_run(&lab, 120);
    EXPECT(lab_place(&lab, body).x < (_i % 2 ? -0.75 : -0.5) + 0.002);
    EXPECT_NEAR(lab_place(&lab, body).y, 0.5, 0.002);
    lab_close(&lab);
}
END_TEST

// So many columns from `first` on, of a bowl whose bottom is sample (40, 40).
static Shape *bowl_part(uint32_t first, uint32_t columns) {
    static float heights[SAMPLES];
    for (uint32_t i = 0; i < SIDE * columns; i++) {
        uint32_t row = i / columns, column = first + i % columns;
        float x = CELL * ((float)column - 40), z = CELL * ((float)row - 40);
        heights[i] = 0.02F * (x * x + z * z);
    }
    ShapeError error;
    return shape_heightfield(&(HeightSamples){SIDE, columns, CELL, CELL, heights, NULL, NULL}, &error);
}

TEST(a_ball_rolls_through_a_tiled_bowl_as_through_a_whole_one) {
    Vec3 ends[2];
    for (uint32_t tiles = 1; tiles <= 4; tiles += 3) {
        Lab lab = lab_open();
        uint32_t cells = (SIDE - 1) / tiles;
        for (uint32_t i = 0; i < tiles; i++)
            lab_static(&lab, bowl_part(i * cells, cells + 1), (Position){CELL * (double)(i * cells) - 10, 0, -10});
        BodyId ball = lab_dynamic(&lab, shape_sphere(0.5F), (Position){-8, 1.9, 1});
        lab_run(&lab, 360);
        ends[tiles > 1] = lab_place(&lab, ball);
        lab_close(&lab);
    }
    EXPECT(ends[0].x > 7);
    EXPECT_VEC_NEAR(ends[1], ends[0], 0.02);
}
END_TEST

TEST_ROUNDS(a_cube_skids_over_edges_and_seams_as_far_as_its_friction_allows, GROUNDS) {
    Lab lab = lab_open();
    lay_ground(&lab, (Ground)_i);
    BodyId cube = add_slider(&lab, CUBE, -1.2);
    Vec3 start = lab_place(&lab, cube);
    lab_run(&lab, 120);
    double right = 5 * 5 / (2 * 0.6 * GRAVITY);
    EXPECT_VEC_NEAR(vec_sub(lab_place(&lab, cube), start), vec_scale(launch(), (float)right / 5), 0.04 * right);
    EXPECT_VEC_NEAR(lab_state(&lab, cube).velocity, ZERO, 1e-3);
    lab_close(&lab);
}
END_TEST

TEST(a_ball_rolls_down_a_heightfield_at_five_sevenths) {
    Lab lab = lab_open();
    lab_static(&lab, plane_field(0.25F, NULL, NULL), (Position){-18, -4.5, -10});
    Vec3 normal = vec_normalize((Vec3){-0.25F, 1, 0});
    BodyId ball = lab_dynamic(&lab, shape_sphere(1), (Position){normal.x, normal.y, 0.1});
    lab_run(&lab, 180);
    double right = 5.0 / 7 * GRAVITY * -normal.x * 3;
    EXPECT_NEAR(vec_length(lab_state(&lab, ball).velocity), right, 0.005 * right);
    lab_close(&lab);
}
END_TEST

// The hole is 1 m square, about (10.5, 10.5).
static void lay_holed_field(Lab *lab) {
    uint8_t holes[SAMPLES] = {0};
    for (int i = 0; i < 16; i++) holes[(40 + i / 4) * SIDE + 40 + i % 4] = 1;
    lab_static(lab, plane_field(0, NULL, holes), (Position){0, 0, 0});
}

TEST(a_ball_falls_freely_through_a_hole_and_lands_beside_it) {
    Lab lab = lab_open();
    lay_holed_field(&lab);
    BodyId through = lab_dynamic(&lab, shape_sphere(0.4F), (Position){10.5, 2, 10.5});
    BodyId beside = lab_dynamic(&lab, shape_sphere(0.4F), (Position){11.5, 2, 10.5});
    lab_run(&lab, 90);
    EXPECT_VEC_NEAR(lab_state(&lab, through).velocity, ((Vec3){0, -1.5F * (float)GRAVITY, 0}), 1e-3);
    EXPECT_VEC_NEAR(lab_place(&lab, beside), ((Vec3){11.5F, 0.4F, 10.5F}), 0.002);
    lab_close(&lab);
}
END_TEST

TEST(a_ball_that_is_wider_than_a_hole_sits_on_its_rim) {
    Lab lab = lab_open();
    lay_holed_field(&lab);
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.625F), (Position){10.5, 1, 10.5});
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(lab_place(&lab, ball), ((Vec3){10.5F, 0.375F, 10.5F}), 0.003);
    lab_close(&lab);
}
END_TEST

TEST(a_bullet_stops_at_a_heightfield) {
    Lab lab = lab_open();
    lay_ground(&lab, ONE_FIELD);
    BodyId bullet = lab_dynamic(&lab, shape_sphere(0.02F), (Position){0.3, 23, 0.1});
    body_set_velocity(lab.world, bullet, (Vec3){0, -300, 0}, ZERO);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, bullet).y, 0.02, 0.002);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_thin_hull_does_not_turn_its_way_through_a_mesh_a_field_or_a_seam, GROUNDS) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = (Vec3){i & 1 ? 1 : -1, i & 2 ? 0.015F : -0.015F, i & 4 ? 1 : -1};
    for (int degrees = 5; degrees <= 45; degrees += 10) {
        Lab lab = lab_open();
        lay_ground(&lab, (Ground)_i);
        float tilt = (float)degrees * PI / 180;
        BodyDef def = {BODY_DYNAMIC, {0.3, 1 + sinf(tilt), 0}, .rotation = quat_from_turn((Vec3){0, 0, tilt})};
        ShapeError error;
        BodyId slab = lab_add(&lab, def, shape_hull(corners, 8, &error));
        for (int tick = 0; tick < 180; tick++) {
            lab_run(&lab, 1);
            EXPECT(lab_place(&lab, slab).y > 0);
        }
        EXPECT_NEAR(lab_place(&lab, slab).y, 0.015, 0.005);
        lab_close(&lab);
    }
}
END_TEST

// The corner is at the origin, and is that of a heightfield, a closed mesh or a box.
TEST_ROUNDS(a_ball_falls_past_a_corner_untouched, 6) {
    bool small = _i % 2;
    float radius = small ? 0.0135F : 0.25F, clear = small ? 0.003F : 0.05F, speed = small ? 5 : 30;
    for (int phase = 0; phase < 10; phase++) {
        Lab lab = lab_open();
        if (_i / 2 == 2)
            lab_static(&lab, lab_cube(), (Position){0.5, -0.5, 0.5});
        else
            lab_static(&lab, _i / 2 ? slab_mesh() : plane_field(0, NULL, NULL), (Position){0, 0, 0});
        double aside = -(radius + clear) / sqrt(2);
        BodyId ball =
            lab_dynamic(&lab, shape_sphere(radius), (Position){aside, speed * (2 + phase / 10.0) / 60, aside});
        body_set_velocity(lab.world, ball, (Vec3){0, -speed, 0}, ZERO);
        LAB_SET_OPTION(&lab, ball, contact_events, true);
        lab_run(&lab, 20);
        EXPECT_VEC_NEAR(lab_state(&lab, ball).velocity, ((Vec3){0, -speed - (float)GRAVITY / 3, 0}), 0.001);
        EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == 0);
        lab_close(&lab);
    }
}
END_TEST

// Level, with material 0 where z < 10 and material 1 beyond.
static Shape *two_lanes(bool as_mesh) {
    uint8_t materials[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) materials[i] = i / SIDE >= SIDE / 2;
    if (!as_mesh) return plane_field(0, materials, NULL);
    const Vec3 vertices[] = {{0, 0, 0}, {20, 0, 0}, {0, 0, 10}, {20, 0, 10}, {0, 0, 20}, {20, 0, 20}};
    const uint32_t corners[] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5};
    ShapeError error;
    return shape_mesh_with_materials((ShapeSurface){vertices, corners, 6, 4}, (uint8_t[]){0, 0, 1, 1}, &error);
}

TEST_ROUNDS(each_material_has_the_friction_of_its_surface, 2) {
    const float frictions[] = {0.2F, 0.8F};
    Lab lab = lab_open();
    for (uint32_t i = 0; i < 2; i++) surface_set(lab.world, 1 + i, (Surface){.friction = frictions[i]});
    ColliderDef lanes = collider_default_def(two_lanes(_i));
    lanes.material_surfaces = (uint32_t[]){1, 2};
    lanes.material_count = 2;
    BodyDef ground = lab_def(BODY_STATIC, (Position){0, 0, 0});
    ground.colliders = &lanes;
    ground.collider_count = 1;
    body_create(lab.world, &ground);
    shape_release(lanes.shape);

    for (int lane = 0; lane < 2; lane++) {
        BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){2, 0.5, 5 + 10 * lane});
        body_set_velocity(lab.world, cube, (Vec3){5, 0, 0}, ZERO);
        lab_run(&lab, 120);
        double right = 5 * 5 / ((0.6 + frictions[lane]) * GRAVITY);
        EXPECT_NEAR(lab_place(&lab, cube).x - 2, right, 0.02 * right);
    }
    lab_close(&lab);
}
END_TEST

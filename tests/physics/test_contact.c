// Resting, sliding, rolling, bouncing and not passing through.
#include "tests/physics/lab.h"

static const Vec3 ZERO = {0, 0, 0};

// For a shape that reaches 0.5 m below its centre.
static BodyId on_slope(Lab *lab, Shape *shape, float angle) {
    Quat tilt = quat_from_turn((Vec3){0, 0, angle});
    Position origin = {0, 0, 0};
    lab_add(lab, (BodyDef){BODY_STATIC, position_add(origin, quat_rotate(tilt, (Vec3){0, -1, 0})), .rotation = tilt},
            shape_box((Vec3){60, 1, 5}));
    return lab_add(
        lab, (BodyDef){BODY_DYNAMIC, position_add(origin, quat_rotate(tilt, (Vec3){0, 0.5F, 0})), .rotation = tilt},
        shape);
}

TEST(a_cube_inside_the_friction_cone_does_not_creep) {
    Lab lab = lab_open_sleepless();
    BodyId cube = on_slope(&lab, lab_cube(), 20 * PI / 180);
    lab_run(&lab, 60);
    Vec3 start = lab_place(&lab, cube);
    lab_run(&lab, 3600);
    EXPECT_VEC_NEAR(lab_place(&lab, cube), start, 0.0005);
    lab_close(&lab);
}

TEST(a_box_outside_the_friction_cone_slides_as_coulomb_says) {
    Lab lab = lab_open();
    BodyId box = on_slope(&lab, shape_box((Vec3){1, 0.5F, 1}), 0.7F);
    lab_run(&lab, 120);
    EXPECT_NEAR(vec_length(lab_state(&lab, box).velocity), 2 * GRAVITY * (sin(0.7) - 0.6 * cos(0.7)), 0.01);
    lab_close(&lab);
}

TEST(a_ball_rolls_down_at_five_sevenths) {
    Lab lab = lab_open();
    BodyId ball = on_slope(&lab, shape_sphere(0.5F), 0.3F);
    lab_run(&lab, 120);
    double speed = 2 * 5.0 / 7 * GRAVITY * sin(0.3);
    EXPECT_NEAR(vec_length(lab_state(&lab, ball).velocity), speed, 0.01);
    EXPECT_NEAR(vec_length(lab_state(&lab, ball).angular_velocity), speed / 0.5, 0.02);
    lab_close(&lab);
}

TEST_ROUNDS(a_long_box_skids_straight_whatever_its_heading, 4) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId box = lab_dynamic(&lab, shape_box((Vec3){1, 0.1F, 0.3F}), (Position){0, 0.1, 0});
    Vec3 heading = quat_rotate(quat_from_turn((Vec3){0, 0.5F * (float)_i, 0}), (Vec3){1, 0, 0});
    body_set_velocity(lab.world, box, vec_scale(heading, 5), ZERO);
    lab_run(&lab, 120);
    Vec3 end = vec_add_scaled((Vec3){0, 0.1F, 0}, heading, (float)(25 / (2 * 0.6 * GRAVITY)));
    EXPECT_VEC_NEAR(lab_place(&lab, box), end, 0.02);
    lab_close(&lab);
}

TEST(two_surfaces_average_their_friction) {
    Lab lab = lab_open();
    lab_floor(&lab);
    surface_set(lab.world, 1, (Surface){.friction = 0});
    ColliderDef ice = collider_default_def(shape_box((Vec3){0.5F, 0.1F, 0.5F}));
    ice.surface = 1;
    BodyDef def = {BODY_DYNAMIC, {0, 0.1, 0}, QUAT_IDENTITY, {6, 0, 0}, .colliders = &ice, .collider_count = 1};
    BodyId box = body_create(lab.world, &def);
    shape_release(ice.shape);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, box).velocity.x, 6 - 0.3 * GRAVITY, 0.01);
    lab_close(&lab);
}

TEST(an_elastic_hit_shares_the_speed_by_the_masses) {
    Lab lab = lab_open_weightless();
    surface_set(lab.world, 0, (Surface){.restitution = 1});
    BodyId light = lab_dynamic(&lab, shape_sphere(0.5F), (Position){0, 0, 0});
    BodyId heavy = lab_dynamic(&lab, shape_sphere(0.5F), (Position){2, 0, 0});
    body_set_mass(lab.world, light, 1);
    body_set_mass(lab.world, heavy, 3);
    body_set_velocity(lab.world, light, (Vec3){4, 0, 0}, ZERO);
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_state(&lab, light).velocity.x, -2, 0.01);
    EXPECT_NEAR(lab_state(&lab, heavy).velocity.x, 2, 0.01);
    lab_close(&lab);
}

static Vec3 total_momentum(const Lab *lab, const BodyId bodies[2], Vec3 *angular) {
    Vec3 linear = *angular = ZERO;
    for (int i = 0; i < 2; i++) {
        Vec3 own = vec_scale(lab_state(lab, bodies[i]).velocity, body_properties(lab->world, bodies[i]).mass);
        linear = vec_add(linear, own);
        *angular =
            vec_add(*angular, vec_add(lab_angular_momentum(lab, bodies[i]), vec_cross(lab_place(lab, bodies[i]), own)));
    }
    return linear;
}

TEST_ROUNDS(a_collision_keeps_momentum_and_loses_energy, 12) {
    Lab lab = lab_open_weightless();
    Random random = {(uint64_t)_i};
    BodyId bodies[2];
    for (int i = 0; i < 2; i++) {
        Vec3 turn = {random_between(&random, -2, 2), random_between(&random, -2, 2), random_between(&random, -2, 2)};
        BodyDef def = {BODY_DYNAMIC,
                       {i ? 1 : -1, random_between(&random, -0.2F, 0.2F), 0},
                       quat_from_turn(turn),
                       {i ? -1 : 1, 0, 0},
                       .mass = random_between(&random, 1, 3)};
        bodies[i] = lab_add(&lab, def, (_i >> i & 1) ? shape_capsule(0.3F, 0.3F) : shape_box((Vec3){0.3F, 0.4F, 0.5F}));
    }
    Vec3 angular_before, angular_after, before = total_momentum(&lab, bodies, &angular_before);
    double energy = lab_kinetic_energy(&lab, bodies[0]) + lab_kinetic_energy(&lab, bodies[1]);
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(total_momentum(&lab, bodies, &angular_after), before, 1e-4);
    EXPECT_VEC_NEAR(angular_after, angular_before, 0.03);
    EXPECT(lab_kinetic_energy(&lab, bodies[0]) + lab_kinetic_energy(&lab, bodies[1]) < 0.9 * energy);
    lab_close(&lab);
}

TEST(a_platform_carries_its_load_however_slowly_it_moves) {
    Lab lab = lab_open();
    BodyId platform = lab_add(&lab, lab_def(BODY_KINEMATIC, (Position){0, -0.1, 0}), shape_box((Vec3){3, 0.1F, 3}));
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, cube).asleep);
    body_set_velocity(lab.world, platform, (Vec3){0.01F, -0.01F, 0}, (Vec3){0, 0.02F, 0});
    lab_run(&lab, 600);
    EXPECT_VEC_NEAR(lab_place(&lab, cube), ((Vec3){0.1F, 0.4F, 0}), 0.002);
    EXPECT_NEAR(quat_to_turn(lab_state(&lab, cube).rotation).y, 0.2, 0.002);
    lab_close(&lab);
}

// Only 64 of them can have a colour.
TEST(a_tray_carries_hundreds_of_items) {
    Lab lab = lab_open_sleepless();
    surface_set(lab.world, 0, (Surface){.friction = 0.6F});
    lab_floor(&lab);
    BodyId tray = lab_dynamic(&lab, shape_box((Vec3){5, 0.1F, 5}), (Position){0, 0.1, 0}), items[400];
    for (int i = 0; i < 400; i++) {
        int row = i / 20, column = i % 20;
        items[i] =
            lab_dynamic(&lab, shape_box((Vec3){0.1F, 0.1F, 0.1F}), (Position){column * 0.4 - 4, 0.3, row * 0.4 - 4});
    }
    lab_run(&lab, 60);
    EXPECT_NEAR(lab_place(&lab, tray).y, 0.1, 0.001);
    for (int i = 0; i < 400; i++) EXPECT_NEAR(lab_place(&lab, items[i]).y, 0.3, 0.001);
    lab_close(&lab);
}

TEST_ROUNDS(nothing_snags_on_a_meshs_inner_edges, 3) {
    Lab lab = lab_open();
    surface_set(lab.world, 0, (Surface){.friction = 0});
    lab_static(&lab, lab_grid(80, 0.25F), (Position){0, 0, 0});
    Shape *shape = _i == 0 ? lab_cube() : _i == 1 ? shape_sphere(0.5F) : shape_capsule(0.2F, 0.3F);
    BodyId body = lab_dynamic(&lab, shape, (Position){-5, 0.5, -3});
    Vec3 velocity = {5 * cosf(PI / 6), 0, 5 * sinf(PI / 6)};
    body_set_velocity(lab.world, body, velocity, ZERO);
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        EXPECT_NEAR(lab_place(&lab, body).y, 0.5, 0.002);
    }
    EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, velocity, 0.01);
    lab_close(&lab);
}

TEST(a_turned_mesh_far_away_holds_a_body_up) {
    Lab lab = lab_open();
    BodyDef level = {BODY_STATIC, {9000, 50, -9000}, .rotation = quat_from_turn((Vec3){0, 1, 0})};
    lab_add(&lab, level, lab_grid(20, 1000));
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){3000, 51, -7000});
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_state(&lab, cube).position.y, 50.5, 0.001);
    EXPECT(lab_state(&lab, cube).asleep);
    lab_close(&lab);
}

TEST_ROUNDS(a_bullet_stops_at_a_thin_wall, 6) {
    Lab lab = lab_open_weightless();
    lab_static(&lab, _i % 2 ? shape_box((Vec3){5, 0.01F, 5}) : lab_grid(2, 5), (Position){0, 0, 0});
    BodyId shot = lab_dynamic(&lab, shape_sphere(0.02F), (Position){0, 8 + 0.7 * _i, 0});
    body_set_velocity(lab.world, shot, (Vec3){0, -300, 0}, ZERO);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_place(&lab, shot).y, _i % 2 ? 0.03 : 0.02, 0.005);
    lab_close(&lab);
}

TEST_ROUNDS(a_thin_slab_does_not_turn_its_way_through_a_mesh, 9) {
    Lab lab = lab_open();
    lab_static(&lab, lab_grid(1, 40), (Position){0, 0, 0});
    float tilt = (float)(_i + 1) * 5 * PI / 180;
    BodyDef def = {BODY_DYNAMIC, {0, 1 + sinf(tilt), 0}, .rotation = quat_from_turn((Vec3){tilt, 0, 0})};
    BodyId slab = lab_add(&lab, def, shape_box((Vec3){1, 0.015F, 1}));
    for (int tick = 0; tick < 240; tick++) {
        lab_run(&lab, 1);
        EXPECT(lab_place(&lab, slab).y > 0);
    }
    EXPECT_NEAR(lab_place(&lab, slab).y, 0.015, 0.005);
    lab_close(&lab);
}

TEST(an_overlap_is_parted_without_a_throw) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.1, 0});
    for (int tick = 0; tick < 120; tick++) {
        lab_run(&lab, 1);
        EXPECT(lab_place(&lab, cube).y < 0.505);
    }
    EXPECT_NEAR(lab_place(&lab, cube).y, 0.5, 0.002);
    lab_close(&lab);
}

TEST_ROUNDS(heavy_bodies_neither_crush_thin_ones_through_a_mesh_nor_jam_them_in_it, 4) {
    enum { SITES = 25 };
    Lab lab = lab_open();
    Random random = {(uint64_t)_i};
    lab_static(&lab, lab_grid(2, 2000), (Position){0, 0, 0});
    BodyId thin[SITES];
    for (int i = 0; i < SITES; i++) {
        Vec3 turn = {random_between(&random, -2, 2), random_between(&random, -2, 2), random_between(&random, -2, 2)};
        BodyDef def = {BODY_DYNAMIC, {3 * i, 5, 0}, quat_from_turn(turn), .angular_damping = 0.5F};
        thin[i] = lab_add(&lab, def, i % 2 ? shape_capsule(0.015F, 0.4F) : shape_box((Vec3){0.3F, 0.01F, 0.3F}));
        def.position.y = random_between(&random, 6, 8);
        lab_add(&lab, def, lab_cube());
    }
    for (int tick = 0; tick < 360; tick++) {
        lab_run(&lab, 1);
        for (int i = 0; i < SITES; i++) EXPECT(lab_place(&lab, thin[i]).y > 0);
    }
    for (int i = 0; i < SITES; i++) EXPECT(lab_place(&lab, thin[i]).y > 0.005);
    lab_close(&lab);
}

// By symmetry it has no reason to turn or to leave the seam, though each tile alone would throw it off.
TEST_ROUNDS(a_box_that_lands_hard_across_two_tiles_stays_where_it_lands, 4) {
    Lab lab = lab_open();
    lab_static(&lab, shape_box((Vec3){5, 1, 5}), (Position){-5, -1, 0});
    lab_static(&lab, shape_box((Vec3){5, 1, 5}), (Position){5, -1, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 1 + 0.08 * _i, 0});
    def.velocity.y = -20;
    BodyId box = lab_add(&lab, def, shape_box((Vec3){0.5F, 0.25F, 0.5F}));
    lab_run(&lab, 90);
    EXPECT_VEC_NEAR(lab_place(&lab, box), ((Vec3){0, 0.25F, 0}), 0.02);
    EXPECT_VEC_NEAR(quat_to_turn(lab_state(&lab, box).rotation), ((Vec3){0, 0, 0}), 0.01);
    lab_close(&lab);
}

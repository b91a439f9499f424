#include "tests/geometry/meshes.h"

static const Vec3 UP = {0, 1, 0};

static Sweep sweep_of(const Shape *shape, Vec3 translation, Quat start, Quat turn) {
    return (Sweep){shape, {vec_negate(shape->centroid), QUAT_IDENTITY}, translation, start, quat_multiply(turn, start)};
}

static Placed placed_at(const Sweep *sweep, Vec3 origin, float t) {
    Quat a = sweep->start, b = sweep->end;
    Quat blend = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
    Pose body = {vec_add_scaled(origin, sweep->translation, t), quat_normalize(blend)};
    return (Placed){sweep->shape, pose_compose(body, sweep->local)};
}

static uint32_t count_manifolds(const Shape *mesh, const Placed *placed) {
    Manifold manifolds[MESH_MANIFOLDS];
    float gap;
    return collide_mesh(placed, mesh->mesh, (Position){0, 0, 0}, NULL, 0.02F, manifolds, &gap);
}

static bool is_above(const Shape *mesh, Vec3 point) {
    RayHit hit;
    return ray_cast_shape(mesh, &(Ray){precise_from(point), {0, -1, 0}, INFINITY}, &hit);
}

TEST_ROUNDS(a_fast_shape_stops_in_touch_with_the_ground, 2 * SOLID_TYPES) {
    Random random = {_i};
    Shape *mesh = mesh_terrain(&random, 16, 0.7F, _i < SOLID_TYPES ? 0 : 0.3F);
    for (int round = 0; round < 300; round++) {
        Shape *shape = solid_random(&random, solid_type(_i % SOLID_TYPES));
        Vec3 origin = {random_between(&random, -1, 1), 2.5F, random_between(&random, -1, 1)};
        Vec3 way = vec_add_scaled((Vec3){0, -5, 0}, solid_direction(&random), 2);
        Quat turn = solid_turn(solid_direction(&random), random_between(&random, 0, 1.5F));
        Sweep sweep = sweep_of(shape, way, solid_rotation(&random), turn);
        float share = sweep_mesh(&sweep, mesh->mesh, precise_from(origin), NULL, 1);
        Placed stopped = placed_at(&sweep, origin, share);
        EXPECT(share < 1 && is_above(mesh, vec_add_scaled(origin, way, share)) && count_manifolds(mesh, &stopped) > 0);
        Vec3 toward;
        EXPECT(mesh_distance(mesh, &stopped, &toward) <= SWEEP_GAP);
        stopped.pose.position.y += 0.03F;
        EXPECT(mesh_distance(mesh, &stopped, &toward) > 0);
        EXPECT(sweep_mesh(&sweep, mesh->mesh, precise_from(origin), NULL, share / 2) == share / 2);
        shape_release(shape);
    }
    shape_release(mesh);
}
END_TEST

// Nothing slows these, as when a joint or a heavier body drives them on.
TEST_ROUNDS(no_number_of_ticks_takes_a_centroid_through, 8) {
    Random random = {_i};
    Shape *mesh = _i < 4 ? mesh_terrain(&random, 1, 80, 0) : mesh_terrain(&random, 60, 0.5F, 0.1F);
    Shape *shapes[] = {shape_box((Vec3){1, 0.015F, 1}), shape_sphere(0.02F), shape_capsule(0.04F, 0.15F),
                       shape_cylinder(0.5F, 0.01F)};
    const Shape *shape = shapes[_i % 4];
    for (int round = 0; round < 20; round++) {
        Vec3 at = {random_between(&random, -1, 1), random_between(&random, 1.6F, 2), random_between(&random, -1, 1)};
        Vec3 way = vec_normalize(vec_add_scaled(vec_negate(UP), solid_direction(&random), 0.9F));
        Quat rotation = solid_rotation(&random);
        Quat turn = solid_turn(solid_direction(&random), round % 2 ? random_between(&random, 0, 0.7F) : 0);
        for (int tick = 0; tick < 200; tick++) {
            Sweep sweep = sweep_of(shape, vec_scale(way, _i % 4 == 1 ? 5 : 0.33F), rotation, turn);
            float share = sweep_mesh(&sweep, mesh->mesh, precise_from(at), NULL, 1);
            Pose pose = placed_at(&sweep, at, share).pose;
            at = pose.position, rotation = pose.rotation;
            EXPECT(is_above(mesh, at));
        }
    }
    for (int i = 0; i < 4; i++) shape_release(shapes[i]);
    shape_release(mesh);
}
END_TEST

TEST(a_tilted_slab_stops_on_its_lowest_edge) {
    Shape *mesh = mesh_terrain(&(Random){0}, 1, 40, 0), *slab = shape_box((Vec3){1, 0.015F, 1});
    for (int degrees = 0; degrees < 90; degrees += 5) {
        Quat tilt = solid_turn((Vec3){1, 0, 0}, (float)degrees * PI / 180);
        Sweep sweep = sweep_of(slab, (Vec3){0, -0.33F, 0}, tilt, QUAT_IDENTITY);
        float height = 0.1F - shape_bounds(slab, (Pose){{0, 0, 0}, tilt}).low.y;
        float fallen = 0.33F * sweep_mesh(&sweep, mesh->mesh, (Position){0, height, 0}, NULL, 1);
        EXPECT(fallen <= 0.1F && fallen >= 0.1F - SWEEP_GAP);
    }
    shape_release(mesh);
    shape_release(slab);
}
END_TEST

TEST_ROUNDS(sliding_and_rolling_over_seams_is_not_stopped, 4) {
    Random random = {_i};
    Shape *mesh = mesh_terrain(&random, 40, 0.25F, 0);
    Shape *shapes[] = {shape_sphere(0.1F), shape_capsule(0.1F, 0.3F), shape_box((Vec3){0.1F, 0.3F, 0.2F}),
                       shape_cylinder(0.1F, 0.3F)};
    Quat lying = solid_turn((Vec3){0, 0, 1}, PI / 2);
    for (int round = 0; round < 1000; round++) {
        Position at = {random_between(&random, -1, 1), random_between(&random, 0.09F, 0.11F),
                       random_between(&random, -1, 1)};
        Vec3 way = {random_between(&random, -3, 3), random_between(&random, -0.003F, 0.003F),
                    random_between(&random, -3, 3)};
        Quat turn = solid_turn(_i == SHAPE_BOX || round % 2 ? UP : (Vec3){1, 0, 0}, random_between(&random, 0, 2.5F));
        Sweep sweep = sweep_of(shapes[_i], way, lying, turn);
        EXPECT(sweep_mesh(&sweep, mesh->mesh, at, NULL, 1) == 1);
    }
    for (int i = 0; i < 4; i++) shape_release(shapes[i]);
    shape_release(mesh);
}
END_TEST

TEST(a_wall_stops_a_sliding_ball_from_the_front_only) {
    Soup soup = {0};
    soup_add_quad(&soup, (Vec3){-9, 0, -9}, (Vec3){-9, 0, 9}, (Vec3){9, 0, 9}, (Vec3){9, 0, -9});
    soup_add_quad(&soup, (Vec3){0, 0, -5}, (Vec3){0, 0, 5}, (Vec3){0, 2, 5}, (Vec3){0, 2, -5});
    Shape *mesh = soup_build(&soup), *ball = shape_sphere(0.02F);
    Sweep sweep = sweep_of(ball, (Vec3){5, 0, 0}, QUAT_IDENTITY, QUAT_IDENTITY);
    EXPECT_NEAR(5 * sweep_mesh(&sweep, mesh->mesh, (Position){-2, 0.019, 0}, NULL, 1), 1.98 - SWEEP_GAP / 2,
                SWEEP_GAP / 2);
    sweep.translation.x = -5;
    EXPECT(sweep_mesh(&sweep, mesh->mesh, (Position){2, 0.019, 0}, NULL, 1) == 1);
    shape_release(mesh);
    shape_release(ball);
}
END_TEST

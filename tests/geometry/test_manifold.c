// The contacts that stacks, piles and floors depend on.
#include "daemon/geometry/clip.h"
#include "tests/geometry/solids.h"

#define MARGIN 0.02F
#define HALF_CUBE ((Vec3){0.5F, 0.5F, 0.5F})
#define DOWN ((Vec3){0, -1, 0})

static Manifold touch(const Shape *a, Quat turn_a, const Shape *b, Pose pose_b) {
    Manifold manifold;
    collide_convex(&(Placed){a, {{0, 0, 0}, turn_a}}, &(Placed){b, pose_b}, MARGIN, &(CollideCache){0}, &manifold);
    return manifold;
}

static Pose at(float x, float y, float z) {
    return (Pose){{x, y, z}, QUAT_IDENTITY};
}

static Shape *cube(int as_hull) {
    return as_hull ? solid_box_hull(HALF_CUBE) : shape_box(HALF_CUBE);
}

static Quat wobble(Random *random, float radians) {
    Vec3 axis = solid_direction(random);
    return solid_turn(axis, random_between(random, 0, radians));
}

static bool has_point(const Manifold *manifold, Vec3 position, float tolerance) {
    for (uint32_t i = 0; i < manifold->count; i++)
        if (vec_length(vec_sub(manifold->points[i].position, position)) <= tolerance) return true;
    return false;
}

TEST_ROUNDS(stacked_cubes_keep_their_four_corners, 2) {
    Random random = {1};
    Shape *shape = cube(_i);
    for (int trial = 0; trial < 2000; trial++) {
        float unrest = trial ? 1e-4F : 0, shift = trial % 2 ? 0.5F : 0;
        Vec3 centre = vec_add_scaled((Vec3){shift, -1, 0}, solid_direction(&random), unrest);
        Quat upper = wobble(&random, unrest), lower = wobble(&random, unrest);
        Manifold manifold = touch(shape, upper, shape, (Pose){centre, lower});
        EXPECT(manifold.count == 4);
        EXPECT_VEC(manifold.normal, DOWN, 2e-4);
        for (int i = 0; i < 4; i++)
            EXPECT(has_point(&manifold, (Vec3){i & 1 ? 0.5F : shift - 0.5F, -0.5F, i & 2 ? 0.5F : -0.5F}, 1e-3F));
    }
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(flush_neighbours_never_give_a_slanted_normal, 2) {
    Random random = {2};
    Shape *shape = cube(_i);
    for (int trial = 0; trial < 27 * 200; trial++) {
        int x = trial % 3 - 1, y = trial / 3 % 3 - 1, z = trial / 9 % 3 - 1;
        float unrest = trial < 27 ? 0 : powf(10, random_between(&random, -7, -4.3F));
        Vec3 centre = vec_add_scaled((Vec3){(float)x, (float)y, (float)z}, solid_direction(&random), unrest);
        Quat own = wobble(&random, unrest), other = wobble(&random, unrest);
        Manifold manifold = touch(shape, own, shape, (Pose){centre, other});
        if (x * x + y * y + z * z == 1) EXPECT(manifold.count == 4);
        if (!manifold.count) continue;
        Vec3 size = vec_abs(manifold.normal);
        EXPECT_NEAR(float_max(size.x, float_max(size.y, size.z)), 1, 1e-6);
    }
    shape_release(shape);
}
END_TEST

TEST(a_box_sliding_onto_the_next_tile_meets_only_its_top) {
    Shape *box = cube(false), *tile = shape_box((Vec3){1, 1, 1});
    for (int step = -300; step < 300; step++) {
        float overlap = (float)step * 1e-4F;
        Manifold manifold = touch(box, QUAT_IDENTITY, tile, at(1.5F - overlap, -1.4998F, 0.2F));
        if (overlap > 0.002F) EXPECT(manifold.count == 4);
        if (manifold.count) EXPECT_VEC(manifold.normal, DOWN, 1e-6);
    }
    Manifold kerb = touch(box, QUAT_IDENTITY, tile, at(1.51F, -1.495F, 0.2F));
    EXPECT(kerb.count == 4);
    EXPECT_VEC(kerb.normal, ((Vec3){1, 0, 0}), 1e-6);
    shape_release(box);
    shape_release(tile);
}
END_TEST

TEST_ROUNDS(a_twisted_cube_rests_on_the_same_wide_four_each_tick, 2) {
    Random random = {3};
    Shape *shape = cube(_i);
    Quat twist = solid_turn(DOWN, PI / 4);
    Manifold first = touch(shape, twist, shape, at(0, -0.9999F, 0));
    EXPECT(first.count == 4);
    // Every other corner of the octagon makes a square about its middle.
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) sum = vec_add(sum, first.points[i].position);
    EXPECT_VEC(vec_scale(sum, 0.25F), ((Vec3){0, -0.5F, 0}), 1e-3);
    for (int trial = 0; trial < 500; trial++) {
        Manifold next = touch(shape, quat_multiply(wobble(&random, 1e-5F), twist), shape, at(0, -0.9999F, 0));
        for (int i = 0; i < 4; i++) EXPECT(has_point(&next, first.points[i].position, 1e-3F));
    }
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(crossed_edges_meet_at_one_point, 2) {
    Shape *shape = cube(_i);
    Pose lower = {{0.1F, 0.01F - sqrtf(2), 0.2F}, solid_turn((Vec3){0, 0, 1}, PI / 4)};
    Manifold manifold = touch(shape, solid_turn((Vec3){1, 0, 0}, PI / 4), shape, lower);
    EXPECT(manifold.count == 1);
    EXPECT_VEC(manifold.normal, DOWN, 1e-6);
    EXPECT_NEAR(manifold.points[0].separation, -0.01, 1e-6);
    EXPECT_VEC(manifold.points[0].position, ((Vec3){0.1F, 0.005F - sqrtf(0.5F), 0}), 1e-6);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_lying_capsule_has_two_points, 2) {
    Shape *capsule = shape_capsule(0.1F, 0.4F), *block = cube(_i);
    Quat along_x = solid_turn((Vec3){0, 0, 1}, PI / 2);
    Manifold on_face = touch(capsule, along_x, block, at(0.3F, -0.6F, 0));
    EXPECT(on_face.count == 2);
    EXPECT(has_point(&on_face, (Vec3){-0.2F, -0.1F, 0}, 1e-5F) && has_point(&on_face, (Vec3){0.4F, -0.1F, 0}, 1e-5F));

    Manifold on_edge = touch(capsule, along_x, block, at(0.3F, -0.58F, 0.56F));
    EXPECT(on_edge.count == 2);
    EXPECT_VEC(on_edge.normal, ((Vec3){0, -0.8F, 0.6F}), 1e-5);
    EXPECT(has_point(&on_edge, (Vec3){-0.2F, -0.08F, 0.06F}, 1e-5F));

    Manifold on_capsule = touch(capsule, along_x, capsule, (Pose){{0.3F, -0.2F, 0}, along_x});
    EXPECT(on_capsule.count == 2);
    EXPECT_VEC(on_capsule.normal, DOWN, 1e-5);
    EXPECT(has_point(&on_capsule, (Vec3){-0.1F, -0.1F, 0}, 1e-5F) &&
           has_point(&on_capsule, (Vec3){0.4F, -0.1F, 0}, 1e-5F));

    EXPECT(touch(capsule, QUAT_IDENTITY, block, at(0, -1, 0)).count == 1);
    EXPECT(touch(capsule, QUAT_IDENTITY, capsule, at(0, -1, 0)).count == 1);
    shape_release(capsule);
    shape_release(block);
}
END_TEST

TEST(the_largest_faces_clip_each_other) {
    Vec3 points[HULL_MAX_VERTICES] = {{0, 1, 0}};
    for (int i = 1; i < HULL_MAX_VERTICES; i++) {
        float angle = 2 * PI * (float)i / (HULL_MAX_VERTICES - 1);
        points[i] = (Vec3){cosf(angle), 0, sinf(angle)};
    }
    Shape *cone = shape_hull(points, HULL_MAX_VERTICES, &(ShapeError){0});
    Pose upside_down = {{0.001F, 0.005F, 0}, solid_turn((Vec3){0, 0, 1}, PI)};
    Manifold manifold = touch(cone, QUAT_IDENTITY, cone, upside_down);
    EXPECT(manifold.count == 4);
    EXPECT_VEC(manifold.normal, DOWN, 1e-5);
    for (int i = 0; i < 4; i++) {
        EXPECT_NEAR(manifold.points[i].separation, -0.005, 1e-5);
        EXPECT_NEAR(vec_length(manifold.points[i].position), 1, 0.002);
    }
    shape_release(cone);
}
END_TEST

TEST(reduction_keeps_the_deepest_point_and_the_ends_of_a_line) {
    ManifoldPoint points[6];
    for (int i = 0; i < 6; i++) points[i] = (ManifoldPoint){{(float)i, 0, 0}, i == 2 ? -0.01F : 0};
    Manifold manifold = {.normal = DOWN};
    manifold_reduce(&manifold, points, 6);
    EXPECT(manifold.count == 3);
    EXPECT(has_point(&manifold, points[2].position, 0));
    EXPECT(has_point(&manifold, points[0].position, 0) && has_point(&manifold, points[5].position, 0));
}
END_TEST

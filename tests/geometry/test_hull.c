#include "daemon/geometry/hull.h"
#include "tests/geometry/solids.h"

#include <string.h>

static Vec3 points[HULL_MAX_POINTS + 1];

static void expect_refusal(uint32_t count, bool over_limit, const char *words) {
    ShapeError error;
    EXPECT(!shape_hull(points, count, &error));
    EXPECT(error.over_limit == over_limit && strcmp(error.field, "points") == 0);
    ck_assert_msg(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
}

static void expect_closed_and_convex(const Hull *hull, float tolerance) {
    EXPECT(hull->vertex_count + hull->face_count == hull->edge_count + 2);
    for (uint32_t face = 0; face < hull->face_count; face++) {
        for (uint32_t i = 0; i < hull->vertex_count; i++)
            EXPECT(plane_height(hull->planes[face], hull->vertices[i]) <= 0);
        for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; i++)
            EXPECT_NEAR(plane_height(hull->planes[face], hull->vertices[hull->face_vertices[i]]), 0, tolerance);
    }
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        HullEdge edge = hull->edges[i];
        EXPECT(edge.left != edge.right && edge.tail != edge.head);
        EXPECT_NEAR(plane_height(hull->planes[edge.left], hull->vertices[edge.tail]), 0, tolerance);
        EXPECT_NEAR(plane_height(hull->planes[edge.right], hull->vertices[edge.head]), 0, tolerance);
    }
}

// Builds a sound hull that the points are no more than `outside` out of.
static Shape *build(uint32_t count, float tolerance, float outside) {
    ShapeError error;
    Shape *shape = shape_hull(points, count, &error);
    if (!shape) ck_abort_msg("%s", error.message);
    const Hull *hull = shape->hull;
    expect_closed_and_convex(hull, tolerance);
    for (uint32_t i = 0; i < count; i++)
        EXPECT(plane_height(hull->planes[hull_face_under(hull, points[i])], points[i]) <= outside);
    return shape;
}

TEST(sets_without_volume_are_refused) {
    for (uint32_t count = 0; count < 4; count++) expect_refusal(count, false, "at least 4 points");
    expect_refusal(10, false, "one place");
    memcpy(points, (Vec3[]){{0, 0, 0}, {1e-23F, 0, 0}, {0, 1e-23F, 0}, {0, 0, 1e-23F}}, 4 * sizeof(Vec3));
    expect_refusal(4, false, "one place");

    Random random = {1};
    Pose pose = {{5, 6, 7}, solid_rotation(&random)};
    for (int i = 0; i < 100; i++) points[i] = pose_apply(pose, (Vec3){(float)i, 0, 0});
    expect_refusal(100, false, "one line");
    for (int i = 0; i < 100; i++) points[i] = pose_apply(pose, vec_multiply(solid_direction(&random), (Vec3){1, 0, 1}));
    expect_refusal(100, false, "one plane");
}
END_TEST

TEST(limits_are_named) {
    expect_refusal(HULL_MAX_POINTS + 1, true, "100000");
    points[2].y = 3e38F;
    expect_refusal(4, true, "point 2");
}
END_TEST

TEST(repeated_corners_make_one_cube) {
    for (int i = 0; i < 800; i++) points[i] = (Vec3){(float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2 & 1)};
    Shape *cube = build(800, 0, 0);
    EXPECT_NEAR(shape_mass(cube).volume, 1, 1e-6);
    EXPECT(cube->hull->vertex_count == 8 && cube->hull->face_count == 6);
    shape_release(cube);
}
END_TEST

TEST(a_turned_lattice_has_six_faces) {
    Random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        Pose pose = {vec_scale(solid_direction(&random), (float)(trial % 10)), QUAT_IDENTITY};
        if (trial) pose.rotation = solid_rotation(&random);
        uint32_t count = 0;
        for (int x = 0; x <= 4; x++)
            for (int y = 0; y <= 4; y++)
                for (int z = 0; z <= 4; z++)
                    points[count++] = pose_apply(pose, (Vec3){(float)x / 4, (float)y / 4, (float)z / 4});
        Shape *cube = build(count, 1e-5F, 1e-5F);
        EXPECT(cube->hull->vertex_count == 8 && cube->hull->face_count == 6);
        EXPECT_NEAR(shape_mass(cube).volume, 1, 1e-5);
        shape_release(cube);
    }
}
END_TEST

TEST(a_prism_keeps_its_caps_whole) {
    Quat turn = solid_turn((Vec3){1, 2, 3}, 1);
    for (int i = 0; i < 128; i++) {
        float angle = (float)(i % 64) * PI / 32;
        points[i] = quat_rotate(turn, (Vec3){cosf(angle), i < 64 ? 0 : 1, sinf(angle)});
    }
    Shape *prism = build(128, 1e-5F, 1e-5F);
    EXPECT(prism->hull->vertex_count == 128 && prism->hull->face_count == 66);
    EXPECT_NEAR(shape_mass(prism).volume, 32 * sin(M_PI / 32), 1e-5);
    shape_release(prism);
}
END_TEST

TEST_ROUNDS(a_dense_ball_keeps_the_points_that_matter, 2) {
    Random random = {3};
    uint32_t count = _i ? HULL_MAX_POINTS : 5000;
    for (uint32_t i = 0; i < count; i++) points[i] = solid_direction(&random);
    Shape *ball = build(count, 1e-5F, 0.02F);
    EXPECT(ball->hull->vertex_count == HULL_MAX_VERTICES);
    EXPECT_NEAR(shape_mass(ball).volume, 4 * M_PI / 3, 0.03 * 4 * M_PI / 3);
    shape_release(ball);
}
END_TEST

// Points on a coarse lattice, shaken by about as much as the builder overlooks.
static uint32_t scatter(Random *random, float scale) {
    uint32_t count = 20 + random_below(random, 200);
    float shake = powf(10, random_between(random, -8, -3)), squash = powf(10, random_between(random, -2, 0));
    Quat turn = solid_rotation(random);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 p = vec_scale(solid_direction(random), 2.4F);
        p = (Vec3){roundf(p.x) / 4, roundf(p.y) / 4 * squash, roundf(p.z) / 4};
        points[i] = vec_scale(quat_rotate(turn, vec_add_scaled(p, solid_direction(random), shake)), scale);
    }
    return count;
}

TEST(nearly_coplanar_sets_make_sound_hulls_that_build_again_alike) {
    Random random = {4};
    for (int trial = 0; trial < 500; trial++) {
        float scale = powf(10, random_between(&random, -1, 4));
        Shape *shape = build(scatter(&random, scale), 2e-5F * scale, 2e-5F * scale);
        ShapeSurface surface = shape_surface(shape);
        for (uint32_t i = 0; i < surface.vertex_count; i++) points[i] = surface.vertices[surface.vertex_count - 1 - i];
        Shape *again = shape_hull(points, surface.vertex_count, &(ShapeError){0});
        EXPECT(again->digest == shape->digest);
        shape_release(shape);
        shape_release(again);
    }
}
END_TEST

#include "tests/geometry/solids.h"

static void expect_mass(Shape *shape, double volume, double x, double y, double z) {
    ShapeMass mass = shape_mass(shape);
    EXPECT_NEAR(mass.volume, volume, 1e-5 * volume);
    EXPECT_VEC(mass.inertia.x, ((Vec3){(float)(volume * x), 0, 0}), 1e-5 * volume * x);
    EXPECT_VEC(mass.inertia.y, ((Vec3){0, (float)(volume * y), 0}), 1e-5 * volume * y);
    EXPECT_VEC(mass.inertia.z, ((Vec3){0, 0, (float)(volume * z)}), 1e-5 * volume * z);
    shape_release(shape);
}

TEST(known_solids_have_their_textbook_inertia) {
    expect_mass(shape_sphere(2), 32 * M_PI / 3, 1.6, 1.6, 1.6);
    expect_mass(shape_capsule(2, 0), 32 * M_PI / 3, 1.6, 1.6, 1.6);
    expect_mass(shape_cylinder(2, 1.5F), 12 * M_PI, 1.75, 2, 1.75);
    expect_mass(shape_box((Vec3){0.5F, 1, 1.5F}), 6, 13 / 12.0, 10 / 12.0, 5 / 12.0);
    expect_mass(solid_box_hull((Vec3){0.5F, 1, 1.5F}), 6, 13 / 12.0, 10 / 12.0, 5 / 12.0);

    // A pyramid of side a and height h has a^2 / 10 about its axis, and a^2 / 20 + 3 h^2 / 80 across it.
    const Vec3 points[5] = {{99, 0, -1}, {101, 0, -1}, {101, 0, 1}, {99, 0, 1}, {100, 4, 0}};
    Shape *pyramid = shape_hull(points, 5, &(ShapeError){0});
    EXPECT_VEC(pyramid->centroid, ((Vec3){100, 1, 0}), 1e-5);
    EXPECT_NEAR(pyramid->outer_radius, 3, 1e-5);
    EXPECT_NEAR(pyramid->inner_radius, 3 / sqrt(17), 1e-5);
    expect_mass(pyramid, 16 / 3.0, 0.8, 0.4, 0.8);
}
END_TEST

TEST(a_capsule_weighs_as_much_as_its_slices) {
    enum { SLICES = 20000 };
    double radius = 0.25, half = 0.75, volume = 0, along = 0, across = 0, step = 2 * (radius + half) / SLICES;
    for (int i = 0; i < SLICES; i++) {
        double y = (i + 0.5) * step - radius - half, beyond = fmax(fabs(y) - half, 0);
        double squared = radius * radius - beyond * beyond, disc = M_PI * squared * step;
        volume += disc;
        along += disc * squared / 2;
        across += disc * (squared / 4 + y * y);
    }
    expect_mass(shape_capsule(0.25F, 0.75F), volume, across / volume, along / volume, across / volume);
}
END_TEST

TEST(a_turned_hull_has_the_turned_inertia) {
    Random random = {1};
    Shape *box = shape_box((Vec3){0.5F, 1, 1.5F});
    Pose pose = {{3, -2, 1}, solid_rotation(&random)};
    Vec3 points[8];
    for (int i = 0; i < 8; i++) points[i] = pose_apply(pose, shape_surface(box).vertices[i]);
    Shape *hull = shape_hull(points, 8, &(ShapeError){0});
    Mat3 turn = mat_from_quat(pose.rotation), inertia = shape_mass(hull).inertia;
    Mat3 right = mat_multiply(turn, mat_multiply(shape_mass(box).inertia, mat_transpose(turn)));
    EXPECT_VEC(hull->centroid, pose.position, 1e-5);
    EXPECT_VEC(inertia.x, right.x, 1e-4);
    EXPECT_VEC(inertia.y, right.y, 1e-4);
    EXPECT_VEC(inertia.z, right.z, 1e-4);
    shape_release(box);
    shape_release(hull);
}
END_TEST

TEST_ROUNDS(bounds_are_tight_and_radii_are_true, SOLID_TYPES) {
    Random random = {(uint64_t)_i};
    Shape dot = {.type = SHAPE_SPHERE};
    Placed origin = {&dot, POSE_IDENTITY};
    for (int trial = 0; trial < 50; trial++) {
        Shape *shape = solid_random(&random, solid_type(_i));
        Placed placed = {shape, {solid_direction(&random), QUAT_IDENTITY}};
        placed.pose.rotation = solid_rotation(&random);
        Bounds bounds = shape_bounds(shape, placed.pose);
        const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int i = 0; i < 3; i++) {
            EXPECT_NEAR(vec_dot(bounds.low, axes[i]), solid_separation_along(&origin, &placed, precise_from(axes[i])),
                        1e-5);
            EXPECT_NEAR(vec_dot(bounds.high, axes[i]), -solid_separation_along(&placed, &origin, precise_from(axes[i])),
                        1e-5);
        }
        Vec3 centroid = pose_apply(placed.pose, shape->centroid);
        EXPECT_NEAR(solid_height(&placed, centroid), -shape->inner_radius, 1e-5);
        EXPECT(solid_height(&placed, vec_add_scaled(centroid, solid_direction(&random), shape->outer_radius)) > -1e-5);
        shape_release(shape);
    }
}
END_TEST

TEST(digests_tell_shapes_apart) {
    enum { KINDS = 9 };
    Shape *shapes[2][KINDS];
    for (int copy = 0; copy < 2; copy++) {
        shapes[copy][0] = shape_sphere(1);
        shapes[copy][1] = shape_capsule(1, copy ? 0.0F : -0.0F);
        shapes[copy][2] = shape_capsule(1, 2);
        shapes[copy][3] = shape_capsule(2, 1);
        shapes[copy][4] = shape_box((Vec3){1, 2, 3});
        shapes[copy][5] = shape_box((Vec3){1, 3, 2});
        shapes[copy][6] = solid_box_hull((Vec3){1, 2, 3});
        shapes[copy][7] = shape_cylinder(1, 2);
        shapes[copy][8] = shape_cylinder(2, 1);
    }
    for (int i = 0; i < KINDS; i++)
        for (int k = 0; k < KINDS; k++) EXPECT((shapes[0][i]->digest == shapes[1][k]->digest) == (i == k));
    for (int i = 0; i < 2 * KINDS; i++) shape_release(shapes[i / KINDS][i % KINDS]);
}
END_TEST

TEST(a_shape_lasts_until_its_last_release) {
    Shape *box = shape_box((Vec3){1, 1, 1}), *held = shape_retain(box);
    shape_release(box);
    EXPECT(held->references == 1 && shape_surface(held).triangle_count == 12);
    shape_release(held);
}
END_TEST

#include "daemon/geometry/cast.h"
#include "tests/geometry/solids.h"

// Each reaches 1 m along X from its centre.
static Shape *two_metres_wide(ShapeType type) {
    if (type == SHAPE_SPHERE) return shape_sphere(1);
    if (type == SHAPE_CAPSULE) return shape_capsule(1, 0.5F);
    if (type == SHAPE_CYLINDER) return shape_cylinder(1, 1);
    return type == SHAPE_BOX ? shape_box((Vec3){1, 1, 1}) : solid_box_hull((Vec3){1, 1, 1});
}

TEST_ROUNDS(a_ray_from_inside_hits_at_once, SOLID_TYPES) {
    Shape *shape = two_metres_wide(solid_type(_i));
    RayHit hit;
    EXPECT(ray_cast_shape(shape, &(Ray){{0, 0, 0}, {0, 0, 1}, 10}, &hit));
    EXPECT(hit.started_inside && hit.distance == 0);
    EXPECT_NEAR(vec_length(hit.normal), 1, 1e-6);
    EXPECT(ray_cast_shape(shape, &(Ray){{-0.7, 0, 0}, {0, 0, 1}, 10}, &hit));
    EXPECT_VEC(hit.normal, ((Vec3){-1, 0, 0}), 1e-6);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_ray_ends_where_it_is_told_and_leaves_a_surface_freely, SOLID_TYPES) {
    Shape *shape = two_metres_wide(solid_type(_i));
    RayHit hit;
    EXPECT(!ray_cast_shape(shape, &(Ray){{5, 0, 0}, {-1, 0, 0}, 3.999F}, &hit));
    EXPECT(ray_cast_shape(shape, &(Ray){{5, 0, 0}, {-1, 0, 0}, 4}, &hit) && hit.distance == 4);
    EXPECT(!ray_cast_shape(shape, &(Ray){{5, 0, 0}, {1, 0, 0}, INFINITY}, &hit));
    EXPECT(!ray_cast_shape(shape, &(Ray){{1, 0, 0}, {1, 0, 0}, INFINITY}, &hit));
    EXPECT(ray_cast_shape(shape, &(Ray){{1, 0, 0}, {-1, 0, 0}, 1}, &hit) && hit.distance == 0 && !hit.started_inside);
    EXPECT(ray_cast_shape(shape, &(Ray){{0, 5, 0}, {0, -1, 0}, 10}, &hit));
    EXPECT_NEAR(hit.distance, 5 - shape->bounds.high.y, 1e-6);
    shape_release(shape);
}
END_TEST

TEST_ROUNDS(a_ray_from_far_off_tells_a_tenth_of_a_millimetre, SOLID_TYPES) {
    Shape *shape = two_metres_wide(solid_type(_i));
    RayHit hit;
    EXPECT(!ray_cast_shape(shape, &(Ray){{1.0001, 0, 1e6}, {0, 0, -1}, INFINITY}, &hit));
    EXPECT(ray_cast_shape(shape, &(Ray){{0.9999, 0, 1e6}, {0, 0, -1}, INFINITY}, &hit));
    EXPECT_VEC(hit.normal, (shape->hull ? (Vec3){0, 0, 1} : (Vec3){0.9999F, 0, 0.0141418F}), 1e-6);
    shape_release(shape);
}
END_TEST

// Steps by the distance to the shape, which cannot pass through it. Returns infinity for a miss.
static float march(const Placed *placed, Vec3 origin, Vec3 direction) {
    for (float distance = 0; distance < 4;) {
        double height = solid_height(placed, vec_add_scaled(origin, direction, distance));
        if (height < 0) return distance;
        distance += float_max((float)height, 1e-4F);
    }
    return INFINITY;
}

TEST_ROUNDS(rays_match_marching, SOLID_TYPES) {
    Random random = {(uint64_t)_i};
    int hits = 0;
    for (int trial = 0; trial < 300; trial++) {
        Shape *shape = solid_random(&random, solid_type(_i));
        Placed placed = {shape, POSE_IDENTITY};
        Vec3 origin = vec_scale(solid_direction(&random), 0.2F + 0.005F * (float)trial);
        Vec3 direction = vec_normalize(vec_sub(vec_scale(solid_direction(&random), 0.4F), origin));
        float right = march(&placed, origin, direction);
        RayHit hit;
        EXPECT(ray_cast_shape(shape, &(Ray){precise_from(origin), direction, 4}, &hit) == !isinf(right));
        if (!isinf(right)) {
            hits++;
            EXPECT_NEAR(hit.distance, right, 1.1e-4);
            EXPECT(hit.started_inside == (right == 0));
            Vec3 point = vec_add_scaled(origin, direction, hit.distance);
            Vec3 above = vec_add_scaled(point, hit.normal, 1 - (float)solid_height(&placed, point));
            EXPECT_NEAR(solid_height(&placed, above), 1, 1e-5);
        }
        shape_release(shape);
    }
    EXPECT(hits > 50);
}
END_TEST

TEST_ROUNDS(a_ray_along_a_face_hits_only_if_it_is_not_above_it, 4) {
    Shape *shape = two_metres_wide(_i % 2 ? SHAPE_BOX : SHAPE_HULL);
    Vec3 along = _i < 2 ? (Vec3){-1, 0, 0} : (Vec3){-1, -0.0F, -0.0F};
    RayHit hit;
    for (int side = -1; side <= 1; side += 2) {
        EXPECT(!ray_cast_shape(shape, &(Ray){{5, side * 1.000001, 0}, along, INFINITY}, &hit));
        EXPECT(!ray_cast_shape(shape, &(Ray){{0, side, 0}, along, INFINITY}, &hit));
        EXPECT(ray_cast_shape(shape, &(Ray){{5, side, 0}, along, INFINITY}, &hit) && hit.distance == 4);
        EXPECT_VEC(hit.normal, ((Vec3){1, 0, 0}), 0);
    }
    shape_release(shape);
}
END_TEST

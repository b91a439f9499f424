#include "daemon/geometry/shape.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/box.h"
#include "daemon/geometry/mesh.h"

#include <stdlib.h>
#include <string.h>

static uint64_t digest_add(uint64_t digest, Vec3 v) {
    // Adding zero turns -0 into 0.
    const float values[3] = {v.x + 0.0F, v.y + 0.0F, v.z + 0.0F};
    uint32_t words[3];
    memcpy(words, values, sizeof words);
    for (int i = 0; i < 3; i++) {
        digest = (digest ^ words[i]) * 0x9e3779b97f4a7c15U;
        digest ^= digest >> 29;
    }
    return digest;
}

static Shape *shape_allocate(ShapeType type) {
    Shape *shape = memory_allocate(1, sizeof *shape);
    shape->type = type;
    shape->digest = digest_add(1, (Vec3){(float)type, 0, 0});
    atomic_init(&shape->references, 1);
    return shape;
}

static Shape *round_shape(ShapeType type, float radius, float half_height) {
    Shape *shape = shape_allocate(type);
    shape->radius = shape->inner_radius = radius;
    shape->half_height = half_height;
    shape->outer_radius = radius + half_height;
    shape->bounds = shape_bounds(shape, POSE_IDENTITY);
    shape->digest = digest_add(shape->digest, (Vec3){radius, half_height, 0});
    return shape;
}

Shape *shape_sphere(float radius) {
    return round_shape(SHAPE_SPHERE, radius, 0);
}

Shape *shape_capsule(float radius, float half_height) {
    return round_shape(SHAPE_CAPSULE, radius, half_height);
}

Shape *shape_cylinder(float radius, float half_height) {
    Shape *shape = shape_allocate(SHAPE_CYLINDER);
    shape->cylinder_radius = radius;
    shape->half_height = half_height;
    shape->inner_radius = float_min(radius, half_height);
    shape->outer_radius = sqrtf(radius * radius + half_height * half_height);
    shape->bounds = shape_bounds(shape, POSE_IDENTITY);
    shape->digest = digest_add(shape->digest, (Vec3){radius, half_height, 0});
    return shape;
}

Shape *shape_box(Vec3 half_extents) {
    Shape *shape = shape_allocate(SHAPE_BOX);
    shape->half_extents = half_extents;
    shape->hull = box_hull_create(half_extents);
    shape->bounds = (Bounds){vec_negate(half_extents), half_extents};
    shape->inner_radius = float_min(half_extents.x, float_min(half_extents.y, half_extents.z));
    shape->outer_radius = vec_length(half_extents);
    shape->digest = digest_add(shape->digest, half_extents);
    return shape;
}

Shape *shape_hull(const Vec3 *points, uint32_t count, ShapeError *error) {
    Hull *hull = hull_build(points, count, error);
    if (!hull) return NULL;
    Shape *shape = shape_allocate(SHAPE_HULL);
    shape->hull = hull;
    shape->bounds = shape_bounds(shape, POSE_IDENTITY);
    shape->centroid = hull->centroid;
    shape->inner_radius = hull->inner_radius;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        shape->outer_radius = float_max(shape->outer_radius, vec_length(vec_sub(hull->vertices[i], hull->centroid)));
        shape->digest = digest_add(shape->digest, hull->vertices[i]);
    }
    return shape;
}

Shape *shape_retain(Shape *shape) {
    // The caller already holds a reference, so there is nothing to order.
    atomic_fetch_add_explicit(&shape->references, 1, memory_order_relaxed);
    return shape;
}

void shape_release(Shape *shape) {
    // Each holder's reads come before the last holder's free.
    if (!shape || atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) != 1) return;
    if (shape->mesh) mesh_destroy(shape->mesh);
    free(shape->hull);
    free(shape);
}

void shape_exchange(Shape *old, Shape *next) {
    if (old == next) return;
    if (next) shape_retain(next);
    shape_release(old);
}

static ShapeMass principal_mass(double volume, double x, double y, double z) {
    return (ShapeMass){(float)volume, {{(float)x, 0, 0}, {0, (float)y, 0}, {0, 0, (float)z}}};
}

// A cylinder and two half balls, whose centroids are 3r/8 beyond its ends.
static ShapeMass round_mass(double r, double h) {
    double ball = 4 * M_PI / 3 * r * r * r, cylinder = 2 * M_PI * r * r * h;
    double along = (0.4 * ball + 0.5 * cylinder) * r * r;
    double across = ball * (0.4 * r * r + h * h + 0.75 * r * h) + cylinder * (r * r / 4 + h * h / 3);
    return principal_mass(ball + cylinder, across, along, across);
}

static ShapeMass cylinder_mass(double r, double h) {
    double volume = 2 * M_PI * r * r * h, across = volume * (r * r / 4 + h * h / 3);
    return principal_mass(volume, across, volume * r * r / 2, across);
}

static ShapeMass box_mass(double x, double y, double z) {
    double volume = 8 * x * y * z, third = volume / 3;
    return principal_mass(volume, third * (y * y + z * z), third * (x * x + z * z), third * (x * x + y * y));
}

ShapeMass shape_mass(const Shape *shape) {
    switch (shape->type) {
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE: return round_mass(shape->radius, shape->half_height);
    case SHAPE_CYLINDER: return cylinder_mass(shape->cylinder_radius, shape->half_height);
    case SHAPE_BOX: return box_mass(shape->half_extents.x, shape->half_extents.y, shape->half_extents.z);
    case SHAPE_HULL: return shape->hull->mass;
    default: break;
    }
    return (ShapeMass){0};
}

static Bounds bounds_around(Vec3 centre, Vec3 half) {
    return (Bounds){vec_sub(centre, half), vec_add(centre, half)};
}

static Vec3 turned_half_extents(Mat3 turn, Vec3 half) {
    return mat_apply((Mat3){vec_abs(turn.x), vec_abs(turn.y), vec_abs(turn.z)}, half);
}

static Bounds hull_bounds(const Hull *hull, Pose pose) {
    Mat3 turn = mat_from_quat(pose.rotation);
    Vec3Quad low = quad_transform(&turn, pose.position, hull->vertex_quads[0]), high = low;
    for (uint32_t i = 1; i < quads_for(hull->vertex_count); i++) {
        Vec3Quad p = quad_transform(&turn, pose.position, hull->vertex_quads[i]);
        low = (Vec3Quad){quad_min(low.x, p.x), quad_min(low.y, p.y), quad_min(low.z, p.z)};
        high = (Vec3Quad){quad_max(high.x, p.x), quad_max(high.y, p.y), quad_max(high.z, p.z)};
    }
    return (Bounds){{quad_least(low.x), quad_least(low.y), quad_least(low.z)},
                    {quad_greatest(high.x), quad_greatest(high.y), quad_greatest(high.z)}};
}

// A rim reaches along each axis by the radius times the sine of that axis's angle with the cylinder's.
static Vec3 cylinder_half_extents(const Shape *shape, Vec3 axis) {
    Vec3 squares = vec_multiply(axis, axis);
    Vec3 sines = {sqrtf(squares.y + squares.z), sqrtf(squares.z + squares.x), sqrtf(squares.x + squares.y)};
    return vec_add_scaled(vec_scale(sines, shape->cylinder_radius), vec_abs(axis), shape->half_height);
}

Bounds shape_bounds(const Shape *shape, Pose pose) {
    Vec3 ball = {shape->radius, shape->radius, shape->radius};
    switch (shape->type) {
    case SHAPE_SPHERE: return bounds_around(pose.position, ball);
    case SHAPE_CAPSULE:
        return bounds_around(pose.position,
                             vec_add_scaled(ball, vec_abs(mat_from_quat(pose.rotation).y), shape->half_height));
    case SHAPE_BOX:
        return bounds_around(pose.position, turned_half_extents(mat_from_quat(pose.rotation), shape->half_extents));
    case SHAPE_CYLINDER:
        return bounds_around(pose.position, cylinder_half_extents(shape, mat_from_quat(pose.rotation).y));
    case SHAPE_HULL: return hull_bounds(shape->hull, pose);
    default: break;
    }
    Vec3 half = vec_max(vec_sub(shape->bounds.high, shape->centroid), vec_sub(shape->centroid, shape->bounds.low));
    return bounds_around(pose_apply(pose, shape->centroid), turned_half_extents(mat_from_quat(pose.rotation), half));
}

ShapeSurface shape_surface(const Shape *shape) {
    if (shape->mesh) return mesh_surface(shape->mesh);
    const Hull *hull = shape->hull;
    if (!hull) return (ShapeSurface){0};
    return (ShapeSurface){hull->vertices, hull->corners, hull->vertex_count, hull->triangle_count};
}

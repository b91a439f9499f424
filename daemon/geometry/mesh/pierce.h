// A ray against triangles, after Woop, Benthin and Wald's watertight test: each vertex is sheared to one place in a
// plane across the ray, whichever triangle asks, and rounding can then zero an edge's sign but never flip it.
#pragma once

#include "daemon/geometry/mesh.h"
#include "daemon/geometry/precise.h"

typedef struct {
    Position origin;
    Precise across, up, depth; // the rows of the shear
    float max_distance;
    const MaterialSet *hidden;
    MeshRayVisitor *visit;
    void *context;
} Piercing;

// Sets the rows of the shear.
void piercing_aim(Piercing *piercing, Vec3 direction);

// A place in the plane across the ray, which goes through zero.
typedef struct {
    double x, y;
} Sheared;

// Here and below, corners are relative to the ray's origin.
static inline Sheared piercing_shear(const Piercing *piercing, Precise corner) {
    return (Sheared){precise_dot(corner, piercing->across), precise_dot(corner, piercing->up)};
}

static inline double sheared_cross(Sheared a, Sheared b) {
    return a.x * b.y - a.y * b.x;
}

// Whether the ray's line goes through the front of a triangle.
static inline bool sheared_surround(Sheared a, Sheared b, Sheared c) {
    return (int)(sheared_cross(b, c) >= 0) & (sheared_cross(c, a) >= 0) & (sheared_cross(a, b) >= 0);
}

// Negative for a miss.
static inline float piercing_distance(const Piercing *piercing, const Precise p[3]) {
    Sheared a = piercing_shear(piercing, p[0]), b = piercing_shear(piercing, p[1]), c = piercing_shear(piercing, p[2]);
    if (!sheared_surround(a, b, c)) return -1;
    double u = sheared_cross(b, c), v = sheared_cross(c, a), w = sheared_cross(a, b);
    Precise sum = precise_add_scaled(precise_add_scaled(precise_scale(p[0], u), p[1], v), p[2], w);
    double distance = precise_dot(sum, piercing->depth) / (u + v + w);
    return distance >= 0 && (float)distance <= piercing->max_distance ? (float)distance : -1;
}

// Tells the visitor of a hit. The corners are in the mesh's frame, so that a face's normal is the same for every ray.
static inline void piercing_report(Piercing *piercing, float distance, const Precise corners[3], uint32_t triangle,
                                   uint8_t material) {
    Precise area = precise_cross(precise_sub(corners[1], corners[0]), precise_sub(corners[2], corners[0]));
    RayHit hit = {.distance = distance, .normal = precise_round(precise_normalize(area)), .triangle = triangle};
    piercing->max_distance = piercing->visit(piercing->context, &hit, material, piercing->max_distance);
}

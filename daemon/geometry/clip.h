// Cutting a contact patch out of two faces, and choosing the few points that stand for it.
#pragma once

#include "daemon/geometry/collide.h"

typedef struct {
    Vec3 normal;
    float offset;
} Plane;

static inline float plane_height(Plane plane, Vec3 point) {
    return vec_dot(plane.normal, point) - plane.offset;
}

// Keeps what is on or behind a plane, whose normal may have any length, of a convex polygon, a segment or a point.
// `kept` is another array, with room for `count + 1` points. Returns how many it holds.
uint32_t polygon_clip(const Vec3 *points, uint32_t count, Plane plane, Vec3 *kept);

// Sets a manifold's points, given its normal: all of up to four, or else a deepest one and those that span the most
// area with it. Near ties are settled the same way each tick, so that the choice does not flicker.
void manifold_reduce(Manifold *manifold, const ManifoldPoint *points, uint32_t count);

// Collisions and sweeps against any surface that can list its triangles near a box.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/geometry/clip.h"
#include "daemon/geometry/precise.h"
#include "daemon/geometry/quad.h"

// How far the surface turns away at an edge: positive where it is convex, 0 where it is flat, and negative where it is
// concave. Only a convex edge can be touched, and only from between the normals of its two faces.
typedef int16_t Bend;

enum { BEND_RIGHT_ANGLE = 16000, BEND_OPEN = 2 * BEND_RIGHT_ANGLE };

// A bend of less than this many radians counts as flat.
#define FLAT_ANGLE 2e-4F

// The angle is measured around a diamond rather than a circle, which needs no trigonometry.
static inline QuadInt bends_from_angles(Quad cosine, Quad sine) {
    Quad size = (float)BEND_RIGHT_ANGLE * (1 - cosine / (quad_abs(cosine) + quad_abs(sine))) + 1;
    size = quad_min(size, quad_all(BEND_OPEN));
    Quad straight = quad_select(cosine > 0, quad_all(0), quad_all(BEND_OPEN));
    Quad bend = quad_select(quad_abs(sine) < FLAT_ANGLE, straight, quad_select(sine < 0, -size, size));
    return __builtin_convertvector(bend, QuadInt);
}

typedef struct {
    Vec3 corners[3]; // counter-clockwise
    Plane plane;     // unit
    Bend bends[3];   // of the edge from each corner to the next
    uint8_t material;
    uint32_t index;
} Triangle;

// In doubles, the plane of even a vast triangle is exact near the origin.
static inline Plane triangle_plane(Precise a, Precise b, Precise c) {
    Precise area = precise_cross(precise_sub(b, a), precise_sub(c, a));
    Precise normal = precise_scale(area, 1 / sqrt(precise_dot(area, area)));
    return (Plane){precise_round(normal), (float)precise_dot(normal, a)};
}

static inline Bounds triangle_bounds(const Vec3 corners[3]) {
    return (Bounds){vec_min(corners[0], vec_min(corners[1], corners[2])),
                    vec_max(corners[0], vec_max(corners[1], corners[2]))};
}

typedef void TriangleVisitor(void *context, const Triangle *triangle);

// As surface_rises.
typedef bool RiseTest(void *context, Vec3 point, Vec3 normal, float slope, Vec3 facing);

// Everything that it takes or gives is relative to `origin`.
typedef struct TriangleSource {
    // Visits, in a fixed order, each triangle whose bounds overlap `bounds`. The visitor may shrink those as it goes,
    // to be spared most of what they leave out, and may start a search of its own.
    void (*search)(const struct TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context);
    const void *surface;
    Position origin;
    const MaterialSet *hidden; // materials that a search leaves out; an edge that borders one is open
    RiseTest *rises_beyond;    // asks the same of any other surfaces that may adjoin it; or NULL
    void *beyond;
    bool without_bends; // the visitor does not read them, which spares a heightfield half of its work
} TriangleSource;

// Whether a triangle passes through a point and rises from it along `normal`, by more than `slope`. Unless `facing` is
// zero, only triangles that look that way count.
bool surface_rises(const TriangleSource *source, Vec3 point, Vec3 normal, float slope, Vec3 facing);

// m: how far a resting corner may be from the level of its floor.
#define FLOOR_REACH 0.01F

// Whether a triangle lies before a point of a wall with this normal, about level with it and square to the wall.
bool triangle_is_floor_of(const Triangle *triangle, Vec3 point, Vec3 normal);

// Whether a wall of this surface goes no higher than such a floor.
bool wall_ends_at_floor(const TriangleSource *source, Vec3 point, Vec3 normal, Plane floor);

// As collide_mesh and sweep_mesh.
uint32_t triangles_collide(const Placed *a, const TriangleSource *source, float margin,
                           Manifold manifolds[MESH_MANIFOLDS], float *gap);
float triangles_sweep(const Sweep *sweep, const TriangleSource *source, float limit);

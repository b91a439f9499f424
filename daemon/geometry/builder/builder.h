// The steps from a set of points to a hull: wrap them in triangles, then merge those that lie in one plane.
#pragma once

#include "daemon/geometry/hull.h"
#include "daemon/geometry/precise.h"

typedef struct {
    uint8_t corners[3];
} WrapTriangle;

// A closed convex surface. Some vertices may have been swallowed by later ones, and be in no triangle.
typedef struct {
    Vec3 vertices[HULL_MAX_VERTICES];
    WrapTriangle triangles[HULL_MAX_FACES];
    uint32_t vertex_count, triangle_count;
    uint16_t owners[HULL_MAX_VERTICES][HULL_MAX_VERTICES]; // the triangle with a side from one vertex to another
    double tolerance;                                      // points that are nearer than this to a plane lie in it
} Wrap;

// Adds the point that stands out most, again and again, until none is outside or the wrap is full.
// The order of the points makes no difference.
bool wrap_points(Wrap *wrap, const Vec3 *points, uint32_t count, ShapeError *error);

// As in a Hull, but of the wrap's vertices.
typedef struct {
    uint16_t starts[HULL_MAX_FACES + 1];
    uint8_t vertices[2 * HULL_MAX_EDGES];
    uint32_t count;
} Faces;

void wrap_merge(const Wrap *wrap, Faces *faces);

static inline bool vec_precedes(Vec3 a, Vec3 b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Fills `error`, and returns false.
__attribute__((format(printf, 3, 4))) bool hull_refuse(ShapeError *error, bool over_limit, const char *format, ...);

// Contact manifolds. Points carry no feature ids: the solver hands each old impulse to the nearest new point.
#pragma once

#include "daemon/geometry/shape.h"

enum { MANIFOLD_POINTS = 4, MESH_MANIFOLDS = 8 };

typedef struct {
    Vec3 position;    // midway between the two surfaces
    float separation; // along the normal; negative where they overlap
} ManifoldPoint;

typedef struct {
    Vec3 normal; // unit, from the first shape toward the second
    uint32_t count;
    ManifoldPoint points[MANIFOLD_POINTS];
    // These three are for a mesh.
    uint32_t triangle; // the one under the deepest point
    uint8_t material;  // of all its points
    bool on_face;      // the normal is that triangle's own, and not an edge's or a corner's
} Manifold;

// What the last call learned about a pair, to shorten the next. Zero it for a new pair. It holds no padding.
typedef struct {
    uint32_t words[3];
} CollideCache;

// Finds the points where two convex shapes are within `margin`, in the frame that both are placed in.
// With some, it returns 0. With none, it returns a lower bound on their distance, the tighter the better: the caller
// leaves the pair alone until it could have closed. `a` is the smaller or the moving one, and sits near the origin; `b`
// may be vast. Boxes that lie square to each other and meet only along a rim have no points, whatever their distance.
float collide_convex(const Placed *a, const Placed *b, float margin, CollideCache *cache, Manifold *manifold);

// The same for a convex shape and the front faces of a mesh, with one manifold for each distinct normal and
// material. Triangles of a `hidden` material are passed over.
// `a` and the results are in the mesh's axes, but relative to `origin`, a place in the mesh's frame.
// Returns the number of manifolds; with none, `gap` is a lower bound on the distance.
uint32_t collide_mesh(const Placed *a, const Mesh *mesh, Position origin, const MaterialSet *hidden, float margin,
                      Manifold manifolds[MESH_MANIFOLDS], float *gap);

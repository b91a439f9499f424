// Rays, and sweeps of moving shapes.
#pragma once

#include "daemon/geometry/shape.h"

typedef struct {
    Position origin;
    Vec3 direction; // unit
    float max_distance;
} Ray;

typedef struct {
    float distance;
    Vec3 normal;         // unit and outward; from inside, that of the shortest way out
    bool started_inside; // of a solid shape; the distance is then 0
    uint32_t triangle;   // of a mesh
} RayHit;

// The ray and the hit are in the shape's own frame. Only the front faces of a mesh are hit.
bool ray_cast_shape(const Shape *shape, const Ray *ray, RayHit *hit);

// A convex collider carried by its body through one tick. The body's centre of mass goes in a straight line from the
// origin to `translation`, while its rotation goes from `start` to `end` by normalized linear blending.
typedef struct {
    const Shape *shape;
    Pose local; // the collider in the body's axes, relative to the centre of mass
    Vec3 translation;
    Quat start, end; // less than half a turn apart, with a positive dot product
} Sweep;

// The share of the sweep that can be travelled before it hits a still shape, or `limit` if it hits nothing sooner.
// At that share the two are within SWEEP_GAP of touching, so that the next tick finds a manifold. A shape that only
// grazes, such as one that slides over a floor and its seams, is not stopped. One that begins in touch is stopped only
// to keep its centroid well out of the target.
float sweep_convex(const Sweep *sweep, const Placed *target, float limit);

// `sweep` is in the mesh's axes, and starts at `origin`, a place in the mesh's frame.
float sweep_mesh(const Sweep *sweep, const Mesh *mesh, Position origin, const MaterialSet *hidden, float limit);

#define SWEEP_GAP 0.005F

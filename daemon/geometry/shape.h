// Shapes are immutable, and shared by counted reference between bodies, worlds and threads.
#pragma once

#include "daemon/base/vec.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_HULL,
    SHAPE_MESH,
    SHAPE_CYLINDER,
    SHAPE_HEIGHTFIELD
} ShapeType;

// Each triangle of a mesh or a heightfield has one of this many materials. What they mean is up to the collider.
enum { MATERIALS = 256 };

typedef struct {
    uint64_t bits[MATERIALS / 64];
} MaterialSet;

// NULL is the empty set.
static inline bool material_set_has(const MaterialSet *set, uint32_t material) {
    return set && (set->bits[material / 64] >> material % 64 & 1);
}

typedef struct Hull Hull;
typedef struct Mesh Mesh;

typedef struct {
    ShapeType type;
    float radius;          // of a sphere or a capsule, which is a rounding of its core; otherwise 0
    float cylinder_radius; // of a cylinder, whose rims are sharp; otherwise 0
    float half_height;     // of a capsule or a cylinder: half the distance between its caps' centres, along Y
    Vec3 half_extents;     // of a box
    Hull *hull;            // of a box or a hull
    Mesh *mesh;            // of a mesh or a heightfield

    Bounds bounds;      // in its own frame
    Vec3 centroid;      // of its volume; for a mesh, the middle of its bounds
    float inner_radius; // of the largest ball about the centroid that fits inside; 0 for a mesh
    float outer_radius; // of the smallest ball about the centroid that holds it
    uint64_t digest;    // of its geometry: equal for equal shapes, on any machine

    uint64_t id; // a label for its owner to set; geometry and physics never read it
    atomic_uint references;
} Shape;

// A shape somewhere in a frame that the caller chooses, with its origin near the place of interest.
typedef struct {
    const Shape *shape;
    Pose pose;
} Placed;

// Why a shape could not be built.
typedef struct {
    bool over_limit; // too large, rather than malformed
    const char *field;
    char message[160];
} ShapeError;

typedef struct {
    float volume;
    Mat3 inertia; // about the centroid, at unit density
} ShapeMass;

// Each returns one reference. Sizes are finite and positive, from 0.1 mm to 1,000 km; a capsule's half_height may be 0.
Shape *shape_sphere(float radius);
Shape *shape_capsule(float radius, float half_height);
Shape *shape_cylinder(float radius, float half_height);
Shape *shape_box(Vec3 half_extents);

// A hull is made from at most HULL_MAX_POINTS points. If more than HULL_MAX_VERTICES of them are corners, it keeps
// those that stand out most.
enum { HULL_MAX_POINTS = 100000, HULL_MAX_VERTICES = 256 };

// These take any finite points, and return NULL with `error` filled if no shape can be made of them.
Shape *shape_hull(const Vec3 *points, uint32_t count, ShapeError *error);
// `corners` holds three vertex indices a triangle, counter-clockwise seen from outside.
Shape *shape_mesh(const Vec3 *vertices, uint32_t vertex_count, const uint32_t *corners, uint32_t triangle_count,
                  ShapeError *error);

Shape *shape_retain(Shape *shape);
void shape_release(Shape *shape);
// Gives up a reference to one shape for one to another. Either may be NULL.
void shape_exchange(Shape *old, Shape *next);

// Zero for a mesh or a heightfield, which has no inside.
ShapeMass shape_mass(const Shape *shape);

// Tight for a convex shape.
Bounds shape_bounds(const Shape *shape, Pose pose);

// The surface of a hull or a mesh, for drawing it or for building it again. It lasts as long as the shape.
typedef struct {
    const Vec3 *vertices;
    const uint32_t *corners;
    uint32_t vertex_count, triangle_count;
} ShapeSurface;

ShapeSurface shape_surface(const Shape *shape);

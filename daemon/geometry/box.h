// Boxes as hulls, and small stand-ins for vast boxes.
#pragma once

#include "daemon/geometry/hull.h"

enum { BOX_VERTICES = 8, BOX_FACES = 6 };

Hull *box_hull_create(Vec3 half_extents);

// Holds a stand-in, which is good for colliding and as the target of a sweep.
typedef struct {
    Shape shape;
    Hull hull;
    Vec3Quad vertex_quads[2];
    PlaneQuad plane_quads[2];
    Vec3 vertices[BOX_VERTICES];
    Plane planes[BOX_FACES];
} CroppedBox;

// Whether a shape is a box so much larger than a ball that its far corners would cost precision.
static inline bool box_dwarfs(const Shape *shape, float radius) {
    return shape->type == SHAPE_BOX && shape->outer_radius > 16 * radius;
}

// A box's extent along its own axes, measured from the origin of the frame that it is placed in. The faces near that
// origin come out exact, however far off the centre is.
static inline Bounds box_slabs(const Placed *box) {
    Vec3 centre = quat_unrotate(box->pose.rotation, box->pose.position);
    return (Bounds){vec_sub(centre, box->shape->half_extents), vec_add(centre, box->shape->half_extents)};
}

// The part of a box around a ball. Whatever is in the ball has the same distance from both, or the same depth in both.
Placed box_crop(const Placed *box, Vec3 centre, float radius, CroppedBox *storage);

// Questions about one shape: where a convex shape that slides would hit it, whether one overlaps it, and which of its
// points is nearest. They are worked in doubles, so that a vast shape or a long way costs no precision.
//
// Shapes that only touch do not overlap, and one that slides along another hits neither it nor a neighbour that is
// flush with it. To touch is to go in by less than about PROBE_SHRINK of the probe's size.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/geometry/precise.h"

#define PROBE_SHRINK 0x1p-17

// A convex shape in the frame of the shape that it is tried against.
typedef struct {
    const Shape *shape;
    Position position;
    Quat rotation;
    const MaterialSet *hidden; // of a mesh's materials, those that it passes over
    // The work that is left, in units that each take about as long as a look at one triangle's bounds. Once it is
    // negative, a search of a mesh ends early, and its answer means nothing.
    int64_t *work;
} Probe;

typedef struct {
    float distance;
    float depth;   // of an overlap: how far along the normal the probe must go to be out
    Precise point; // on the target, relative to the probe's position
    Vec3 normal;   // unit, and out of the target; from inside, that of the shortest way out
    bool started_inside;
    bool from_behind; // of probe_nearest: it faces the triangle's back, or cuts it with its middle behind
    uint8_t material; // these two are for a mesh
    uint32_t triangle;
} ProbeHit;

// `direction` is of unit length. A mesh stops it only from the front, but it has started inside one if it cuts any
// triangle, and the hit is then as probe_overlap's.
bool probe_sweep(const Probe *probe, Vec3 direction, float max_distance, const Shape *target, ProbeHit *hit);

// With `measure` it finds the point, the normal and the depth; in a mesh, those of the triangle that it is deepest in.
bool probe_overlap(const Probe *probe, bool measure, const Shape *target, ProbeHit *hit);

// The target's point nearest the probe's position, on either side of a mesh. The probe needs no shape.
bool probe_closest(const Probe *probe, float max_distance, const Shape *target, ProbeHit *hit);

// The same for the point nearest the whole probe. Where they overlap, the distance is 0.
bool probe_nearest(const Probe *probe, float max_distance, const Shape *target, ProbeHit *hit);

// Bounds relative to the probe's position, with room for rounding.
static inline Bounds probe_bounds(const Shape *shape, Quat rotation) {
    float size = shape->outer_radius + vec_length(shape->centroid);
    return bounds_grow(shape_bounds(shape, (Pose){{0, 0, 0}, rotation}), size * 0x1p-19F);
}

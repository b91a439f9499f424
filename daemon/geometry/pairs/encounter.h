// A cylinder and another convex shape, in the cylinder's frame. The direction that parts them best is sought among
// those that their features make, and then the points are found that face each other along it.
#pragma once

#include "daemon/geometry/cylinder.h"
#include "daemon/geometry/pairs/pairs.h"

typedef struct {
    const Placed *placed; // the cylinder
    Cylinder cylinder;
    Cloud other; // in its own frame
    Pose pose;   // of the other
    Mat3 turn;   // the same rotation
    Tolerance tolerance;
    float margin;
    Standoff best; // of features that face each other
    Manifold *manifold;
} Encounter;

static inline Encounter encounter_of(const Placed *cylinder, const Placed *other, float margin, Manifold *manifold) {
    Pose pose = pose_within(cylinder->pose, other->pose);
    return (Encounter){.placed = cylinder,
                       .cylinder = cylinder_of(cylinder->shape),
                       .other = cloud_of_shape(other->shape),
                       .pose = pose,
                       .turn = mat_from_quat(pose.rotation),
                       .tolerance = tolerance_of(cylinder->shape, other->shape),
                       .margin = margin,
                       .best = STANDOFF_NONE,
                       .manifold = manifold};
}

// Brings a point from the other's frame.
static inline Vec3 encounter_point(const Encounter *encounter, Vec3 point) {
    return vec_add(encounter->pose.position, mat_apply(encounter->turn, point));
}

// The direction against `normal`, in the other's frame.
static inline Vec3 encounter_against(const Encounter *encounter, Vec3 normal) {
    return mat_apply_transposed(encounter->turn, vec_negate(normal));
}

// The gap between their shadows on a unit direction from the cylinder toward the other.
static inline float encounter_separation(const Encounter *encounter, Vec3 normal) {
    float reach = cloud_reach(&encounter->other, encounter_against(encounter, normal)) + encounter->other.radius;
    return vec_dot(normal, encounter->pose.position) - reach - cylinder_reach(encounter->cylinder, normal);
}

// A bound on their distance, which is close when they are far apart.
static inline float encounter_gap_between_centres(const Encounter *encounter, const Shape *other) {
    Vec3 way = vec_normalize(encounter_point(encounter, other->centroid));
    return vec_is_zero(way) ? -INFINITY : encounter_separation(encounter, way);
}

static inline Cylinder encounter_other_cylinder(const Encounter *encounter) {
    return (Cylinder){encounter->other.disc, encounter->other.few.y[1]};
}

// The axis of a capsule or of another cylinder.
static inline Segment encounter_axis(const Encounter *encounter) {
    Vec3 half = vec_scale(encounter->turn.y, encounter->other.few.y[1]), centre = encounter->pose.position;
    return (Segment){vec_sub(centre, half), vec_add(centre, half)};
}

// Turns round a standoff that another cylinder found in its own frame.
static inline Standoff encounter_reversed(const Encounter *encounter, Standoff standoff) {
    if (standoff.separation == -INFINITY) return standoff;
    Vec3 on_other = vec_add_scaled(standoff.point, standoff.normal, -standoff.separation);
    return (Standoff){vec_negate(mat_apply(encounter->turn, standoff.normal)), encounter_point(encounter, on_other),
                      standoff.separation};
}

// The better of the two caps, with the other's nearest point to its plane. They may not face each other.
Standoff encounter_cap(const Encounter *encounter);

// Tries the side and the rims against a segment of the other, whose surface is `radius` out from it.
void encounter_try_segment(Encounter *encounter, Segment segment, float radius);

// Tries the rims of two cylinders against each other. `reverse` is the encounter as the other has it, and `cap` is the
// best cap of either. The search may end at any standoff that is no deeper than `trusted`, or wider than the margin.
void encounter_try_rims(Encounter *encounter, const Encounter *reverse, Standoff cap, float trusted);

// Finds the true distance, unless they overlap. `lift` moves the other first.
Standoff encounter_nearest(const Encounter *encounter, Vec3 lift, Vec3 guess);

// A flat part of the other shape: a segment, or a polygon that runs counter-clockwise about `normal`.
typedef struct {
    Vec3 points[HULL_MAX_VERTICES];
    uint32_t count;
    Vec3 normal;
} Outline;

// The side that ends at a point.
static inline Segment outline_side(const Outline *outline, uint32_t head) {
    return (Segment){outline->points[(head ? head : outline->count) - 1], outline->points[head]};
}

// Makes a manifold of where an outline and a cap face each other along `normal`, which is either one's own.
// `separation` is the best along any direction. Makes none, and returns false, if they are not what meets.
bool encounter_settle_cap(const Encounter *encounter, const Outline *outline, Vec3 normal, float separation);
bool encounter_settle_line_on_cap(const Encounter *encounter, Segment line, Vec3 normal, float separation);

// Makes a manifold of the best standoff, and of the ends of any of the outline's sides that lie along the cylinder's.
// The other's surface is `radius` out from the outline.
void encounter_settle_best(const Encounter *encounter, const Outline *outline, float radius);
// The same, with the other's axis for the outline.
void encounter_settle_axis(const Encounter *encounter);

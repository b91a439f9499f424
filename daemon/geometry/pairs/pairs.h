// One routine for each kind of convex pair, and what they share. Each behaves as collide_convex, and is given a
// manifold with no points.
#pragma once

#include "daemon/geometry/gjk.h"
#include "daemon/geometry/hull.h"

typedef enum { AXIS_NONE, AXIS_FACE_A, AXIS_FACE_B, AXIS_EDGES, AXIS_NEAREST } AxisKind;

// The contents of a CollideCache: the features that last parted a pair.
typedef struct __attribute__((may_alias)) {
    uint32_t kind : 8, of_a : 12, of_b : 12; // an AxisKind, and its faces or edges
    GjkMemory nearest;
} PairMemory;

float collide_spheres(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_sphere_capsule(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_capsules(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_sphere_box(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_sphere_hull(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold);
// A short cut for a capsule that is wholly over one face of a box, such as the ground. False if it is not.
bool collide_capsule_box_face(const Placed *a, const Placed *b, float margin, Manifold *manifold, float *gap);
// `b` is a box or a hull.
float collide_capsule_solid(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold);
float collide_boxes(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold);
// Either may be a box.
float collide_hulls(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold);

// In these, `a` is a cylinder.
float collide_cylinder_sphere(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_cylinder_capsule(const Placed *a, const Placed *b, float margin, Manifold *manifold);
// A short cut for one that is wholly over one face of a box, or well clear of the box. False if it is neither.
bool collide_cylinder_box_face(const Placed *a, const Placed *b, float margin, Manifold *manifold, float *gap);
float collide_cylinder_solid(const Placed *a, const Placed *b, float margin, Manifold *manifold);
float collide_cylinders(const Placed *a, const Placed *b, float margin, Manifold *manifold);

// A face whose normal is within this cosine (2.6 degrees) of the contact's lends it a whole patch.
#define FACE_ALIGNED 0.999F
// Lines within this squared sine (2.9 degrees) lie along each other.
#define PARALLEL 0.0025F

typedef struct {
    Vec3 from, to;
} Segment;

static inline Vec3 segment_at(Segment segment, float share) {
    return vec_add_scaled(segment.from, vec_sub(segment.to, segment.from), share);
}

static inline float segment_share_nearest(Segment segment, Vec3 point) {
    Vec3 run = vec_sub(segment.to, segment.from);
    return float_clamp(vec_dot(vec_sub(point, segment.from), run) / float_max(vec_dot(run, run), 1e-30F), 0, 1);
}

typedef struct {
    Vec3 on_a, on_b;
    bool crossing; // neither is an end
} SegmentsNearest;

static inline SegmentsNearest segments_nearest(Segment a, Segment b) {
    Vec3 run_a = vec_sub(a.to, a.from), run_b = vec_sub(b.to, b.from), across = vec_cross(run_a, run_b);
    float share_a = vec_dot(vec_cross(vec_sub(b.from, a.from), run_b), across);
    share_a = float_clamp(share_a / float_max(vec_dot(across, across), 1e-30F), 0, 1);
    Vec3 on_a = segment_at(a, share_a);
    float share_b = segment_share_nearest(b, on_a);
    Vec3 on_b = segment_at(b, share_b);
    if (share_b == 0 || share_b == 1)
        return (SegmentsNearest){segment_at(a, segment_share_nearest(a, on_b)), on_b, false};
    return (SegmentsNearest){on_a, on_b, share_a > 0 && share_a < 1};
}

// `inner` as seen from `outer`.
static inline Pose pose_within(Pose outer, Pose inner) {
    return (Pose){pose_unapply(outer, inner.position), quat_multiply(quat_inverse(outer.rotation), inner.rotation)};
}

// `on_a` is on the first shape's surface.
static inline void manifold_add(Manifold *manifold, Vec3 on_a, float separation) {
    manifold->points[manifold->count++] =
        (ManifoldPoint){vec_add_scaled(on_a, manifold->normal, 0.5F * separation), separation};
}

// Carries a manifold out of a shape's frame.
static inline void manifold_place(Manifold *manifold, Pose pose) {
    Mat3 turn = mat_from_quat(pose.rotation);
    manifold->normal = mat_apply(turn, manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i].position = vec_add(pose.position, mat_apply(turn, manifold->points[i].position));
}

// For a capsule's axis that lies along another line, adds the two ends of the stretch that they share, and the nearest
// point too if it is deeper. Otherwise adds the nearest point alone. `reach` is the sum of the radii.
void manifold_along(Manifold *manifold, Segment axis, Segment line, Vec3 nearest, float separation, float radius,
                    float reach, float margin);

// How closely two polyhedra are told apart.
typedef struct {
    float rounding; // of a distance between them
    float tie;      // by which an axis must win over one that gives a steadier manifold
} Tolerance;

static inline Tolerance tolerance_of(const Shape *a, const Shape *b) {
    float rounding = 5e-7F * (a->outer_radius + b->outer_radius);
    return (Tolerance){rounding, float_min(3e-4F, 0.01F * float_min(a->inner_radius, b->inner_radius)) + rounding};
}

// What it takes for a face's patch to be the true contact.
typedef struct {
    float height;   // that its lowest point must come down to
    float overhang; // by which a point may pass a side of the face uncut, so that flush faces keep their corners
} PatchTerms;

// `separation` is the best along any axis. Across a clear gap, the terms hold the face's normal to within about
// FACE_ALIGNED of the direction of nearest approach.
static inline PatchTerms patch_terms(Tolerance tolerance, float separation) {
    if (separation <= tolerance.tie) return (PatchTerms){separation + tolerance.tie, tolerance.tie};
    return (PatchTerms){separation * (1 / FACE_ALIGNED) + tolerance.rounding,
                        float_min(tolerance.tie, 0.02F * separation)};
}

// Makes a manifold, with the plane's normal, of the points of a clipped face that are within `margin` of the plane.
// Makes none if the lowest is higher than `needed`.
static inline bool manifold_from_patch(Manifold *manifold, const Vec3 *patch, uint32_t count, Plane plane, float needed,
                                       float margin) {
    ManifoldPoint many[HULL_CLIP_POINTS], *points = count <= MANIFOLD_POINTS ? manifold->points : many;
    uint32_t kept = 0;
    float lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float height = plane_height(plane, patch[i]);
        points[kept] = (ManifoldPoint){vec_add_scaled(patch[i], plane.normal, -0.5F * height), height};
        kept += height <= margin;
        lowest = float_min(height, lowest);
    }
    if (!kept || lowest > needed) return false;
    manifold->normal = plane.normal;
    manifold->count = kept;
    if (points == many) manifold_reduce(manifold, many, kept);
    return true;
}

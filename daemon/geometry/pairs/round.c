// Spheres and capsules against each other.
#include "daemon/geometry/pairs/pairs.h"

float collide_spheres(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Vec3 offset = vec_sub(b->pose.position, a->pose.position);
    float distance = vec_length(offset), separation = distance - a->shape->radius - b->shape->radius;
    if (separation > margin) return separation;
    manifold->normal = distance > 1e-15F ? vec_scale(offset, 1 / distance) : (Vec3){0, 1, 0};
    manifold_add(manifold, vec_add_scaled(a->pose.position, manifold->normal, a->shape->radius), separation);
    return 0;
}

void manifold_along(Manifold *manifold, Segment axis, Segment line, Vec3 nearest, float separation, float radius,
                    float reach, float margin) {
    Vec3 run = vec_sub(axis.to, axis.from), line_run = vec_sub(line.to, line.from);
    float run_squared = vec_dot(run, run), lowest = INFINITY;
    if (vec_length_squared(vec_cross(run, line_run)) < PARALLEL * run_squared * vec_dot(line_run, line_run)) {
        const float shares[2] = {segment_share_nearest(axis, line.from), segment_share_nearest(axis, line.to)};
        float shared = shares[1] - shares[0];
        bool has_length = shared * shared * run_squared > 1e-4F * radius * radius;
        for (int i = 0; i < 2 && has_length; i++) {
            Vec3 end = segment_at(axis, shares[i]);
            Vec3 offset = vec_sub(segment_at(line, segment_share_nearest(line, end)), end);
            float distance = vec_length(offset), height = distance - reach;
            if (height > margin || vec_dot(offset, manifold->normal) <= FACE_ALIGNED * distance) continue;
            Vec3 midway = vec_add_scaled(end, offset, (radius + 0.5F * height) / distance);
            manifold->points[manifold->count++] = (ManifoldPoint){midway, height};
            lowest = float_min(height, lowest);
        }
    }
    if (lowest > separation + 1e-4F * reach)
        manifold_add(manifold, vec_add_scaled(nearest, manifold->normal, radius), separation);
}

static inline Vec3 capsule_direction(const Placed *capsule) {
    return mat_from_quat(capsule->pose.rotation).y;
}

// Where axes meet, the shortest way out is at right angles to both.
static Vec3 way_out(const Placed *a, const Placed *b) {
    Vec3 along_b = capsule_direction(b), across = vec_cross(capsule_direction(a), along_b);
    return vec_length_squared(across) > 1e-8F ? vec_normalize(across) : vec_perpendicular(along_b);
}

static inline Segment capsule_axis(const Placed *capsule) {
    Vec3 half = vec_scale(capsule_direction(capsule), capsule->shape->half_height);
    return (Segment){vec_sub(capsule->pose.position, half), vec_add(capsule->pose.position, half)};
}

static inline SegmentsNearest point_nearest(Vec3 point, const Placed *capsule) {
    Vec3 direction = capsule_direction(capsule), centre = capsule->pose.position;
    float half = capsule->shape->half_height,
          along = float_clamp(vec_dot(vec_sub(point, centre), direction), -half, half);
    return (SegmentsNearest){point, vec_add_scaled(centre, direction, along), false};
}

// Sets the normal, if they are within the margin, and returns the separation.
static inline float face_each_other(const Placed *a, const Placed *b, SegmentsNearest nearest, float margin,
                                    Manifold *manifold) {
    Vec3 offset = vec_sub(nearest.on_b, nearest.on_a);
    float distance = vec_length(offset), separation = distance - a->shape->radius - b->shape->radius;
    if (separation > margin) return separation;
    bool has_direction = distance > 1e-5F * (a->shape->outer_radius + b->shape->half_height);
    manifold->normal = has_direction ? vec_scale(offset, 1 / distance) : way_out(a, b);
    return separation;
}

float collide_sphere_capsule(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    float separation = face_each_other(a, b, point_nearest(a->pose.position, b), margin, manifold);
    if (separation > margin) return separation;
    manifold_add(manifold, vec_add_scaled(a->pose.position, manifold->normal, a->shape->radius), separation);
    return 0;
}

float collide_capsules(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Segment axis_a = capsule_axis(a), axis_b = capsule_axis(b);
    SegmentsNearest nearest = segments_nearest(axis_a, axis_b);
    float separation = face_each_other(a, b, nearest, margin, manifold), radius = a->shape->radius;
    if (separation > margin) return separation;
    manifold_along(manifold, axis_a, axis_b, nearest.on_a, separation, radius, radius + b->shape->radius, margin);
    return 0;
}

// Where a point comes nearest a triangle, or an edge another edge, as weights of the four points. The sum of the points
// by their weights is the way from the second to the first, so the weights also share out a push along it.
#pragma once

#include "daemon/base/vec.h"

// Edges within this squared sine (0.6 degrees) lie along each other, and come nearest at an end of one.
#define EDGES_PARALLEL 1e-4F

typedef struct {
    float weights[4];
    Vec3 way;
    Vec3 across;   // square to the triangle, or to both edges, and of any length
    bool interior; // the nearest points are on no side of the triangle, and at no end of an edge
} Approach;

static inline float share_nearest(Vec3 offset, Vec3 run) {
    return float_clamp(vec_dot(offset, run) / float_max(vec_dot(run, run), 1e-30F), 0, 1);
}

// p[0] is the point. A triangle with no area serves as the segment that it covers, and has no interior.
static inline Approach approach_point_triangle(const Vec3 p[4]) {
    Vec3 ab = vec_sub(p[2], p[1]), ac = vec_sub(p[3], p[1]), offset = vec_sub(p[0], p[1]), across = vec_cross(ab, ac);
    Vec3 turned = vec_cross(offset, across);
    float squared = vec_dot(across, across), v = -vec_dot(turned, ac), w = vec_dot(turned, ab);
    bool interior = v >= 0 && w >= 0 && v + w <= squared && squared > 1e-30F;
    if (interior) {
        v /= squared, w /= squared;
    } else {
        Vec3 bc = vec_sub(ac, ab), from_b = vec_sub(offset, ab);
        float on_ab = share_nearest(offset, ab), on_ac = share_nearest(offset, ac), on_bc = share_nearest(from_b, bc);
        float to_ab = vec_length_squared(vec_add_scaled(offset, ab, -on_ab));
        float to_ac = vec_length_squared(vec_add_scaled(offset, ac, -on_ac));
        float to_bc = vec_length_squared(vec_add_scaled(from_b, bc, -on_bc));
        v = to_ab <= to_ac ? on_ab : 0, w = to_ab <= to_ac ? 0 : on_ac;
        if (to_bc < float_min(to_ab, to_ac)) v = 1 - on_bc, w = on_bc;
    }
    return (Approach){{1, v + w - 1, -v, -w}, vec_add_scaled(vec_add_scaled(offset, ab, -v), ac, -w), across, interior};
}

// The edges are from p[0] to p[1], and from p[2] to p[3].
static inline Approach approach_edges(const Vec3 p[4]) {
    Vec3 first = vec_sub(p[1], p[0]), second = vec_sub(p[3], p[2]), offset = vec_sub(p[0], p[2]);
    Vec3 across = vec_cross(first, second);
    float squared = vec_dot(across, across);
    bool skew = squared > float_max(EDGES_PARALLEL * vec_dot(first, first) * vec_dot(second, second), 1e-30F);
    float s = skew ? float_clamp(vec_dot(vec_cross(second, offset), across) / squared, 0, 1) : 0;
    float t = share_nearest(vec_add_scaled(offset, first, s), second);
    bool interior = s > 0 && s < 1 && t > 0 && t < 1;
    if (!interior) s = share_nearest(vec_sub(vec_scale(second, t), offset), first);
    Vec3 way = vec_add_scaled(vec_add_scaled(offset, first, s), second, -t);
    return (Approach){{1 - s, s, t - 1, -t}, way, across, interior};
}

// Whether a segment goes from one side of a triangle to the other. To touch it, or to lie in its plane, is not to.
static inline bool segment_cuts_triangle(Vec3 from, Vec3 to, const Vec3 corners[3]) {
    Vec3 a = vec_sub(corners[0], from), b = vec_sub(corners[1], from), c = vec_sub(corners[2], from);
    Vec3 run = vec_sub(to, from), ab = vec_sub(b, a), ac = vec_sub(c, a), across = vec_cross(ab, ac);
    float start = -vec_dot(a, across), end = start + vec_dot(run, across);
    // Heights below this may be rounding.
    float doubt = 1e-5F * vec_length(across) * sqrtf(vec_dot(a, a) + vec_dot(run, run));
    if (float_min(start, end) >= -doubt || float_max(start, end) <= doubt) return false;
    float u = vec_dot(run, vec_cross(b, c)), v = vec_dot(run, vec_cross(c, a)), w = vec_dot(run, vec_cross(a, b));
    return (u > 0 && v > 0 && w > 0) || (u < 0 && v < 0 && w < 0);
}

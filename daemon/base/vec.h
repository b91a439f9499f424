// Vectors, rotations and boxes. Only + - * / and square roots are used, so every machine rounds alike.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846F

typedef struct {
    float x, y, z;
} Vec3;

// A place in the world. Subtract two first, then work in floats.
typedef struct {
    double x, y, z;
} Position;

typedef struct {
    float x, y, z, w;
} Quat;

// Three columns. For a rotation, they are the turned axes.
typedef struct {
    Vec3 x, y, z;
} Mat3;

typedef struct {
    Vec3 position;
    Quat rotation;
} Pose;

typedef struct {
    Vec3 low, high;
} Bounds;

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})
#define POSE_IDENTITY ((Pose){{0, 0, 0}, {0, 0, 0, 1}})
#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_negate(Vec3 v) {
    return (Vec3){-v.x, -v.y, -v.z};
}

static inline Vec3 vec_scale(Vec3 v, float k) {
    return (Vec3){v.x * k, v.y * k, v.z * k};
}

static inline Vec3 vec_add_scaled(Vec3 a, Vec3 b, float k) {
    return vec_add(a, vec_scale(b, k));
}

static inline Vec3 vec_multiply(Vec3 a, Vec3 b) {
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vec3 vec_min(Vec3 a, Vec3 b) {
    return (Vec3){float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z)};
}

static inline Vec3 vec_max(Vec3 a, Vec3 b) {
    return (Vec3){float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z)};
}

static inline Vec3 vec_abs(Vec3 v) {
    return (Vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static inline float vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec_length_squared(Vec3 v) {
    return vec_dot(v, v);
}

static inline float vec_length(Vec3 v) {
    return sqrtf(vec_dot(v, v));
}

static inline bool vec_is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// A vector too short to have a direction gives zero.
static inline Vec3 vec_normalize(Vec3 v) {
    float squared = vec_dot(v, v);
    return squared > 1e-30F ? vec_scale(v, 1 / sqrtf(squared)) : (Vec3){0, 0, 0};
}

// Some unit vector at right angles to a unit vector.
static inline Vec3 vec_perpendicular(Vec3 unit) {
    return vec_normalize(fabsf(unit.x) > 0.57F ? (Vec3){unit.y, -unit.x, 0} : (Vec3){0, unit.z, -unit.y});
}

static inline Position position_add(Position p, Vec3 offset) {
    return (Position){p.x + offset.x, p.y + offset.y, p.z + offset.z};
}

static inline Vec3 position_sub(Position a, Position b) {
    return (Vec3){(float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z)};
}

static inline Quat quat_inverse(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

// The rotation b followed by the rotation a.
static inline Quat quat_multiply(Quat a, Quat b) {
    return (Quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                  a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline Quat quat_normalize(Quat q) {
    float k = 1 / sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (Quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = {q.x, q.y, q.z}, t = vec_scale(vec_cross(axis, v), 2);
    return vec_add(vec_add_scaled(v, t, q.w), vec_cross(axis, t));
}

static inline Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_inverse(q), v);
}

static inline Mat3 mat_from_quat(Quat q) {
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z, xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (Mat3){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                  {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                  {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

static inline Vec3 mat_apply(Mat3 m, Vec3 v) {
    return vec_add(vec_add(vec_scale(m.x, v.x), vec_scale(m.y, v.y)), vec_scale(m.z, v.z));
}

static inline Vec3 mat_apply_transposed(Mat3 m, Vec3 v) {
    return (Vec3){vec_dot(m.x, v), vec_dot(m.y, v), vec_dot(m.z, v)};
}

static inline Mat3 mat_transpose(Mat3 m) {
    return (Mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

static inline Mat3 mat_multiply(Mat3 a, Mat3 b) {
    return (Mat3){mat_apply(a, b.x), mat_apply(a, b.y), mat_apply(a, b.z)};
}

static inline Vec3 pose_apply(Pose pose, Vec3 point) {
    return vec_add(pose.position, quat_rotate(pose.rotation, point));
}

static inline Vec3 pose_unapply(Pose pose, Vec3 point) {
    return quat_unrotate(pose.rotation, vec_sub(point, pose.position));
}

// `inner`, which is given in the frame `outer`, in the frame that `outer` is given in.
static inline Pose pose_compose(Pose outer, Pose inner) {
    return (Pose){pose_apply(outer, inner.position), quat_multiply(outer.rotation, inner.rotation)};
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec_min(a.low, b.low), vec_max(a.high, b.high)};
}

static inline Bounds bounds_grow(Bounds bounds, float margin) {
    Vec3 pad = {margin, margin, margin};
    return (Bounds){vec_sub(bounds.low, pad), vec_add(bounds.high, pad)};
}

static inline bool bounds_overlap(Bounds a, Bounds b) {
    return a.low.x <= b.high.x && a.low.y <= b.high.y && a.low.z <= b.high.z && b.low.x <= a.high.x &&
           b.low.y <= a.high.y && b.low.z <= a.high.z;
}

static inline bool bounds_contain(Bounds outer, Bounds inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

// Bounds that are relative to `origin`, as absolute ones. They are padded by more than the rounding to float.
static inline Bounds bounds_at(Bounds bounds, Position origin) {
    Vec3 low = position_sub(position_add(origin, bounds.low), (Position){0, 0, 0});
    Vec3 high = position_sub(position_add(origin, bounds.high), (Position){0, 0, 0});
    return (Bounds){vec_add_scaled(low, vec_abs(low), -0x1p-23F), vec_add_scaled(high, vec_abs(high), 0x1p-23F)};
}

// quat_rotate for an offset too long for floats.
static inline Position position_rotate(Quat q, Position v) {
    double x = q.x, y = q.y, z = q.z, w = q.w, k = 2 / (x * x + y * y + z * z + w * w);
    Position t = {k * (y * v.z - z * v.y), k * (z * v.x - x * v.z), k * (x * v.y - y * v.x)};
    return (Position){v.x + w * t.x + (y * t.z - z * t.y), v.y + w * t.y + (z * t.x - x * t.z),
                      v.z + w * t.z + (x * t.y - y * t.x)};
}

// Vectors, rotations and symmetric matrices, one in each lane.
#pragma once

#include "daemon/base/lanes/lanes.h"
#include "daemon/base/vec.h"

typedef struct {
    Wide x, y, z;
} WideVec;

typedef struct {
    WideVec v;
    Wide w;
} WideQuat;

typedef struct {
    Wide xx, xy, xz, yy, yz, zz;
} WideSymmetric;

LANE_FUNCTION WideVec wvec(Vec3 v) {
    return (WideVec){wide(v.x), wide(v.y), wide(v.z)};
}

#if LANES == 1
LANE_FUNCTION Vec3 vec_of(WideVec v) {
    return (Vec3){v.x, v.y, v.z};
}
#endif

LANE_FUNCTION WideVec wvec_zero(void) {
    return wvec((Vec3){0, 0, 0});
}

LANE_FUNCTION WideVec wvec_from(const Wide columns[3]) {
    return (WideVec){columns[0], columns[1], columns[2]};
}

LANE_FUNCTION WideVec wvec_add(WideVec a, WideVec b) {
    return (WideVec){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_FUNCTION WideVec wvec_sub(WideVec a, WideVec b) {
    return (WideVec){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_FUNCTION WideVec wvec_scale(WideVec v, Wide k) {
    return (WideVec){v.x * k, v.y * k, v.z * k};
}

LANE_FUNCTION WideVec wvec_add_scaled(WideVec a, WideVec b, Wide k) {
    return wvec_add(a, wvec_scale(b, k));
}

LANE_FUNCTION WideVec wvec_multiply(WideVec a, WideVec b) {
    return (WideVec){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANE_FUNCTION Wide wvec_dot(WideVec a, WideVec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_FUNCTION WideVec wvec_cross(WideVec a, WideVec b) {
    return (WideVec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANE_FUNCTION Wide wvec_length(WideVec v) {
    return wide_sqrt(wvec_dot(v, v));
}

LANE_FUNCTION WideVec wvec_pick(Mask mask, WideVec a, WideVec b) {
    return (WideVec){wide_pick(mask, a.x, b.x), wide_pick(mask, a.y, b.y), wide_pick(mask, a.z, b.z)};
}

LANE_FUNCTION WideVec wvec_settle(WideVec v) {
    return (WideVec){wide_settle(v.x), wide_settle(v.y), wide_settle(v.z)};
}

LANE_FUNCTION WideVec wvec_shorten(WideVec v, Wide most) {
    Wide squared = wvec_dot(v, v);
    Mask over = wide_less(most * most, squared);
    return mask_any(over) ? wvec_pick(over, wvec_scale(v, most / wide_sqrt(squared)), v) : v;
}

LANE_FUNCTION WideVec wvec_perpendicular(WideVec unit) {
    WideVec across = wvec_pick(wide_less(wide(0.57F), wide_abs(unit.x)), (WideVec){unit.y, -unit.x, wide(0)},
                               (WideVec){wide(0), unit.z, -unit.y});
    return wvec_scale(across, wide_reciprocal(wvec_length(across)));
}

LANE_FUNCTION WideQuat wquat_identity(void) {
    return (WideQuat){wvec_zero(), wide(1)};
}

LANE_FUNCTION WideQuat wquat_from(const Wide columns[4]) {
    return (WideQuat){wvec_from(columns), columns[3]};
}

LANE_FUNCTION WideQuat wquat_inverse(WideQuat q) {
    return (WideQuat){{-q.v.x, -q.v.y, -q.v.z}, q.w};
}

LANE_FUNCTION WideQuat wquat_multiply(WideQuat a, WideQuat b) {
    return (WideQuat){wvec_add(wvec_add_scaled(wvec_scale(b.v, a.w), a.v, b.w), wvec_cross(a.v, b.v)),
                      a.w * b.w - wvec_dot(a.v, b.v)};
}

LANE_FUNCTION WideQuat wquat_normalize(WideQuat q) {
    Wide k = 1.0F / wide_sqrt(wvec_dot(q.v, q.v) + q.w * q.w);
    return (WideQuat){wvec_scale(q.v, k), q.w * k};
}

// How far a rotation moves a point. It is exact for a small rotation, where subtracting afterwards would not be.
LANE_FUNCTION WideVec wquat_shift(WideQuat q, WideVec v) {
    WideVec half = wvec_cross(q.v, v), t = wvec_add(half, half);
    return wvec_add_scaled(wvec_cross(q.v, t), t, q.w);
}

LANE_FUNCTION WideVec wquat_rotate(WideQuat q, WideVec v) {
    return wvec_add(v, wquat_shift(q, v));
}

LANE_FUNCTION WideVec wquat_x_axis(WideQuat q) {
    WideVec v = q.v;
    return (WideVec){1.0F - 2.0F * (v.y * v.y + v.z * v.z), 2.0F * (v.x * v.y + q.w * v.z),
                     2.0F * (v.x * v.z - q.w * v.y)};
}

LANE_FUNCTION WideVec wquat_z_axis(WideQuat q) {
    WideVec v = q.v;
    return (WideVec){2.0F * (v.x * v.z + q.w * v.y), 2.0F * (v.y * v.z - q.w * v.x),
                     1.0F - 2.0F * (v.x * v.x + v.y * v.y)};
}

LANE_FUNCTION WideSymmetric wsym_from(const Wide columns[6]) {
    return (WideSymmetric){columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]};
}

LANE_FUNCTION WideSymmetric wsym_diagonal(Wide k) {
    return (WideSymmetric){k, wide(0), wide(0), k, wide(0), k};
}

LANE_FUNCTION WideSymmetric wsym_add(WideSymmetric a, WideSymmetric b) {
    return (WideSymmetric){a.xx + b.xx, a.xy + b.xy, a.xz + b.xz, a.yy + b.yy, a.yz + b.yz, a.zz + b.zz};
}

// k v vᵀ
LANE_FUNCTION WideSymmetric wsym_outer(WideVec v, Wide k) {
    WideVec s = wvec_scale(v, k);
    return (WideSymmetric){s.x * v.x, s.x * v.y, s.x * v.z, s.y * v.y, s.y * v.z, s.z * v.z};
}

LANE_FUNCTION WideVec wsym_apply(const WideSymmetric *m, WideVec v) {
    return (WideVec){m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
                     m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

// [r]× m [r]×ᵀ: with an inverse inertia, how the point at r is moved by the turning that an impulse there causes.
LANE_FUNCTION WideSymmetric wsym_at_arm(const WideSymmetric *m, WideVec r) {
    WideVec x = wvec_cross(r, (WideVec){m->xx, m->xy, m->xz}), y = wvec_cross(r, (WideVec){m->xy, m->yy, m->yz});
    WideVec z = wvec_cross(r, (WideVec){m->xz, m->yz, m->zz});
    return (WideSymmetric){r.y * z.x - r.z * y.x, r.z * x.x - r.x * z.x, r.x * y.x - r.y * x.x,
                           r.z * x.y - r.x * z.y, r.x * y.y - r.y * x.y, r.x * y.z - r.y * x.z};
}

// A positive definite matrix as L D Lᵀ. Unlike an inverse by cofactors, this stays exact for a lopsided one.
typedef struct {
    Wide yx, zx, zy; // of L
    WideVec inverse_diagonal;
} WideFactors;

// Less than this share of a response may be mostly rounding, and trusting it would overshoot.
#define LEAST_PIVOT_SHARE 2e-5F

// The reciprocal of what is left of `whole` after an elimination.
LANE_FUNCTION Wide wide_invert_pivot(Wide left, Wide whole) {
    return wide_reciprocal(wide_max(left, whole * LEAST_PIVOT_SHARE));
}

LANE_FUNCTION WideFactors wsym_factor(WideSymmetric m) {
    Wide x = wide_reciprocal(m.xx), yx = m.xy * x, zx = m.xz * x;
    Wide y = wide_invert_pivot(m.yy - yx * m.xy, m.yy), yz = m.yz - zx * m.xy, zy = yz * y;
    return (WideFactors){yx, zx, zy, {x, y, wide_invert_pivot(m.zz - zx * m.xz - zy * yz, m.zz)}};
}

LANE_FUNCTION WideVec wfactors_solve(const WideFactors *f, WideVec b) {
    Wide forward_y = b.y - f->yx * b.x;
    Wide z = (b.z - f->zx * b.x - f->zy * forward_y) * f->inverse_diagonal.z;
    Wide y = forward_y * f->inverse_diagonal.y - f->zy * z;
    return (WideVec){b.x * f->inverse_diagonal.x - f->yx * y - f->zx * z, y, z};
}

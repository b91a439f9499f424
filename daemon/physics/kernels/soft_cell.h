// The mechanics of a cell, one in each lane. With F its deformation, R the rotation nearest to that and J its volume
// against rest, its energy for each unit of rest volume is μ |F - R|² + λ (J - 1)² / 2. This is the "fixed corotated"
// model. It is linear elasticity at small strains, with Lamé's own parameters, and R is never a reflection, so a cell
// that is flat or inside out is pushed back.
#pragma once

#include "daemon/base/lanes/vectors.h"
#include "daemon/physics/soft/soft.h"

#include <string.h>

// The most pressure that a cell bears, in shear moduli. Without it, a nearly incompressible body can stay knotted.
#define MOST_CELL_PRESSURE 4.0F
// |F|² + |cof F|² is 6 at rest. Beyond this the pressure fades, so that no shape is much stiffer than that at rest.
#define FADING_DISTORTION 9.0F

// Three columns.
typedef struct {
    WideVec x, y, z;
} WideMatrix;

LANE_FUNCTION Wide cell_field(const float field[GROUP_CELLS], uint32_t lane) {
    Wide value;
    memcpy(&value, field + lane, sizeof value);
    return value;
}

// Of corner k + 1.
LANE_FUNCTION WideVec cell_gradient(const CellGroup *group, uint32_t lane, int k) {
    return (WideVec){cell_field(group->gradients[k][0], lane), cell_field(group->gradients[k][1], lane),
                     cell_field(group->gradients[k][2], lane)};
}

LANE_FUNCTION WideVec wmat_apply(const WideMatrix *m, WideVec v) {
    return wvec_add_scaled(wvec_add_scaled(wvec_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

LANE_FUNCTION Wide wmat_size_squared(const WideMatrix *m) {
    return wvec_dot(m->x, m->x) + wvec_dot(m->y, m->y) + wvec_dot(m->z, m->z);
}

LANE_FUNCTION Wide wmat_determinant(const WideMatrix *m) {
    return wvec_dot(wvec_cross(m->y, m->z), m->x);
}

LANE_FUNCTION WideMatrix wmat_from_quat(WideQuat q) {
    WideVec v = q.v, twice = wvec_add(v, v), turn = wvec_scale(twice, q.w), square = wvec_multiply(twice, v);
    Wide xy = twice.x * v.y, xz = twice.x * v.z, yz = twice.y * v.z;
    return (WideMatrix){{1.0F - (square.y + square.z), xy + turn.z, xz - turn.y},
                        {xy - turn.z, 1.0F - (square.x + square.z), yz + turn.x},
                        {xz + turn.y, yz - turn.x, 1.0F - (square.x + square.y)}};
}

// `places` is particle 0's, at the start of eight floats that may be read.
LANE_FUNCTION WideMatrix cell_deformation(const CellGroup *group, uint32_t lane, const void *places, size_t stride) {
    WideVec corners[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        Wide columns[ROW_FLOATS];
        wide_gather(places, stride, &group->particles[k][lane], columns);
        corners[k] = wvec_from(columns);
    }
    WideMatrix edges = {wvec_sub(corners[1], corners[0]), wvec_sub(corners[2], corners[0]),
                        wvec_sub(corners[3], corners[0])};
    WideVec a = cell_gradient(group, lane, 0), b = cell_gradient(group, lane, 1), c = cell_gradient(group, lane, 2);
    return (WideMatrix){wmat_apply(&edges, (WideVec){a.x, b.x, c.x}), wmat_apply(&edges, (WideVec){a.y, b.y, c.y}),
                        wmat_apply(&edges, (WideVec){a.z, b.z, c.z})};
}

#if LANES == 1
LANE_FUNCTION WideMatrix soft_deformation(const Soft *soft, uint32_t cell) {
    const CellGroup *group = &soft->fabric->elastic.groups[cell / GROUP_CELLS];
    return cell_deformation(group, cell % GROUP_CELLS, soft->particles.items, sizeof(Particle));
}
#endif

// Replaces a symmetric matrix by the square of it over its trace.
LANE_FUNCTION void square_to_scale(Wide m[4][4]) {
    Wide scale = 1.0F / (m[0][0] + m[1][1] + m[2][2] + m[3][3]), scaled[4][4];
    UNROLLED
    for (int i = 0; i < 16; i++) scaled[i / 4][i % 4] = m[i / 4][i % 4] * scale;
    UNROLLED
    for (int i = 0; i < 16; i++) {
        int row = i / 4, column = i % 4;
        if (column < row) continue;
        const Wide *a = scaled[row], *b = scaled[column];
        m[row][column] = m[column][row] = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    }
}

// Nearly R, from F alone. tr RᵀF is a quadratic form in R's quaternion, so the best is that form's chief eigenvector.
// A shift makes every eigenvalue positive. Squaring then leaves only the chief one: at rest, 3 to the 16th times the
// rest.
LANE_FUNCTION WideQuat cell_find_rotation(const WideMatrix *f) {
    Wide shift = wide_sqrt(3.0F * wmat_size_squared(f) + 1e-12F);
    WideVec x = f->x, y = f->y, z = f->z;
    Wide m[4][4] = {{shift + (x.x - y.y - z.z), x.y + y.x, x.z + z.x, y.z - z.y},
                    {x.y + y.x, shift + (y.y - x.x - z.z), y.z + z.y, z.x - x.z},
                    {x.z + z.x, y.z + z.y, shift + (z.z - x.x - y.y), x.y - y.x},
                    {y.z - z.y, z.x - x.z, x.y - y.x, shift + (x.x + y.y + z.z)}};
    for (int round = 0; round < 4; round++) square_to_scale(m);
    WideQuat best = wquat_from(m[3]);
    Wide most = m[3][3];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        Mask better = wide_less(most, m[i][i]);
        best = (WideQuat){wvec_pick(better, wvec_from(m[i]), best.v), wide_pick(better, m[i][3], best.w)};
        most = wide_max(most, m[i][i]);
    }
    return wquat_normalize(best);
}

// A column of F - R, where R is turned a little further, plus that of the cofactors by a pressure.
LANE_FUNCTION WideVec stress_column(WideVec f, WideVec r, WideVec turn, WideVec cofactor, Wide pressure) {
    return wvec_add_scaled(wvec_sub(wvec_sub(f, r), wvec_cross(turn, r)), cofactor, pressure);
}

// The first Piola-Kirchhoff stress over 2 μ, where `bulk` is λ / 2 μ. It also moves `rotation` on towards R, by a step
// that is Newton's at rest and is never twice too long.
LANE_FUNCTION WideMatrix cell_stress(const WideMatrix *f, WideQuat *rotation, Wide bulk) {
    WideMatrix r = wmat_from_quat(*rotation);
    Wide size = wmat_size_squared(f);
    WideVec torque = wvec_add(wvec_add(wvec_cross(r.x, f->x), wvec_cross(r.y, f->y)), wvec_cross(r.z, f->z));
    WideVec turn = wvec_scale(torque, 1.0F / wide_sqrt(size * (4.0F / 3) + 1e-12F)),
            half = wvec_scale(turn, wide(0.5F));
    *rotation = wquat_normalize(wquat_multiply((WideQuat){half, wide(1)}, *rotation));

    WideMatrix cofactors = {wvec_cross(f->y, f->z), wvec_cross(f->z, f->x), wvec_cross(f->x, f->y)};
    Wide most = wide(MOST_CELL_PRESSURE / 2), fading = wide(FADING_DISTORTION);
    Wide pressure = wide_clamp(bulk * (wvec_dot(cofactors.x, f->x) - 1.0F), -most, most);
    pressure *= fading / wide_max(size + wmat_size_squared(&cofactors), fading);
    return (WideMatrix){stress_column(f->x, r.x, turn, cofactors.x, pressure),
                        stress_column(f->y, r.y, turn, cofactors.y, pressure),
                        stress_column(f->z, r.z, turn, cofactors.z, pressure)};
}

// What the kernels share: a batch's rows as Wides, and impulses on two bodies.
//
// Every kernel keeps to two rules, so that the number of lanes cannot change a bit. Nothing is summed across lanes.
// Work may be skipped when no lane needs it only if doing it would add nothing but zeros.
#pragma once

#include "daemon/physics/kernels/locks.h"
#include "daemon/physics/kernels/records.h"

// Gathers a row, named as a member, from the records of a table.
#define GATHER(table, row, index, columns) wide_gather(&(table).items->row, sizeof *(table).items, index, columns)

LANE_FUNCTION void scale_columns(Wide *columns, int count, float factor) {
    for (int i = 0; i < count; i++) columns[i] *= factor;
}

typedef struct {
    WideVec linear, angular;
} WideMotion;

// One body, as a constraint at a point sees it.
typedef struct {
    WideVec arm;          // from its centre of mass to the point
    WideVec inverse_mass; // along each axis
    WideSymmetric inverse_inertia;
} Side;

// What a block's lanes stand for.
typedef struct {
    const uint32_t *records, *seats_a, *seats_b;
} LinkLanes;

LANE_FUNCTION LinkLanes lanes_of_block(const Batch *batch, const Block *block) {
    uint32_t first = block->first_lane;
    return (LinkLanes){batch->records.items + first, batch->seats_a.items + first, batch->seats_b.items + first};
}

LANE_FUNCTION WideMotion motion_gather(const MotionRow *rows, const uint32_t *seats) {
    Wide columns[ROW_FLOATS];
    wide_gather(rows, sizeof *rows, seats, columns);
    return (WideMotion){wvec_from(columns), wvec_from(columns + 3)};
}

LANE_FUNCTION void motion_columns(WideMotion m, Wide columns[ROW_FLOATS]) {
    columns[0] = m.linear.x, columns[1] = m.linear.y, columns[2] = m.linear.z;
    columns[3] = m.angular.x, columns[4] = m.angular.y, columns[5] = m.angular.z;
    columns[6] = columns[7] = wide(0);
}

LANE_FUNCTION void motion_scatter(MotionRow *rows, const uint32_t *seats, WideMotion motion) {
    Wide columns[ROW_FLOATS];
    motion_columns(motion, columns);
    wide_scatter(rows, sizeof *rows, seats, columns);
}

// Returns the inverse mass that it would have without locks.
LANE_FUNCTION Wide side_gather_mass(Side *side, const Batch *batch, const uint32_t *seats) {
    Wide columns[ROW_FLOATS];
    GATHER(batch->rows.masses, inverse_mass, seats, columns);
    side->inverse_mass = (WideVec){columns[0], columns[0], columns[0]};
    side->inverse_inertia = wsym_from(columns + 1);
    if (mask_any(wide_positive(columns[7]))) {
        WideVec is_free = free_axes(columns[7]);
        Wide least = wide(LOCKED_SHARE);
        WideVec shares = {wide_max(is_free.x, least), wide_max(is_free.y, least), wide_max(is_free.z, least)};
        side->inverse_mass = wvec_scale(shares, columns[0]);
    }
    return columns[0];
}

// The velocities of a block's two bodies.
typedef struct {
    WideMotion a, b;
} MotionPair;

LANE_FUNCTION MotionPair motions_gather(const MotionRow *rows, LinkLanes lanes) {
    return (MotionPair){motion_gather(rows, lanes.seats_a), motion_gather(rows, lanes.seats_b)};
}

// The motion of b against a, at the point.
LANE_FUNCTION WideMotion motion_relative(const MotionPair *motions, const Side *a, const Side *b) {
    WideVec at_a = wvec_add(motions->a.linear, wvec_cross(motions->a.angular, a->arm));
    WideVec at_b = wvec_add(motions->b.linear, wvec_cross(motions->b.angular, b->arm));
    return (WideMotion){wvec_sub(at_b, at_a), wvec_sub(motions->b.angular, motions->a.angular)};
}

// The change of velocity that an impulse at the point makes.
LANE_FUNCTION WideMotion side_response(const Side *side, WideMotion impulse) {
    WideVec moment = wvec_add(wvec_cross(side->arm, impulse.linear), impulse.angular);
    return (WideMotion){wvec_multiply(impulse.linear, side->inverse_mass), wsym_apply(&side->inverse_inertia, moment)};
}

// Gives b the impulse and a its opposite, and writes both velocities back.
LANE_FUNCTION void impulse_apply(const Batch *batch, LinkLanes lanes, const MotionPair *velocities, const Side *a,
                                 const Side *b, WideMotion impulse) {
    WideMotion on_a = side_response(a, impulse), on_b = side_response(b, impulse);
    on_a = (WideMotion){wvec_sub(velocities->a.linear, on_a.linear), wvec_sub(velocities->a.angular, on_a.angular)};
    motion_scatter(batch->rows.velocities.items, lanes.seats_a, on_a);
    on_b = (WideMotion){wvec_add(velocities->b.linear, on_b.linear), wvec_add(velocities->b.angular, on_b.angular)};
    motion_scatter(batch->rows.velocities.items, lanes.seats_b, on_b);
}

// How the point's relative velocity answers an impulse there.
LANE_FUNCTION WideSymmetric point_compliance(const Side *a, const Side *b) {
    WideSymmetric turning =
        wsym_add(wsym_at_arm(&a->inverse_inertia, a->arm), wsym_at_arm(&b->inverse_inertia, b->arm));
    WideVec sliding = wvec_add(a->inverse_mass, b->inverse_mass);
    turning.xx += sliding.x, turning.yy += sliding.y, turning.zz += sliding.z;
    return turning;
}

// How the relative motion at the point answers an angular impulse.
LANE_FUNCTION WideMotion turn_compliance(const Side *a, const Side *b, WideVec axis) {
    WideVec spin_a = wsym_apply(&a->inverse_inertia, axis), spin_b = wsym_apply(&b->inverse_inertia, axis);
    return (WideMotion){wvec_add(wvec_cross(spin_a, a->arm), wvec_cross(spin_b, b->arm)), wvec_add(spin_a, spin_b)};
}

// Part of the contact kernel: a manifold's own frame, and what each pass asks of its points.
#pragma once

#include "daemon/physics/kernels/blocks.h"

LANE_FUNCTION Pressure pressure_of(const ContactBlock *block, WideMotion m) {
    return (Pressure){wvec_dot(m.linear, block->normal), wvec_dot(m.angular, block->u), wvec_dot(m.angular, block->v)};
}

LANE_FUNCTION Grip grip_of(const ContactBlock *block, WideMotion m) {
    return (Grip){wvec_dot(m.linear, block->u), wvec_dot(m.linear, block->v), wvec_dot(m.angular, block->normal)};
}

LANE_FUNCTION WideMotion impulse_of_pressure(const ContactBlock *block, Pressure p) {
    return (WideMotion){wvec_scale(block->normal, p.normal),
                        wvec_add_scaled(wvec_scale(block->u, p.tilt_u), block->v, p.tilt_v)};
}

LANE_FUNCTION WideMotion impulse_of(const ContactBlock *block, Pressure pressure, Grip grip) {
    WideMotion m = impulse_of_pressure(block, pressure);
    return (WideMotion){wvec_add_scaled(wvec_add_scaled(m.linear, block->u, grip.slide_u), block->v, grip.slide_v),
                        wvec_add_scaled(m.angular, block->normal, grip.twist)};
}

LANE_FUNCTION Pressure point_row(const ContactPoint *point) {
    return (Pressure){wide(1), point->lever_u, point->lever_v};
}

// Each point's impulse is to be `keep` times what would stop it, less `offset`.
typedef struct {
    Wide keep[MANIFOLD_POINTS], offset[MANIFOLD_POINTS];
} PointAims;

// A point with a gap may close it in this substep and no more. One that overlaps is a soft spring.
LANE_FUNCTION void aim_push(const Batch *batch, const ContactBlock *block, int count, PointAims *aims) {
    const Tuning *tuning = &batch->tuning;
    Mask yields = wide_positive(block->b.inverse_mass.x);
    Wide soft_keep = wide_pick(yields, wide(tuning->contact.keep), wide(tuning->static_contact.keep));
    Wide rate = soft_keep * wide_pick(yields, wide(tuning->contact.rate), wide(tuning->static_contact.rate));

    UNROLLED
    for (int i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        Mask apart = wide_positive(point->separation);
        Wide bias = wide_pick(apart, point->separation * tuning->inverse_substep,
                              wide_max(point->separation * rate, wide(-tuning->max_push_speed)));
        aims->keep[i] = wide_pick(apart, wide(1), soft_keep);
        aims->offset[i] = point->mass * bias;
    }
}

// Every point is rigid, unless the whole manifold is further off than the batch's foresight.
LANE_FUNCTION void aim_relax(const Batch *batch, const ContactBlock *block, int count, PointAims *aims) {
    Wide gap = wide(UNUSED_SEPARATION);
    UNROLLED
    for (int i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        gap = wide_min(point->separation, gap);
        aims->offset[i] = point->mass * (wide_max(point->separation, wide(0)) * batch->tuning.inverse_substep);
    }
    UNROLLED
    for (int i = 0; i < count; i++) aims->keep[i] = wide_pick(wide_less(gap, wide(batch->foresight)), wide(1), wide(0));
}

// The closing speed that would bring a point to its deepest overlap in this substep.
LANE_FUNCTION Wide bearable_speed(const Batch *batch, const ContactBlock *block, const ContactPoint *point) {
    return wide_max(point->separation + block->deepest, wide(0)) * batch->tuning.inverse_substep;
}

// The greatest impulse of rolling resistance.
LANE_FUNCTION Wide most_roll(const Drag *drag, Wide load) {
    return drag->roll_lever * load + drag->own_lever * wide_min(load, drag->own_weight);
}

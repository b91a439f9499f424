// Part of the joint kernel: solves a joint's rows together. Those that are locked are eliminated, so the others act on
// the bodies as they are really free to move, and a hinge's limit or motor is exact in one step.
#pragma once

#include "daemon/physics/kernels/actuator.h"

// Six locked rows that each leaked more than this could overshoot.
#define MOST_ROW_LEAK 0.15F

// How a pass corrects errors. Its softness is the share of the last impulse that leaks away.
typedef struct {
    float rate, leak, inverse_substep, boost;
} Correction;

LANE_FUNCTION Correction correction_of(const Tuning *tuning, LinkPass pass) {
    Softness softness = pass == PASS_PUSH ? tuning->joint : (Softness){.rate = 0, .keep = 1};
    return (Correction){softness.rate, 1 - softness.keep, tuning->inverse_substep, tuning->boost};
}

// What a block's joints have. The code is compiled once for each count of rows.
typedef struct {
    int rows;
    bool actuated;
} Build;

LANE_FUNCTION Build build_of(uint32_t kind) {
    return (Build){kind == LINK_BALL_JOINT ? 0 : kind == LINK_LOOSE_JOINT ? JOINT_AXES : 3, kind >= LINK_DRIVEN_JOINT};
}

LANE_FUNCTION bool is_pinned(Build build) {
    return build.rows < JOINT_AXES;
}

LANE_FUNCTION JointRow *row_at(JointBlock *block, int row) {
    return row < SLIDE_X ? &block->turns[row] : &block->slides[row - SLIDE_X];
}

LANE_FUNCTION Wide *response_at(JointBlock *block, int i, int j) {
    return i >= j ? &row_at(block, i)->response[j] : &row_at(block, j)->response[i];
}

LANE_FUNCTION Wide softness_of(const JointBlock *block) {
    return wide_clamp(block->pin.forced, block->pin.softness, wide(1));
}

LANE_FUNCTION Mask is_locked(const JointRow *row) {
    return wide_less(row->high - row->low, wide(1e-9F));
}

LANE_FUNCTION bool any_open(const JointRow *row) {
    return mask_any(wide_less(wide(0), wide_pick(is_locked(row), wide(0), wide(1))));
}

// A cone that has just been taken away still has its impulse.
LANE_FUNCTION bool any_cone(const JointBlock *block) {
    return mask_any(wide_positive(block->cone.scale_y - block->cone.impulse));
}

// One step of Gauss-Jordan elimination, in the form that keeps a matrix symmetric.
LANE_FUNCTION void eliminate(JointBlock *block, int count, int pivot, Wide whole) {
    Mask locked = is_locked(row_at(block, pivot));
    if (!mask_any(locked)) return;
    Wide *own = response_at(block, pivot, pivot), inverse = wide_pick(locked, wide_invert_pivot(*own, whole), wide(0));
    Wide shares[JOINT_AXES];
    UNROLLED
    for (int i = 0; i < count; i++) {
        if (i == pivot) continue;
        shares[i] = *response_at(block, i, pivot) * inverse;
        UNROLLED
        for (int j = 0; j <= i; j++)
            if (j != pivot) *response_at(block, i, j) -= shares[i] * *response_at(block, j, pivot);
    }
    UNROLLED
    for (int i = 0; i < count; i++)
        if (i != pivot) *response_at(block, i, pivot) = wide_pick(locked, shares[i], *response_at(block, i, pivot));
    *own = wide_pick(locked, -inverse, *own);
}

// The responses start as each row's rate for a unit of another's impulse. Afterwards they take a locked row's change of
// rate and an open row's impulse, and give a locked row's impulse, negated, and an open row's change of rate.
// `whole` is what each row's own response was before anything was eliminated.
LANE_FUNCTION void rows_weigh(JointBlock *block, int count, const Wide whole[JOINT_AXES]) {
    UNROLLED
    for (int i = 0; i < count; i++) eliminate(block, count, i, whole[i]);
    UNROLLED
    for (int i = 0; i < count; i++) {
        JointRow *row = row_at(block, i);
        row->compliance = wide_max(row->response[i], LEAST_PIVOT_SHARE * whole[i]);
        Wide inverse = wide_reciprocal(wide_pick(is_locked(row), -row->response[i], row->compliance));
        row->mass = wide_pick(is_locked(row), wide(0), inverse);
        row->yield = wide_clamp(row->yield, wide(0), wide_pick(is_locked(row), inverse, row->compliance));
    }
    block->cone.mass = wide(0);
    if (!any_cone(block)) return;
    Wide y = block->cone.normal_y, z = block->cone.normal_z;
    const JointRow *row_y = &block->turns[TURN_Y], *row_z = &block->turns[TURN_Z];
    Wide alone = y * y * row_y->compliance + z * z * row_z->compliance;
    block->cone.mass = wide_invert_pivot(alone + 2.0F * y * z * row_z->response[TURN_Y], alone);
}

// The rate that corrects an error.
LANE_FUNCTION Wide correcting(Wide error, Correction correction, float fastest) {
    return wide_clamp(-correction.rate * error, wide(-fastest), wide(fastest));
}

// The fastest that a limit may be approached when there is this much room: negative, if it has been passed.
LANE_FUNCTION Wide closing(Wide room, Correction correction, float fastest) {
    return wide_pick(wide_positive(room), room * correction.inverse_substep, -correcting(room, correction, fastest));
}

LANE_FUNCTION Wide lowest_rate(const JointRow *row, int index, Correction correction) {
    return -closing(row->position - row->low, correction, fastest_correction(index));
}

LANE_FUNCTION Wide highest_rate(const JointRow *row, int index, Correction correction) {
    return closing(row->high - row->position, correction, fastest_correction(index));
}

LANE_FUNCTION Wide locked_rate(const JointRow *row, int index, Correction correction) {
    return correcting(row->position - row->low, correction, fastest_correction(index));
}

// The opposite of the relative velocity that brings the anchors together.
LANE_FUNCTION WideVec anchors_closing(const JointBlock *block, Wide rate) {
    return wvec_shorten(wvec_scale(block->pin.error, rate), wide(MAX_CORRECTION_SPEED));
}

LANE_FUNCTION void respond(JointBlock *block, int count, int row, Wide change, Wide outcomes[JOINT_AXES]) {
    UNROLLED
    for (int i = 0; i < count; i++) outcomes[i] += *response_at(block, i, row) * change;
}

// The share of its impulse that a limit keeps.
LANE_FUNCTION Wide limit_keeps(const JointBlock *block, Correction correction) {
    return 1.0F - float_min(correction.leak, MOST_ROW_LEAK) * softness_of(block);
}

// Returns the new impulse of a row that is not locked. Its limits have the last word.
LANE_FUNCTION Wide solve_open_row(JointBlock *block, Build build, int index, Wide rate, Correction correction) {
    const JointRow *row = row_at(block, index);
    Wide lowest = lowest_rate(row, index, correction), highest = highest_rate(row, index, correction);
    Wide kept = row->impulse * limit_keeps(block, correction);
    Wide least = kept + row->mass * (lowest - rate), most = kept + row->mass * (highest - rate);
    if (!build.actuated) return wide_clamp(wide(0), least, most);

    Actuator *actuator = &block->actuators[index];
    Wide unforced = rate - row->compliance * row->impulse;
    Actuation actuation = actuator_solve(actuator, row, unforced);
    Wide impulse = wide_clamp(actuation.impulse, least, most);
    actuator->rate = wide_clamp(unforced + row->compliance * actuation.impulse, lowest, highest);
    actuator->motor = actuation.motor, actuator->stuck = actuation.stuck;
    actuator->stop = impulse - actuation.impulse;
    return impulse;
}

// Returns the change of its impulse.
LANE_FUNCTION Wide solve_cone(JointBlock *block, int count, Correction correction, Wide outcomes[JOINT_AXES],
                              Wide changes[JOINT_AXES]) {
    Wide y = block->cone.normal_y, z = block->cone.normal_z, rate = y * outcomes[TURN_Y] + z * outcomes[TURN_Z];
    Wide most = closing(block->cone.room, correction, MAX_CORRECTION_SPIN);
    Wide impulse =
        wide_min(block->cone.impulse * limit_keeps(block, correction) + block->cone.mass * (most - rate), wide(0));
    Wide change = impulse - block->cone.impulse;
    block->cone.impulse = impulse;
    changes[TURN_Y] += y * change, changes[TURN_Z] += z * change;
    respond(block, count, TURN_Y, y * change, outcomes);
    respond(block, count, TURN_Z, z * change, outcomes);
    return change;
}

// Returns whether it changed any impulse. If not, another sweep would only do the same.
LANE_FUNCTION bool sweep_open_rows(JointBlock *block, Build build, Correction correction, Wide outcomes[JOINT_AXES],
                                   Wide changes[JOINT_AXES]) {
    Wide changed = wide(0);
    UNROLLED
    for (int i = build.rows - 1; i >= 0; i--) {
        JointRow *row = row_at(block, i);
        Mask open = wide_positive(row->mass);
        if (!mask_any(open)) continue;
        Wide impulse = wide_pick(open, solve_open_row(block, build, i, outcomes[i], correction), row->impulse);
        Wide change = impulse - row->impulse;
        changes[i] += change;
        changed += wide_abs(change);
        respond(block, build.rows, i, change, outcomes);
        row->impulse = impulse;
    }
    if (any_cone(block)) changed += wide_abs(solve_cone(block, build.rows, correction, outcomes, changes));
    return mask_any(wide_positive(changed));
}

// From the rows' rates, finds the changes of their impulses, and adds those to the ones that are kept.
LANE_FUNCTION void rows_solve(JointBlock *block, Build build, const Wide rates[JOINT_AXES], Correction correction,
                              Wide changes[JOINT_AXES]) {
    int count = build.rows;
    Wide outcomes[JOINT_AXES];
    UNROLLED
    for (int i = 0; i < count; i++) {
        outcomes[i] = wide_pick(is_locked(row_at(block, i)), wide(0), rates[i]);
        changes[i] = wide(0);
    }
    UNROLLED
    for (int i = 0; i < count; i++) {
        const JointRow *row = row_at(block, i);
        if (!mask_any(is_locked(row))) continue;
        Wide wanted = locked_rate(row, i, correction);
        wanted -= float_min(correction.leak, MOST_ROW_LEAK) * softness_of(block) * (1.0F - block->is_weld) *
                  row->impulse * row->yield;
        respond(block, count, i, wide_pick(is_locked(row), wanted - rates[i], wide(0)), outcomes);
    }
    // The open rows are solved one by one. Motors and slides bear on each other more than limits on turns do.
    // A boosted island's many substeps stand in for the later sweeps.
    int sweeps = count == JOINT_AXES ? 4 : build.actuated ? 2 : 1;
    if (correction.boost > 2) sweeps = sweeps * 2 / (int)correction.boost;
    while (sweep_open_rows(block, build, correction, outcomes, changes) && --sweeps > 0) continue;
    UNROLLED
    for (int i = 0; i < count; i++) {
        JointRow *row = row_at(block, i);
        changes[i] = wide_pick(is_locked(row), -outcomes[i], changes[i]);
        row->impulse -= wide_pick(is_locked(row), outcomes[i], wide(0));
    }
}

// What impulses along the rows come to, beside one at the anchors.
LANE_FUNCTION WideMotion sum_rows(JointBlock *block, Build build, WideVec at_anchors, const Wide along[JOINT_AXES]) {
    WideMotion sum = {at_anchors, wvec_zero()};
    UNROLLED
    for (int i = 0; i < build.rows; i++) {
        WideVec *part = i < SLIDE_X ? &sum.angular : &sum.linear;
        *part = wvec_add_scaled(*part, row_at(block, i)->axis, along[i]);
    }
    return sum;
}

LANE_FUNCTION WideMotion kept_impulse(JointBlock *block, Build build) {
    if (build.rows == 0) return (WideMotion){block->pin.impulse, wvec_zero()};
    Wide along[JOINT_AXES] = {0};
    UNROLLED
    for (int i = 0; i < build.rows; i++) along[i] = row_at(block, i)->impulse;
    along[TURN_Y] += block->cone.normal_y * block->cone.impulse;
    along[TURN_Z] += block->cone.normal_z * block->cone.impulse;
    return sum_rows(block, build, block->pin.impulse, along);
}

// How much of an impulse its thresholds allow: 1, or less.
LANE_FUNCTION Wide bearable_share(const JointBlock *block, WideMotion impulse) {
    Wide force = wvec_dot(impulse.linear, impulse.linear), torque = wvec_dot(impulse.angular, impulse.angular);
    Wide most_force = block->strength.force, most_torque = block->strength.torque;
    Mask over = wide_positive(wide_max(force - most_force * most_force, torque - most_torque * most_torque));
    if (!mask_any(over)) return wide(1);
    Wide share = wide_min(most_force / wide_max(wide_sqrt(force), wide(1e-18F)),
                          most_torque / wide_max(wide_sqrt(torque), wide(1e-18F)));
    return wide_pick(over, share, wide(1));
}

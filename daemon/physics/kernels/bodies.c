// Integration: forces change velocities, and velocities change poses.
#include "daemon/physics/kernels/blocks.h"

// How far past its greatest speed or spin a body may be moved within a substep.
#define WILDEST 8.0F

// I⁻¹ = (1 + excess_x x xᵀ + excess_z z zᵀ) / I2, where x and z are principal axes.
LANE_FUNCTION WideSymmetric free_inverse_inertia(const BodyBlock *block) {
    WideSymmetric even = wsym_diagonal(block->inverse_moment);
    if (!block->any_uneven) return even;
    WideQuat principal = wquat_multiply(block->turn, block->principal);
    return wsym_add(even, wsym_add(wsym_outer(wquat_x_axis(principal), block->inverse_moment * block->excess_x),
                                   wsym_outer(wquat_z_axis(principal), block->inverse_moment * block->excess_z)));
}

LANE_FUNCTION WideSymmetric inverse_inertia(const BodyBlock *block) {
    WideSymmetric m = free_inverse_inertia(block);
    return block->any_locked ? hold_axes(m, free_axes(block->rotation_locks), LOCKED_SHARE * block->inverse_moment) : m;
}

LANE_FUNCTION WideMotion obey_locks(const BodyBlock *block, WideMotion velocity) {
    if (!block->any_locked) return velocity;
    return (WideMotion){wvec_multiply(velocity.linear, free_axes(block->translation_locks)),
                        wvec_multiply(velocity.angular, free_axes(block->rotation_locks))};
}

LANE_FUNCTION void write_masses(const Batch *batch, const BodyBlock *block, uint32_t seat) {
    WideSymmetric m = inverse_inertia(block);
    wide_write(&batch->rows.masses.items[seat],
               (Wide[]){block->inverse_mass, m.xx, m.xy, m.xz, m.yy, m.yz, m.zz, block->translation_locks});
}

LANE_FUNCTION void write_motion(MotionRow *first, WideMotion motion) {
    Wide columns[ROW_FLOATS];
    motion_columns(motion, columns);
    wide_write(first, columns);
}

LANE_FUNCTION WideMotion read_motion(const MotionRow *first) {
    Wide columns[ROW_FLOATS];
    wide_read(first, columns);
    return (WideMotion){wvec_from(columns), wvec_from(columns + 3)};
}

// Contacts read the travels, and joints the poses, as does the end of the tick.
LANE_FUNCTION void write_progress(const Batch *batch, const BodyBlock *block, uint32_t seat, bool is_last) {
    WideVec travel = block->travel.linear;
    WideQuat turn = block->turn;
    if (batch->has_contacts) write_motion(&batch->rows.travels.items[seat], block->travel);
    if (!batch->has_joints && !is_last) return;
    wide_write(&batch->rows.poses.items[seat],
               (Wide[]){travel.x, travel.y, travel.z, turn.v.x, turn.v.y, turn.v.z, turn.w, wide(0)});
}

// exp(-x), to second order, and between 0 and 1 for any x >= 0.
LANE_FUNCTION Wide decay(Wide x) {
    return 1.0F / (1.0F + x * (1.0F + 0.5F * x));
}

static void prepare(const Batch *batch, BodyBlock *block, uint32_t seat) {
    const Tuning *tuning = &batch->tuning;
    const uint32_t *bodies = &batch->rows.bodies.items[seat];
    LaneWorlds worlds = worlds_of_seats(batch, seat);
    Wide velocity[ROW_FLOATS], attitude[ROW_FLOATS], inertia[ROW_FLOATS], load[ROW_FLOATS];
    READ_RECORDS(worlds, bodies, velocity, bodies, velocity);
    READ_RECORDS(worlds, bodies, attitude, bodies, attitude);
    READ_RECORDS(worlds, bodies, inertia, bodies, inertia);
    READ_RECORDS(worlds, bodies, load, bodies, load);

    block->principal = wquat_multiply(wquat_from(attitude), wquat_from(inertia));
    block->inverse_mass = inertia[4];
    block->inverse_moment = inertia[5];
    block->excess_x = inertia[6];
    block->excess_z = inertia[7];
    block->any_uneven = mask_any(wide_positive(block->excess_x - block->excess_z));

    // The locks on turning are the upper three bits.
    block->rotation_locks = wide_round(load[7] * (1.0F / 8) - 7.0F / 16);
    block->translation_locks = load[7] - 8.0F * block->rotation_locks;
    block->any_locked = mask_any(wide_positive(load[7]));

    Mask dynamic = wide_positive(block->inverse_mass);
    WideVec gravity = wvec_scale(wvec(tuning->gravity), load[6]);
    WideVec acceleration = wvec_add_scaled(gravity, wvec_from(load), block->inverse_mass);
    block->acceleration = wvec_pick(dynamic, acceleration, wvec_zero());
    block->torque = wvec_from(load + 3);
    block->any_torque = mask_any(wide_positive(wide_abs(load[3]) + wide_abs(load[4]) + wide_abs(load[5])));
    block->linear_decay = wide_pick(dynamic, decay(velocity[6] * tuning->substep), wide(1));
    block->angular_decay = wide_pick(dynamic, decay(velocity[7] * tuning->substep), wide(1));
    block->max_speed = wide_pick(dynamic, wide(tuning->max_speed), wide(INFINITY));
    block->max_spin = wide_pick(dynamic, attitude[7] * tuning->max_spin, wide(INFINITY));
    block->turn = wquat_identity();
    block->travel = (WideMotion){wvec_zero(), wvec_zero()};

    write_motion(&batch->rows.velocities.items[seat], (WideMotion){wvec_from(velocity), wvec_from(velocity + 3)});
    write_masses(batch, block, seat);
    write_progress(batch, block, seat, false);
}

static void accelerate(const Batch *batch, const BodyBlock *block, uint32_t seat) {
    Wide substep = wide(batch->tuning.substep);
    WideMotion velocity = read_motion(&batch->rows.velocities.items[seat]);
    velocity.linear = wvec_add_scaled(wvec_scale(velocity.linear, block->linear_decay), block->acceleration, substep);
    velocity.angular = wvec_scale(velocity.angular, block->angular_decay);
    if (block->any_torque) {
        WideSymmetric inverse = inverse_inertia(block);
        velocity.angular = wvec_add_scaled(velocity.angular, wsym_apply(&inverse, block->torque), substep);
    }
    velocity = obey_locks(block, velocity);
    velocity.linear = wvec_shorten(velocity.linear, block->max_speed);
    velocity.angular = wvec_shorten(velocity.angular, block->max_spin);
    write_motion(&batch->rows.velocities.items[seat], velocity);
}

// tan(angle / 2) / angle, from the squared angle: good to 0.1% at one radian, and finite for all.
LANE_FUNCTION Wide half_tangent_ratio(Wide squared) {
    return 0.5F + squared * (1.0F / 24 + squared * (1.0F / 240));
}

// Turns a body about one principal axis. Its momentum stays put, so the other two parts, in its frame, turn back.
// Returns the tangent of half the angle.
LANE_FUNCTION Wide turn_about_axis(Wide angle, Wide *next, Wide *after) {
    Wide tangent = angle * half_tangent_ratio(angle * angle), sine = (tangent + tangent) / (1.0F + tangent * tangent);
    Wide versine = sine * tangent, old_next = *next;
    *next += sine * *after - versine * old_next;
    *after -= sine * old_next + versine * *after;
    return tangent;
}

// A free body's energy is |L|² / 2 I2 plus a term each in Lx² and Lz². Alone, the first turns it about its momentum L
// and the others about its own x and z axes. Taking those exact motions in turn keeps L exactly and the energy within
// bounds, at any speed, and is itself exact for a body with an axis of symmetry: this is the gyroscopic torque.
//
// For a body with even moments `ahead` is the identity, and both spins equal the angular velocity.
typedef struct {
    WideQuat ahead;         // the turns about the body's own axes, in the world's; not of unit length
    WideVec about_momentum; // L / I2
    WideVec own_spin;       // the rest of the new angular velocity, in the principal frame
} Precession;

LANE_FUNCTION Precession precess(const BodyBlock *block, WideVec spin, float substep) {
    // Locks take up the gyroscopic torque.
    Wide unlocked = wide(1);
    if (block->any_locked) unlocked = wide_pick(wide_positive(block->rotation_locks), wide(0), unlocked);
    Wide excess_x = block->excess_x * unlocked, excess_z = block->excess_z * unlocked;
    WideQuat principal = wquat_multiply(block->turn, block->principal);
    WideVec local = wquat_rotate(wquat_inverse(principal), spin);
    WideVec u = {local.x / (1.0F + excess_x), local.y, local.z / (1.0F + excess_z)};
    WideVec about_momentum = wvec_sub(spin, wquat_rotate(principal, wvec_sub(local, u)));

    Wide first = turn_about_axis(0.5F * substep * excess_x * u.x, &u.y, &u.z);
    Wide middle = turn_about_axis(substep * excess_z * u.z, &u.x, &u.y);
    Wide last = turn_about_axis(0.5F * substep * excess_x * u.x, &u.y, &u.z);
    // The product (first, 0, 0, 1) (0, 0, middle, 1) (last, 0, 0, 1).
    WideVec axis = {first + last, middle * (last - first), middle * (1.0F + first * last)};
    return (Precession){{wquat_rotate(principal, axis), 1.0F - first * last},
                        about_momentum,
                        {excess_x * u.x, wide(0), excess_z * u.z}};
}

LANE_FUNCTION WideQuat turned_by(WideQuat turn, WideVec spin, float substep) {
    WideVec angle = wvec_scale(spin, wide(substep));
    WideQuat step = {wvec_scale(angle, half_tangent_ratio(wvec_dot(angle, angle))), wide(1)};
    return wquat_normalize(wquat_multiply(step, turn));
}

static void advance(const Batch *batch, BodyBlock *block, uint32_t seat) {
    float substep = batch->tuning.substep;
    WideMotion velocity = obey_locks(block, read_motion(&batch->rows.velocities.items[seat]));
    // Joints that are torn apart can leave velocities so great that the sums below would overflow.
    Wide most_speed = WILDEST * block->max_speed, most_spin = WILDEST * block->max_spin;
    Wide excess = wide_max(wvec_dot(velocity.linear, velocity.linear) - most_speed * most_speed,
                           wvec_dot(velocity.angular, velocity.angular) - most_spin * most_spin);
    bool any_wild = mask_any(wide_positive(excess));
    if (any_wild)
        velocity = (WideMotion){wvec_shorten(velocity.linear, most_speed), wvec_shorten(velocity.angular, most_spin)};
    if (block->any_locked || any_wild) write_motion(&batch->rows.velocities.items[seat], velocity);
    block->travel.linear = wvec_add_scaled(block->travel.linear, velocity.linear, wide(substep));
    block->travel.angular = wvec_add_scaled(block->travel.angular, velocity.angular, wide(substep));
    if (block->any_uneven) {
        Precession precession = precess(block, velocity.angular, substep);
        block->turn = turned_by(wquat_multiply(precession.ahead, block->turn), precession.about_momentum, substep);
        WideQuat principal = wquat_multiply(block->turn, block->principal);
        velocity.angular = wvec_add(precession.about_momentum, wquat_rotate(principal, precession.own_spin));
        write_motion(&batch->rows.velocities.items[seat], velocity);
        // Contacts keep the inertia that they began with, like their anchors; joints follow the bodies.
        if (batch->has_joints) write_masses(batch, block, seat);
    } else {
        block->turn = turned_by(block->turn, velocity.angular, substep);
    }
    write_progress(batch, block, seat, batch->substep + 1 == batch->tuning.substeps);
}

void WITH_LANES(bodies_run)(const Batch *batch, BodyPass pass, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        BodyBlock *block = (BodyBlock *)batch->body_data + index;
        uint32_t seat = batch->first_seat + index * LANES;
        for (int lane = 0; pass == BODIES_PREPARE && index + 1 < end && lane < LANES; lane++)
            prefetch_to_read(
                body_at(batch_seat_world(batch, seat + LANES + lane), batch->rows.bodies.items[seat + LANES + lane]),
                offsetof(Body, position));
        switch (pass) {
        case BODIES_PREPARE: prepare(batch, block, seat); break;
        case BODIES_ACCELERATE: accelerate(batch, block, seat); break;
        case BODIES_ADVANCE: advance(batch, block, seat); break;
        }
    }
}

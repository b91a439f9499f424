// Part of the contact kernel: all that acts along a manifold's surface.
#pragma once

#include "daemon/physics/kernels/points.h"

// m/s: surfaces that slide more slowly than this as a tick begins have their static friction through it.
#define STICKING_SPEED 0.01F

// One over the greater eigenvalue of a symmetric 2 by 2 matrix.
LANE_FUNCTION Wide least_mass(Wide uu, Wide uv, Wide vv) {
    Wide scale = wide_reciprocal(uu + vv), skew = (uu - vv) * scale, cross = 2.0F * uv * scale;
    return 2.0F * scale / (1.0F + wide_sqrt(skew * skew + cross * cross));
}

// Belts are few, so they are looked up lane by lane.
static WideVec gather_belts(LaneWorlds worlds, const uint32_t *contacts) {
    float rows[LANES][ROW_FLOATS] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const World *world = world_in_lane(worlds, lane);
        const Contact *contact = contact_at(world, contacts[lane]);
        if (!contact->on_belt) continue;
        Vec3 velocity = pair_belt_velocity(world, pair_at(world, contact->pair));
        memcpy(rows[lane], &velocity, sizeof velocity);
    }
    Wide columns[ROW_FLOATS];
    wide_read(rows, columns);
    return wvec_from(columns);
}

// What gravity and held forces would do to a body that touched nothing.
static WideVec free_acceleration(const Batch *batch, LaneWorlds worlds, const Side *side, const uint32_t *seats) {
    uint32_t bodies[LANES];
    for (int lane = 0; lane < LANES; lane++)
        bodies[lane] = seats[lane] == STILL_SEAT ? 0 : batch->rows.bodies.items[seats[lane]];
    Wide load[ROW_FLOATS];
    READ_RECORDS(worlds, bodies, load, bodies, load);
    WideVec inverse = side->inverse_mass;
    Wide mass = wide_reciprocal(wide_max(inverse.x, wide_max(inverse.y, inverse.z)));
    return wvec_multiply(wvec_add_scaled(wvec_from(load), wvec(batch->tuning.gravity), load[6] * mass), inverse);
}

// I / m about an axis of any length.
LANE_FUNCTION Wide squared_gyration(const Side *side, Wide inverse_mass, WideVec axis) {
    return inverse_mass * wvec_dot(axis, axis) *
           wide_reciprocal(wvec_dot(axis, wsym_apply(&side->inverse_inertia, axis)));
}

// A body that rolls at radius r under a torque T slows by T / (r (m + I / r²)). For that to be c g under the load
// N = m g, T = c N (r + I / m r). A spin slows by T / I, and for that to be c g / r, T = c N I / m r.
// The body is a, the smaller of the two. What it carries has no spin to lose, so a load beyond its own weight is
// resisted by c N r alone: then a cart on any such wheels slows by c g too.
LANE_FUNCTION void prepare_resistance(ContactBlock *block, Pressure velocity, Wide inverse_mass, Wide rolling,
                                      Wide spinning) {
    Drag *drag = &block->drag;
    const WideSymmetric *response = &block->pressure_response;
    drag->roll_mass = least_mass(response->yy, response->yz, response->zz);

    // It rolls about its spin, or else about what is being held back, or else about any tangent.
    Wide about_u = velocity.tilt_u - drag->roll_u * response->yy,
         about_v = velocity.tilt_v - drag->roll_v * response->zz;
    about_u = wide_pick(wide_less(wide_abs(about_u) + wide_abs(about_v), wide(1e-9F)), wide(1), about_u);
    WideVec axis = wvec_add_scaled(wvec_scale(block->u, about_u), block->v, about_v);

    // A lock makes a moment vast, and a contact can be level with the centre of mass: neither is rolling.
    Wide squared_arm = wvec_dot(block->a.arm, block->a.arm), most = 100.0F * squared_arm;
    Wide radius = wide_max(wide_abs(wvec_dot(block->a.arm, block->normal)), 0.01F * wide_sqrt(squared_arm));
    Wide per_radius = wide_reciprocal(radius);
    drag->roll_lever = rolling * radius;
    drag->own_lever = rolling * wide_min(squared_gyration(&block->a, inverse_mass, axis), most) * per_radius;
    drag->spin_lever = spinning * wide_min(squared_gyration(&block->a, inverse_mass, block->normal), most) * per_radius;
}

// `rare` is the static friction, the rolling resistance and the spinning resistance, and `roll` the kept impulse.
static void prepare_drag(const Batch *batch, ContactBlock *block, LinkLanes lanes, Wide inverse_mass,
                         const Wide rare[3], WideVec roll) {
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    WideMotion relative = motion_relative(&velocities, &block->a, &block->b);
    WideVec belt =
        batch->world->belts > 0 ? gather_belts(worlds_of_links(batch, lanes.records), lanes.records) : wvec_zero();
    block->drag = (Drag){.roll_u = wvec_dot(roll, block->u),
                         .roll_v = wvec_dot(roll, block->v),
                         .belt_u = wvec_dot(belt, block->u),
                         .belt_v = wvec_dot(belt, block->v)};
    prepare_resistance(block, pressure_of(block, relative), inverse_mass, rare[1], rare[2]);
    WideVec fall = free_acceleration(batch, worlds_of_links(batch, lanes.records), &block->a, lanes.seats_a);
    block->drag.own_weight = wvec_length(fall) * batch->tuning.substep * wide_reciprocal(inverse_mass);

    Grip velocity = grip_of(block, relative);
    Wide slide_u = velocity.slide_u + block->drag.belt_u, slide_v = velocity.slide_v + block->drag.belt_v;
    Mask sticks = wide_less(slide_u * slide_u + slide_v * slide_v, wide(STICKING_SPEED * STICKING_SPEED));
    block->friction = wide_pick(sticks, rare[0], block->friction);
}

// Returns the change of the rolling impulse.
LANE_FUNCTION Pressure solve_rolling(Drag *drag, Pressure velocity, Wide load) {
    Wide u = drag->roll_u - drag->roll_mass * velocity.tilt_u, v = drag->roll_v - drag->roll_mass * velocity.tilt_v;
    Wide share = wide_min(most_roll(drag, load) * wide_reciprocal(wide_sqrt(u * u + v * v)), wide(1));
    Pressure change = {wide(0), u * share - drag->roll_u, v * share - drag->roll_v};
    drag->roll_u = u * share, drag->roll_v = v * share;
    return change;
}

// Returns the change of the grip's impulse, which `load` and `most_twist` bound.
LANE_FUNCTION Grip solve_friction(ContactBlock *block, Grip velocity, Wide load, Wide most_twist) {
    Grip old = block->grip;
    Wide most = block->friction * load;
    Wide twist = wide_clamp(old.twist - block->twist_mass * velocity.twist, -most_twist, most_twist);
    Wide slide_u = velocity.slide_u + block->slide_per_twist_u * (twist - old.twist);
    Wide slide_v = velocity.slide_v + block->slide_per_twist_v * (twist - old.twist);

    Wide u = old.slide_u - (block->slide_mass_uu * slide_u + block->slide_mass_uv * slide_v);
    Wide v = old.slide_v - (block->slide_mass_uv * slide_u + block->slide_mass_vv * slide_v);
    Mask slips = wide_less(most * most, u * u + v * v);
    if (mask_any(slips)) {
        // Scaling down the impulse that would stop it would skew the friction toward the stiffer direction.
        // A step along the slide itself settles where friction opposes the slide exactly.
        Wide slip_u = old.slide_u - block->slip_mass * slide_u, slip_v = old.slide_v - block->slip_mass * slide_v;
        Wide share = wide_min(most * wide_reciprocal(wide_sqrt(slip_u * slip_u + slip_v * slip_v)), wide(1));
        u = wide_pick(slips, slip_u * share, u);
        v = wide_pick(slips, slip_v * share, v);
    }
    block->grip = (Grip){u, v, twist};
    return (Grip){u - old.slide_u, v - old.slide_v, twist - old.twist};
}

LANE_FUNCTION void grip_add(Grip *sum, Grip part, Wide k) {
    *sum = (Grip){sum->slide_u + part.slide_u * k, sum->slide_v + part.slide_v * k, sum->twist + part.twist * k};
}

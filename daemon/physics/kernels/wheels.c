// Wheels. Along the normal there is a spring with a damper, and a bump stop. In the ground's plane the tyre is a damper
// whose force stays within a circle, and which turns rigid as the wheel comes to rest. The spin is one more velocity.
//
// The wheels of a chassis never share a colour, so they can share its shaft as they share its velocity. A wheel of
// inertia I takes the share s of the shaft's torque, and the shaft turns at Σ s spin. With the gearing
// g = (s / I) / Σ (s² / I), and J for all the inertia at the shaft, an impulse p on one wheel changes
//     the shaft's speed by g p / J,
//     each wheel's spin by its own g times the `carry` (g / J - s / I) p, and
//     that one's by p / I as well.
// An impulse q on the shaft adds q / J to both its speed and the carry. A locked differential has g = 1 and 1 / I = 0.
#include "daemon/physics/kernels/blocks.h"

// m/s: a tyre loses its peak by how fast it slips, against its speed or else this.
#define CRAWL 2.0F

// In peaks of slip: how far past its peak a tyre is only sliding.
#define FALL_WIDTH 3.0F

// An anti-roll bar's force is that at the start of a substep h, so it is kept this far below a stiffness of m / h².
#define BAR_STABILITY 0.25F

enum { CIRCLE_STEPS = 3 };

// The order of a record's impulses.
enum { SPRING, STOP, ALONG, ACROSS, BRAKE, LOCK, IMPULSES };

// The changes since the tick began.
typedef struct {
    Wide carry, speed;
} Shaft;

LANE_FUNCTION Shaft shaft_gather(const Batch *batch, LinkLanes lanes) {
    Wide columns[ROW_FLOATS];
    GATHER(batch->rows.shafts, carry, lanes.seats_a, columns);
    return (Shaft){columns[0], columns[1]};
}

LANE_FUNCTION void shaft_scatter(const Batch *batch, LinkLanes lanes, Shaft shaft) {
    Wide columns[ROW_FLOATS] = {shaft.carry, shaft.speed};
    wide_scatter(batch->rows.shafts.items, sizeof(ShaftRow), lanes.seats_a, columns);
}

LANE_FUNCTION Wide spin_of(const WheelBlock *block, Shaft shaft) {
    return block->own_spin + block->gearing * shaft.carry;
}

LANE_FUNCTION void turn_wheel(WheelBlock *block, Shaft *shaft, Wide impulse) {
    Wide of_shaft = block->gearing * block->shaft_response;
    block->own_spin += block->own_response * impulse;
    shaft->carry += (of_shaft - block->share * block->own_response) * impulse;
    shaft->speed += of_shaft * impulse;
}

// The differential's friction turns the wheel, and the shaft against it.
LANE_FUNCTION void turn_against_shaft(WheelBlock *block, Shaft *shaft, Wide impulse) {
    turn_wheel(block, shaft, impulse);
    shaft->carry -= block->shaft_response * impulse;
    shaft->speed -= block->shaft_response * impulse;
}

// Of the chassis's patch over the ground.
LANE_FUNCTION WideVec velocity_of(const WheelBlock *block, const MotionPair *velocities) {
    WideVec of_ground = wvec_add(motion_relative(velocities, &block->a, &block->b).linear, block->belt);
    return (WideVec){-wvec_dot(of_ground, block->forward), -wvec_dot(of_ground, block->side),
                     -wvec_dot(of_ground, block->normal)};
}

// Its parts are on the chassis, as those of that velocity are: along, across and up.
LANE_FUNCTION void push_apart(const Batch *batch, const WheelBlock *block, LinkLanes lanes,
                              const MotionPair *velocities, WideVec parts) {
    WideVec on_ground = wvec_add_scaled(wvec_scale(block->forward, -parts.x), block->side, -parts.y);
    WideMotion impulse = {wvec_add_scaled(on_ground, block->normal, -parts.z), wvec_zero()};
    impulse_apply(batch, lanes, velocities, &block->a, &block->b, impulse);
}

LANE_FUNCTION WideVec impulses_of(const WheelBlock *block) {
    return (WideVec){block->impulses[ALONG], block->impulses[ACROSS], block->impulses[SPRING] + block->impulses[STOP]};
}

LANE_FUNCTION void note_slip(WheelBlock *block, WideVec velocity, Wide spin) {
    block->speed = velocity.x;
    block->slip_along = velocity.x - spin * block->radius;
    block->slip_across = velocity.y;
}

// The turn is about the normal, by the angle of this tangent.
LANE_FUNCTION WideVec yawed(WideVec v, WideVec normal, Wide tangent, Wide cosine) {
    WideVec upright = wvec_scale(normal, wvec_dot(v, normal));
    return wvec_add_scaled(upright, wvec_add_scaled(wvec_sub(v, upright), wvec_cross(normal, v), tangent), cosine);
}

// For the middle of a substep, or else a chassis would creep outward on a deck that turns.
static void aim_rows(WheelBlock *block, const MotionPair *travels, const MotionPair *velocities, float ahead) {
    Wide lead = wide(ahead);
    Wide yaw = wvec_dot(wvec_add_scaled(travels->a.angular, velocities->a.angular, lead), block->normal);
    Wide cosine = 1.0F / wide_sqrt(1.0F + yaw * yaw);
    WideVec moved = wvec_add_scaled(wvec_sub(travels->a.linear, travels->b.linear),
                                    wvec_sub(velocities->a.linear, velocities->b.linear), lead);
    block->forward = yawed(block->first_forward, block->normal, yaw, cosine);
    block->side = wvec_cross(block->normal, block->forward);
    block->a.arm = yawed(block->first_arm, block->normal, yaw, cosine);
    block->b.arm = wvec_add(block->a.arm, wvec_add(block->offset, moved));

    WideSymmetric compliance = point_compliance(&block->a, &block->b);
    WideVec per_load = wsym_apply(&compliance, block->normal);
    block->per_load = (WideVec){wvec_dot(per_load, block->forward), wvec_dot(per_load, block->side),
                                wvec_dot(per_load, block->normal)};
    block->per_along = wvec_dot(wsym_apply(&compliance, block->forward), block->forward);
    block->per_across = wvec_dot(wsym_apply(&compliance, block->side), block->side);
}

static void read_ground(WheelBlock *block, LaneWorlds worlds, const uint32_t *records) {
    Wide footing[ROW_FLOATS], heading[ROW_FLOATS], drift[ROW_FLOATS];
    READ_RECORDS(worlds, wheels, footing, records, footing);
    READ_RECORDS(worlds, wheels, heading, records, heading);
    READ_RECORDS(worlds, wheels, drift, records, drift);
    block->normal = wvec_from(footing), block->first_arm = wvec_from(footing + 3);
    block->lean = footing[6], block->friction = footing[7];
    block->first_forward = wvec_from(heading), block->offset = wvec_from(heading + 3);
    block->rolling_resistance = heading[6], block->radius = heading[7];
    block->belt = wvec_from(drift), block->twist_axis = wvec_from(drift + 3);
    block->twist = drift[6], block->anti_roll = drift[7];
}

static void prepare(const Batch *batch, WheelBlock *block, LinkLanes lanes) {
    float substep = batch->tuning.substep;
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    Wide strut[ROW_FLOATS], shaft[ROW_FLOATS], state[ROW_FLOATS];
    READ_RECORDS(worlds, wheels, strut, lanes.records, strut);
    READ_RECORDS(worlds, wheels, shaft, lanes.records, shaft);
    READ_RECORDS(worlds, wheels, state, lanes.records, state);
    read_ground(block, worlds, lanes.records);
    block->max_travel = strut[0], block->stiffness = strut[1], block->damping = strut[2];
    block->peak_ratio = strut[3], block->peak_angle = strut[4], block->sliding_share = strut[5];
    block->drive = strut[6] * substep, block->brake = strut[7] * substep;
    block->own_response = shaft[0], block->share = shaft[1], block->gearing = shaft[2];
    block->shaft_response = shaft[3], block->shaft_speed = shaft[4], block->locking = shaft[5] * substep;
    block->spin_response =
        shaft[0] + block->gearing * (block->gearing * block->shaft_response - block->share * shaft[0]);
    block->travel = state[0], block->own_spin = state[1];
    for (int i = 0; i < IMPULSES; i++) block->impulses[i] = state[2 + i] * (1 / batch->tuning.boost);
    block->total = wvec_zero();

    side_gather_mass(&block->a, batch, lanes.seats_a);
    side_gather_mass(&block->b, batch, lanes.seats_b);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    aim_rows(block, &(MotionPair){0}, &velocities, 0);
    note_slip(block, velocity_of(block, &velocities), block->own_spin);
    Wide stiffest = BAR_STABILITY * wide_reciprocal(block->per_load.z * (substep * substep));
    block->anti_roll = wide_min(block->anti_roll, stiffest);
}

// The force that it would have without moving. Across a gap, the damper acts only on the travel beyond it. A bar can
// twist only until it has lifted the other wheel against that one's spring.
LANE_FUNCTION Wide standing_force(const Batch *batch, const WheelBlock *block, const MotionPair *travels) {
    Wide twist = block->twist + wvec_dot(wvec_sub(travels->a.angular, travels->b.angular), block->twist_axis);
    Wide risen = wide_max(block->travel, wide(0));
    Wide lifting = risen * block->stiffness * wide_reciprocal(block->stiffness + block->anti_roll);
    return block->stiffness * block->travel + block->anti_roll * wide_min(twist, lifting) +
           block->damping * batch->tuning.inverse_substep * wide_min(block->travel, wide(0));
}

static void warm_start(const Batch *batch, WheelBlock *block, LinkLanes lanes) {
    MotionPair travels = motions_gather(batch->rows.travels.items, lanes);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    if (batch->substep > 0) block->total = wvec_add(block->total, impulses_of(block));
    aim_rows(block, &travels, &velocities, batch->tuning.substep / 2);
    block->closed = wvec_dot(motion_relative(&travels, &block->a, &block->b).linear, block->normal);
    block->standing_force = standing_force(batch, block, &travels);
    push_apart(batch, block, lanes, &velocities, impulses_of(block));

    Shaft shaft = shaft_gather(batch, lanes);
    Wide spin = spin_of(block, shaft), inertia = wide_reciprocal(block->spin_response);
    Wide drive = wide_clamp(block->drive, (-WHEEL_MAX_SPIN - spin) * inertia, (WHEEL_MAX_SPIN - spin) * inertia);
    turn_wheel(block, &shaft, drive + block->impulses[BRAKE] - block->impulses[ALONG] * block->radius);
    turn_against_shaft(block, &shaft, block->impulses[LOCK]);
    shaft_scatter(batch, lanes, shaft);
}

// By the rows that this substep was solved with. It counts only the motion that it has not yet, and so can echo.
LANE_FUNCTION void follow_travel(const Batch *batch, WheelBlock *block, LinkLanes lanes) {
    MotionPair travels = motions_gather(batch->rows.travels.items, lanes);
    Wide closed = wvec_dot(motion_relative(&travels, &block->a, &block->b).linear, block->normal);
    block->travel += (closed - block->closed) * block->lean;
    block->closed = closed;
}

// Changes an impulse, and returns by how much.
LANE_FUNCTION Wide take_impulse(WheelBlock *block, int which, Wide impulse) {
    Wide change = impulse - block->impulses[which];
    block->impulses[which] = impulse;
    return change;
}

// The spring is integrated implicitly: its impulse is h lean (standing_force - (c + k h) lean v).
LANE_FUNCTION Wide solve_spring(const Batch *batch, WheelBlock *block, Wide velocity) {
    float substep = batch->tuning.substep;
    Wide drag = substep * block->lean * block->lean * (block->damping + block->stiffness * substep);
    Wide unloaded = velocity - block->per_load.z * block->impulses[SPRING];
    Wide wanted = (substep * block->lean * block->standing_force - drag * unloaded) / (1.0F + drag * block->per_load.z);
    return take_impulse(block, SPRING, wide_max(wanted, wide(0)));
}

// It is as a contact with the level is.
LANE_FUNCTION Wide solve_stop(const Batch *batch, LinkPass pass, WheelBlock *block, Wide velocity) {
    const Tuning *tuning = &batch->tuning;
    Wide gap = (block->max_travel - block->travel) * wide_reciprocal(block->lean);
    Wide keep = wide(1), bias = wide_max(gap, wide(0)) * tuning->inverse_substep;
    if (pass == PASS_PUSH) {
        Softness soft = tuning->static_contact;
        keep = wide_pick(wide_positive(gap), keep, wide(soft.keep));
        bias =
            wide_pick(wide_positive(gap), bias, wide_max(gap * (soft.keep * soft.rate), wide(-tuning->max_push_speed)));
    }
    Wide wanted = keep * block->impulses[STOP] - (keep * velocity + bias) * wide_reciprocal(block->per_load.z);
    return take_impulse(block, STOP, wide_pick(wide_positive(block->lean), wide_max(wanted, wide(0)), wide(0)));
}

typedef struct {
    Wide along, across;
} Planar;

// The slip curve, as a bound on the impulse, and as the slip in m/s at which a damper would reach that bound.
typedef struct {
    Wide most;
    Planar give;
} Traction;

// Up to its peak, the force is slip (2 - slip) of the most; so a damper that gives it reaches that at 1 / (2 - slip).
LANE_FUNCTION Traction traction_of(const WheelBlock *block, Wide load) {
    Wide along = block->slip_along * wide_reciprocal(block->peak_ratio);
    Wide across = block->slip_across * wide_reciprocal(block->peak_angle);
    Wide slipping = wide_sqrt(along * along + across * across), speed = wide_abs(block->speed);
    Wide give = speed / (2.0F - wide_min(slipping * wide_reciprocal(speed), wide(1)));
    Wide past = wide_clamp((slipping / wide_max(speed, wide(CRAWL)) - 1.0F) * (1 / FALL_WIDTH), wide(0), wide(1));
    Wide share = 1.0F - (1.0F - block->sliding_share) * past * past * (3.0F - 2.0F * past);
    return (Traction){block->friction * share * load, {block->peak_ratio * give, block->peak_angle * give}};
}

// `slip` is what there would be with no impulse. As shares u of the bound, the impulses leave the slips -(give + x) u,
// with the least x that keeps u within a circle; so a sliding tyre's force opposes its slip. 1 / |u| is nearly linear
// in x, and Newton's method comes at it from below.
static Planar grip_within_circle(const Traction *traction, Planar slip, Planar response) {
    Wide first = traction->most * response.along + traction->give.along + 1e-9F;
    Wide second = traction->most * response.across + traction->give.across + 1e-9F;
    Wide extra = wide_max(wide_max(wide_abs(slip.along) - first, wide_abs(slip.across) - second), wide(0));
    for (int step = 0;; step++) {
        Wide per_first = 1.0F / (first + extra), per_second = 1.0F / (second + extra);
        Wide u = -slip.along * per_first, v = -slip.across * per_second;
        Wide size = wide_max(wide_sqrt(u * u + v * v), wide(1));
        if (step == CIRCLE_STEPS || !mask_any(wide_less(wide(1), size)))
            return (Planar){u / size * traction->most, v / size * traction->most};
        extra += (size - 1.0F) * size * size * wide_reciprocal(u * u * per_first + v * v * per_second);
    }
}

// The brake and the tyre are solved together, since a wheel is far too light to pass a load from one to the other in a
// few sweeps. If the brake cannot hold the wheel still against the tyre, it gives all that it has.
LANE_FUNCTION Planar solve_tyre(WheelBlock *block, Shaft *shaft, WideVec velocity) {
    Wide load = block->impulses[SPRING] + block->impulses[STOP], radius = block->radius;
    Wide response = block->spin_response, most = block->brake + block->rolling_resistance * load * radius;
    Traction traction = traction_of(block, load);
    Planar free = {velocity.x - block->per_along * block->impulses[ALONG],
                   velocity.y - block->per_across * block->impulses[ACROSS]};
    Wide free_spin = spin_of(block, *shaft) - response * (block->impulses[BRAKE] - block->impulses[ALONG] * radius);
    Wide stopping = -free_spin * wide_reciprocal(response);

    Planar grip = grip_within_circle(&traction, free, (Planar){block->per_along, block->per_across});
    Wide holding = stopping + grip.along * radius;
    Mask turns = wide_less(most, wide_abs(holding));
    if (mask_any(turns)) {
        free.along -= (free_spin + response * wide_clamp(holding, -most, most)) * radius;
        Planar rolling = grip_within_circle(&traction, free,
                                            (Planar){block->per_along + response * radius * radius, block->per_across});
        grip = (Planar){wide_pick(turns, rolling.along, grip.along), wide_pick(turns, rolling.across, grip.across)};
    }
    Planar change = {take_impulse(block, ALONG, grip.along), take_impulse(block, ACROSS, grip.across)};
    Wide braking = take_impulse(block, BRAKE, wide_clamp(stopping + grip.along * radius, -most, most));
    turn_wheel(block, shaft, braking - change.along * radius);
    return change;
}

LANE_FUNCTION void solve_differential(WheelBlock *block, Shaft *shaft) {
    Wide ahead = spin_of(block, *shaft) - (block->shaft_speed + shaft->speed);
    Wide response = block->spin_response + (1.0F - 2.0F * block->gearing) * block->shaft_response;
    Wide wanted = block->impulses[LOCK] - ahead * wide_reciprocal(response);
    turn_against_shaft(block, shaft, take_impulse(block, LOCK, wide_clamp(wanted, -block->locking, block->locking)));
}

static Wide solve(const Batch *batch, LinkPass pass, WheelBlock *block, LinkLanes lanes) {
    if (pass == PASS_RELAX) follow_travel(batch, block, lanes);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    WideVec velocity = velocity_of(block, &velocities);
    Wide pressed = solve_spring(batch, block, velocity.z);
    pressed += solve_stop(batch, pass, block, velocity.z + block->per_load.z * pressed);
    velocity = wvec_add_scaled(velocity, block->per_load, pressed);

    Shaft shaft = shaft_gather(batch, lanes);
    solve_differential(block, &shaft);
    Planar gripped = solve_tyre(block, &shaft, velocity);
    velocity.x += block->per_along * gripped.along;
    velocity.y += block->per_across * gripped.across;
    note_slip(block, velocity, spin_of(block, shaft));
    shaft_scatter(batch, lanes, shaft);
    push_apart(batch, block, lanes, &velocities, (WideVec){gripped.along, gripped.across, pressed});
    return wide_abs(pressed) * block->per_load.z;
}

static void store(const Batch *batch, const WheelBlock *block, LinkLanes lanes) {
    Wide spin = wide_settle(spin_of(block, shaft_gather(batch, lanes)));
    Wide state[ROW_FLOATS] = {wide_settle(block->travel),
                              wide_clamp(spin, wide(-WHEEL_MAX_SPIN), wide(WHEEL_MAX_SPIN))};
    for (int i = 0; i < IMPULSES; i++) state[2 + i] = wide_settle(block->impulses[i] * batch->tuning.boost);
    Wide rate = wide(batch->tuning.inverse_substep / (float)batch->tuning.substeps);
    WideVec force = wvec_settle(wvec_scale(wvec_add(block->total, impulses_of(block)), rate));
    Wide effort[ROW_FLOATS] = {force.z,
                               force.x,
                               force.y,
                               wide_settle(block->slip_along),
                               wide_settle(block->slip_across),
                               wide_settle(block->speed)};
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    WRITE_RECORDS(worlds, wheels, state, lanes.records, state);
    WRITE_RECORDS(worlds, wheels, effort, lanes.records, effort);
}

Wide WITH_LANES(wheels_run)(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes) {
    WheelBlock *block = (WheelBlock *)(batch->link_data + place->data);
    switch (pass) {
    case PASS_PREPARE: prepare(batch, block, lanes); break;
    case PASS_WARM_START: warm_start(batch, block, lanes); break;
    case PASS_PUSH:
    case PASS_RELAX: return solve(batch, pass, block, lanes);
    case PASS_REFRESH:
    case PASS_BOUNCE: break;
    case PASS_STORE: store(batch, block, lanes); break;
    }
    return wide(0);
}

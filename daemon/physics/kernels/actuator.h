// Part of the joint kernel: an axis's friction, spring and motor. Each gives less the faster the axis goes, so together
// they have one answer, which is found exactly; and one impulse, their sum, is all that is kept.
#pragma once

#include "daemon/physics/kernels/blocks.h"

// The fastest that a joint which is out of place is put back, in rad/s and in m/s.
#define MAX_CORRECTION_SPIN 8.0F
#define MAX_CORRECTION_SPEED 20.0F

// m/s or rad/s: a motor that wants less than this does not keep its bodies awake.
#define RESTING_RATE 1e-3F

// Where joints are soft, a hard motor corrects its error at the first share of their rate, and gives under the second
// share of its load. A line of them would shake otherwise.
#define GENTLE_SHARE 0.1F
#define HARD_LEAK 0.04F

LANE_FUNCTION float fastest_correction(int row) {
    return row < SLIDE_X ? MAX_CORRECTION_SPIN : MAX_CORRECTION_SPEED;
}

SHARED_LANE_FUNCTION void actuator_gather(Actuator *actuator, const Batch *batch, LaneWorlds worlds,
                                          const uint32_t *records, int axis) {
    Wide passive[ROW_FLOATS], motor[ROW_FLOATS];
    READ_RECORDS(worlds, joint_axes, given[axis].passive, records, passive);
    READ_RECORDS(worlds, joint_axes, given[axis].motor, records, motor);
    float substep = batch->tuning.substep;
    *actuator = (Actuator){.friction = passive[2] * substep,
                           .stiffness = passive[3],
                           .damping = passive[4],
                           .rest = passive[5],
                           .mode = motor[0],
                           .target = motor[1],
                           .velocity = motor[2],
                           .most = wide_pick(wide_is(motor[0], MOTOR_OFF), wide(0), motor[3] * substep),
                           .motor_stiffness = motor[4],
                           .motor_damping = motor[5],
                           .max_speed =
                               wide_pick(wide_less(motor[6], wide(NO_LIMIT)), motor[6], wide(fastest_correction(axis))),
                           .ease = wide(NO_LIMIT)};
}

// A spring gives -h (k (x + t h v) + c v) in a substep h, and this is its factor of v. With t = 0 it keeps its energy,
// but blows up if w = k h² / m is over 4; with t = 1 it is stable, but dies away. So t = w / (1 + w).
LANE_FUNCTION Wide spring_drag(Wide stiffness, Wide damping, Wide compliance, float substep) {
    Wide rigid = stiffness * (substep * substep), w = rigid * compliance;
    return damping * substep + rigid * (wide_max(w, wide(1e-6F)) / (1.0F + w));
}

// The rate at which a hard motor closes its error. `speed_share` is how much of its greatest speed is this axis's.
//
// An exact one closes it over the whole of a tick, at one rate: what follows a target that is moved each tick then has
// that target's velocity. None goes faster than half of its force could stop it from, or it would overshoot.
LANE_FUNCTION Wide hard_correction(const Actuator *actuator, const JointRow *row, Wide speed_share, Wide softness,
                                   const Batch *batch) {
    const Tuning *tuning = &batch->tuning;
    Wide error = actuator->target - row->position, force = actuator->most * tuning->inverse_substep;
    Wide stoppable = wide_sqrt(wide_abs(error) * force * wide_min(actuator->ease, row->compliance));
    Wide fastest = wide_min(actuator->max_speed * speed_share, stoppable);
    Wide exact = actuator->correction;
    if (batch->substep == 0) exact = error * batch->world->settings.tick_rate;
    Wide gentle = error * (GENTLE_SHARE * tuning->joint.rate) - HARD_LEAK * softness * row->yield * row->impulse;
    return wide_clamp(wide_pick(wide_positive(softness), gentle, exact), -fastest, fastest);
}

LANE_FUNCTION void actuator_aim(Actuator *actuator, const JointRow *row, Wide speed_share, Wide softness,
                                const Batch *batch) {
    float substep = batch->tuning.substep;
    actuator->push = actuator->stiffness * (actuator->rest - row->position) * substep;
    actuator->drag = spring_drag(actuator->stiffness, actuator->damping, row->compliance, substep);

    Wide error = actuator->target - row->position;
    actuator->correction = hard_correction(actuator, row, speed_share, softness, batch);
    Wide rigid = actuator->velocity + wide_pick(wide_is(actuator->mode, MOTOR_HARD), actuator->correction, wide(0));

    Wide drag = spring_drag(actuator->motor_stiffness, actuator->motor_damping, row->compliance, substep);
    Wide slack = 1.0F / wide_max(drag, wide(1e-20F));
    Wide push = (actuator->motor_stiffness * error + actuator->motor_damping * actuator->velocity) * substep;
    Mask soft = wide_is(actuator->mode, MOTOR_SOFT);
    actuator->slack = wide_pick(soft, slack, wide(0));
    actuator->wanted = wide_pick(soft, push * slack, rigid);
}

typedef struct {
    Wide impulse;      // the sum of the three
    Wide motor, stuck; // the motor's part, if it moves; and 1 if friction holds it
} Actuation;

// `unforced` is the rate that the axis would have without any of them.
//
// The spring is linear, and makes the axis heavier. The motor is then solved twice, with friction acting each way: if
// neither leaves the axis moving against that friction, it sticks.
SHARED_LANE_FUNCTION Actuation actuator_solve(const Actuator *actuator, const JointRow *row, Wide unforced) {
    Wide give = 1.0F / (1.0F + row->compliance * actuator->drag), compliance = row->compliance * give;
    Wide spring = (actuator->push - actuator->drag * unforced) * give;
    Wide sprung = unforced + row->compliance * spring, mass = wide_reciprocal(compliance + actuator->slack);
    Wide motor = (actuator->wanted - sprung) * mass, rubbed = compliance * actuator->friction * mass;
    Wide motor_forward = wide_clamp(motor + rubbed, -actuator->most, actuator->most);
    Wide motor_backward = wide_clamp(motor - rubbed, -actuator->most, actuator->most);
    Wide forward = spring + give * (motor_forward - actuator->friction);
    Wide backward = spring + give * (motor_backward + actuator->friction), sticking = -unforced * row->mass;
    return (Actuation){
        wide_max(forward, wide_min(sticking, backward)),
        wide_pick(wide_less(sticking, forward), motor_forward, motor_backward),
        wide_pick(mask_and(wide_less(forward, sticking), wide_less(sticking, backward)), wide(1), wide(0))};
}

// The motor's part of a row's impulse, and the limit's.
typedef struct {
    Wide motor, limit;
} Efforts;

LANE_FUNCTION Efforts actuator_efforts(const Actuator *actuator, const JointRow *row) {
    Mask stopped = wide_positive(wide_abs(actuator->stop));
    Mask held = wide_positive(wide_abs(actuator->stop) + actuator->stuck);
    Wide rate = wide_pick(stopped, actuator->rate, wide(0)), lag = actuator->wanted - rate;
    Wide left = row->impulse - (actuator->push - actuator->drag * rate);
    // A rigid motor that is held back gives its all. One that wants no motion shares the holding with friction.
    Wide share =
        wide_pick(stopped, wide(0), left * actuator->most * wide_reciprocal(actuator->most + actuator->friction));
    Wide all = wide_pick(wide_positive(lag), actuator->most, -actuator->most);
    Wide rigid = wide_pick(wide_less(wide(1e-6F), wide_abs(lag)), all, share);
    Wide motor = wide_pick(wide_positive(actuator->slack), lag * wide_reciprocal(actuator->slack), rigid);
    motor = wide_pick(held, wide_clamp(motor, -actuator->most, actuator->most), actuator->motor);
    return (Efforts){motor, wide_pick(stopped, left - motor, wide(0))};
}

// Positive if a motor is moving its axis as it was told to, however slowly.
LANE_FUNCTION Wide actuator_progress(const Actuator *actuator) {
    Wide wanted = wide_pick(wide_is(actuator->mode, MOTOR_SOFT), actuator->velocity, actuator->wanted);
    Mask told = wide_less(wide(0), wide_abs(actuator->velocity));
    Wide least = wide_pick(told, wide(0), wide(RESTING_RATE));
    Mask works = mask_and(wide_positive(actuator->most), wide_less(least, wide_abs(wanted)));
    Mask follows =
        wide_less(wide_min(0.25F * wanted * wanted, RESTING_RATE * wide_abs(wanted)), actuator->rate * wanted);
    return wide_pick(mask_and(works, follows), wide(1), wide(0));
}

// The numbers that the kernels keep for a block of bodies, contacts, joints or wheels through one tick.
#pragma once

#include "daemon/physics/kernels/measure.h"
#include "daemon/physics/kernels/rows.h"

typedef struct {
    WideVec acceleration;
    Wide linear_decay, angular_decay; // what damping leaves of a velocity in one substep
    Wide max_speed, max_spin;
    WideQuat turn; // since the tick began
    WideMotion travel;
    bool any_torque, any_locked;
    bool any_uneven;    // its principal moments differ
    WideQuat principal; // the principal axes in the world when the tick began
    Wide inverse_mass, inverse_moment, excess_x, excess_z;
    WideVec torque;
    Wide translation_locks, rotation_locks;
} BodyBlock;

// A manifold is solved at its centre, in its own frame. Its points push along the normal, so all that they can feel
// or change is a Pressure: a part along the normal, and a tilt about each tangent.
typedef struct {
    Wide normal, tilt_u, tilt_v;
} Pressure;

// What friction feels or changes: a slide along each tangent, and a twist about the normal.
typedef struct {
    Wide slide_u, slide_v, twist;
} Grip;

typedef struct {
    Wide lever_u, lever_v; // the point's row is the Pressure (1, lever_u, lever_v)
    Wide impulse, mass, separation;
    Wide first_separation, distance; // from the centre
    Wide approach;                   // the normal velocity when the tick began
    Wide total;                      // of its impulses in this tick
} ContactPoint;

// What few surfaces do: resist rolling and spinning, or move like a belt.
typedef struct {
    Wide roll_lever, spin_lever; // the greatest torque, for each unit of load
    Wide own_lever, own_weight;  // more against rolling, for the load up to a substep of the body's own weight
    Wide roll_mass;
    Wide roll_u, roll_v; // the impulse so far
    Wide belt_u, belt_v; // the velocity of b's surface against a's
} Drag;

typedef struct {
    Side a, b;
    WideVec normal, u, v;
    Grip grip; // the impulse so far
    // How the velocities answer each part of a Pressure impulse.
    WideSymmetric pressure_response;
    Grip grip_response[3];
    Wide slide_per_twist_u, slide_per_twist_v, twist_mass;
    Wide slide_mass_uu, slide_mass_uv, slide_mass_vv, slip_mass;
    Wide friction, restitution, deepest;
    Wide wedging_speed; // the change that calls for wedge_note, or infinity
    bool any_drag;      // or else `drag` is not set
    ContactPoint points[MANIFOLD_POINTS];
    Drag drag;
} ContactBlock;

// One of a joint's axes.
typedef struct {
    WideVec axis;   // its rate is this, dotted with the relative spin or the relative velocity
    WideVec answer; // of a turn: the anchors' relative velocity for each unit of its impulse
    Wide position, low, high, impulse;
    Wide compliance, mass;     // if it is not locked: its own response, and one over that
    Wide yield;                // the response that its softness is measured by
    Wide response[JOINT_AXES]; // to itself and to the rows before it; see rows_weigh
} JointRow;

// An axis's friction, spring and motor.
typedef struct {
    Wide friction, stiffness, damping, rest;
    Wide mode, target, velocity, most, motor_stiffness, motor_damping, max_speed;
    // At the rate v, the spring gives push - drag v in this substep, and the motor (wanted - v) / slack.
    Wide push, drag, wanted, slack;
    Wide works;      // 0 if its row is free, with nothing to give and nothing kept; or else 1
    Wide correction; // of a hard motor
    Wide ease;       // the response of all that it has to move, where that is known
    // As it was last solved: its rate, its motor's impulse, what its limits added, and 1 if friction held it.
    Wide rate, motor, stop, stuck;
} Actuator;

// What every joint has. Those that are only this are the most numerous, so their numbers are kept few: a large net is
// solved as fast as memory can deliver them.
typedef struct {
    WideVec impulse;    // at the anchors, if they are held together
    WideVec total_push; // of its linear impulses in this tick
    Wide softness;      // 0 while it is solved exactly, and needs none; or else 1
    WideVec first_arm_a, first_arm_b, first_error;
    WideVec error;
    WideFactors compliance;
    Wide forced; // how far it is out of place, squared, where 1 is far
} Pin;

typedef struct {
    Pin pin;
    WideVec arm_a, arm_b;
} BallBlock;

// Each other kind of joint uses a longer part of this than the kind before.
typedef struct {
    Pin pin;
    Side a, b;
    WideQuat first_frame_a, first_frame_b;
    WideVec total_turn; // of its angular impulses in this tick
    JointForm form;
    Wide is_held, is_weld; // 1 if anything resists a turn; 1 if all are locked
    struct {
        Wide scale_y, scale_z;   // one over the half-axes, or 0
        Wide normal_y, normal_z; // outward
        Wide room, mass, impulse;
    } cone;
    JointRow turns[3];

    struct {
        Wide force, torque; // the greatest impulses in a substep
        Wide strained;      // 1 if it is at one of them
        Wide strain, broken;
        Wide dormant; // 1 for a drive that is off and in no tree, and for a spare lane
    } strength;
    Actuator actuators[JOINT_AXES];

    JointRow slides[3];
} JointBlock;

// A ball's masses are not kept, but gathered for each pass.
LANE_FUNCTION void ball_unpack(const Batch *batch, const BallBlock *ball, LinkLanes lanes, JointBlock *block) {
    block->pin = ball->pin;
    block->a.arm = ball->arm_a, block->b.arm = ball->arm_b;
    side_gather_mass(&block->a, batch, lanes.seats_a);
    side_gather_mass(&block->b, batch, lanes.seats_b);
}

// Most are as in a Wheel, with torques as a substep's impulses.
typedef struct {
    Side a, b;
    WideVec normal, forward, side, belt;
    WideVec first_arm, first_forward, offset, twist_axis;
    WideVec per_load;           // how the velocities along, across and up answer an impulse along the normal
    Wide per_along, per_across; // and each of the first two one of its own
    Wide lean, travel, closed;  // the last is how far the chassis has come down the normal
    Wide max_travel, stiffness, damping, twist, anti_roll, standing_force;
    Wide friction, peak_ratio, peak_angle, sliding_share, rolling_resistance, radius;
    Wide speed, slip_along, slip_across; // as it was last solved
    Wide drive, brake, locking;
    Wide own_spin, own_response, spin_response, share, gearing, shaft_response, shaft_speed;
    Wide impulses[6];
    WideVec total; // of those along, across and up, in the substeps before this one
} WheelBlock;

typedef union {
    WheelBlock wheel;
    ContactBlock contact;
    JointBlock joint;
} LinkBlock;

void WITH_LANES(bodies_run)(const Batch *batch, BodyPass pass, uint32_t begin, uint32_t end);
// A solving pass returns the change of velocity that it has made at the link, and PASS_STORE 1 if the link has broken.
Wide WITH_LANES(contacts_run)(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes);
Wide WITH_LANES(wheels_run)(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes);
Wide WITH_LANES(joints_run)(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes);

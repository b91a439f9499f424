// The numbers that the kernels keep for a block of bodies, contacts or joints through one tick.
#pragma once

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
    Wide translation_locks;
    WideMotion is_free; // 0 or 1 for each axis, if any is locked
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
    bool any_drag; // or else `drag` is not set
    ContactPoint points[MANIFOLD_POINTS];
    Drag drag;
} ContactBlock;

// The rows that limit a joint's turning.
enum { ROW_TWIST, ROW_SWING, ROW_CROSS_SWING, ANGULAR_ROWS };

typedef struct {
    WideVec axis;
    WideVec point_share; // the impulse at the anchor that keeps it still, for each unit of this row's, negated
    Wide mass, impulse;
} AngularRow;

typedef struct {
    Side a, b;
    WideVec impulse, error;
    WideFactors compliance;
    WideVec first_arm_a, first_arm_b, first_error;

    // A ball joint uses nothing from here on.
    AngularRow rows[ANGULAR_ROWS];
    // How each row's velocity answers the impulse of a row solved before it.
    Wide cross_per_swing, twist_per_swing, twist_per_cross;
    Wide twist, swing, cross_swing;
    Wide twist_low, twist_high, swing_limit;
    WideQuat first_frame_a, first_frame_b;
} JointBlock;

typedef union {
    ContactBlock contact;
    JointBlock joint;
} LinkBlock;

void WITH_LANES(bodies_run)(const Batch *batch, BodyPass pass, uint32_t begin, uint32_t end);
// Each returns the change of velocity that a solving pass has made at the link, and 0 for any other pass.
Wide WITH_LANES(contacts_run)(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes);
Wide WITH_LANES(joints_run)(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes);

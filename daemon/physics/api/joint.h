// Part of physics.h: joints and drives. One that has a disabled body does nothing.
//
// Every joint is six axes between a frame on a and a frame on b. Each axis is locked, limited or free, and may have
// friction, a spring and a motor, all at once. A type says which axes start free, and how the turns are measured.
// Every angle, travel, rate and load is b's against a. Units are m and N along an axis, and rad and N·m about one.
#pragma once

#include "daemon/physics/api/world.h"

typedef enum {
    JOINT_BALL,       // the turns are free: a twist about b's +X, after a swing whose rotation vector is (0, y, z)
    JOINT_HINGE,      // TURN_X is free
    JOINT_CONE_TWIST, // a ball by another name, for those that are given limits
    JOINT_FIXED,      // nothing is free
    JOINT_SLIDER,     // SLIDE_X is free
    JOINT_DISTANCE,   // all are free; SLIDE_X is the distance between the anchors, and the others must be left alone
    JOINT_HINGE2,     // TURN_Y steers about a's +Y, and then TURN_X spins about b's +X
    JOINT_GENERIC,    // all are free; it turns about X, then the new Y, then the newest Z, like a gimbal
    JOINT_DRIVE,      // all are free; the turns are the parts of the shortest rotation vector, and only motors are set
    JOINT_TYPES,
} JointType;

// The slides are along a's frame.
typedef enum { TURN_X, TURN_Y, TURN_Z, SLIDE_X, SLIDE_Y, SLIDE_Z, JOINT_AXES } JointAxisName;

// A limit or a threshold that is never reached.
#define NO_LIMIT 1e12F

// rad: a gimbal jams where its middle turn is a right angle. So a generic joint's TURN_Y may be limited only within
// this, unless one of its other turns is locked at zero.
#define GIMBAL_REACH 1.5F

typedef enum {
    MOTOR_OFF,      // it keeps its other numbers
    MOTOR_VELOCITY, // reaches `velocity` as soon as its force allows
    MOTOR_HARD,     // reaches `target` as soon as its force and `max_speed` allow, and holds it rigidly
    MOTOR_SOFT,     // gives stiffness (target - position) + damping (velocity - rate)
} MotorMode;

typedef struct {
    MotorMode mode;
    float target;
    float velocity;  // a hard motor adds it to its correction, and so can follow a moving target without lag
    float max_force; // 0 to NO_LIMIT
    float stiffness, damping;
    // Of a hard motor's correction; in a drive, over the three axes together. NO_LIMIT stands for 8 rad/s or 20 m/s.
    float max_speed;
} Motor;

typedef struct {
    float low, high; // equal to lock it. TURN_X and a gimbal's outer turns are counted through whole turns
    float friction;  // the force that it takes to move it
    float stiffness, damping, rest;
    Motor motor;
} JointAxis;

static inline bool axis_is_locked_at_zero(const JointAxis *axis) {
    return axis->low == 0 && axis->high == 0;
}

typedef struct {
    JointType type;
    BodyId a, b;           // two different bodies, of any type; or for `a`, 0: the world
    Position origin;       // without `a`, the place that frame_a is given from
    Pose frame_a, frame_b; // in each body's frame
    JointAxis axes[JOINT_AXES];
    // Of a ball or a cone: the half-axes of an ellipse on (TURN_Y, TURN_Z), each 0 to π; or both NO_LIMIT.
    float swing_limit[2];
    // A joint never bears more than these. It breaks once it has borne that much for as long as a tick.
    float break_force, break_torque;
    bool collide_connected;
    uint32_t solver_order; // see BodyOptions
    uint64_t user_id;
} JointDef;

// With the axes that its type frees, no limits and no thresholds. A drive's bodies collide.
JointDef joint_default_def(JointType type, BodyId a, BodyId b);
// A bit for each axis that may be changed from the default.
uint32_t joint_open_axes(JointType type);

JointId joint_create(World *world, const JointDef *def);
// Changes anything but its type and its bodies. It is cheap enough to call every tick, and wakes the bodies only if
// something that they can feel has changed.
void joint_set(World *world, JointId id, const JointDef *def);
void joint_destroy(World *world, JointId id);
// Safe for any number at all.
bool joint_exists(const World *world, JointId id);
JointType joint_type(const World *world, JointId id);
JointDef joint_definition(const World *world, JointId id);

// The mean over the last tick that its bodies were awake.
typedef struct {
    Vec3 force, torque; // on b, in the world's axes, about b's anchor; or a's, if it is a slider's carriage
    // Along the member, which runs from the anchor to b's centre of mass; or from a's centre to the anchor, if b has no
    // length or cannot move; or between the anchors of a distance joint. Tension is positive.
    float axial, shear, bending, torsion;
    float break_share; // the greater share of its two thresholds, or 0
} JointLoad;

JointLoad joint_load(const World *world, JointId id);

typedef struct {
    float position, rate;
    int at_limit;                   // -1 at the low one, 1 at the high one, or 0; always 0 if it is locked
    float motor_force, limit_force; // in the last substep; a lock counts as a limit
} JointAxisState;

typedef struct {
    Position anchor_a, anchor_b;
    JointAxisState axes[JOINT_AXES];
    float swing, swing_rate; // the angle between the two +X axes
    bool at_swing_limit;
    float swing_limit_torque; // never negative
} JointState;

JointState joint_state(const World *world, JointId id);

// One axis alone, which costs less.
typedef struct {
    float position, rate;
    Position anchor; // b's
    Vec3 gradient;   // its dot with b's spin or velocity against a's is the rate; so an effort acts along it
} JointBearing;

JointBearing joint_bearing(const World *world, JointId id, JointAxisName axis);
// The spin or the velocity of b that gives an axis a rate of 1, and the other two of its sort none.
Vec3 joint_unit_motion(const World *world, JointId id, JointAxisName axis);

// Joints have slots as bodies do. An empty one gives 0.
uint32_t joint_slot(JointId id);
uint32_t world_joint_slots(const World *world);
JointId world_joint_in_slot(const World *world, uint32_t slot);

// Walks a body's joints and drives: pass 0 for the first. It returns 0 after the last.
JointId body_next_joint(const World *world, BodyId body, JointId previous);

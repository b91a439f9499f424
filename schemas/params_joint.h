// What joints and drives are decoded into. The tables in joints.c and methods_joint.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_JOINT_BATCH = 1 << 16,
    MAX_WATCHED_JOINTS = 1 << 18,                   // by one connection, in one world
    MAX_JOINTS_WATCHED_WITHOUT_AUTHORITY = 1 << 15, // by all such together
};

// The orders of the choices.
typedef enum {
    TYPE_BALL,
    TYPE_HINGE,
    TYPE_CONE_TWIST,
    TYPE_FIXED,
    TYPE_SLIDER,
    TYPE_DISTANCE,
    TYPE_HINGE2,
    TYPE_GENERIC,
} JointChoice;
typedef enum { MODE_OFF, MODE_VELOCITY, MODE_POSITION, MODE_SPRING } MotorChoice;
typedef enum { DISTANCE_ROD, DISTANCE_ROPE, DISTANCE_SPRING } DistanceMode;
typedef enum { DRIVE_DISABLED, DRIVE_SOFT, DRIVE_HARD } DriveMode;

extern const SchemaType schema_joint_type, schema_axis_name, schema_motor_mode, schema_distance_mode, schema_drive_mode,
    schema_joint_unset, schema_load_column, schema_state_column;
// The parts of a joint, which other definitions share.
extern const SchemaType schema_anchor, schema_limit, schema_swing_limit, schema_friction, schema_spring, schema_motor,
    schema_joint_axis, schema_joint_axes, schema_motor_target, schema_motor_velocity, schema_effort;
extern const SchemaType schema_joint, schema_joint_changes, schema_drive, schema_drive_changes, schema_drive_half;
extern const SchemaType schema_joint_report, schema_joint_reading, schema_drive_report, schema_drive_reading;

typedef struct {
    Value stiffness, damping, rest;
} SpringParams;

typedef struct {
    Value mode, velocity, target, max_force, max_speed, stiffness, damping;
} MotorParams;

typedef struct {
    Value limit, friction, spring, motor;
} AxisParams;

// In the order of `schema_axis_name`.
typedef struct {
    Value axes[6];
} AxesParams;

typedef struct {
    Value mode, spring, damping, max_speed, strength;
} DriveHalfParams;

// Of a joint or a drive; with the first row, of joint.set and drive.set.
typedef struct {
    Value target, unset;
    Value name, a, b, anchor_a, anchor_b, frame_a, frame_b, user_id, solver_order;
    Value type, limit, friction, spring, motor, axes, swing_limit, mode, length, break_force, break_torque;
    Value collide_connected;
    Value linear, angular;
} JointParams;

// Each method on many joints or drives has some of these.
typedef struct {
    Value objects, axes, offset, columns, packed, forget;
    Value mode, targets, velocities, max_forces;
    Value anchors_a, anchors_b, frames_a, frames_b;
} JointBatchParams;

// The limits and the params of the methods in methods_clones.c, and of the signals in signals.c.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_CLONE_SETS = 64,
    MAX_CLONES = 1 << 16,       // in a set
    MAX_CLONE_BODIES = 1 << 14, // since one worker takes a clone's tick whole, and other worlds wait for it
    MAX_SET_BODIES = 1 << 21,   // in all its clones, whose large arrays each take one of the process's mappings
    MAX_CLONE_TICKS = 10000,    // of one call
    MAX_SIGNALS = 1024,         // in each of a set's three lists
    MAX_SIGNAL_RAYS = 1024,
    MAX_SIGNAL_BODIES = 1 << 16, // that a list's signals carry or pass over, in all
    MAX_ROW_SIZE = 4096,
    MAX_SET_INPUTS = 1 << 20,  // numbers: a set's clones times its row of actions, or of starts
    MAX_SET_OUTPUTS = 1 << 22, // the same of observations
};

// The orders of the choices.
typedef enum {
    ACT_FORCE,
    ACT_TORQUE,
    ACT_EFFORT,
    ACT_IMPULSE,
    ACT_ANGULAR_IMPULSE,
    ACT_VELOCITY,
    ACT_ANGULAR_VELOCITY,
    ACT_POSITION,
    ACT_ROTATION,
    ACT_MOVE_TO,
    ACT_MOTOR_TARGET,
    ACT_MOTOR_VELOCITY,
    ACT_MOTOR_MAX_FORCE,
    ACT_JOINT_POSITION,
    ACT_JOINT_RATE,
    ACT_DRIVE_POSITION,
    ACT_DRIVE_ROTATION,
    ACT_MASS,
    ACT_FRICTION,
    ACT_GRAVITY,
    ACT_WALK,
    ACT_YAW,
    ACT_JUMP,
    ACT_CROUCH,
    ACT_THROTTLE,
    ACT_STEERING,
    ACT_BRAKE,
    ACT_HANDBRAKE,
    ACT_WHEEL_TORQUE,
    ACT_SKATE,
    ACT_SKATE_JUMP,
    ACTION_TYPES,
} ActionChoice;

typedef enum {
    SEE_POSITION,
    SEE_ROTATION,
    SEE_VELOCITY,
    SEE_ANGULAR_VELOCITY,
    SEE_JOINT_POSITION,
    SEE_JOINT_RATE,
    SEE_MOTOR_FORCE,
    SEE_JOINT_FORCE,
    SEE_JOINT_TORQUE,
    SEE_TOUCHING,
    SEE_CONTACT_FORCE,
    SEE_SENSED,
    SEE_RAYS,
    SEE_GRAVITY,
    SEE_ENABLED,
    SEE_INTACT,
    SEE_TIME,
    SEE_GROUNDED,
    SEE_FLOOR_NORMAL,
    SEE_YAW,
    SEE_GROUND_SPEED,
    SEE_ENGINE_SPEED,
    SEE_WHEEL_SPIN,
    SEE_WHEEL_LOAD,
    SEE_WHEEL_SLIP_RATIO,
    SEE_WHEEL_SLIP_ANGLE,
    SEE_SKATE,
    SEE_SKATE_NORMAL,
    SEE_SKATE_LANDING,
    OBSERVATION_TYPES,
} ObservationChoice;

typedef enum {
    SKATE_SPEED,
    SKATE_WHEELS_DOWN,
    SKATE_TILT,
    SKATE_STATE,
    SKATE_MOVE,
    SKATE_RIDING,
    SKATE_AIR_TIME,
    SKATE_LANDING_TIME,
} SkateReading;

extern const SchemaType schema_action, schema_observation, schema_action_type, schema_observation_type;
extern const SchemaType schema_skate_input, schema_skate_reading;
// Rows of numbers, which the set's own ranges then bound.
extern const SchemaType schema_clone_rows;

// Of an action, a start or an observation.
typedef struct {
    Value type, body, joint, drive, surface, axis, components, frame, point, whole, range, other;
    Value points, directions, max_distance, level, layers, exclude;
    Value character, vehicle, wheel, skateboard, input, reading;
} SignalParams;

// Each method has some of these.
typedef struct {
    Value name, count, snapshot, owned, actions, observations, starts;
    Value ticks, clones, reset, packed;
    Value clone, to, method, params;
} ClonesParams;

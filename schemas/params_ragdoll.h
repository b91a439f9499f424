// What ragdolls are decoded into. The tables in ragdolls.c and methods_rig.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_RAGDOLL_BONES = 256,
    MAX_BONE_COLLIDERS = 16,
    MAX_RAGDOLL_DEFINITIONS = 1024,
    MAX_RAGDOLL_DEFINITION_SIZE = 1 << 20, // as MessagePack
};

// The order of the choices.
typedef enum { BONE_BALL, BONE_HINGE, BONE_CONE_TWIST, BONE_FIXED, BONE_GENERIC } BoneJointChoice;

extern const SchemaType schema_ragdoll_mode, schema_bone_strength, schema_ragdoll_definition, schema_bone,
    schema_bone_joint, schema_ragdoll, schema_ragdoll_spawn, schema_ragdoll_changes, schema_ragdoll_pose,
    schema_get_up_reason;

typedef struct {
    Value bones;
} DefinitionParams;

typedef struct {
    Value name, parent, position, rotation, mass, colliders, joint;
} BoneParams;

typedef struct {
    Value type, name, pivot, frame, cone, limit, swing_limit, axes, friction, stiffness, damping, strength;
    Value break_force, break_torque, collide_connected;
} BoneJointParams;

// Of ragdoll.create, ragdoll.spawn, ragdoll.set and ragdoll.toggle.
typedef struct {
    Value ragdoll, from_body, from_ragdoll;
    Value name, position, rotation, velocity, angular_velocity, definition, enabled, layer, user_id;
    Value mode, strength, root_strength, bone_strengths, blend_time, get_up_delay, get_up_speed;
} RagdollParams;

typedef struct {
    Value name, definition;
} DefineParams;

typedef struct {
    Value ragdoll, position, rotation, space, bones, positions, rotations, seconds, teleport;
} PoseParams;

typedef struct {
    Value poses;
} PosesParams;

typedef struct {
    Value ragdoll, bone, impulse, point, angular;
} RagdollImpulseParams;

typedef struct {
    Value ragdoll, bone, carry, position, rotation, keep_velocity;
} RagdollTeleportParams;

typedef struct {
    Value ragdoll, dry_run, mode, seconds, radius, height, max_slope, reach;
} GetUpParams;

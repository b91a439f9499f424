// A human of eleven bones and 73.9 kg. Off, it holds its pose; on, it falls.
#pragma once

#include "daemon/physics/physics.h"

enum { RAGDOLL_BONES = 11, RAGDOLL_JOINTS = RAGDOLL_BONES - 1 };

typedef struct {
    Position position; // on the ground, between the feet
    Quat rotation;     // unturned, it stands along +Y and faces +Z; every bone starts with this rotation
    uint32_t layer;
    bool enabled;
} RagdollDef;

// Its bodies and joints are ordinary ones, and the functions below pass over any that were destroyed singly.
typedef struct {
    BodyId bodies[RAGDOLL_BONES];   // the root first, and each bone after its parent
    JointId joints[RAGDOLL_JOINTS]; // joint i holds bone i + 1, as its `b`, to that bone's parent
    bool enabled;
} Ragdoll;

// Such as "pelvis" and "left_forearm".
const char *ragdoll_bone_name(uint32_t bone);
// Such as "neck" and "left_elbow".
const char *ragdoll_joint_name(uint32_t joint);

// Off, unturned, at the origin and on layer 0.
RagdollDef ragdoll_default_def(void);

// Each bone has one collider, with a new shape of its own.
Ragdoll ragdoll_create(World *world, const RagdollDef *def);
// On, its bones are dynamic. Off, they are kinematic, and stop where they are.
void ragdoll_toggle(World *world, Ragdoll *ragdoll, bool enabled);
void ragdoll_destroy(World *world, const Ragdoll *ragdoll);

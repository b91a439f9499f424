// For what a ragdoll rides, which poses it. A mounted root's `bends` are against the model's frame.
#pragma once

#include "daemon/rigs/ragdoll/ragdoll.h"

// Makes it powered and mounted. Its joints and its root's drive are then the caller's to aim, and `phase` is other than
// POSE_RESTING while they need that.
void ragdoll_mount(World *world, Ragdoll *ragdoll);
// It stays powered, and holds the pose that it has.
void ragdoll_unmount(World *world, Ragdoll *ragdoll);

// Takes its streamed bones a tick further. Returns whether any has moved.
bool ragdoll_advance_streams(const World *world, Ragdoll *ragdoll);
// A bone's rotation against its parent: the built-in one, as far as no stream has taken it over.
Quat bone_blend_stream(const Bone *bone, Quat built_in);
// Makes this its shown pose: where the root is in the model's frame, and each bone's rotation against its parent.
void ragdoll_show(Ragdoll *ragdoll, Vec3 root, const Quat *rotations);
// Moves the model's frame, and the shown pose with it.
void ragdoll_carry(Ragdoll *ragdoll, Placement model);

// Puts the bones in the shown pose at once, and stops them.
void ragdoll_place_bones(World *world, const Ragdoll *ragdoll);
// Aims a bone's joint at the shown pose. `rate` is the tick rate if it has come there in this tick, or else 0.
void ragdoll_aim_joint(World *world, Bone *bone, Muscle muscle, float rate);
// `strength` is a factor on the muscle.
Motor muscle_motor(Muscle muscle, float strength, float target, float velocity);

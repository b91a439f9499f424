// Between the ragdoll's own files.
#pragma once

#include "daemon/rigs/bulk.h"
#include "daemon/rigs/gravity.h"
#include "daemon/rigs/ragdoll/mounted.h"

#define NO_MOTION ((Vec3){0, 0, 0})

// Of the bones that `chosen` has a flag for, or of all for NULL. Its mass is 0 if none of them is left.
Bulk ragdoll_bulk(const World *world, const Ragdoll *ragdoll, const bool *chosen);
// Where its root is or, if that is gone, where its first bone that is left would have it.
Placement ragdoll_root(const World *world, const Ragdoll *ragdoll);
// The rotation of the model's frame that it would stand up in.
Quat ragdoll_upright(const World *world, const Ragdoll *ragdoll);

// Goes a tick's way through `seconds_to_goal`, and returns the share of what was left that this is.
float ragdoll_spend_tick(Ragdoll *ragdoll, double tick);
// Makes the pose that the bones have its only one.
void ragdoll_hold(const World *world, Ragdoll *ragdoll);

// Replaces each MUSCLE_TO_SUIT, and gives the root its own. The bones are in the standing pose.
void ragdoll_size_muscles(const World *world, Ragdoll *ragdoll);
void ragdoll_power_on(World *world, Ragdoll *ragdoll);
void ragdoll_power_off(World *world, Ragdoll *ragdoll);
// Aims the motors for a tick in which the shown pose has changed, and its root has come from `root_before`.
void ragdoll_aim_motors(World *world, Ragdoll *ragdoll, Placement root_before);

// Into the simple body, and out of it.
void ragdoll_fold(World *world, Ragdoll *ragdoll);
void ragdoll_unfold(World *world, Ragdoll *ragdoll);

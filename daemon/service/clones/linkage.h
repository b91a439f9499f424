// A linkage is some bodies that joints hold together, and that are moved as one. Its list is in rising order.
#pragma once

#include "daemon/rigs/placement.h"
#include "daemon/service/commands/query_terms.h"

// A body, with the dynamic bodies that are joined to it through other such. Drives join nothing.
void linkage_whole(const World *world, BodyId body, BodyList *linkage);

// What a joint alone holds: on its side b, or failing that on its side a. Returns false if neither is free.
bool linkage_beyond(const World *world, JointId joint, BodyList *linkage, bool *is_side_a);

bool linkage_has(const BodyList *linkage, BodyId body);

// The velocities of a rigid body, which has `linear` at `point`.
typedef struct {
    Position point;
    Vec3 linear, angular;
} Twist;

// These pass over bodies that have gone, or that follow others.

// Teleports it rigidly, so that what was at `from` is at `to`. Its motion against `base`, which is a body or 0 for the
// world, turns with it.
void linkage_carry(Realm *realm, const BodyList *linkage, Placement from, Placement to, BodyId base);
// Adds a rigid motion to that of each body but `except`.
void linkage_push(World *world, const BodyList *linkage, Twist twist, BodyId except);

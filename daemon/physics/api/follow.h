// Part of physics.h: kinematic bodies that take their pose from other bodies.
//
// A follower is exactly in place after each tick, and after each teleport of a leader. During a tick it moves at the
// velocity that its leaders began with, and so pushes and carries things. It is not solid to the body that carries it.
//
// What it does not follow stays as it is, but for body_move_to and body_teleport; it has no velocity of its own. It
// stops following when its type changes, and stays where it is while it is disabled.
#pragma once

#include "daemon/physics/api/world.h"

// Either half may have no leader, which is 0. A half ends when its leader is destroyed.
typedef struct {
    BodyId position_leader, rotation_leader;
    Vec3 offset;          // of its origin from the leader's
    Quat rotation_offset; // its rotation in the leader's frame
    Vec3 look_point;      // in the leader's frame
    Vec3 forward;         // in its own frame: what it points at `look_point`
    Vec3 up;              // what its +Y leans towards; or its +Z, if `forward` is along Y
    bool world_offset;    // `offset` is along the world's axes, and not the leader's
    bool looks;           // at the rotation's leader, rather than turns with it
} FollowDef;

// Without leaders or offsets. It would look along +Z, with +Y up.
FollowDef follow_default_def(void);

// Teleports a kinematic body into place, or without leaders stops it. No leader may follow it, however indirectly.
void body_follow(World *world, BodyId id, const FollowDef *def);
bool body_is_follower(const World *world, BodyId id);
FollowDef body_following(const World *world, BodyId id);

// The slots of all that follow a body, however indirectly. The list lasts until the next such call or edit.
const uint32_t *body_followers(World *world, BodyId id, uint32_t *count);

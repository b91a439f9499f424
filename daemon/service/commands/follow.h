// What other commands need to know of followers.
#pragma once

#include "daemon/service/command.h"

// The `follow` of a body's report.
void put_follow(msgpack_packer *out, const World *world, BodyId id);

// These refuse what a follower's leaders decide: a pose that it follows, and any velocity.
bool check_unfollowed_pose(const World *world, BodyId id, const Value *position, const Value *rotation,
                           Refusal *refusal);
bool check_unfollowed_velocity(const World *world, BodyId id, const Value *velocity, const Value *spin,
                               Refusal *refusal);

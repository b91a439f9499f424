// Part of physics.h: steered bodies, which a controller moves.
//
// A dynamic body with the option `steered` meets only dynamic bodies, and without friction, so the solver trades
// momentum between them. The world's pilot then puts it where it really is, in time for that tick's sensors and
// followers. It wakes when a kinematic body moves near it.
#pragma once

#include "daemon/physics/api/world.h"

// It is called in each step of a world that has steered bodies, once all else has moved. It may read the world on any
// of the pool's threads until it first calls body_steer, which is the only change that it may make.
typedef void Pilot(void *context, Pool *pool);

// A copy of the world keeps its own.
void world_set_pilot(World *world, Pilot *pilot, void *context);

// These two are for an awake, steered body, and do not keep it awake.

// What it brings to the coming step. The share of gravity holds until body_steer, which must follow in that step.
void body_aim(World *world, BodyId id, Vec3 velocity, float gravity_scale);
// Ends its tick at this pose and velocity.
void body_steer(World *world, BodyId id, Position position, Quat rotation, Vec3 velocity);

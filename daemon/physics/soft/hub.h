// What the rest of the engine asks of soft bodies. It calls these only for a hub, or a world that has `softs`.
#pragma once

#include "daemon/base/sort.h"
#include "daemon/physics/body/body.h"

// storage.c

void softs_create(World *world);
void softs_copy(World *to, const World *from);
size_t softs_bytes(const World *world);
void softs_destroy(World *world);
uint64_t softs_hash(uint64_t hash, const World *world);
// Frees a hub's record.
void hub_forget(World *world, uint32_t body);

// soft.c

void softs_review_settings(World *world, const WorldSettings *old);
uint32_t softs_with_surface(const World *world, uint32_t surface);
// It wakes those that have it.
void softs_replace_surface(World *world, uint32_t surface, uint32_t other);
// Wakes those on either of two layers, whose rule has changed.
void softs_review_layers(World *world, uint32_t a, uint32_t b);

// contact/filter.c

// Whether the rules let two enabled soft bodies collide.
bool filter_hubs_meet(const World *world, uint32_t a, uint32_t b);

// hub.c

// Takes note of it, and returns whether the hub is to be enabled now.
bool hub_ask_enabled(World *world, uint32_t body, bool enabled);
// Call it when its given mass has changed.
void hub_weigh(const World *world, uint32_t body);
// While it is pending, only what it was given, or 0.
float hub_mass(const World *world, uint32_t body);
double hub_kinetic_energy(const World *world, uint32_t body);
// Call it before the hub itself is placed.
void hub_teleport(World *world, uint32_t body, Position position, Quat rotation, bool keep_velocity);
void hub_set_velocity(World *world, uint32_t body, Vec3 velocity, Vec3 angular_velocity);
// Returns false if it is pending, and so has only its hub to take it.
bool hub_add_velocity(World *world, uint32_t body, Vec3 velocity, Vec3 angular_velocity);
bool hub_is_pinned(const World *world, uint32_t body);
void hub_stop(World *world, uint32_t body);
// Returns false if it is pending, and so has no particles to pin.
bool hub_freeze(World *world, uint32_t body);

// figure.c

// As body_enter and body_leave, from which they are called.
void hub_enter(World *world, uint32_t body);
void hub_leave(World *world, uint32_t body);

// push.c

// Returns false if it is pending, and so has only its hub to take it.
bool hub_apply_impulse(World *world, uint32_t body, Vec3 impulse, const Position *point, Vec3 angular_impulse);
// The particle that a force at this point holds on to, and where that is.
uint32_t hub_grip(const World *world, uint32_t body, Position point);
Position hub_grip_place(const World *world, uint32_t body, uint32_t particle);

// attachment.c. These are for any body.

void attachments_forget_body(World *world, uint32_t body);
// Call it once the body has been placed.
void attachments_follow_teleport(World *world, uint32_t body, Placement old, bool keep_velocity);

// touch_near.c

// Appends the hubs, on the given layers, of the soft bodies that may be near a collider.
void softs_list_near(World *world, const Collider *collider, uint64_t layers, KeyArray *hubs);

// stage.c

// Call it just before the rigid solve.
void softs_begin_tick(World *world, Stepper *stepper);
// Call it while the tick's forces are still held.
void softs_take_forces(World *world, Stepper *stepper);
void softs_advance(World *world, Stepper *stepper);

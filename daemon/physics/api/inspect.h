// Part of physics.h: what the step holds, for those who ask why. Nothing here changes a world.
#pragma once

#include "daemon/geometry/collide.h"
#include "daemon/physics/api/body.h"

// 0 for a body that nothing can push, and for the world, whose id is 0.
float body_inverse_mass(const World *world, BodyId id);

// Returns false unless the slot holds an enabled, dynamic body. An island's number is reused once it has gone.
bool world_island_of_slot(const World *world, uint32_t slot, BodyId *id, uint32_t *island);

typedef struct {
    Position position;
    float separation; // negative in an overlap
    float impulse;    // N·s: its share of the contact's
    bool touches;
} PointReading;

// A manifold, whether it touches yet or not.
typedef struct {
    BodyId a, b;
    Vec3 normal;   // from a toward b
    float impulse; // N·s along the normal, in the last tick that it was awake
    uint32_t point_count;
    PointReading points[MANIFOLD_POINTS];
} ContactReading;

// Contacts and colliders have slots as bodies do. Reading one returns false if it is empty.
uint32_t world_contact_slots(const World *world);
bool world_contact_in_slot(const World *world, uint32_t slot, ContactReading *reading);

typedef struct {
    Bounds bounds; // as the search for pairs has them
    BodyType type;
    bool asleep, sensor;
} BoundsReading;

uint32_t world_collider_slots(const World *world);
// It also returns false for a collider that is disabled, or is a disabled body's.
bool world_bounds_in_slot(const World *world, uint32_t slot, BoundsReading *reading);

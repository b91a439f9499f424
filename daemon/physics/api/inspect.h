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

typedef struct {
    uint32_t of_type[BODY_DYNAMIC + 1]; // bodies, disabled ones too
    uint32_t asleep, disabled, followers, lifetimes;
    uint32_t sensors; // colliders that say so
    uint32_t blocked_pairs, tag_rules;
} WorldTotals;

WorldTotals world_totals(const World *world);

typedef struct {
    bool in_island; // it is enabled and dynamic; otherwise the next four are 0
    uint32_t island, island_bodies, island_links;
    uint32_t boost;  // what its island's substeps are multiplied by
    bool restless;   // it keeps its island awake
    float rest_time; // s for which it has been slower than its sleep speed
    float speed;     // m/s: the most that any point of it can have
    float inverse_mass;
    Mat3 inverse_inertia; // in the world's axes, with its locks
    Position centre;      // of mass
    Vec3 force, torque;   // the sum of those that are held, about that centre
    Bounds bounds;        // of its colliders in the trees; BOUNDS_EMPTY without any
    float reach, thickness;
    double odometer;
    double target_seconds; // that are left of its body_move_to, or 0
    Position target;
} BodyInternals;

BodyInternals body_internals(const World *world, BodyId id);

// A contact or a joint, as the solver has it.
typedef struct {
    BodyId other;    // or 0 for the world
    uint32_t colour; // LINK_SERIAL if it found none
    JointId joint;   // or 0 for a contact, which fills the rest, with the body as its `a`
    bool in_tree;    // it is solved exactly, with the other joints of its assembly
    ContactReading contact;
    float friction, restitution;
    Vec3 friction_impulse; // on the body, in the last substep
} LinkReading;

enum { LINK_SERIAL = 64 };

// Writes up to `room` of a body's links, the joints first, and returns how many it wrote. It takes time in proportion
// to `room`, and so may set `more` without having filled that.
uint32_t body_links(const World *world, BodyId id, LinkReading *links, uint32_t room, bool *more);

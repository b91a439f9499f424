// Part of physics.h: colliders, their surfaces, and the rules of what collides.
//
// For two colliders, the first of these that applies decides:
//   1. Nothing happens if either is disabled, is of a disabled body or is not in CHANNEL_PHYSICS, if they are of one
//      body, or if neither body can move.
//   2. Nothing happens if the bodies are blocked, or are joined without collide_connected.
//   3. Nothing happens if their layers do not collide, or if either's `filter` has no group of the other's `groups`.
//   4. Their tags' rule applies, unless it is TAG_SOLID.
//   5. If just one is a sensor or has a liquid surface, it senses the other. Two such ignore each other.
//   6. Nothing happens if either body is a ghost, if neither is dynamic, or if one follows the other's position.
//      Nor does it if one is steered and the other is not dynamic: that is left to its controller.
//   7. They are solid, though one may be `one_way`. A mesh's liquid triangles are not.
#pragma once

#include "daemon/geometry/shape.h"
#include "daemon/physics/api/world.h"

// Two surfaces average their frictions and their restitution, and add their resistances.
typedef struct {
    float friction, restitution;
    float static_friction; // holds what is not yet sliding; one below `friction` counts as `friction`
    // A body that rolls freely on level ground slows by this many g, whatever its mass and shape.
    float rolling_resistance;
    // The same for a spin about the normal, taken as a speed at the distance from the contact to the centre of mass.
    float spinning_resistance;
    bool liquid;
} Surface;

#define SURFACE_DEFAULT ((Surface){.friction = 0.6F})

// Changes a surface, or adds one if `index` is the count so far. A new world has one: SURFACE_DEFAULT, at 0.
void surface_set(World *world, uint32_t index, Surface surface);
Surface surface_get(const World *world, uint32_t index);
// How many colliders have it, as their own or for a material. It takes time in proportion to the world.
uint32_t surface_users(const World *world, uint32_t index);
// Gives all those another in its place.
void surface_replace(World *world, uint32_t index, uint32_t other);

// All layers collide until this says otherwise.
void layer_set_collide(World *world, uint32_t a, uint32_t b, bool collide);
bool layer_collides(const World *world, uint32_t a, uint32_t b);

// Blocks two different bodies from colliding, or lifts that block.
void pair_set_collide(World *world, BodyId a, BodyId b, bool collide);
// Writes up to `room` of the bodies that this one is blocked from, and returns how many there are.
uint32_t body_blocks(const World *world, BodyId id, BodyId *others, uint32_t room);

typedef enum { TAG_SOLID, TAG_SENSOR, TAG_IGNORE } TagRule;

// The rule for two contact tags, in either order. It is TAG_SOLID until it is set. Tag 0 is that of untagged colliders.
// Under TAG_SENSOR the sensor is the one that says so, or else the less mobile, or else that in the lower slot.
void tag_set_rule(World *world, uint32_t a, uint32_t b, TagRule rule);
TagRule tag_rule(const World *world, uint32_t a, uint32_t b);

// A collider's layer, when it follows its body's.
enum { LAYER_OF_BODY = 255 };

// Bodies meet only in CHANNEL_PHYSICS. A query looks in any one channel.
enum { CHANNEL_PHYSICS = 1, CHANNEL_VIEW = 2, CHANNEL_FIRE = 4, CHANNEL_ALL = 7 };

// A body's mass comes from its enabled colliders that are in CHANNEL_PHYSICS and are not sensors; if it has none such,
// from all of them.
typedef struct {
    Shape *shape; // the world takes a reference of its own
    Pose pose;    // in the body's frame
    uint32_t surface;
    // The surfaces of a mesh's or a heightfield's first so many materials. Any other material has `surface`.
    const uint32_t *material_surfaces;
    uint32_t material_count; // up to MATERIALS
    float density;           // kg/m³, above 0
    uint32_t layer;
    uint32_t groups, filter; // a bit for each group that it is in, and for each that it collides with
    uint32_t tag;
    uint32_t channels;
    bool sensor;
    bool enabled;          // otherwise nothing meets it or finds it
    Vec3 surface_velocity; // m/s, in the body's frame: friction drags what touches it as if its surface moved so
    Vec3 one_way;          // zero, or a direction in the body's frame along which other bodies pass through it
    uint64_t user_id;
} ColliderDef;

// Enabled and solid, at the body's origin and on its layer, in all groups and channels, with surface 0 and the density
// of water.
ColliderDef collider_default_def(Shape *shape);

typedef enum { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyType;

// Why a body of this type cannot carry this shape, or NULL if it can.
const char *collider_fault(BodyType type, const Shape *shape);
// Whether a dynamic body could carry all of this one's colliders.
bool body_can_be_dynamic(const World *world, BodyId id);

// Colliders keep their order, and close up when one is removed. What this returns is lent until the next edit, which
// it may be passed to.
ColliderDef body_collider(const World *world, BodyId id, uint32_t index);
uint32_t body_collider_count(const World *world, BodyId id);
void body_add_collider(World *world, BodyId id, const ColliderDef *def);
// It is cheap, and keeps the contacts, if only `surface_velocity` or `user_id` differs.
void body_set_collider(World *world, BodyId id, uint32_t index, const ColliderDef *def);
void body_remove_collider(World *world, BodyId id, uint32_t index);
void body_set_colliders(World *world, BodyId id, const ColliderDef *colliders, uint32_t count);

// Lets a body fall through the one-way colliders that it is touching, and returns how many there were.
uint32_t body_drop_through(World *world, BodyId id);

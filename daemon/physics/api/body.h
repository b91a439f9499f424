// Part of physics.h: bodies.
#pragma once

#include "daemon/physics/api/collider.h"

// Each is along or about one of the world's axes.
enum { LOCK_X = 1, LOCK_Y = 2, LOCK_Z = 4, LOCK_ALL = 7 };

typedef struct {
    float gravity_scale;
    uint32_t translation_locks, rotation_locks; // of a dynamic body
    float sleep_speed, sleep_delay;             // negative to follow the world's
    bool never_sleep;
    bool ccd;   // it cannot pass through moving bodies either, however fast both go
    bool ghost; // solid to nothing, though queries and sensors find it
    bool contact_events;
    bool steered;           // see steer.h
    float impact_threshold; // m/s: its contacts that begin more slowly than this are not reported
    // Joints are solved in the order of their own solver orders and then of their bodies', and contacts that begin
    // together in that of their bodies'. Only ties are left to ids. So an assembly whose parts each have a different
    // one, above 0, behaves the same whatever ids it gets.
    uint32_t solver_order;
} BodyOptions;

// What is given here replaces what the colliders would give. A given centre alone keeps the colliders' inertia.
typedef struct {
    bool has_centre, has_inertia;
    Vec3 centre;  // of mass, in the body's frame
    Mat3 inertia; // about the centre of mass, in the body's axes
} MassOverrides;

// Why this is not a symmetric, positive definite inertia that a body could have, or NULL if it is one.
const char *inertia_fault(Mat3 inertia);

typedef enum { EXPIRY_REMOVE, EXPIRY_FREEZE } Expiry; // to freeze is to become static

typedef struct {
    BodyType type;
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;       // a static body has none
    float mass;                            // kg; 0 takes it from the densities. Without colliders, 0 means 1 kg.
    float linear_damping, angular_damping; // 1/s
    bool asleep;
    bool disabled;
    uint32_t layer;
    uint64_t user_id;
    const ColliderDef *colliders;
    uint32_t collider_count;
    const BodyOptions *options;     // NULL for the defaults
    const MassOverrides *overrides; // NULL for none
    double lifetime;                // s; 0 for ever
    Expiry expiry;
    BodyId id; // 0 for a new one. A world that mirrors another gives every body its id, whose slot must be empty.
} BodyDef;

// What a frame shows of a body.
typedef struct {
    BodyId id;
    uint64_t user_id;
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;
    bool asleep;     // only an enabled, dynamic body sleeps
    bool teleported; // since world_forget_changes
    bool disabled;
} BodyState;

static inline bool body_same_pose(const BodyState *a, const BodyState *b) {
    return vec_is_zero(position_sub(a->position, b->position)) && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

typedef struct {
    BodyType type;
    float mass;          // what it has, or would have if it were dynamic
    bool mass_given;     // rather than taken from the densities
    Vec3 centre_of_mass; // in the body's frame
    Mat3 inertia;        // about the centre of mass, in the body's axes
    float linear_damping, angular_damping;
    uint32_t layer;
    uint32_t collider_count;
} BodyProperties;

// Dynamic, unturned, at the origin, without colliders.
BodyDef body_default_def(void);
BodyOptions body_default_options(void);

BodyId body_create(World *world, const BodyDef *def);
// Its joints go with it.
void body_destroy(World *world, BodyId id);
// Safe for any number at all.
bool body_exists(const World *world, BodyId id);
bool body_was_destroyed(const World *world, BodyId id);

BodyType body_type(const World *world, BodyId id);
BodyState body_state(const World *world, BodyId id);
// It takes time in proportion to the body's colliders.
BodyProperties body_properties(const World *world, BodyId id);
BodyOptions body_options(const World *world, BodyId id);
MassOverrides body_mass_overrides(const World *world, BodyId id);
// Of a body that is not static.
double body_kinetic_energy(const World *world, BodyId id);
// In the world.
Position body_centre_of_mass(const World *world, BodyId id);
// Of the point of the body that is now at this place in the world.
Vec3 body_velocity_at(const World *world, BodyId id, Position point);

// Made static, a body loses its velocity; otherwise it keeps it.
void body_set_type(World *world, BodyId id, BodyType type);
// A disabled body keeps its pose, its velocity and its joints, and takes no part in anything. It loses its held forces
// and its body_move_to. Every edit but those two still works on it.
void body_set_enabled(World *world, BodyId id, bool enabled);
void body_set_options(World *world, BodyId id, const BodyOptions *options);
void body_set_mass(World *world, BodyId id, float mass);
void body_set_mass_overrides(World *world, BodyId id, const MassOverrides *overrides);
void body_set_damping(World *world, BodyId id, float linear, float angular);
void body_set_layer(World *world, BodyId id, uint32_t layer);
void body_set_user_id(World *world, BodyId id, uint64_t user_id);
// Not for a static body. It ends a kinematic body's body_move_to.
void body_set_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity);
// Likewise. A soft body keeps the motion within it, which the other takes away.
void body_add_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity);
// For a dynamic body. Its whole island sleeps or wakes with it, but one with a `never_sleep` body stays awake.
void body_set_asleep(World *world, BodyId id, bool asleep);

// Counted in simulated time from now, asleep or not. 0 is for ever.
void body_set_lifetime(World *world, BodyId id, double seconds, Expiry expiry);
// What is left of it, or 0.
double body_lifetime(const World *world, BodyId id, Expiry *expiry);

// It ends a kinematic body's body_move_to.
void body_teleport(World *world, BodyId id, Position position, Quat rotation, bool keep_velocity);
// The same, but it keeps its velocity, and does not count as `teleported`.
void body_correct(World *world, BodyId id, Position position, Quat rotation);
// Carries an enabled, kinematic body's origin to a pose at a steady rate, and stops it there. It takes at least a tick.
void body_move_to(World *world, BodyId id, Position position, Quat rotation, double seconds);

// These two are for a dynamic body. `point` is in the world, or NULL for the centre of mass.
void body_apply_impulse(World *world, BodyId id, Vec3 impulse, const Position *point, Vec3 angular_impulse);
// The body is enabled, and the point is carried with it. A `seconds` of 0 means one tick.
void body_hold_force(World *world, BodyId id, Vec3 force, const Position *point, Vec3 torque, double seconds);

typedef struct {
    Vec3 force, torque;
    bool at_point;
    Position point; // where that now is
    double seconds; // that are left
} BodyForce;

// Writes up to `room` of a body's held forces, the oldest first, and returns how many there are.
uint32_t body_held_forces(const World *world, BodyId id, BodyForce *forces, uint32_t room);
void body_clear_forces(World *world, BodyId id);

// Following a world. Each body has a slot: a small index that it keeps for life, and that a later body may take.

uint32_t body_slot(BodyId id);
// One more than the highest slot ever used.
uint32_t world_body_slots(const World *world);
// Returns false for an empty slot.
bool world_body_in_slot(const World *world, uint32_t slot, BodyState *state);

// The slots, each once, whose BodyState may have changed since world_forget_changes, filled and emptied ones too.
// A step also moves the awake dynamic bodies, and does not list them for that. Both lists last until the world is next
// changed.
const uint32_t *world_changes(const World *world, uint32_t *count);
const uint32_t *world_awake_bodies(const World *world, uint32_t *count);
void world_forget_changes(World *world);

// What a step changes of an awake body's state.
typedef struct {
    Position *position;
    Quat *rotation;
    Vec3 *velocity, *angular_velocity;
} MotionColumns;

// The rows `first + i`, for each bit `i` of `chosen`.
typedef struct {
    uint32_t first;
    uint64_t chosen;
} RowGroup;

// Fills each of the groups' rows from the body in `slot_of_row[row]`.
void world_copy_motions(const World *world, const uint32_t *slot_of_row, const RowGroup *groups, uint32_t count,
                        MotionColumns to);

// The engine's public header. One thread at a time may change a world; any number may read one that none is changing.
//
// The engine trusts its caller: ids exist, numbers are finite and in range, rotations and directions are of unit
// length, and a definition has passed its `_fault` check. It knows surfaces and layers by index, and nothing by name.
// Every edit wakes what it affects and shows in the next query.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/geometry/shape.h"
#include "jobs/pool.h"

// An id is never 0, is below 2^53, and is not used twice by one world.
typedef uint64_t BodyId;
typedef uint64_t JointId;

enum {
    WORLD_MAX_BODIES = 1 << 23,
    WORLD_MAX_COLLIDERS = 1 << 24,
    WORLD_MAX_JOINTS = 1 << 23,
    WORLD_MAX_SURFACES = 1 << 16,
    WORLD_MAX_HELD_FORCES = 1 << 22,
    WORLD_LAYERS = 64,
};

// Stepping

typedef enum { SIMD_SCALAR, SIMD_SSE2, SIMD_AVX2, SIMD_AVX512, SIMD_NEON, SIMD_COUNT } Simd;

const char *simd_name(Simd simd);
bool simd_available(Simd simd);
Simd simd_best(void);

// The threads, kernels and scratch memory that step worlds, one after another. None of it can change a result.
typedef struct Stepper Stepper;

Stepper *stepper_create(Pool *pool, Simd simd);
void stepper_destroy(Stepper *stepper);

// Worlds

typedef struct World World;

typedef struct {
    Vec3 gravity;                // m/s², each part within ±10,000
    float tick_rate;             // Hz, 1 to 10,000
    uint32_t substeps;           // 1 to 64; more makes stacks and joints stiffer, and costs in proportion
    bool sleep;                  // whether islands at rest stop being simulated
    float sleep_speed;           // m/s, 0 to 100; a body is at rest while no point of it moves faster
    float sleep_delay;           // s, 0 to 3,600; how long a whole island rests before it sleeps
    float contact_hertz;         // Hz, 1 to 10,000; stiffness of contacts, capped at an eighth of the substep rate
    float contact_damping_ratio; // 0.1 to 1,000; higher parts overlapping bodies more slowly
    float joint_hertz;           // Hz, 1 to 10,000; stiffness of joints, capped at a quarter of the substep rate
    float joint_damping_ratio;   // 0.1 to 1,000; higher closes a stretched joint more slowly
    float max_push_speed;        // m/s, 0 to 1,000; the fastest that overlapping bodies are parted
    float bounce_threshold;      // m/s, 0 to 1,000; slower impacts do not bounce
    float max_speed;             // m/s, 1 to 100,000; faster dynamic bodies are slowed to it
    float max_spin;              // rad/s, 1 to 10,000; the same for turning, but a lone sphere may spin 20 times faster
    float recycle_distance;      // m, 0 to 0.02; how far touching bodies move before their manifold is found afresh
} WorldSettings;

typedef struct {
    uint64_t tick;
    double time; // simulated seconds
    uint32_t bodies, colliders, joints, held_forces;
    uint32_t awake;   // dynamic bodies that are not asleep, and kinematic ones that move
    uint32_t islands; // asleep ones too
    uint32_t awake_islands;
    uint32_t pairs;    // of colliders whose bounds overlap
    uint32_t contacts; // manifolds
} WorldCounts;

WorldSettings world_default_settings(void);
World *world_create(const WorldSettings *settings);
void world_destroy(World *world);
const WorldSettings *world_settings(const World *world);
void world_configure(World *world, const WorldSettings *settings);
void world_step(World *world, Stepper *stepper);
WorldCounts world_counts(const World *world);

// Covers all that decides the world's future. It takes time in proportion to the whole world.
uint64_t world_hash(const World *world);

// Surfaces and filters

// Two surfaces average their friction and their restitution.
typedef struct {
    float friction, restitution;
} Surface;

#define SURFACE_DEFAULT ((Surface){0.6F, 0})

// Changes a surface, or adds one if `index` is the count so far. A new world has one: SURFACE_DEFAULT, at 0.
void surface_set(World *world, uint32_t index, Surface surface);
Surface surface_get(const World *world, uint32_t index);

// All layers collide until this says otherwise.
void layer_set_collide(World *world, uint32_t a, uint32_t b, bool collide);
bool layer_collides(const World *world, uint32_t a, uint32_t b);

// Blocks two different bodies from colliding, or lifts that block. A joint's block and the layers are separate rules.
void pair_set_collide(World *world, BodyId a, BodyId b, bool collide);

// Bodies

typedef enum { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyType;

// A collider's layer, when it follows its body's.
enum { LAYER_OF_BODY = 255 };

typedef struct {
    Shape *shape; // the world takes a reference of its own
    Pose pose;    // in the body's frame
    uint32_t surface;
    uint32_t layer;
    float density; // kg/m³, above 0
    uint64_t user_id;
} ColliderDef;

typedef struct {
    BodyType type;
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;       // a static body has none
    float mass;                            // kg; 0 takes it from the densities. Without colliders, 0 means 1 kg.
    float linear_damping, angular_damping; // 1/s
    bool asleep;
    uint32_t layer;
    uint64_t user_id;
    const ColliderDef *colliders;
    uint32_t collider_count;
} BodyDef;

// What a frame shows of a body.
typedef struct {
    BodyId id;
    uint64_t user_id;
    Position position;
    Quat rotation;
    Vec3 velocity, angular_velocity;
    bool asleep;     // only a dynamic body sleeps
    bool teleported; // since world_forget_changes
} BodyState;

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
// At the body's origin and on its layer, with surface 0 and the density of water.
ColliderDef collider_default_def(Shape *shape);

// Why a body of this type cannot carry this shape, or NULL if it can.
const char *collider_fault(BodyType type, const Shape *shape);

BodyId body_create(World *world, const BodyDef *def);
// Its joints go with it.
void body_destroy(World *world, BodyId id);
// Safe for any number at all.
bool body_exists(const World *world, BodyId id);

BodyState body_state(const World *world, BodyId id);
BodyProperties body_properties(const World *world, BodyId id);
// Colliders keep the order that they were given in. The shape is lent.
ColliderDef body_collider(const World *world, BodyId id, uint32_t index);

// Made static, a body loses its velocity; otherwise it keeps it.
void body_set_type(World *world, BodyId id, BodyType type);
void body_set_colliders(World *world, BodyId id, const ColliderDef *colliders, uint32_t count);
void body_set_mass(World *world, BodyId id, float mass);
void body_set_damping(World *world, BodyId id, float linear, float angular);
void body_set_layer(World *world, BodyId id, uint32_t layer);
void body_set_user_id(World *world, BodyId id, uint64_t user_id);
// Not for a static body. It ends a kinematic body's body_move_to.
void body_set_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity);
// For a dynamic body. Its whole island sleeps or wakes with it.
void body_set_asleep(World *world, BodyId id, bool asleep);

// It ends a kinematic body's body_move_to.
void body_teleport(World *world, BodyId id, Position position, Quat rotation, bool keep_velocity);
// Carries a kinematic body's origin to a pose at a steady rate, and stops it there. It takes at least one tick.
void body_move_to(World *world, BodyId id, Position position, Quat rotation, double seconds);

// These two are for a dynamic body. `point` is in the world, or NULL for the centre of mass.
void body_apply_impulse(World *world, BodyId id, Vec3 impulse, const Position *point, Vec3 angular_impulse);
// The point is carried with the body. A `seconds` of 0 means one tick.
void body_hold_force(World *world, BodyId id, Vec3 force, const Position *point, Vec3 torque, double seconds);

// Following a world. Each body has a slot: a small index that it keeps for life, and that a later body may take.

uint32_t body_slot(BodyId id);
// One more than the highest slot ever used.
uint32_t world_body_slots(const World *world);
// Returns false for an empty slot.
bool world_body_in_slot(const World *world, uint32_t slot, BodyState *state);

// The slots, each once, whose BodyState may have changed since world_forget_changes, filled and emptied ones too.
// The list lasts until the world is next changed.
const uint32_t *world_changes(const World *world, uint32_t *count);
void world_forget_changes(World *world);

// Joints

typedef enum { JOINT_BALL, JOINT_HINGE, JOINT_CONE_TWIST } JointType;

typedef struct {
    JointType type;
    BodyId a, b;           // two different bodies, of any type
    Pose frame_a, frame_b; // in each body's frame: the anchor, with +X the axis of the hinge or the twist
    bool has_limit;        // on a hinge's angle or a cone's twist: b's turn about +X, counted through whole turns
    float limit_low, limit_high;
    bool has_swing_limit; // on the angle between a cone's two +X axes
    float swing_limit;    // 0 to π
    bool collide_connected;
    uint64_t user_id;
} JointDef;

JointDef joint_default_def(JointType type, BodyId a, BodyId b);
JointId joint_create(World *world, const JointDef *def);
void joint_destroy(World *world, JointId id);
// Safe for any number at all.
bool joint_exists(const World *world, JointId id);
JointDef joint_definition(const World *world, JointId id);

// Joints have slots as bodies do. An empty one gives 0.
uint32_t joint_slot(JointId id);
uint32_t world_joint_slots(const World *world);
JointId world_joint_in_slot(const World *world, uint32_t slot);

// Walks a body's joints: pass 0 for the first. It returns 0 after the last.
JointId body_next_joint(const World *world, BodyId body, JointId previous);

// Queries

typedef struct {
    uint64_t layers; // a bit for each layer that can be hit
    const BodyId *exclude;
    uint32_t exclude_count;
} QueryFilter;

typedef struct {
    BodyId body;
    uint32_t collider; // its index within the body
    uint32_t surface;
    float distance;
    Position point;
    Vec3 normal;
    bool started_inside;
} QueryHit;

// The closest hit. Of two at one distance, the older collider slot wins.
bool query_ray(const World *world, const Ray *ray, const QueryFilter *filter, QueryHit *hit);

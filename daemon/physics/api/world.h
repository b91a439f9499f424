// Part of physics.h: worlds, and what steps them.
#pragma once

#include "daemon/base/vec.h"
#include "jobs/pool.h"

#include <stddef.h>

// An id is never 0, is below 2^53, and is not used twice by one world.
typedef uint64_t BodyId;
typedef uint64_t JointId;

enum {
    WORLD_MAX_BODIES = 1 << 23,
    WORLD_MAX_COLLIDERS = 1 << 24,
    WORLD_MAX_JOINTS = 1 << 23, // drives included
    WORLD_MAX_PAIRS = 1 << 23,
    WORLD_MAX_SURFACES = 1 << 16,
    WORLD_MAX_HELD_FORCES = 1 << 22,
    WORLD_MAX_TAGS = 1 << 16,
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
Pool *stepper_pool(const Stepper *stepper);

// The one exception is a limit on the pairs of the next step's world, for want of memory. It falls further as the step
// makes pairs with meshes, which can have several contacts each. Lifting it returns what it came to, and the step went
// exactly as if max_pairs had been no more than that.
void stepper_limit_pairs(Stepper *stepper, uint64_t most);
uint64_t stepper_lift_limit(Stepper *stepper);

typedef enum {
    STEP_INPUTS,
    STEP_PAIRS,
    STEP_COLLIDE,
    STEP_BATCH,
    STEP_SOLVE,
    STEP_TREES,
    STEP_SOFT,
    STEP_EVENTS,
    STEP_SLEEP,
    STEP_STAGES
} StepStage;

const char *stage_name(StepStage stage);

// In nanoseconds: each stage's time, and the part of it in which its work was shared out over the pool.
typedef struct {
    int64_t whole[STEP_STAGES], shared[STEP_STAGES];
} StepCost;

// From now on, each step adds its cost to `*cost`, and its stages and tasks to `track`, which is the stepping thread's.
// NULL ends both. Until this is called, a step reads no clock for them.
void stepper_measure(Stepper *stepper, StepCost *cost, Track track);

// Worlds

typedef struct World World;

typedef struct {
    Vec3 gravity;                // m/s², each part within ±10,000
    float tick_rate;             // Hz, 1 to 10,000
    uint32_t substeps;           // 1 to 64; more makes stacks and joints stiffer, and costs in proportion
    uint32_t substep_boost;      // 1 to 8; the most that the substeps of an island that sags are multiplied by
    uint32_t max_tree_joints;    // 0 to 1,024; the most joints of an assembly without loops that is solved exactly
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
    Bounds bounds;               // m, within ±10,000 km; a moving body whose origin leaves them is disabled
    uint32_t max_pairs;          // 1 to WORLD_MAX_PAIRS; past it, the newest colliders pass through each other

    // Only soft bodies feel these.
    uint32_t soft_substeps;   // 1 to 64; more makes them stiffer and harder to pass through, and costs in proportion
    uint32_t soft_iterations; // 1 to 16; how often each of those solves their elements and their contacts
    Vec3 wind;                // m/s, each part within ±1,000
    float wind_gusts;         // 0 to 1; the share by which the wind varies from place to place and in time
    float air_density;        // kg/m³, 0 to 2,000
} WorldSettings;

typedef struct {
    uint64_t tick;
    double time; // simulated seconds
    uint32_t bodies, colliders, joints, drives, held_forces;
    uint32_t awake;   // dynamic bodies that are not asleep, and kinematic ones that move
    uint32_t islands; // asleep ones too
    uint32_t awake_islands;
    uint32_t pairs;         // of colliders whose bounds overlap
    uint32_t contacts;      // manifolds
    uint64_t pairs_refused; // for being over max_pairs, since the world began
} WorldCounts;

WorldSettings world_default_settings(void);
World *world_create(const WorldSettings *settings);
void world_destroy(World *world);
// Between ticks, gives `to` all the state and the caches of `from`. It keeps its memory and its event sink.
void world_copy(World *to, const World *from);
// What such a copy takes, without the shapes, which it shares.
size_t world_bytes(const World *world);
const WorldSettings *world_settings(const World *world);
void world_configure(World *world, const WorldSettings *settings);
void world_step(World *world, Stepper *stepper);
// Steps up to CONVOY_MAX_WORLDS different worlds on this thread, each exactly as world_step would. Small ones with the
// same settings go several times faster, since their bodies and links share the lanes of the kernels. Each has a
// stepper of its own, and those have the same instruction set and a pool of one thread.
enum { CONVOY_MAX_WORLDS = 16 };
void world_step_convoy(World *const *worlds, Stepper *const *steppers, uint32_t count);
// Begins to fetch what a step reads first. It is for small worlds that take turns, and so never stay in the cache.
void world_prefetch(const World *world);
// After many bodies are made, does at once what would stall the next step. That finds the same pairs either way.
void world_prepare(World *world);
WorldCounts world_counts(const World *world);

// Covers all that decides the world's future. It takes time in proportion to the whole world.
uint64_t world_hash(const World *world);

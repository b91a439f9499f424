// The soft stage. It runs once all else has its end-of-tick pose:
//
//   on one thread       the awake soft bodies are seated; those that must be solved together are united; bundles form
//   for each bundle     each body begins its tick
//     for each substep    gravity, forces and air change the velocities
//       for each iteration  each body's own elements (constraints or fem); then other soft bodies; then rigid ones
//                         the particles move
//                       each body ends its tick: damping, pins, its hub, its time at rest
//
// A bundle is one worker's task, unless it is large: then each member of a team makes every call, and they share the
// work with soft_share and soft_meet.
#pragma once

#include "daemon/physics/soft/moments.h"
#include "daemon/physics/soft/soft.h"
#include "daemon/physics/world/stepper.h"

// What acts on a particle all through a tick. The kernels read it as one row.
typedef struct {
    Vec3 acceleration; // from held forces
    Vec3 area;         // along the normal of a surface, or the line of a rope; the kernels leave only its direction
    float exposure;    // 1/m: half the air's density times that area, over its mass
    float gust;        // multiplies the wind
} ParticleLoad;

enum { GUST_WAVES = 3 };

typedef struct {
    Vec3 cycles_per_metre;
    float phase, size; // in cycles, at the body's origin; as a share of the wind
} Gust;

// How a body turns as a whole, once its substeps are done.
typedef struct {
    Moments moments;
    Vec3 spin;
    Vec3 sped, turned; // what is yet to be added to its particles' velocity, and to their spin
} Whirl;

// An awake body, for one tick.
typedef struct {
    Soft *soft;
    uint32_t root, bundle;
    uint32_t fem;              // its place among the stage's fem bodies, or NONE
    Vec3 acceleration, torque; // on the whole: gravity, and held forces
    Vec3 wind;
    Gust gusts[GUST_WAVES];
    bool pushed, led;     // by forces that its loads hold; by a pin that moves
    float keep;           // the share of its velocity that a substep leaves
    uint32_t bend_period; // in substeps
    bool bends_are_stiff; // for a substep
    uint32_t first_load;  // among the stage's, or NONE if it has no air and no forces but on the whole
    uint32_t first_sum;   // among the stage's
    uint32_t first_place; // likewise
    Whirl whirl;
} SoftSeat;

typedef struct {
    uint32_t first, count; // in the stage's `order`
    uint64_t work;
} SoftBundle;

// A held force on one particle, or with NONE on the whole.
typedef struct {
    uint32_t body, particle;
    Vec3 force, torque;
} SoftForce;

// It is scratch, and the Stepper's.
typedef struct SoftStage {
    Array(SoftSeat) seats; // by rising hub
    IndexArray order;      // the seats, bundle by bundle, and rising in each
    Array(SoftBundle) bundles;
    IndexArray lone, shared; // the bundles that one worker solves, and those that a team does
    Array(SoftForce) forces;
    Array(ParticleLoad) loads;
    Array(float) sums;
    Array(Vec3) places;   // of the particles, as the tick began
    struct FemStage *fem; // NULL until it has had a fem body
    KeyArray keys, key_scratch;
    struct Cling *cling;
    struct TouchStage *touch;
    SoftScratch used, held;
} SoftStage;

// One worker's part in solving a bundle.
typedef struct {
    World *world;
    Stepper *stepper;
    SoftStage *stage;
    const struct SoftKernels *kernels;
    const SoftBundle *bundle;
    Worker *worker;
    Member *member; // NULL if it works alone
    float substep, inverse_substep;
    uint32_t substeps, iterations;
    uint32_t step, iteration; // that it is in
} SoftRun;

typedef struct {
    uint32_t begin, end;
} SoftSpan;

typedef void SoftWork(const SoftRun *run, SoftSeat *seat);

// About what a body costs, in particles of cloth. A cell of fem is visited several times in a substep.
static inline uint32_t soft_work(const Soft *soft) {
    return soft->material.solver == SOFT_FEM ? 4 * soft->fabric->cell_count : soft->fabric->particle_count;
}

static inline SoftSeat *bundle_seat(const SoftRun *run, uint32_t nth) {
    return &run->stage->seats.items[run->stage->order.items[run->bundle->first + nth]];
}

static inline float iteration_seconds(const SoftRun *run) {
    return run->substep / (float)run->iterations;
}

// Whether this worker does what only one may.
static inline bool soft_leads(const SoftRun *run) {
    return !run->member || run->member->rank == 0;
}

// This worker's part of [begin, end), which starts a multiple of `unit` in.
static inline SoftSpan soft_share(const SoftRun *run, uint32_t begin, uint32_t end, uint32_t unit) {
    if (!run->member) return (SoftSpan){begin, end};
    uint64_t units = (end - begin + unit - 1) / unit, rank = run->member->rank, size = run->member->size;
    uint32_t from = begin + (uint32_t)(units * rank / size) * unit;
    uint32_t to = begin + (uint32_t)(units * (rank + 1) / size) * unit;
    return (SoftSpan){from < end ? from : end, to < end ? to : end};
}

// Waits for the rest of the team, and sees what they wrote. Whatever writes to particles ends with it.
static inline void soft_meet(const SoftRun *run) {
    if (run->member) member_await(run->member, run->member->turn + 1);
}

// bundle.c

// Seats the awake bodies, each alone. It may be called again, after more are woken.
void softs_seat(World *world, SoftStage *stage);
// Has two seated bodies solved together.
void softs_unite(SoftStage *stage, const Soft *a, const Soft *b);
void bundles_form(SoftStage *stage, uint32_t workers);
// The most that are worth sharing it between.
uint32_t bundle_members(const SoftBundle *bundle);

// scratch.c

// Once the pairings are made: if they could have more brushes than the world has room for, cuts each one's room.
void scratch_share_room(const World *world, Stepper *stepper);
// Counts those that ran out of such room among the pairs that were refused.
void scratch_end_tick(World *world, SoftStage *stage);

// substep.c

void bundle_advance(SoftRun *run);

// whole.c

// A tick's damping, for a body that has just been gathered.
Whirl soft_damp(const World *world, Soft *soft);

// brake.c

// Call it once the bonds have this tick's contacts.
void softs_brake(World *world, Stepper *stepper);

// support.c

// On one thread, once contacts and pairings are found: gives supports to the bodies that may need them.
void supports_review(SoftStage *stage);
// The first two go around a body's strands, and the last comes after the contacts.
void supports_lend(const SoftRun *run, const Soft *soft);
void supports_take_back(const SoftRun *run, const Soft *soft);
void supports_note(const SoftRun *run, SoftSeat *seat);

// air.c

bool soft_feels_air(const World *world, const Soft *soft);
// Sets the seat's wind, and the areas of its loads.
void air_begin_tick(const World *world, SoftSeat *seat, ParticleLoad *loads);

// constraints.c

// How many of the stage's sums it needs.
uint32_t constraints_floats(const Soft *soft);
void constraints_begin_tick(const SoftRun *run, SoftSeat *seat);
// One iteration over a body's own elements.
void constraints_solve(const SoftRun *run, const SoftSeat *seat);

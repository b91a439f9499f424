// What a step needs beside the world. Nothing here outlives a tick but the memory.
#pragma once

#include "daemon/base/memory.h"
#include "daemon/base/sort.h"
#include "daemon/physics/solver/plan.h"
#include "jobs/team.h"

typedef enum { PAIR_PARTED, CONTACT_ENDED, CONTACT_BEGAN } PairChangeKind;

// What a worker may not do itself, because the order of doing it matters.
typedef struct {
    PairChangeKind kind;
    uint32_t pair;
    uint32_t contact;  // that ended
    Manifold manifold; // that began, and how far ahead it is
    float ahead;
} PairChange;

// A kinematic body that has come to its target and stopped, and the velocity that it came at.
typedef struct {
    uint32_t body;
    BodyVelocity velocity;
} Arrival;

typedef struct Worker {
    _Alignas(CACHE_LINE) IndexArray found;
    IndexArray escaped; // colliders with new bounds
    KeyArray new_pairs;
    uint64_t pairs_found;
    KeyArray watched; // awake pairs that are watched, or on a belt
    KeyArray sensed;  // sensing pairs that need the one thread's attention
    KeyArray strays;  // bodies to be disabled, each above the EventType that says why
    KeyArray broken;  // joints
    Array(PairChange) pair_changes;
    Array(Arrival) arrivals;     // of this tick, in a world that has steered bodies
    Array(double) exact_scratch; // for a tree or a wedge
    IndexArray picked;           // its part of a batch: the bodies' places in the awake list, and later the links'
    // What a batch borrows. A team shares worker 0's.
    Rows rows;
    Array(float) floats;
    Batch batch;
} Worker;

// A body as the tick began.
typedef struct Prior {
    Position centre;
    Vec3 linear, angular;
} Prior;

struct Stepper {
    Pool *pool;
    Team *team;
    const Kernels *kernels;
    Worker *workers;
    uint32_t worker_count;
    uint64_t pair_limit, peak_pairs; // the second is since the first was set
    KeyArray keys, key_scratch;
    RankedArray ranked;
    IndexArray scratch;
    Plan plan;
    KeyArray watched;
    Array(Prior) priors;    // by body; set only for those that an event may need
    struct SoftStage *soft; // NULL until it steps a soft body

    StepCost *cost; // or NULL
    Track track;
    StepStage stage;
    int64_t stage_began;
};

void stepper_change_stage(Stepper *stepper, StepStage stage);

// Charges the time from now on to a stage, or with STEP_STAGES to none.
static inline void stepper_enter(Stepper *stepper, StepStage stage) {
    if (stepper->cost) stepper_change_stage(stepper, stage);
}

static inline uint32_t room_for_pairs(const World *world, const Stepper *stepper) {
    uint32_t most = world->settings.max_pairs;
    if (stepper->pair_limit < most) most = (uint32_t)stepper->pair_limit;
    return most > world->pair_slots.live ? most - world->pair_slots.live : 0;
}

// Moves one of the workers' lists, named by its offset, into `keys`, and sorts that.
void stepper_collect(Stepper *stepper, size_t list, KeyArray *keys);

static inline void worker_note_stray(Worker *worker, uint32_t body, EventType why) {
    array_push(&worker->strays, (uint64_t)body << 32 | why);
}

// The context of a parallel stage.
typedef struct {
    World *world;
    Stepper *stepper;
} Step;

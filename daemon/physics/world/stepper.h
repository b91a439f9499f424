// What a step needs beside the world. Nothing here outlives a tick but the memory.
#pragma once

#include "daemon/base/memory.h"
#include "daemon/base/sort.h"
#include "daemon/physics/solver/batch.h"

typedef enum { PAIR_PARTED, CONTACT_ENDED, CONTACT_BEGAN } PairChangeKind;

// What a worker may not do itself, because the order of doing it matters.
typedef struct {
    PairChangeKind kind;
    uint32_t pair;
    uint32_t contact;  // that ended
    Manifold manifold; // that began
} PairChange;

typedef struct Worker {
    _Alignas(CACHE_LINE) IndexArray found;
    IndexArray escaped; // colliders with new bounds
    KeyArray new_pairs;
    Array(PairChange) pair_changes;
    Batch batch;
} Worker;

struct Stepper {
    Pool *pool;
    const Kernels *kernels;
    Worker *workers;
    uint32_t worker_count;
    KeyArray keys, key_scratch;
    IndexArray scratch;
    Plan plan;
};

// The context of a parallel stage.
typedef struct {
    World *world;
    Stepper *stepper;
} Step;

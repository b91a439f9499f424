// What a world's ticks cost, by stage and by worker. It is no part of the simulated state.
#pragma once

#include "daemon/physics/physics.h"
#include "schemas/params_profile.h"

typedef struct Host Host;

// In nanoseconds.
typedef struct {
    int64_t step, publishing;
    StepCost stages;
    int64_t workers[POOL_MAX_THREADS];
} TickCost;

// A zeroed Costs has measured nothing.
typedef struct {
    uint64_t steps; // that were measured
    uint64_t tick;  // of the last of those
    TickCost last, total;
    float recent[RECENT_STEPS]; // seconds, in a ring
    bool measuring;             // the tick in hand
} Costs;

// The two halves of a tick, measured and traced: ration_step, on a stepper and its pool, and realm_publish_tick.
void costs_step(Costs *costs, Host *host, Stepper *stepper, Pool *pool, Track track);
void costs_publish(Costs *costs, Host *host, Pool *pool, Track track);

// Adds the span of a whole tick, which is over.
void costs_trace_tick(const Host *host, Track track, int64_t began);

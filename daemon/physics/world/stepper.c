// The Stepper: its kernels, its memory and its accounts.
#include "daemon/physics/world/stepper.h"

#include "daemon/physics/api/soft.h"
#include "jobs/clock.h"

Stepper *stepper_create(Pool *pool, Simd simd) {
    Stepper *stepper = memory_allocate(1, sizeof *stepper);
    stepper->pool = pool;
    stepper->team = team_create(pool);
    if (!stepper->team) memory_run_out(pool_threads(pool), CACHE_LINE);
    stepper->kernels = kernels_for(simd);
    stepper->worker_count = pool_threads(pool);
    stepper->workers = memory_allocate(stepper->worker_count, sizeof(Worker));
    stepper->pair_limit = UINT64_MAX;
    return stepper;
}

Pool *stepper_pool(const Stepper *stepper) {
    return stepper->pool;
}

void stepper_limit_pairs(Stepper *stepper, uint64_t most) {
    stepper->pair_limit = most;
    stepper->peak_pairs = 0;
}

uint64_t stepper_lift_limit(Stepper *stepper) {
    uint64_t limit = stepper->pair_limit;
    stepper->pair_limit = UINT64_MAX;
    return limit;
}

void stepper_destroy(Stepper *stepper) {
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        array_free(&worker->found);
        array_free(&worker->escaped);
        array_free(&worker->new_pairs);
        array_free(&worker->watched);
        array_free(&worker->sensed);
        array_free(&worker->strays);
        array_free(&worker->broken);
        array_free(&worker->exact_scratch);
        array_free(&worker->pair_changes);
        array_free(&worker->arrivals);
        array_free(&worker->floats);
        array_free(&worker->picked);
        rows_free(&worker->rows);
        batch_free(&worker->batch);
    }
    free(stepper->workers);
    team_destroy(stepper->team);
    array_free(&stepper->keys);
    array_free(&stepper->key_scratch);
    array_free(&stepper->ranked);
    array_free(&stepper->scratch);
    plan_free(&stepper->plan);
    array_free(&stepper->watched);
    array_free(&stepper->priors);
    stepper_free_soft_scratch(stepper);
    free(stepper);
}

void stepper_collect(Stepper *stepper, size_t list, KeyArray *keys) {
    keys->count = 0;
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        KeyArray *own = (KeyArray *)((char *)worker + list);
        for (uint32_t i = 0; i < own->count; i++) array_push(keys, own->items[i]);
        own->count = 0;
    }
    if (keys->count > 1) sort_keys(keys, &stepper->key_scratch);
}

const char *stage_name(StepStage stage) {
    static const char *const names[STEP_STAGES] = {"inputs", "pairs", "collide", "batch", "solve",
                                                   "trees",  "soft",  "events",  "sleep"};
    return names[stage];
}

void stepper_measure(Stepper *stepper, StepCost *cost, Track track) {
    stepper->cost = cost;
    stepper->track = track;
    stepper->stage = STEP_STAGES;
}

void stepper_change_stage(Stepper *stepper, StepStage stage) {
    static const SpanKind stages = {.category = "stage"};
    int64_t now = clock_now();
    if (stepper->stage != STEP_STAGES) {
        stepper->cost->whole[stepper->stage] += now - stepper->stage_began;
        if (stepper->track.trace)
            track_add(stepper->track, &stages, stage_name(stepper->stage), stepper->stage_began, now, NULL, 0);
    }
    stepper->stage = stage;
    stepper->stage_began = now;
    PoolMeter meter = {0};
    if (stage != STEP_STAGES) meter = (PoolMeter){stage_name(stage), &stepper->cost->shared[stage], stepper->track};
    pool_meter(stepper->pool, meter);
}

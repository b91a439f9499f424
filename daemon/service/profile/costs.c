#include "daemon/service/profile/costs.h"

#include "daemon/service/host.h"

// Measuring reads the clock nine times. A `world.step` of many steps that are shorter than this has only one in so many
// measured, and its last.
#define SHORT_STEP (50 * CLOCK_MICROSECOND)
enum { SHORT_STEPS_TO_A_SAMPLE = 61 }; // a prime, so as not to keep time with work that comes every few ticks

static const SpanKind tick_parts = {.category = "tick"};

static bool is_worth_measuring(const Host *host) {
    const StepTimes *times = &host->realm->step_times;
    return host->parent || host->ticks_owed == 0 || times->last >= SHORT_STEP ||
           times->count % SHORT_STEPS_TO_A_SAMPLE == 0;
}

static void add_last_step(Costs *costs, uint32_t workers) {
    const TickCost *last = &costs->last;
    TickCost *total = &costs->total;
    total->step += last->step;
    for (StepStage stage = 0; stage < STEP_STAGES; stage++) {
        total->stages.whole[stage] += last->stages.whole[stage];
        total->stages.shared[stage] += last->stages.shared[stage];
    }
    for (uint32_t worker = 0; worker < workers; worker++) total->workers[worker] += last->workers[worker];
    costs->recent[costs->steps++ % RECENT_STEPS] = (float)last->step / CLOCK_SECOND;
}

void costs_step(Costs *costs, Host *host, Stepper *stepper, Pool *pool, Track track) {
    costs->measuring = track.trace || is_worth_measuring(host);
    if (!costs->measuring) {
        ration_step(host, stepper);
        return;
    }
    TickCost *last = &costs->last;
    uint32_t workers = pool_threads(pool);
    last->stages = (StepCost){0};
    for (uint32_t worker = 0; worker < workers; worker++) last->workers[worker] = -pool_busy_time(pool, worker);
    int64_t began = track_now(track);
    stepper_measure(stepper, &last->stages, track);
    ration_step(host, stepper);
    stepper_measure(stepper, NULL, (Track){0});
    track_end(track, &tick_parts, "step", began, NULL, 0);

    costs->tick = world_counts(host->realm->world).tick;
    last->step = host->realm->step_times.last;
    for (uint32_t worker = 0; worker < workers; worker++) last->workers[worker] += pool_busy_time(pool, worker);
    last->workers[0] += last->step;
    for (StepStage stage = 0; stage < STEP_STAGES; stage++) last->workers[0] -= last->stages.shared[stage];
    add_last_step(costs, workers);
}

void costs_publish(Costs *costs, Host *host, Pool *pool, Track track) {
    int64_t before = host->realm->step_times.publishing, began = track_now(track), shared = 0;
    bool traces_tasks = pool && track.trace;
    if (traces_tasks) pool_meter(pool, (PoolMeter){"publish", &shared, track});
    realm_publish_tick(host->realm, pool);
    if (traces_tasks) pool_meter(pool, (PoolMeter){0});
    track_end(track, &tick_parts, "publish", began, NULL, 0);
    if (!costs->measuring) return;
    costs->last.publishing = host->realm->step_times.publishing - before;
    costs->total.publishing += costs->last.publishing;
}

void costs_trace_tick(const Host *host, Track track, int64_t began) {
    static const SpanKind ticks = {"tick", "world", "tick"};
    if (track.trace) track_end(track, &ticks, "tick", began, host->name, world_counts(host->realm->world).tick);
}

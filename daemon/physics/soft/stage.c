// The soft stage: what one thread does around the bundles, and how they are shared out.
#include "daemon/physics/soft/stage.h"

#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/fem.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/touch.h"
#include "jobs/clock.h"

static SoftStage *stage_of(Stepper *stepper) {
    if (!stepper->soft) stepper->soft = memory_allocate(1, sizeof(SoftStage));
    return stepper->soft;
}

void stepper_free_soft_scratch(Stepper *stepper) {
    SoftStage *stage = stepper->soft;
    if (!stage) return;
    array_free(&stage->seats);
    array_free(&stage->order);
    array_free(&stage->bundles);
    array_free(&stage->lone);
    array_free(&stage->shared);
    array_free(&stage->forces);
    array_free(&stage->loads);
    array_free(&stage->sums);
    array_free(&stage->places);
    array_free(&stage->keys);
    array_free(&stage->key_scratch);
    cling_destroy(stage->cling);
    fem_stage_destroy(stage);
    touch_stage_destroy(stage->touch);
    free(stage);
    stepper->soft = NULL;
}

void softs_begin_tick(World *world, Stepper *stepper) {
    stage_of(stepper);
    touch_begin_tick(world, stepper);
}

void softs_take_forces(World *world, Stepper *stepper) {
    SoftStage *stage = stage_of(stepper);
    stage->forces.count = 0;
    for (uint32_t i = 0; i < world->held_forces.count; i++) {
        const HeldForce *held = &world->held_forces.items[i];
        if (!body_is_hub(world, held->body)) continue;
        float share = force_share(world, held);
        array_push(&stage->forces, (SoftForce){held->body, held->at_point ? held->particle : NONE,
                                               vec_scale(held->force, share), vec_scale(held->torque, share)});
    }
}

static void give_loads(SoftStage *stage, SoftSeat *seat) {
    if (seat->first_load != NONE) return;
    seat->first_load = stage->loads.count;
    uint32_t end = seat->first_load + seat->soft->particles.count;
    array_resize(&stage->loads, end);
}

// A body that is pushed has its loads cleared here, and any other by its worker.
static void deal_force(const World *world, SoftStage *stage, const SoftForce *force) {
    const Soft *soft = soft_of(world, force->body);
    SoftSeat *seat = &stage->seats.items[soft->seat];
    seat->torque = vec_add(seat->torque, force->torque);
    if (force->particle == NONE) seat->acceleration = vec_add_scaled(seat->acceleration, force->force, 1 / soft->mass);
    if (force->particle == NONE && vec_is_zero(force->torque)) return;
    give_loads(stage, seat);
    ParticleLoad *loads = &stage->loads.items[seat->first_load];
    if (!seat->pushed) memset(loads, 0, soft->particles.count * sizeof *loads);
    seat->pushed = true;
    if (force->particle == NONE) return;
    Vec3 *acceleration = &loads[force->particle].acceleration;
    *acceleration = vec_add_scaled(*acceleration, force->force, 1 / soft->particles.items[force->particle].mass);
}

static void furnish_seats(World *world, SoftStage *stage) {
    fem_seat(stage);
    stage->loads.count = stage->sums.count = stage->places.count = 0;
    for (uint32_t i = 0; i < stage->forces.count; i++)
        if (body_is_awake(world, stage->forces.items[i].body)) deal_force(world, stage, &stage->forces.items[i]);
    for (SoftSeat *seat = stage->seats.items; seat < array_end(&stage->seats); seat++) {
        if (soft_feels_air(world, seat->soft)) give_loads(stage, seat);
        if (seat->soft->tethers_due) tethers_find(seat->soft, &stage->keys);
        seat->first_sum = stage->sums.count;
        uint32_t end = seat->first_sum + constraints_floats(seat->soft);
        array_resize(&stage->sums, end);
        seat->first_place = stage->places.count;
        array_resize(&stage->places, seat->first_place + seat->soft->fabric->particle_count);
    }
}

static void run_bundle(const Step *step, uint32_t bundle, uint32_t worker, Member *member) {
    const WorldSettings *settings = &step->world->settings;
    float rate = settings->tick_rate * (float)settings->soft_substeps;
    SoftRun run = {.world = step->world,
                   .stepper = step->stepper,
                   .stage = step->stepper->soft,
                   .kernels = step->stepper->kernels->soft,
                   .bundle = &step->stepper->soft->bundles.items[bundle],
                   .worker = &step->stepper->workers[worker],
                   .member = member,
                   .substep = 1 / rate,
                   .inverse_substep = rate,
                   .substeps = settings->soft_substeps,
                   .iterations = settings->soft_iterations};
    bool is_timed = step->stepper->cost && soft_leads(&run);
    int64_t began = is_timed ? clock_now() : 0;
    bundle_advance(&run);
    if (!is_timed) return;
    int64_t spent = clock_now() - began;
    for (uint32_t i = 0; i < run.bundle->count; i++) {
        Soft *soft = bundle_seat(&run, i)->soft;
        soft->cost = spent * soft_work(soft) / (int64_t)run.bundle->work;
    }
}

static void lone_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    for (uint32_t i = begin; i < end; i++) run_bundle(step, step->stepper->soft->lone.items[i], worker, NULL);
}

typedef struct {
    Step step;
    uint32_t bundle;
} SharedBundle;

static void shared_task(void *context, Member *member) {
    const SharedBundle *shared = context;
    run_bundle(&shared->step, shared->bundle, member->worker, member->size > 1 ? member : NULL);
}

static void run_bundles(World *world, Stepper *stepper) {
    const SoftStage *stage = stepper->soft;
    Step step = {world, stepper};
    for (uint32_t i = 0; i < stage->shared.count; i++) {
        uint32_t bundle = stage->shared.items[i], members = bundle_members(&stage->bundles.items[bundle]);
        team_run(stepper->team, members < stepper->worker_count ? members : stepper->worker_count, shared_task,
                 &(SharedBundle){step, bundle});
    }
    pool_for(stepper->pool, stage->lone.count, 1, lone_task, &step);
}

void softs_advance(World *world, Stepper *stepper) {
    SoftStage *stage = stage_of(stepper);
    stepper_enter(stepper, STEP_SOFT);
    touch_wake(world, stepper);
    cling_seat(world, stepper);
    touch_prepare(world, stepper);
    bundles_form(stage, stepper->worker_count);
    furnish_seats(world, stage);
    cling_begin_tick(world, stage);
    scratch_share_room(world, stepper);
    supports_review(stage);
    run_bundles(world, stepper);
    cling_end_tick(world, stage);
    scratch_end_tick(world, stage);
    touch_end_tick(world, stepper);
    softs_brake(world, stepper);
}

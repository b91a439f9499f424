// The substepped solver. Small islands go to the workers in batches, each solved from start to finish by one of them.
// A large island goes through the very same stages, with all the workers sharing each one.
#include "daemon/physics/world/stepper.h"

// The lanes in one piece of a shared stage: about a microsecond of work.
enum { PIECE_LANES = 128 };

enum { MOST_ECHOES = 12 };

typedef struct {
    Batch *batch;
    Stepper *stepper;
    Pool *pool;      // NULL where one worker has the batch to itself
    uint32_t worker; // that one
    BodyPass body_pass;
    LinkPass link_pass;
    uint32_t first_block;
    atomic_bool shook; // it is read only after the stage's barrier
} Run;

// A spring of angular frequency w and damping ratio z, integrated implicitly over a substep h, acts like a rigid
// constraint with the bias rate w / (2z + hw) whose impulse is scaled by a / (1 + a), where a = hw (2z + hw).
static Softness soften(float hertz, float damping_ratio, float substep) {
    float omega = 2 * PI * hertz, damping = 2 * damping_ratio + substep * omega, a = substep * omega * damping;
    return (Softness){.rate = omega / damping, .keep = a / (1 + a)};
}

// The sag that a steady load gives is its impulse over the mass, times this.
static float give_of(Softness softness) {
    return (1 - softness.keep) / (softness.keep * softness.rate);
}

static Tuning tune(const WorldSettings *settings, uint32_t rung) {
    uint32_t substeps = settings->substeps * boost_substeps(rung);
    float rate = settings->tick_rate * (float)substeps, substep = 1 / rate, stiffening = boost_stiffening(rung);
    float contact_hertz = float_min(settings->contact_hertz * stiffening, rate / 8);
    return (Tuning){
        .gravity = settings->gravity,
        .substeps = substeps,
        .substep = substep,
        .inverse_substep = rate,
        .boost = (float)boost_substeps(rung),
        .contact = soften(contact_hertz, settings->contact_damping_ratio, substep),
        // Stiffer, so that nothing is pressed through the level.
        .static_contact = soften(2 * contact_hertz, settings->contact_damping_ratio / 2, substep),
        .joint =
            soften(float_min(settings->joint_hertz * stiffening, rate / 4), settings->joint_damping_ratio, substep),
        .max_push_speed = settings->max_push_speed,
        .bounce_threshold = settings->bounce_threshold,
        .max_speed = settings->max_speed,
        .max_spin = settings->max_spin,
    };
}

static void run_stage(Run *run, uint32_t count, uint32_t grain, PoolTask *task) {
    if (run->pool) {
        pool_for(run->pool, count, grain, task, run);
    } else {
        task(run, 0, count, run->worker);
    }
}

static void body_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Run *run = context;
    run->batch->kernels->run_bodies(run->batch, run->body_pass, begin, end);
}

static void link_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Run *run = context;
    if (run->batch->kernels->run_links(run->batch, run->link_pass, run->first_block + begin, run->first_block + end))
        atomic_store_explicit(&run->shook, true, memory_order_relaxed);
}

static void tree_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Run *run = context;
    Worker *own = &run->stepper->workers[worker];
    for (uint32_t i = begin; i < end; i++) {
        uint32_t first = run->batch->trees.items[i];
        size_t bytes = tree_scratch_bytes(run->batch->tree_links.items[first].size);
        array_reserve(&own->tree_scratch, (uint32_t)(bytes / sizeof(double)));
        if (tree_solve(run->batch, run->link_pass, first, own->tree_scratch.items))
            atomic_store_explicit(&run->shook, true, memory_order_relaxed);
    }
}

static void finish_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Run *run = context;
    batch_finish_bodies(run->batch, begin, end, &run->stepper->workers[worker]);
}

static void run_bodies(Run *run, BodyPass pass) {
    run->body_pass = pass;
    run_stage(run, run->batch->body_blocks, 2 * PIECE_LANES / run->batch->kernels->lanes, body_task);
}

static void run_blocks(Run *run, uint32_t end) {
    run_stage(run, end - run->first_block, PIECE_LANES / run->batch->kernels->lanes, link_task);
    run->first_block = end;
}

static void run_trees(Run *run) {
    if (run->batch->trees.count > 0) run_stage(run, run->batch->trees.count, 1, tree_task);
}

// Returns what the kernels do.
static bool run_links(Run *run, LinkPass pass) {
    Batch *batch = run->batch;
    batch->sweep++;
    run->link_pass = pass;
    run->first_block = 0;
    if (pass == PASS_PUSH || pass == PASS_RELAX) run_trees(run);
    bool changes_velocities = pass != PASS_PREPARE && pass != PASS_REFRESH && pass != PASS_STORE;
    if (run->pool && changes_velocities) {
        for (uint32_t colour = 0; colour < batch->colour_count; colour++) run_blocks(run, batch->colour_ends[colour]);
    } else {
        run_blocks(run, batch->wide_blocks);
    }
    bool shook = kernels_scalar.run_links(batch, pass, batch->wide_blocks, batch->blocks.count);
    return atomic_exchange_explicit(&run->shook, false, memory_order_relaxed) || shook;
}

// One sweep does not share an impact between a body's links: the first takes it all, and sets the body spinning. So the
// sweep echoes through whatever it shook until that is quiet, and costs nothing anywhere else.
static void run_until_quiet(Run *run, LinkPass pass) {
    Batch *batch = run->batch;
    for (uint32_t echoes = 0; run_links(run, pass) && echoes < MOST_ECHOES; echoes++) batch->echoing = true;
    batch->echoing = false;
}

static void weigh_links(const Step *step, const Portion *portion) {
    Tuning plain = tune(&step->world->settings, 0);
    Give give = {give_of(plain.contact), give_of(plain.static_contact), give_of(plain.joint), plain.substep};
    boost_weigh(step->world, step->stepper->plan.links + portion->first_link, portion->link_count, &give);
}

static void solve_portion(const Step *step, const Portion *portion, uint32_t worker) {
    Batch *batch = &step->stepper->workers[worker].batch;
    batch->world = step->world;
    batch->kernels = step->stepper->kernels;
    batch->tuning = tune(&step->world->settings, portion->rung);
    batch->sweep = 0;
    batch_lay_out(batch, &step->stepper->plan, portion);

    Run run = {batch, step->stepper, portion->shared ? step->stepper->pool : NULL, .worker = worker};
    run_bodies(&run, BODIES_PREPARE);
    run_links(&run, PASS_PREPARE);
    run_trees(&run);
    // The last substep leaves a coming impact alone, so that all of it falls in one tick.
    for (batch->substep = 0; batch->substep < batch->tuning.substeps; batch->substep++) {
        run_bodies(&run, BODIES_ACCELERATE);
        run_links(&run, PASS_WARM_START);
        run_until_quiet(&run, PASS_PUSH);
        run_bodies(&run, BODIES_ADVANCE);
        batch->foresight = batch->substep + 1 < batch->tuning.substeps ? INFINITY : TOUCH_GAP;
        if (batch->trees.count > 0) run_links(&run, PASS_REFRESH);
        run_until_quiet(&run, PASS_RELAX);
    }
    if (step->world->lively_surfaces > 0) run_links(&run, PASS_BOUNCE);
    if (run_links(&run, PASS_STORE)) batch_note_breaks(batch, &step->stepper->workers[worker]);
    run_stage(&run, batch->dynamic_count, PIECE_LANES, finish_task);
    weigh_links(step, portion);
}

static void portion_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    const Portion *portions = step->stepper->plan.portions.items;
    for (uint32_t i = begin; i < end; i++)
        if (!portions[i].shared) solve_portion(step, &portions[i], worker);
}

void solver_advance(World *world, Stepper *stepper) {
    Step step = {world, stepper};
    Plan *plan = &stepper->plan;
    stepper_enter(stepper, STEP_BATCH);
    plan_make(plan, world, stepper->worker_count);
    stepper_enter(stepper, STEP_SOLVE);
    for (uint32_t i = 0; i < plan->portions.count; i++)
        if (plan->portions.items[i].shared) solve_portion(&step, &plan->portions.items[i], 0);
    pool_for(stepper->pool, plan->portions.count, 1, portion_task, &step);
}

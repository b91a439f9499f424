// The substepped solver. Small islands go to the workers in batches, each solved from start to finish by one of them.
// The crowd goes through the very same stages, with a batch for each member of a team. Only what touches a seam is
// done in turns, and it is done first, so that the others need not wait for the rest.
#include "daemon/physics/world/stepper.h"

enum { MOST_ECHOES = 12 };

// A sweep's turns.
enum { TURN_OF_TREES, TURN_OF_COLOURS, TURN_OF_SERIAL_LINKS = TURN_OF_COLOURS + COLOURS, TURNS_IN_A_SWEEP };

typedef struct {
    Batch *batch;
    Worker *worker;
    Member *member; // NULL where the batch has no neighbours
    uint32_t turn;  // at which the next stage begins
} Run;

static void await_turn(Run *run, uint32_t turn) {
    if (run->member) member_await(run->member, turn);
}

static void end_turn(Run *run) {
    if (run->member) member_reach(run->member, ++run->turn);
}

static void run_bodies(Run *run, BodyPass pass) {
    const Batch *batch = run->batch;
    uint32_t seam_blocks = batch_blocks_to(batch, batch->inner_seat);
    if (seam_blocks > 0) {
        await_turn(run, run->turn);
        batch->kernels->run_bodies(batch, pass, 0, seam_blocks);
    }
    end_turn(run);
    batch->kernels->run_bodies(batch, pass, seam_blocks, batch_blocks_to(batch, batch->end_seat));
}

// This and the sweeps below return what the kernels do.
static bool run_trees(Run *run, LinkPass pass) {
    const Batch *batch = run->batch;
    bool shook = false;
    for (uint32_t i = 0; i < batch->trees.count; i++) {
        const TreeBlock *trees = &batch->trees.items[i];
        const Kernels *kernels = batch_tree_kernels(batch, trees);
        size_t bytes = (trees->joints + 1) * kernels->tree_scratch_bytes;
        array_reserve(&run->worker->exact_scratch, (uint32_t)(bytes / sizeof(double)));
        shook |= kernels->run_trees(batch, pass, trees, run->worker->exact_scratch.items);
    }
    return shook;
}

// All the links in one turn. In a team, that is only for a pass that writes nothing to the rows.
static bool run_at_once(Run *run, LinkPass pass) {
    const Batch *batch = run->batch;
    await_turn(run, run->turn);
    bool shook = (pass == PASS_PUSH || pass == PASS_RELAX) && run_trees(run, pass);
    shook |= batch->kernels->run_links(batch, pass, 0, batch->wide_blocks);
    shook |= kernels_scalar.run_links(batch, pass, batch->wide_blocks, batch->blocks.count);
    if (pass == PASS_PREPARE) run_trees(run, pass);
    end_turn(run);
    return shook;
}

// The first turn in which the batch has links on a seam, among these colours and after them.
static uint32_t next_seam_turn(const Batch *batch, uint64_t colours) {
    colours &= batch->seam_colours;
    if (colours != 0) return TURN_OF_COLOURS + (uint32_t)__builtin_ctzll(colours);
    return batch->blocks.count > batch->wide_blocks ? TURN_OF_SERIAL_LINKS : TURNS_IN_A_SWEEP;
}

static bool run_in_turns(Run *run, LinkPass pass) {
    const Batch *batch = run->batch;
    bool shook = false;
    if (batch->trees.count > 0 && (pass == PASS_PUSH || pass == PASS_RELAX)) {
        member_await(run->member, run->turn + TURN_OF_TREES);
        shook = run_trees(run, pass);
    }
    uint32_t begin = 0;
    for (uint64_t left = batch->colours; left != 0;) {
        uint32_t colour = (uint32_t)__builtin_ctzll(left), seam_end = batch->colour_ends[colour].seam;
        left &= left - 1;
        if (seam_end > begin) {
            member_await(run->member, run->turn + TURN_OF_COLOURS + colour);
            shook |= batch->kernels->run_links(batch, pass, begin, seam_end);
        }
        member_reach(run->member, run->turn + next_seam_turn(batch, left));
        begin = batch->colour_ends[colour].inner;
        shook |= batch->kernels->run_links(batch, pass, seam_end, begin);
    }
    if (batch->blocks.count > batch->wide_blocks) {
        member_await(run->member, run->turn + TURN_OF_SERIAL_LINKS);
        shook |= kernels_scalar.run_links(batch, pass, batch->wide_blocks, batch->blocks.count);
    }
    member_reach(run->member, run->turn += TURNS_IN_A_SWEEP);
    return shook;
}

static bool run_sweep(Run *run, LinkPass pass) {
    run->batch->sweep++;
    return run->member ? run_in_turns(run, pass) : run_at_once(run, pass);
}

static void run_wedges(Run *run, LinkPass pass) {
    array_reserve(&run->worker->exact_scratch, (uint32_t)(wedge_scratch_bytes() / sizeof(double)));
    wedges_solve(run->batch, pass, run->worker->exact_scratch.items);
}

// One sweep does not share an impact between a body's links: the first takes it all, and sets the body spinning. So the
// sweep echoes through whatever it shook until that is quiet, and costs nothing anywhere else.
static void run_until_quiet(Run *run, LinkPass pass) {
    for (uint32_t echoes = 0;; echoes++) {
        bool shook = run_sweep(run, pass);
        if (shook && echoes == 0 && !run->member) run_wedges(run, pass);
        if (run->member) shook = member_vote(run->member, ++run->turn, shook);
        run->batch->echoing = shook && echoes < MOST_ECHOES;
        if (!run->batch->echoing) return;
    }
}

static void run_substep(Run *run) {
    Batch *batch = run->batch;
    run_bodies(run, BODIES_ACCELERATE);
    run_sweep(run, PASS_WARM_START);
    run_until_quiet(run, PASS_PUSH);
    run_bodies(run, BODIES_ADVANCE);
    // The last substep leaves a coming impact alone, so that all of it falls in one tick.
    batch->foresight = batch->substep + 1 < batch->tuning.substeps ? INFINITY : TOUCH_GAP;
    if (batch->trees.count > 0) {
        run_at_once(run, PASS_REFRESH);
    } else {
        end_turn(run);
    }
    run_until_quiet(run, PASS_RELAX);
}

static void run_tick(Run *run) {
    Batch *batch = run->batch;
    run_bodies(run, BODIES_PREPARE);
    run_at_once(run, PASS_PREPARE);
    for (batch->substep = 0; batch->substep < batch->tuning.substeps; batch->substep++) run_substep(run);
    if (batch->world->lively_surfaces > 0) run_sweep(run, PASS_BOUNCE);
    if (run_at_once(run, PASS_STORE)) batch_note_breaks(batch);
    batch_turn_anchors(batch);
    batch_finish_bodies(batch);
}

static Batch *begin_batch(BatchPart *parts, uint32_t count, const Kernels *kernels, const Rows *rows, uint32_t rung) {
    Batch *batch = &parts->worker->batch;
    batch->parts = parts;
    batch->part_count = count;
    batch->world = parts->world;
    batch->kernels = kernels;
    batch->tuning = tuning_of(&parts->world->settings, rung);
    batch->sweep = 0;
    batch->rows = *rows;
    batch->first_seat = FIRST_SEAT;
    return batch;
}

// One array for all keeps the team's memory the same, however many turn up.
static void share_floats(Run *run, Stepper *stepper) {
    uint32_t *needs = stepper->plan.floats, rank = run->member->rank, before = 0, total = 0;
    needs[rank] = (uint32_t)whole_lines(run->batch->floats);
    member_await(run->member, ++run->turn);
    for (uint32_t other = 0; other < run->member->size; other++) {
        if (other == rank) before = total;
        total += needs[other];
    }
    if (rank == 0) array_reserve(&stepper->workers[0].floats, total);
    member_await(run->member, ++run->turn);
    batch_take_floats(run->batch, stepper->workers[0].floats.items + before);
}

static void crowd_task(void *context, Member *member) {
    const Step *step = context;
    Plan *plan = &step->stepper->plan;
    uint32_t first = plan->regions * member->rank / member->size;
    uint32_t end = plan->regions * (member->rank + 1) / member->size;
    Worker *worker = &step->stepper->workers[member->worker];
    BatchPart part = {step->world, plan, worker, first, end, 0};
    Batch *batch = begin_batch(&part, 1, step->stepper->kernels, &step->stepper->workers[0].rows, 0);
    batch->first_seat += seats_needed(step->world, plan, batch->kernels->lanes, 0, first);
    batch_seat_bodies(batch);
    Run run = {batch, worker, member, .turn = 1};
    member_await(member, run.turn);
    batch_lay_out_links(batch);
    share_floats(&run, step->stepper);
    batch->has_joints = member_vote(member, ++run.turn, batch->has_joints);
    batch->has_contacts = member_vote(member, ++run.turn, batch->has_contacts);
    run_tick(&run);
}

void solver_run_batch(BatchPart *parts, uint32_t count, const Kernels *kernels, uint32_t rung) {
    Worker *worker = parts->worker;
    uint32_t seats = 0;
    for (const BatchPart *part = parts; part < parts + count; part++)
        seats += seats_needed(part->world, part->plan, kernels->lanes, part->first, part->end);
    rows_reserve(&worker->rows, seats);
    Batch *batch = begin_batch(parts, count, kernels, &worker->rows, rung);
    batch_seat_bodies(batch);
    batch_lay_out_links(batch);
    array_reserve(&worker->floats, (uint32_t)batch->floats);
    batch_take_floats(batch, worker->floats.items);
    run_tick(&(Run){.batch = batch, .worker = worker});
    Give give = tuning_give(&batch->world->settings);
    for (const BatchPart *part = parts; part < parts + count; part++)
        boost_weigh(part->world, &part->worker->picked, &give);
}

static void portion_task(void *context, uint32_t index, uint32_t end, uint32_t worker) {
    (void)end;
    const Step *step = context;
    Plan *plan = &step->stepper->plan;
    uint32_t portion = plan->regions + index;
    BatchPart part = {step->world, plan, &step->stepper->workers[worker], portion, portion + 1, 0};
    solver_run_batch(&part, 1, step->stepper->kernels, plan->rungs.items[index]);
}

void solver_advance(World *world, Stepper *stepper) {
    Step step = {world, stepper};
    Plan *plan = &stepper->plan;
    stepper_enter(stepper, STEP_BATCH);
    plan_make(world, stepper);
    stepper_enter(stepper, STEP_SOLVE);
    if (plan->regions > 0) {
        rows_reserve(&stepper->workers[0].rows, seats_needed(world, plan, stepper->kernels->lanes, 0, plan->regions));
        team_run(stepper->team, plan->indivisible ? 1 : plan->regions, crowd_task, &step);
    }
    pool_for(stepper->pool, plan->rungs.count, 1, portion_task, &step);
}

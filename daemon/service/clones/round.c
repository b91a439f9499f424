#include "daemon/service/clones/round.h"

#include "jobs/clock.h"

// The most turns that are offered to the pool at once, since those that a slice has no time for are still passed over.
enum { WINDOW = 512 };

typedef struct {
    Round *round;
    CloneSet *set;
    int64_t deadline;
    uint64_t tick_bytes; // that each worker's tick may take
    atomic_bool over;    // a hint that the deadline has passed, which saves asking the clock
} Slice;

static bool is_over(Slice *slice) {
    return atomic_load_explicit(&slice->over, memory_order_relaxed);
}

static void watch_clock(Slice *slice) {
    if (clock_now() >= slice->deadline) atomic_store_explicit(&slice->over, true, memory_order_relaxed);
}

static void reset(const Slice *slice, Hand *hand, Clone *clone, uint32_t start) {
    const Round *round = slice->round;
    const Layout *layout = &slice->set->layouts[LAYOUT_STARTS];
    clone_reset(slice->set, clone, round->snapshot ? round->snapshot->realm : NULL);
    if (round->starts) layout_act(layout, &hand->subject, round->starts + (size_t)start * layout->size, false);
    hand->resets++;
}

// Returns whether it has taken all its ticks.
static bool step(Slice *slice, Hand *hand, Turn *turn, uint32_t index) {
    const Round *round = slice->round;
    const Layout *layout = &slice->set->layouts[LAYOUT_ACTIONS];
    while (turn->ticks < round->ticks) {
        if (round->actions)
            layout_act(layout, &hand->subject, round->actions + (size_t)index * layout->size, turn->ticks > 0);
        hand->starved += !ration_step_clone(hand->subject.realm, hand->stepper, slice->tick_bytes);
        hand->ticks++;
        if (++turn->ticks == round->ticks) break;
        watch_clock(slice);
        if (is_over(slice)) return false;
    }
    return true;
}

static void take_turn(Slice *slice, Hand *hand, uint32_t index) {
    const Round *round = slice->round;
    Turn *turn = &round->turns.items[index];
    Clone *clone = &slice->set->clones.items[turn->clone];
    hand->subject.realm = clone->realm;
    hand->subject.ticks = round->ticks;
    if (turn->start != NONE)
        reset(slice, hand, clone, turn->start);
    else if (!step(slice, hand, turn, index))
        return;
    const Layout *layout = &slice->set->layouts[LAYOUT_OBSERVATIONS];
    hand->subject.began = clone->began;
    if (round->observations) layout_observe(layout, &hand->subject, round->observations + (size_t)index * layout->size);
    if (round->hashes)
        round->hashes[index] = (CloneHash){world_counts(clone->realm->world).tick, realm_hash(clone->realm)};
    turn->done = true;
    watch_clock(slice);
}

static void take_turns(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Slice *slice = context;
    const Round *round = slice->round;
    for (uint32_t index = round->finished + begin; index < round->finished + end && !is_over(slice); index++)
        if (!round->turns.items[index].done) take_turn(slice, &slice->set->hands[worker], index);
}

static void report_hunger(CloneSet *set, Service *service) {
    uint32_t starved = 0;
    for (uint32_t i = 0; i < set->hand_count; i++) {
        starved += set->hands[i].starved;
        set->hands[i].starved = 0;
    }
    if (starved == 0) return;
    log_write(&service->log, LOG_WARNING,
              "%u of the clones \"%s\" have more pairs of colliders than there is memory for; until they are reset, "
              "the rest pass through each other",
              starved, set->name);
}

bool round_work(Round *round, CloneSet *set, Service *service, int64_t deadline) {
    Slice slice = {round, set, deadline, budget_for_tick(&service->budget) / set->hand_count, false};
    while (round->finished < round->turns.count && !is_over(&slice)) {
        uint32_t left = round->turns.count - round->finished;
        pool_for(service->pool, left < WINDOW ? left : WINDOW, 1, take_turns, &slice);
        while (round->finished < round->turns.count && round->turns.items[round->finished].done) round->finished++;
    }
    report_hunger(set, service);
    return round->finished == round->turns.count;
}

void round_free(Round *round) {
    array_free(&round->turns);
    if (round->snapshot) snapshot_release(round->snapshot);
    free(round->actions);
    free(round->starts);
    free(round->observations);
    free(round->hashes);
}

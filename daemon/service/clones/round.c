#include "daemon/service/clones/round.h"

#include "jobs/clock.h"

// The most turns that are offered to the pool at once, since those that a slice has no time for are still passed over.
enum { WINDOW = 1024 };

// About the longest that a tick of several clones together may take.
#define CONVOY_TIME (400 * CLOCK_MICROSECOND)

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

static int64_t watch_clock(Slice *slice) {
    int64_t now = clock_now();
    if (now >= slice->deadline) atomic_store_explicit(&slice->over, true, memory_order_relaxed);
    return now;
}

static Clone *take_in_hand(const Slice *slice, Hand *hand, uint32_t index) {
    Clone *clone = &slice->set->clones.items[slice->round->turns.items[index].clone];
    hand->subject.realm = clone->realm;
    hand->subject.began = clone->began;
    hand->subject.ticks = slice->round->ticks;
    return clone;
}

static void reset(const Slice *slice, Hand *hand, uint32_t index) {
    const Round *round = slice->round;
    const Layout *layout = &slice->set->layouts[LAYOUT_STARTS];
    clone_reset(slice->set, take_in_hand(slice, hand, index), round->snapshot ? round->snapshot->realm : NULL);
    if (round->starts)
        layout_act(layout, &hand->subject, round->starts + (size_t)round->turns.items[index].start * layout->size,
                   false);
    hand->resets++;
}

static bool has_ticks_left(const Round *round, const Turn *turn) {
    return turn->start == NONE && turn->ticks < round->ticks;
}

// Takes a tick of each of these turns' clones that has one left, and returns how many those were.
static uint32_t tick(const Slice *slice, Hand *hand, uint32_t begin, uint32_t end) {
    const Round *round = slice->round;
    const Layout *layout = &slice->set->layouts[LAYOUT_ACTIONS];
    Realm *convoy[CONVOY_MAX_WORLDS];
    uint32_t count = 0;
    for (uint32_t index = begin; index < end; index++) {
        Turn *turn = &round->turns.items[index];
        if (!has_ticks_left(round, turn)) continue;
        if (turn->ticks == 0 && index + 1 < end) world_prefetch(slice->set->clones.items[turn[1].clone].realm->world);
        convoy[count++] = take_in_hand(slice, hand, index)->realm;
        if (round->actions)
            layout_act(layout, &hand->subject, round->actions + (size_t)index * layout->size, turn->ticks > 0);
        turn->ticks++;
    }
    if (count > 0) hand->starved += ration_step_clones(convoy, hand->steppers, count, slice->tick_bytes);
    hand->ticks += count;
    return count;
}

static void finish(const Slice *slice, Hand *hand, uint32_t index) {
    const Round *round = slice->round;
    const Layout *layout = &slice->set->layouts[LAYOUT_OBSERVATIONS];
    if (round->turns.items[index].start != NONE) reset(slice, hand, index);
    const Realm *realm = take_in_hand(slice, hand, index)->realm;
    if (round->observations) layout_observe(layout, &hand->subject, round->observations + (size_t)index * layout->size);
    if (round->hashes) round->hashes[index] = (CloneHash){world_counts(realm->world).tick, realm_hash(realm)};
    round->turns.items[index].done = true;
}

static void take_turns(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Slice *slice = context;
    const Round *round = slice->round;
    Hand *hand = &slice->set->hands[worker];
    begin += round->finished;
    end += round->finished;
    if (is_over(slice)) return;
    for (int64_t start = clock_now();;) {
        uint32_t ticked = tick(slice, hand, begin, end), worked = ticked, left = 0;
        for (uint32_t index = begin; index < end; index++) {
            const Turn *turn = &round->turns.items[index];
            left += has_ticks_left(round, turn);
            if (turn->done || has_ticks_left(round, turn)) continue;
            finish(slice, hand, index);
            worked++;
        }
        if (worked == 0) return;
        int64_t now = watch_clock(slice);
        if (ticked > 0) hand->tick_time = (now - start) / ticked;
        if (left == 0 || is_over(slice)) return;
        start = now;
    }
}

// As many clones as share the kernels' lanes well, but no more than leaves every worker some, or keeps the loop long.
static uint32_t convoy_size(const Round *round, const CloneSet *set) {
    int64_t tick_time = set->hands[0].tick_time, fair = (round->turns.count + set->hand_count - 1) / set->hand_count;
    int64_t size = tick_time > 0 ? earlier(CONVOY_TIME / tick_time, fair) : 1;
    if (round->ticks == 0 || size < 1) return 1;
    return size >= CONVOY_MAX_WORLDS ? CONVOY_MAX_WORLDS : 1U << (31 - __builtin_clz((uint32_t)size));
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
        pool_for(service->pool, left < WINDOW ? left : WINDOW, convoy_size(round, set), take_turns, &slice);
        while (round->finished < round->turns.count && round->turns.items[round->finished].done) round->finished++;
    }
    if (round->finished < round->turns.count) return false;
    report_hunger(set, service);
    return true;
}

void round_free(Round *round) {
    array_free(&round->turns);
    if (round->snapshot) snapshot_release(round->snapshot);
    free(round->actions);
    free(round->starts);
    free(round->observations);
    free(round->hashes);
}

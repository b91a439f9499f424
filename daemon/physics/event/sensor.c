// Sensing pairs. They are looked at when the bodies have moved, so that an event comes with the frame that shows it.
#include "daemon/physics/world/stepper.h"

enum { PAIRS_IN_A_PIECE = 128 };

// What a worker has seen of a pair. It goes in the low bits of a key.
typedef enum { SEEN_OUTSIDE, SEEN_INSIDE, SEEN_PARTED } Seen;

// m: even a pair with a wide gap is looked at this often, to see whether its bounds have parted.
#define LONGEST_TRUST 0.5F

typedef struct {
    Step step;
    uint32_t old_count; // of the pairs that were there as the tick began
} Sensing;

// Sweeps a over the straight path that it has just made, as b saw it.
static bool has_passed_through(const World *world, const Pair *pair, const Prior *priors) {
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, pair->body_b);
    Vec3 travel = vec_sub(position_sub(body_centre(a), priors[pair->body_a].centre),
                          position_sub(body_centre(b), priors[pair->body_b].centre));
    if (vec_length(travel) < a->thickness) return false;
    Sweep sweep = collider_sweep(world, collider_at(world, pair->collider_a), travel, a->attitude.rotation);
    Position start = position_add(body_centre(a), vec_negate(travel));
    float share = collider_stop_sweep(world, collider_at(world, pair->collider_b), &sweep, start);
    // A sweep stops a little short, so one that stops at its very end has not got in.
    return (1 - share) * vec_length(travel) > 2 * SWEEP_GAP;
}

// Between two looks, an overlap cannot end until its depth has been travelled, nor begin until its gap has.
static Seen look(const World *world, Pair *pair, const Prior *priors) {
    pair->due = pair_odometers(world, pair);
    if (priors && !pair->met && has_passed_through(world, pair, priors)) {
        pair->due = -1;
        return SEEN_INSIDE;
    }
    if (!bounds_overlap(collider_at(world, pair->collider_a)->bounds, collider_at(world, pair->collider_b)->bounds))
        return SEEN_PARTED;
    Meeting meeting;
    pair_meet(world, pair, CONTACT_MARGIN, 0, false, &meeting);
    float separation = meeting.count > 0 ? INFINITY : meeting.gap;
    for (uint32_t i = 0; i < meeting.count; i++)
        separation = float_min(separation, manifold_deepest(&meeting.manifolds[i])->separation);
    bool inside = meeting.count > 0 && separation < (pair->met ? TOUCH_GAP : 0);
    // A triangle's depth says nothing of how soon it is left sideways.
    if (!inside || !collider_shape(world, collider_at(world, pair->collider_b))->mesh)
        pair->due += float_min(fabsf(separation), LONGEST_TRUST);
    return inside ? SEEN_INSIDE : SEEN_OUTSIDE;
}

static void sense_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Sensing *sensing = context;
    const World *world = sensing->step.world;
    Stepper *stepper = sensing->step.stepper;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = world->awake_sensings.items[i];
        Pair *pair = pair_at(world, index);
        bool swept = i < sensing->old_count && (pair->needs & PAIR_CCD);
        Seen old = pair->met ? SEEN_INSIDE : SEEN_OUTSIDE, seen = old;
        if (pair_odometers(world, pair) > pair->due) seen = look(world, pair, swept ? stepper->priors.items : NULL);
        if (seen != old || (!body_is_awake(world, pair->body_a) && !body_is_awake(world, pair->body_b)))
            array_push(&stepper->workers[worker].sensed, (uint64_t)index << 32 | seen);
    }
}

void sensors_update(World *world, Stepper *stepper) {
    if (world->sensings == 0) return;
    Sensing sensing = {{world, stepper}, world->awake_sensings.count};
    broad_phase_find_pairs(world, stepper);
    pool_for(stepper->pool, world->awake_sensings.count, PAIRS_IN_A_PIECE, sense_task, &sensing);
    stepper_collect(stepper, offsetof(Worker, sensed), &stepper->keys);
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        uint32_t pair = (uint32_t)(stepper->keys.items[i] >> 32);
        Seen seen = (Seen)(uint32_t)stepper->keys.items[i];
        if (seen == SEEN_PARTED) {
            pair_destroy(world, pair);
        } else {
            pair_set_met(world, pair_at(world, pair), seen == SEEN_INSIDE);
            pair_review(world, pair);
        }
    }
}

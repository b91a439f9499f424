// Solves several worlds on one thread. Each is planned as if it were alone, and then portions of different worlds are
// put in one batch. That cannot change a result, for the same reason that the plan cannot.
#include "daemon/physics/world/stepper.h"

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

// In all that a batch takes from its first world.
static bool are_alike(const World *a, const World *b) {
    return same_bits(&a->settings.gravity, &b->settings.gravity,
                     offsetof(WorldSettings, substep_boost) - offsetof(WorldSettings, gravity)) &&
           same_bits(&a->settings.contact_hertz, &b->settings.contact_hertz,
                     offsetof(WorldSettings, recycle_distance) - offsetof(WorldSettings, contact_hertz)) &&
           (a->belts > 0) == (b->belts > 0) && (a->lively_surfaces > 0) == (b->lively_surfaces > 0);
}

// Takes the plan's first portion of this rung that is not yet taken, or returns NONE.
static uint32_t take_portion(Plan *plan, uint32_t rung) {
    for (uint32_t portion = 0; portion < plan->rungs.count; portion++) {
        if (plan->rungs.items[portion] != rung) continue;
        plan->rungs.items[portion] = NONE;
        return portion;
    }
    return NONE;
}

// A portion of the first world, with one of each of the others that can go with it.
static void solve_together(World *const *worlds, Stepper *const *steppers, uint32_t count, uint32_t rung) {
    BatchPart parts[CONVOY_MAX_WORLDS];
    uint32_t taken = 0, weight = 0;
    for (uint32_t i = 0; i < count && weight < MOST_WEIGHT; i++) {
        Plan *plan = &steppers[i]->plan;
        uint32_t portion = are_alike(worlds[0], worlds[i]) ? take_portion(plan, rung) : NONE;
        if (portion == NONE) continue;
        parts[taken++] = (BatchPart){worlds[i], plan, steppers[i]->workers, portion, portion + 1, 0};
        weight += deal_count(&plan->bodies, portion, portion + 1) + deal_count(&plan->links, portion, portion + 1);
    }
    solver_run_batch(parts, taken, steppers[0]->kernels, rung);
}

void solver_advance_convoy(World *const *worlds, Stepper *const *steppers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) plan_make(worlds[i], steppers[i]);
    for (uint32_t i = 0; i < count; i++) {
        const IndexArray *rungs = &steppers[i]->plan.rungs;
        for (uint32_t portion = 0; portion < rungs->count; portion++)
            if (rungs->items[portion] != NONE)
                solve_together(worlds + i, steppers + i, count - i, rungs->items[portion]);
    }
}

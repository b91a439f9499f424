// The few solid pairs that need a look before or after the solver.
#include "daemon/physics/world/stepper.h"

static void note_prior(const World *world, Stepper *stepper, uint32_t index) {
    const Body *body = body_at(world, index);
    stepper->priors.items[index] = (Prior){body_centre(body), body->velocity.linear, body->velocity.angular};
}

static void note_priors(const World *world, Stepper *stepper, const Pair *pair) {
    array_resize(&stepper->priors, world->bodies.count);
    note_prior(world, stepper, pair->body_a);
    note_prior(world, stepper, pair->body_b);
}

void watch_begin_tick(World *world, Stepper *stepper) {
    stepper_collect(stepper, offsetof(Worker, watched), &stepper->watched);
    for (uint32_t i = 0; i < stepper->watched.count; i++) {
        const Pair *pair = pair_at(world, (uint32_t)stepper->watched.items[i]);
        if (pair->first_contact == NONE) continue;
        // However slowly it runs.
        if (pair->needs & PAIR_BELT) body_at(world, pair->body_a)->still_time = 0;
        if (pair->needs & PAIR_WATCHED) note_priors(world, stepper, pair);
    }
    for (uint32_t i = 0; world->ccd_users > 0 && i < world->awake_sensings.count; i++) {
        const Pair *pair = pair_at(world, world->awake_sensings.items[i]);
        if (pair->needs & PAIR_CCD) note_priors(world, stepper, pair);
    }
}

void watch_end_tick(World *world, const Stepper *stepper) {
    for (uint32_t i = 0; i < stepper->watched.count; i++) {
        Pair *pair = pair_at(world, (uint32_t)stepper->watched.items[i]);
        if (pair->needs & PAIR_WATCHED) pair_set_met(world, pair, pair_touches(world, pair));
    }
}

Vec3 priors_velocity(const Prior *a, const Prior *b, Vec3 point) {
    Vec3 arm_b = vec_add(position_sub(a->centre, b->centre), point);
    return vec_sub(vec_add(b->linear, vec_cross(b->angular, arm_b)), vec_add(a->linear, vec_cross(a->angular, point)));
}

#include "daemon/service/prediction/rehearsal.h"

#include "daemon/base/memory.h"
#include "schemas/params_prediction.h"

// m: beyond what a tick is known to reach, for the margins of contacts and the loose bounds of colliders.
#define MARGIN 0.5F
// m: an excerpt has this much more on all sides, and at most this much more in the direction of travel.
#define SLACK 1.0F
#define FURTHEST_LEAD 8.0F

// All that the coming tick could meet.
static Bounds tick_bounds(const Rehearsal *rehearsal, const World *world, const Rig *rig) {
    const Moment *moment = &rehearsal->moment;
    float speed = vec_length(moment->body.motion.velocity) + vec_length(moment->carrier.motion.velocity);
    float reach = body_radius(world, rig_body(rig)) + rehearsal->predictor->reach(world, rig, moment) +
                  2 * speed / world_settings(world)->tick_rate + MARGIN;
    return bounds_at(bounds_grow((Bounds){0}, reach), moment->body.motion.position);
}

static Bounds choose_region(const Rehearsal *rehearsal, const World *world, const Rig *rig, uint32_t ticks) {
    Vec3 lead = vec_scale(rehearsal->moment.body.motion.velocity, (float)ticks / world_settings(world)->tick_rate);
    lead = vec_scale(vec_normalize(lead), float_min(vec_length(lead), FURTHEST_LEAD));
    Bounds start = bounds_grow(tick_bounds(rehearsal, world, rig), SLACK);
    return bounds_union(start, (Bounds){vec_add(start.low, lead), vec_add(start.high, lead)});
}

typedef struct {
    Excerpt *excerpt;
    const World *world;
} Entrance;

static BodyPart inward(const void *context, BodyPart part) {
    const Entrance *entrance = context;
    return excerpt_inward(entrance->excerpt, entrance->world, part);
}

static BodyPart outward(const void *excerpt, BodyPart part) {
    return excerpt_outward(excerpt, part);
}

static void prepare(Rehearsal *rehearsal, RigType type) {
    if (rehearsal->pool) return;
    rehearsal->pool = pool_create(1);
    if (!rehearsal->pool) memory_run_out(1, CACHE_LINE);
    rehearsal->stepper = stepper_create(rehearsal->pool, simd_best());
    rehearsal->copy = rig_blank(type);
}

static bool enter(Rehearsal *rehearsal, const World *world, const Rig *rig, uint32_t ticks, Refusal *refusal) {
    const Predictor *predictor = rehearsal->predictor;
    Moment *moment = &rehearsal->moment;
    if (!moment_fit(predictor, world, rig, moment, refusal)) return false;
    rehearsal->region = choose_region(rehearsal, world, rig, ticks);
    Carrier carrier = body_exists(world, moment->carrier.body) ? moment->carrier : (Carrier){0};
    ExcerptDef def = {rig_body(rig), rehearsal->region, carrier.body, carrier.motion, MAX_REPLAY_COLLIDERS};
    rehearsal->excerpt = excerpt_create(world, &def);
    if (!rehearsal->excerpt)
        return refuse(refusal, REFUSED_LIMIT, "inputs", "they take it near more than %d colliders at once",
                      MAX_REPLAY_COLLIDERS);
    prepare(rehearsal, rig->type);
    Translator translator = {inward, &(Entrance){rehearsal->excerpt, world}};
    rig_operations[rig->type]->copy(&rehearsal->copy, rig);
    predictor->move_in(&rehearsal->copy, translator);
    moment_translate(predictor, moment, translator);
    World *stage = excerpt_world(rehearsal->excerpt);
    if (!moment_fit(predictor, stage, &rehearsal->copy, moment, refusal)) return false;
    moment_write(predictor, stage, NULL, &rehearsal->copy, moment);
    return true;
}

void rehearsal_leave(Rehearsal *rehearsal) {
    if (!rehearsal->excerpt) return;
    moment_translate(rehearsal->predictor, &rehearsal->moment, (Translator){outward, rehearsal->excerpt});
    excerpt_destroy(rehearsal->excerpt);
    rehearsal->excerpt = NULL;
}

bool rehearsal_tick(Rehearsal *rehearsal, const World *world, const Rig *rig, const msgpack_object *input,
                    uint32_t ticks_left, Refusal *refusal) {
    const Predictor *predictor = rehearsal->predictor;
    Rig *copy = &rehearsal->copy;
    if (!rehearsal->excerpt && !enter(rehearsal, world, rig, ticks_left, refusal)) return false;
    World *stage = excerpt_world(rehearsal->excerpt);
    if (!predictor->check_input(copy, input, refusal)) return false;
    predictor->take_input(stage, copy, input);
    moment_read(predictor, stage, copy, &rehearsal->moment);
    if (!bounds_contain(rehearsal->region, tick_bounds(rehearsal, stage, copy))) {
        rehearsal_leave(rehearsal);
        if (!enter(rehearsal, world, rig, ticks_left, refusal)) return false;
        stage = excerpt_world(rehearsal->excerpt);
    }
    predictor->tick(stage, copy, rehearsal->stepper);
    moment_read(predictor, stage, copy, &rehearsal->moment);
    return rig_has_moment(stage, copy) ||
           refuse(refusal, REFUSED_INVALID, "inputs", "they take it out of the world's `bounds`, or make it overflow");
}

void rehearsal_free(Rehearsal *rehearsal) {
    excerpt_destroy(rehearsal->excerpt);
    moment_free(&rehearsal->moment);
    if (!rehearsal->pool) return;
    rig_free(&rehearsal->copy);
    stepper_destroy(rehearsal->stepper);
    pool_destroy(rehearsal->pool);
}

// Why a body is still, and why two do not collide.
#include "daemon/physics/api/soft.h"
#include "daemon/service/commands/crowds.h"
#include "daemon/service/commands/query_terms.h"
#include "daemon/service/diagnosis/fate.h"
#include "daemon/service/diagnosis/parting.h"
#include "daemon/service/diagnosis/stillness.h"

_Static_assert((int)PARTING_OTHER_WORLD == OBSTACLE_SAME_BODY, "the other choices are Obstacle");

static bool explain(const Call *call, Reference body, Stillness *stillness) {
    uint64_t event_reach = call_affords(call, FATE_EVENT_TIME, EVENTS_KEPT);
    Refusal absence;
    BodyId id = 0;
    if (!stillness_find_body(call->realm, body, &id, &absence)) {
        stillness_explain_absence(stillness, call->realm, body, &absence, event_reach);
        return true;
    }
    // Only a dynamic body's contacts are weighed.
    if (body_type(call->realm->world, id) == BODY_DYNAMIC && !call_affords_crowd(call, id, "body")) return false;
    stillness_explain(stillness, call->host, id, event_reach);
    return true;
}

static bool why_still(Call *call, const void *given) {
    msgpack_packer *out = call->out;
    Stillness stillness;
    if (!explain(call, ((const TargetParams *)given)->target.reference, &stillness)) return false;
    const Cause *causes = stillness.causes, *end = causes + stillness.count, *linked = causes;
    while (linked < end && !linked->other && !linked->joint) linked++;
    msgpack_pack_map(out, 7);
    put_string(out, "reason", causes < end ? schema_still_reason.choices[causes->reason] : NULL);
    put_string(out, "detail", causes < end ? causes->words.string : stillness.motion.string);
    put_other(out, call->realm, linked < end ? linked->other : 0);
    put_id(out, "joint", linked < end ? linked->joint : 0);
    put_list(out, "also", causes < end ? stillness.count - 1 : 0);
    for (const Cause *cause = causes + 1; cause < end; cause++) {
        msgpack_pack_map(out, 2);
        put_string(out, "reason", schema_still_reason.choices[cause->reason]);
        put_string(out, "detail", cause->words.string);
    }
    put_integer(out, "tick", world_counts(call->realm->world).tick);
    return true;
}

static void pack_finding(const Call *call, const ObstacleFinding *finding, const Wording *words) {
    msgpack_packer *out = call->out;
    uint32_t reason = finding->obstacle;
    msgpack_pack_map(out, 7);
    put_string(out, "reason", reason == OBSTACLE_NONE ? NULL : schema_parting_reason.choices[reason]);
    put_string(out, "detail", words->string);
    put_integer_if(out, "collider_a", reason > PARTING_OTHER_WORLD, finding->colliders[0]);
    put_integer_if(out, "collider_b", reason > PARTING_OTHER_WORLD, finding->colliders[1]);
    put_float_if(out, "distance", isfinite(finding->distance), finding->distance);
    put_id(out, "joint", finding->joint);
    put_integer(out, "tick", world_counts(call->realm->world).tick);
}

static bool answer_other_world(const Call *call, const Host *other) {
    const Host *own = call->host;
    Wording words = {0};
    wording_add(&words, "one is in the world %s and the other in %s", own->name, other->name);
    if (other->parent == own)
        wording_add(&words, ", which is cosmetic: its bodies feel its parent's, and never push them.");
    else if (own->parent == other)
        wording_add(&words, ", where it is disabled or has nothing that a cosmetic world feels.");
    else
        wording_add(&words, ", and worlds do not meet.");
    pack_finding(call, &(ObstacleFinding){(Obstacle)PARTING_OTHER_WORLD, .distance = INFINITY}, &words);
    return true;
}

// Gives 0 for one that this world cannot feel. A world that another thread has is taken at its caller's word.
static bool find_in_world(const Call *call, const Host *host, Reference body, BodyId *id) {
    *id = 0;
    if (host->away) return true;
    if (!realm_find(host->realm, OBJECT_BODY, body, "b", id, call->refusal)) return false;
    if (host != call->host) *id = host == call->host->parent ? stand_in_of(call->realm, *id) : 0;
    return true;
}

static bool read_collider(const Call *call, const Value *value, const char *field, BodyId id, uint32_t *index) {
    uint32_t count = body_collider_count(call->realm->world, id);
    // Hits give 0 for a soft body, which has none.
    bool is_any = !value->given || (value->integer == 0 && body_is_soft(call->realm->world, id));
    *index = is_any ? ANY_COLLIDER : (uint32_t)value->integer;
    return is_any || *index < count ||
           refuse(call->refusal, REFUSED_NOT_FOUND, field, "the body has %u, which count from 0", count);
}

static bool why_not(Call *call, const void *given) {
    const WhyNotParams *params = given;
    ObstacleQuestion question = {.work_limit =
                                     call->caller->role == ROLE_AUTHORITY ? AUTHORITY_QUERY_WORK : LESSER_QUERY_WORK};
    BodyId *bodies = question.bodies;
    if (!call_find_body(call, &params->a, "a", &bodies[0])) return false;
    const Host *host = params->world_b.given
                           ? host_require(call->service, params->world_b.text, "world_b", call->refusal)
                           : call->host;
    if (!host || !find_in_world(call, host, params->b.reference, &bodies[1])) return false;
    if (!bodies[1]) return answer_other_world(call, host);
    if (bodies[0] == bodies[1]) return refuse(call->refusal, REFUSED_INVALID, "b", "must be another body than `a`");
    if (!read_collider(call, &params->collider_a, "collider_a", bodies[0], &question.colliders[0]) ||
        !read_collider(call, &params->collider_b, "collider_b", bodies[1], &question.colliders[1]))
        return false;
    ObstacleFinding finding;
    if (!bodies_find_obstacle(call->realm->world, &question, &finding))
        return refuse(call->refusal, REFUSED_LIMIT, NULL,
                      "it would take more than %d units of work: name a `collider_a` or a `collider_b`",
                      (int)question.work_limit);
    Wording words = {0};
    parting_describe(call->realm, bodies, &finding, &words);
    pack_finding(call, &finding, &words);
    return true;
}

static void put_meanings(msgpack_packer *out, const char *key, const SchemaType *reasons, const char *const *meanings) {
    uint32_t count = 0;
    while (reasons->choices[count]) count++;
    put_list(out, key, count);
    for (uint32_t i = 0; i < count; i++) {
        msgpack_pack_map(out, 2);
        put_string(out, "reason", reasons->choices[i]);
        put_string(out, "meaning", meanings[i]);
    }
}

static bool list_reasons(Call *call, const void *given) {
    (void)given;
    msgpack_pack_map(call->out, 2);
    put_meanings(call->out, "why_still", &schema_still_reason, still_meanings);
    put_meanings(call->out, "why_not", &schema_parting_reason, parting_meanings);
    return true;
}

const Command why_commands[] = {
    {"body.why_still", why_still, ON_LOOP},
    {"pair.why_not", why_not, ON_LOOP},
    {"debug.reasons", list_reasons, ON_LOOP},
    {0},
};

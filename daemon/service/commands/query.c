// Single queries.
#include "daemon/base/memory.h"
#include "daemon/service/commands/query_batch.h"
#include "daemon/service/realm/public_id.h"

enum { HIT_FIELDS = 15 };

// A query that has been run.
typedef struct {
    msgpack_packer *out;
    const Realm *realm;
    const QueryParams *params;
    QueryAnswer answer;
    bool found;
    bool more;     // than `max_hits`
    double length; // of a line of sight
} Outcome;

static void pack_hit(const Outcome *outcome, const QueryHit *hit, uint32_t extra) {
    msgpack_packer *out = outcome->out;
    const Realm *realm = outcome->realm;
    const BodyExtras *extras = realm_extras(realm, hit->body);
    const Rig *rig = realm_rig(realm, extras->rig);
    msgpack_pack_map(out, HIT_FIELDS + extra);
    put_integer(out, "body", public_id(realm, hit->body));
    put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], realm_body(realm, hit->body)->name));
    put_integer(out, "user_id", hit->user_id);
    put_integer(out, "collider", hit->collider);
    put_integer(out, "collider_user_id", hit->collider_user_id);
    put_id(out, "rig", extras->rig);
    if (rig)
        put_integer(out, "rig_user_id", rig->user_id);
    else
        put_nil(out, "rig_user_id");
    put_flag(out, "in_parent", extras->stands_in_for != 0);
    put_float(out, "distance", hit->distance);
    put_position(out, "point", hit->point);
    put_vec(out, "normal", hit->normal);
    put_float(out, "depth", hit->depth);
    put_text(out, "surface", directory_name(&realm->catalog.surfaces, hit->surface));
    if (hit->triangle != NO_TRIANGLE)
        put_integer(out, "triangle", hit->triangle);
    else
        put_nil(out, "triangle");
    put_flag(out, "started_inside", hit->started_inside);
}

static void put_hits(const Outcome *outcome, const char *key, const QueryHits *hits) {
    put_list(outcome->out, key, hits->count);
    for (uint32_t i = 0; i < hits->count; i++) pack_hit(outcome, &hits->items[i], 0);
}

// The two entries that end every result.
static void put_liquids_and_tick(const Outcome *outcome) {
    put_hits(outcome, "liquids", &outcome->answer.liquids);
    put_integer(outcome->out, "tick", world_counts(outcome->realm->world).tick);
}

static void report_first(const Outcome *outcome) {
    if (!outcome->found) {
        msgpack_pack_nil(outcome->out);
        return;
    }
    pack_hit(outcome, outcome->answer.hits.items, 2);
    put_liquids_and_tick(outcome);
}

static void report_any(const Outcome *outcome) {
    msgpack_pack_map(outcome->out, 3);
    put_flag(outcome->out, "hit", outcome->found);
    put_liquids_and_tick(outcome);
}

static void report_all(const Outcome *outcome) {
    msgpack_pack_map(outcome->out, 4);
    put_hits(outcome, "hits", &outcome->answer.hits);
    put_flag(outcome->out, "more", outcome->more);
    put_liquids_and_tick(outcome);
}

// A body's hits are side by side.
static bool is_first_of_body(const QueryHits *hits, uint32_t i) {
    return i == 0 || hits->items[i].body != hits->items[i - 1].body;
}

static void report_overlap(const Outcome *outcome) {
    const QueryHits *hits = &outcome->answer.hits;
    uint32_t bodies = 0;
    for (uint32_t i = 0; i < hits->count; i++) bodies += is_first_of_body(hits, i);
    msgpack_pack_map(outcome->out, 5);
    put_list(outcome->out, "bodies", bodies);
    for (uint32_t i = 0; i < hits->count; i++)
        if (is_first_of_body(hits, i))
            msgpack_pack_uint64(outcome->out, public_id(outcome->realm, hits->items[i].body));
    if (outcome->params->details.flag)
        put_hits(outcome, "hits", hits);
    else
        put_nil(outcome->out, "hits");
    put_flag(outcome->out, "more", outcome->more);
    put_liquids_and_tick(outcome);
}

static void report_sight(const Outcome *outcome) {
    msgpack_pack_map(outcome->out, 5);
    put_flag(outcome->out, "visible", !outcome->found);
    put_number(outcome->out, "distance", outcome->length);
    pack_string(outcome->out, "hit");
    if (outcome->found)
        pack_hit(outcome, outcome->answer.hits.items, 0);
    else
        msgpack_pack_nil(outcome->out);
    put_liquids_and_tick(outcome);
}

// The search looks for one hit more than `max_hits`, to learn whether there are more.
static void trim(Outcome *outcome) {
    QueryHits *hits = &outcome->answer.hits, *liquids = &outcome->answer.liquids;
    uint64_t most = outcome->params->max_hits.integer;
    outcome->more = most > 0 && hits->count > most;
    if (!outcome->more) return;
    hits->count--;
    while (liquids->count && liquids->items[liquids->count - 1].distance > hits->items[hits->count - 1].distance)
        liquids->count--;
}

typedef void Report(const Outcome *outcome);

static bool answer(Call *call, Outcome outcome, Query query, uint32_t room, Report *report) {
    QueryTerms terms;
    bool sound = terms_read(&terms, call, outcome.params);
    QueryHit few[MAX_QUERY_LIQUIDS + 1], *many = sound && room > 1 ? memory_resize(NULL, room, sizeof *many) : NULL;
    if (sound) {
        outcome.out = call->out;
        outcome.realm = call->realm;
        outcome.answer = (QueryAnswer){
            {many ? many : few, .room = room}, {few + 1, .room = MAX_QUERY_LIQUIDS}, .work_limit = terms.work_limit};
        query.shape = terms.shape;
        outcome.found = query_run(call->realm->world, &query, &terms.filter, &outcome.answer);
        sound = !outcome.answer.gave_up || terms_refuse_work(&terms, call->refusal);
    }
    if (sound) {
        trim(&outcome);
        report(&outcome);
    }
    free(many);
    terms_free(&terms);
    return sound;
}

// One that was left out gives 0.
static bool find_optional_body(const Call *call, const Value *given, const char *field, BodyId *id) {
    *id = 0;
    return !given->given || call_find_body(call, given, field, id);
}

static bool ask(Call *call, const QueryParams *params, QueryKind kind, uint32_t room, Report *report) {
    BodyId frame;
    if (!find_optional_body(call, &params->frame, "frame", &frame)) return false;
    Position start = value_position(params->origin.given ? &params->origin : &params->position);
    Query query = {kind,
                   {start, value_vec(&params->direction), (float)params->max_distance.number},
                   .rotation = value_quat(&params->rotation),
                   .measure = params->details.flag};
    if (frame) query = query_from_frame(call->realm->world, frame, query);
    return answer(call, (Outcome){.params = params}, query, room, report);
}

static bool ray(Call *call, const void *params) {
    return ask(call, params, QUERY_RAY, 1, report_first);
}

static bool ray_any(Call *call, const void *params) {
    return ask(call, params, QUERY_RAY, 0, report_any);
}

static bool ray_all(Call *call, const void *given) {
    const QueryParams *params = given;
    return ask(call, params, QUERY_RAY, (uint32_t)params->max_hits.integer + 1, report_all);
}

static bool sweep(Call *call, const void *params) {
    return ask(call, params, QUERY_SWEEP, 1, report_first);
}

static bool overlap(Call *call, const void *given) {
    const QueryParams *params = given;
    uint32_t most = (uint32_t)params->max_hits.integer, colliders = world_counts(call->realm->world).colliders;
    return ask(call, params, QUERY_OVERLAP, (most < colliders ? most : colliders) + 1, report_overlap);
}

static bool closest(Call *call, const void *params) {
    return ask(call, params, QUERY_CLOSEST, 1, report_first);
}

static bool sight(Call *call, const void *given) {
    const QueryParams *params = given;
    if (!params->a.given && !params->from.given)
        return refuse(call->refusal, REFUSED_INVALID, "from", "is needed without `a`");
    if (!params->b.given && !params->to.given)
        return refuse(call->refusal, REFUSED_INVALID, "to", "is needed without `b`");
    BodyId a, b;
    if (!find_optional_body(call, &params->a, "a", &a) || !find_optional_body(call, &params->b, "b", &b)) return false;
    Outcome outcome = {.params = params};
    Query query = query_between(call->realm->world, a, value_position(&params->from), b, value_position(&params->to),
                                &outcome.length);
    return answer(call, outcome, query, 1, report_sight);
}

const Command query_commands[] = {
    {"query.ray", ray, CONFINED},
    {"query.ray_any", ray_any, CONFINED},
    {"query.ray_all", ray_all, CONFINED},
    {"query.sweep", sweep, CONFINED},
    {"query.overlap", overlap, CONFINED},
    {"query.closest", closest, CONFINED},
    {"query.sight", sight, CONFINED},
    {"query.rays", query_rays_command, SLICED},
    {"query.sweeps", query_sweeps_command, SLICED},
    {"query.overlaps", query_overlaps_command, SLICED},
    {"query.sights", query_sights_command, SLICED},
    {0},
};

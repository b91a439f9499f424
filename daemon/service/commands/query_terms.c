#include "daemon/service/commands/query_terms.h"

#include "daemon/service/draft/draft.h"

#include <inttypes.h>

static bool read_layers(const Realm *realm, const Value *names, uint64_t *mask, Refusal *refusal) {
    const Directory *layers = &realm->catalog.layers;
    if (names->given) *mask = 0;
    for (uint32_t i = 0; i < object_count(names->object); i++) {
        Text name = object_text(&names->object->via.array.ptr[i]);
        uint32_t layer = directory_find(layers, name);
        if (layer == NONE)
            return directory_refuse(layers, NULL, "layer", name, NULL, refusal) || refusal_at(refusal, i) ||
                   refusal_within(refusal, "layers");
        *mask |= UINT64_C(1) << layer;
    }
    return true;
}

static bool exclude_rig(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal) {
    uint64_t id = 0;
    if (!realm_find(realm, OBJECT_RIG, reference, NULL, &id, refusal)) return false;
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = realm_rig_bodies(realm, realm_rig(realm, id), bodies); i-- > 0;) array_push(excluded, bodies[i]);
    return true;
}

bool terms_exclude(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal) {
    if (reference.name.data && directory_find(&realm->names[OBJECT_BODY], reference.name) == NONE &&
        directory_find(&realm->names[OBJECT_RIG], reference.name) != NONE)
        return exclude_rig(realm, reference, excluded, refusal);
    // A caller cannot know that a body has not just expired, or left a replica's region.
    bool gone = realm->replica ? !realm_has_body(realm, reference.id) : body_was_destroyed(realm->world, reference.id);
    if (!reference.name.data && gone) return true;
    BodyId id = 0;
    if (!realm_find(realm, OBJECT_BODY, reference, NULL, &id, refusal)) return false;
    array_push(excluded, id);
    return true;
}

typedef bool Excluder(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal);

static bool exclude_all(const Call *call, const Value *list, const char *field, Excluder *exclude, BodyList *excluded) {
    for (uint32_t i = 0; i < object_count(list->object); i++)
        if (!exclude(call->realm, object_reference(&list->object->via.array.ptr[i]), excluded, call->refusal))
            return refusal_at(call->refusal, i) || refusal_within(call->refusal, field);
    return true;
}

int body_ids_rising(const void *a, const void *b) {
    BodyId x = *(const BodyId *)a, y = *(const BodyId *)b;
    return (x > y) - (x < y);
}

static bool read_excluded(QueryTerms *terms, const Call *call, const QueryParams *params) {
    BodyList *excluded = &terms->excluded;
    if (!exclude_all(call, &params->exclude, "exclude", terms_exclude, excluded) ||
        !exclude_all(call, &params->exclude_rigs, "exclude_rigs", exclude_rig, excluded))
        return false;
    if (excluded->count > 1) qsort(excluded->items, excluded->count, sizeof(BodyId), body_ids_rising);
    terms->filter.exclude = excluded->items;
    terms->filter.exclude_count = excluded->count;
    return true;
}

static bool read_shape(QueryTerms *terms, const Call *call, const Value *given) {
    if (!given->given) return true;
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    Shape *shape = draft_shape(&draft, given->object);
    terms->shape = shape ? shape_retain(shape) : NULL;
    draft_free(&draft);
    if (!terms->shape) return refusal_within(call->refusal, "shape");
    return !terms->shape->mesh || refuse(call->refusal, REFUSED_INVALID, "shape",
                                         "must be convex: a sphere, a capsule, a cylinder, a box or a hull");
}

bool terms_read(QueryTerms *terms, const Call *call, const QueryParams *params) {
    *terms =
        (QueryTerms){.filter = query_default_filter(),
                     .work_limit = call->caller->role == ROLE_AUTHORITY ? AUTHORITY_QUERY_WORK : LESSER_QUERY_WORK};
    QueryFilter *filter = &terms->filter;
    if (params->types.given) filter->types = value_choices(&params->types, &schema_body_type);
    if (params->groups.given) filter->groups = (uint32_t)params->groups.integer;
    filter->channels = 1U << params->channel.integer;
    filter->softs = true;
    filter->sensors = params->hit_sensors.flag;
    filter->liquids = params->hit_liquids.flag;
    return read_layers(call->realm, &params->layers, &filter->layers, call->refusal) &&
           read_excluded(terms, call, params) && read_shape(terms, call, &params->shape);
}

void terms_free(QueryTerms *terms) {
    array_free(&terms->excluded);
    shape_release(terms->shape);
}

bool terms_refuse_work(const QueryTerms *terms, Refusal *refusal) {
    return refuse(refusal, REFUSED_LIMIT, NULL,
                  "the query would take more than this role's %" PRIu64
                  " units of work: make it smaller or shorter, or "
                  "filter out what it need not find",
                  terms->work_limit);
}

#include "daemon/service/command.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/draft.h"

#include <inttypes.h>

// A collider, or the place after a body's last.
typedef struct {
    BodyId body;
    uint32_t index, count;
} Target;

static bool find_end(Call *call, const ColliderParams *params, Target *target) {
    if (!call_find_body(call, &params->body, "body", &target->body)) return false;
    if (!realm_check_rigid(call->realm, target->body, "body", "has no colliders", call->refusal)) return false;
    target->index = target->count = body_collider_count(call->realm->world, target->body);
    return true;
}

static bool find_collider(Call *call, const ColliderParams *params, Target *target) {
    if (!find_end(call, params, target)) return false;
    if (target->count == 0) return refuse(call->refusal, REFUSED_NOT_FOUND, "collider", "the body has no collider");
    if (!params->collider.given && target->count > 1)
        return refuse(call->refusal, REFUSED_INVALID, "collider", "is required, since the body has %u", target->count);
    target->index = (uint32_t)params->collider.integer;
    return params->collider.integer < target->count || refuse(call->refusal, REFUSED_NOT_FOUND, "collider",
                                                              "the body's last is %u, so there is no collider %" PRIu64,
                                                              target->count - 1, params->collider.integer);
}

// Checks the body as it would be with `new`, which may be NULL, in the target's place.
static bool check_body(Call *call, Target target, const ColliderDef *new, const char *field) {
    const World *world = call->realm->world;
    Array(ColliderDef) colliders = {0};
    for (uint32_t i = 0; i < target.count; i++)
        if (i != target.index) array_push(&colliders, body_collider(world, target.body, i));
    if (new) array_push(&colliders, *new);
    BodyProperties body = body_properties(world, target.body);
    uint32_t culprit = NONE;
    bool sound = check_colliders(body.type, colliders.items, colliders.count, body.mass_given, &culprit, call->refusal);
    array_free(&colliders);
    return sound || refusal_within(call->refusal, field);
}

static bool create(Call *call, const void *given) {
    Target target;
    if (!find_end(call, given, &target) || !realm_check_room(call->realm, 0, 1, 0, call->refusal)) return false;
    if (target.count == MAX_BODY_COLLIDERS)
        return refuse(call->refusal, REFUSED_LIMIT, "body", "a body has at most %d colliders", MAX_BODY_COLLIDERS);
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_collider(&draft, given, collider_default_def(NULL)) &&
                 check_body(call, target, draft.colliders.items, "shape");
    if (sound) {
        draft_commit(&draft);
        realm_add_collider(call->realm, target.body, draft.colliders.items[0]);
        msgpack_pack_map(call->out, 1);
        put_integer(call->out, "collider", target.index);
    }
    draft_free(&draft);
    return sound;
}

static bool get(Call *call, const void *given) {
    Target target;
    if (!find_collider(call, given, &target)) return false;
    const World *world = call->realm->world;
    report_collider(call->out, &call->realm->catalog, body_collider(world, target.body, target.index),
                    body_properties(world, target.body).layer);
    return true;
}

// The first given field that could leave the body with colliders that it cannot carry, or NULL.
static const char *weighty_field(const ColliderParams *params) {
    if (params->shape.given) return "shape";
    if (params->density.given) return "density";
    if (params->sensor.given) return "sensor";
    if (params->enabled.given) return "enabled";
    if (params->channels.given) return "channels";
    return params->surfaces.given ? "surfaces" : NULL;
}

static bool set(Call *call, const void *given) {
    const ColliderParams *params = given;
    Target target;
    if (!find_collider(call, params, &target)) return false;
    ColliderDef old = body_collider(call->realm->world, target.body, target.index);
    if (object_count(params->unset.object) > 0) {
        if (params->layer.given)
            return refuse(call->refusal, REFUSED_INVALID, "layer", "cannot be both given and unset");
        old.layer = LAYER_OF_BODY;
    }
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    const char *field = weighty_field(params);
    bool sound =
        draft_collider(&draft, params, old) && (!field || check_body(call, target, draft.colliders.items, field));
    if (sound) {
        draft_commit(&draft);
        realm_set_collider(call->realm, target.body, target.index, draft.colliders.items[0]);
    }
    draft_free(&draft);
    return sound;
}

static bool destroy(Call *call, const void *given) {
    Target target;
    if (!find_collider(call, given, &target) || !check_body(call, target, NULL, "collider")) return false;
    realm_remove_collider(call->realm, target.body, target.index);
    return true;
}

const Command collider_commands[] = {
    {"collider.set", set, CONFINED},
    {"collider.get", get, CONFINED},
    {"collider.create", create, CONFINED},
    {"collider.destroy", destroy, CONFINED},
    {0},
};

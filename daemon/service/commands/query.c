#include "daemon/service/command.h"

typedef Array(BodyId) BodyList;

static bool read_layers(const Realm *realm, const Value *names, uint64_t *mask, Refusal *refusal) {
    const Directory *layers = &realm->catalog.layers;
    *mask = names->given ? 0 : UINT64_MAX;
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

// A name is a body's or, failing that, a rig's.
static bool exclude(const Realm *realm, Reference reference, BodyList *excluded, Refusal *refusal) {
    const Directory *rigs = &realm->names[OBJECT_RIG];
    bool may_be_rig = reference.name.data && directory_find(&realm->names[OBJECT_BODY], reference.name) == NONE;
    uint32_t entry = may_be_rig ? directory_find(rigs, reference.name) : NONE;
    if (entry != NONE) {
        const Ragdoll *ragdoll = &realm_rig(realm, rigs->entries.items[entry].value)->ragdoll;
        for (uint32_t i = 0; i < RAGDOLL_BONES; i++)
            if (body_exists(realm->world, ragdoll->bodies[i])) array_push(excluded, ragdoll->bodies[i]);
        return true;
    }
    BodyId id = 0;
    if (!realm_find(realm, OBJECT_BODY, reference, NULL, &id, refusal)) return false;
    array_push(excluded, id);
    return true;
}

static bool read_excluded(const Realm *realm, const Value *list, BodyList *excluded, Refusal *refusal) {
    for (uint32_t i = 0; i < object_count(list->object); i++)
        if (!exclude(realm, object_reference(&list->object->via.array.ptr[i]), excluded, refusal))
            return refusal_at(refusal, i) || refusal_within(refusal, "exclude");
    return true;
}

static void pack_hit(msgpack_packer *out, const Realm *realm, const QueryHit *hit) {
    const BodyInfo *info = realm_body(realm, hit->body);
    const Rig *rig = realm_rig(realm, info->rig);
    msgpack_pack_map(out, 14);
    put_integer(out, "body", info->stands_in_for ? info->stands_in_for : hit->body);
    put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], info->name));
    put_integer(out, "user_id", body_state(realm->world, hit->body).user_id);
    put_integer(out, "collider", hit->collider);
    put_integer(out, "collider_user_id", body_collider(realm->world, hit->body, hit->collider).user_id);
    put_id(out, "rig", info->rig);
    if (rig)
        put_integer(out, "rig_user_id", rig->user_id);
    else
        put_nil(out, "rig_user_id");
    put_flag(out, "in_parent", info->stands_in_for != 0);
    put_float(out, "distance", hit->distance);
    put_position(out, "point", hit->point);
    put_vec(out, "normal", hit->normal);
    put_text(out, "surface", directory_name(&realm->catalog.surfaces, hit->surface));
    put_flag(out, "started_inside", hit->started_inside);
    put_integer(out, "tick", world_counts(realm->world).tick);
}

static bool cast_ray(Call *call, const void *given) {
    const RayParams *params = given;
    const Realm *realm = call->realm;
    QueryFilter filter = {0};
    BodyList excluded = {0};
    bool sound = read_layers(realm, &params->layers, &filter.layers, call->refusal) &&
                 read_excluded(realm, &params->exclude, &excluded, call->refusal);
    filter.exclude = excluded.items;
    filter.exclude_count = excluded.count;
    Ray ray = {value_position(&params->origin), value_vec(&params->direction), (float)params->max_distance.number};
    QueryHit hit;
    if (sound && !vec_is_zero(ray.direction) && query_ray(realm->world, &ray, &filter, &hit))
        pack_hit(call->out, realm, &hit);
    else
        msgpack_pack_nil(call->out);
    array_free(&excluded);
    return sound;
}

const Command query_commands[] = {
    {"query.ray", cast_ray, CONFINED},
    {0},
};

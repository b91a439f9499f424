#include "daemon/service/command.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/draft.h"

static bool find_surface(Call *call, const Value *name, const char *field, uint32_t *index) {
    *index = catalog_find_surface(&call->realm->catalog, name->text);
    return *index != NONE || catalog_refuse_surface(&call->realm->catalog, NULL, name->text, field, call->refusal);
}

static bool define(Call *call, Text name, const SurfaceParams *params) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_define_surface(&draft, name, params);
    if (sound) draft_commit(&draft);
    draft_free(&draft);
    return sound;
}

static bool create(Call *call, const void *given) {
    const SurfaceParams *params = given;
    if (catalog_find_surface(&call->realm->catalog, params->name.text) != NONE)
        return refuse(call->refusal, REFUSED_EXISTS, "name",
                      "there is already a surface \"%s\"; `surface.set` changes it",
                      name_escape(params->name.text).string);
    return define(call, params->name.text, params);
}

static bool set(Call *call, const void *given) {
    const SurfaceParams *params = given;
    uint32_t index = 0;
    return find_surface(call, &params->surface, "surface", &index) && define(call, params->surface.text, params);
}

static bool get(Call *call, const void *given) {
    uint32_t index = 0;
    if (!find_surface(call, &((const TargetParams *)given)->target, "surface", &index)) return false;
    report_surface(call->out, call->realm, index);
    return true;
}

static uint32_t pack_surface(msgpack_packer *out, const Realm *realm, uint32_t index) {
    if (realm->catalog.surface_infos.items[index].destroyed) return 0;
    report_surface(out, realm, index);
    return 1;
}

static bool list(Call *call, const void *given) {
    uint32_t offset = (uint32_t)((const ListParams *)given)->offset.integer;
    report_page(call, "surfaces", offset, call->realm->catalog.surface_infos.count, pack_surface);
    return true;
}

static bool has_surface(const World *world, BodyId id, uint32_t surface) {
    if (body_is_soft(world, id)) return soft_material(world, id).surface == surface;
    for (uint32_t i = body_collider_count(world, id); i-- > 0;) {
        ColliderDef collider = body_collider(world, id, i);
        if (collider.surface == surface) return true;
        for (uint32_t k = 0; k < collider.material_count; k++)
            if (collider.material_surfaces[k] == surface) return true;
    }
    return false;
}

// The next of the world's own bodies that has the surface, from `slot` on, or 0.
static BodyId next_user(const Realm *realm, uint32_t surface, uint32_t slot) {
    for (BodyState body; slot < world_body_slots(realm->world); slot++)
        if (world_body_in_slot(realm->world, slot, &body) && !realm_extras(realm, body.id)->stands_in_for &&
            has_surface(realm->world, body.id, surface))
            return body.id;
    return 0;
}

static bool refuse_in_use(Call *call, uint32_t surface, uint32_t users) {
    const Realm *realm = call->realm;
    BodyId id = next_user(realm, surface, 0);
    Text name = directory_name(&realm->names[OBJECT_BODY], id ? realm_body(realm, id)->name : NONE);
    return refuse(call->refusal, REFUSED_INVALID, "surface", "is in use by %u collider%s%s%s%s; name a `replacement`",
                  users, users == 1 ? "" : "s", name.data ? ", first on \"" : "",
                  name.data ? name_escape(name).string : "", name.data ? "\"" : "");
}

static bool destroy(Call *call, const void *given) {
    const SurfaceDestroyParams *params = given;
    Realm *realm = call->realm;
    uint32_t index = 0, other = NONE;
    if (!find_surface(call, &params->surface, "surface", &index)) return false;
    if (index == 0) return refuse(call->refusal, REFUSED_INVALID, "surface", "\"default\" always exists");
    if (params->replacement.given && !find_surface(call, &params->replacement, "replacement", &other)) return false;
    if (other == index) return refuse(call->refusal, REFUSED_INVALID, "replacement", "must be another surface");
    uint32_t users = surface_users(realm->world, index);
    if (users > 0 && other == NONE) return refuse_in_use(call, index, users);
    if (users > 0) {
        for (BodyId id = next_user(realm, index, 0); id; id = next_user(realm, index, body_slot(id) + 1))
            realm_body_changed(realm, id, true);
        surface_replace(realm->world, index, other);
    }
    catalog_destroy_surface(&realm->catalog, index);
    return true;
}

const Command surface_commands[] = {
    {"surface.create", create, LENGTHY}, {"surface.get", get, CONFINED},        {"surface.set", set, LENGTHY},
    {"surface.list", list, CONFINED},    {"surface.destroy", destroy, LENGTHY}, {0},
};

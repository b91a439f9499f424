// A draft's surfaces.
#include "daemon/service/draft/draft.h"

#include "daemon/base/memory.h"
#include "schemas/decode.h"

bool draft_surface(Draft *draft, Text name, const char *field, uint32_t *index) {
    const Catalog *catalog = &draft->realm->catalog;
    uint32_t entry = directory_find(&draft->surfaces, name);
    *index = entry == NONE ? catalog_find_surface(catalog, name) : WORLD_MAX_SURFACES + entry;
    return *index != NONE || catalog_refuse_surface(catalog, &draft->surfaces, name, field, draft->refusal);
}

static bool add_label(Directory *labels, const msgpack_object *name, uint64_t value, const char *field,
                      Refusal *refusal) {
    Text text = object_text(name);
    if (directory_find(labels, text) != NONE)
        return refuse(refusal, REFUSED_INVALID, field, "has \"%s\" twice", name_escape(text).string);
    directory_add(labels, text, value);
    return true;
}

static bool read_labels(DraftSurface *surface, const SurfaceParams *params, Refusal *refusal) {
    static const SchemaType any_number = {.kind = KIND_NUMBER};
    for (uint32_t i = 0; i < object_count(params->tags.object); i++)
        if (!add_label(&surface->tags, &params->tags.object->via.array.ptr[i], 0, "tags", refusal)) return false;
    for (uint32_t i = 0; i < object_count(params->properties.object); i++) {
        const msgpack_object_kv *entry = &params->properties.object->via.map.ptr[i];
        Value value;
        decode_leaf(&any_number, &entry->val, &value, refusal);
        if (!add_label(&surface->properties, &entry->key, value.integer, "properties", refusal)) return false;
    }
    return true;
}

static Surface changed(Surface surface, const SurfaceParams *params) {
    change_float(&surface.friction, &params->friction);
    change_float(&surface.static_friction, &params->static_friction);
    change_float(&surface.restitution, &params->restitution);
    change_float(&surface.rolling_resistance, &params->rolling_resistance);
    change_float(&surface.spinning_resistance, &params->spinning_resistance);
    change_flag(&surface.liquid, &params->liquid);
    return surface;
}

bool draft_define_surface(Draft *draft, Text name, const SurfaceParams *params) {
    const Catalog *catalog = &draft->realm->catalog;
    uint32_t old = catalog_find_surface(catalog, name);
    if (old == NONE && catalog->surface_count + draft->new_surfaces++ == WORLD_MAX_SURFACES)
        return refuse(draft->refusal, REFUSED_LIMIT, NULL, "a world has at most %d surfaces", WORLD_MAX_SURFACES);
    Surface base = old == NONE ? SURFACE_DEFAULT : surface_get(draft->realm->world, old);
    uint32_t entry = directory_add(&draft->surfaces, name, 0);
    array_push(&draft->surface_values, (DraftSurface){.name = name, .surface = changed(base, params)});
    DraftSurface *surface = &draft->surface_values.items[entry];
    if (old != NONE) {
        const SurfaceInfo *info = &catalog->surface_infos.items[old];
        if (!params->tags.given) directory_copy(&surface->tags, &info->tags);
        if (!params->properties.given) directory_copy(&surface->properties, &info->properties);
    }
    return read_labels(surface, params, draft->refusal);
}

static int compare_names(const void *first, const void *second, void *surfaces) {
    Text a = ((const DraftSurface *)surfaces)[*(const uint32_t *)first].name;
    Text b = ((const DraftSurface *)surfaces)[*(const uint32_t *)second].name;
    int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (int)a.size - (int)b.size;
}

uint32_t draft_lasting_surface(const Draft *draft, uint32_t index) {
    return index < WORLD_MAX_SURFACES ? index : draft->surface_values.items[index - WORLD_MAX_SURFACES].index;
}

static void settle(const Draft *draft, uint32_t *index) {
    *index = draft_lasting_surface(draft, *index);
}

// They are added in the order of their names, since their indices enter the world's hash and a map has no order.
void draft_commit_surfaces(Draft *draft) {
    Catalog *catalog = &draft->realm->catalog;
    uint32_t count = draft->surface_values.count;
    if (count == 0) return;
    uint32_t *order = memory_resize(NULL, count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    qsort_r(order, count, sizeof *order, compare_names, draft->surface_values.items);
    for (uint32_t i = 0; i < count; i++) {
        DraftSurface *surface = &draft->surface_values.items[order[i]];
        surface->index = catalog_define_surface(catalog, draft->realm->world, surface->name, surface->surface);
        directory_copy(&catalog->surface_infos.items[surface->index].tags, &surface->tags);
        directory_copy(&catalog->surface_infos.items[surface->index].properties, &surface->properties);
    }
    free(order);
    for (uint32_t i = 0; i < draft->colliders.count; i++) settle(draft, &draft->colliders.items[i].surface);
    for (uint32_t i = 0; i < draft->materials.count; i++)
        for (uint32_t k = 0; k < draft->materials.items[i].count; k++)
            settle(draft, &draft->materials.items[i].surfaces[k]);
}

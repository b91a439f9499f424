// Copies the catalog of an authoritative world.
#include "daemon/base/copy.h"
#include "daemon/service/realm/catalog.h"

static_assert(sizeof(Catalog) == 1120, "copy a new member here; then correct this size");

static void copy_surfaces(Catalog *to, const Catalog *from) {
    while (to->surface_infos.count > from->surface_infos.count) {
        SurfaceInfo *info = &array_pop(&to->surface_infos);
        directory_free(&info->tags);
        directory_free(&info->properties);
    }
    while (to->surface_infos.count < from->surface_infos.count) array_push(&to->surface_infos, (SurfaceInfo){0});
    for (uint32_t i = 0; i < from->surface_infos.count; i++) {
        SurfaceInfo *info = &to->surface_infos.items[i], copy = from->surface_infos.items[i];
        directory_copy(&info->tags, &copy.tags);
        directory_copy(&info->properties, &copy.properties);
        copy.tags = info->tags;
        copy.properties = info->properties;
        *info = copy;
    }
    directory_copy(&to->surfaces, &from->surfaces);
    to->surface_count = from->surface_count;
    to->next_reuse = from->next_reuse;
}

static void copy_blueprints(Catalog *to, const Catalog *from) {
    for (uint32_t i = 0; i < from->blueprints.count; i++)
        if (from->blueprints.items[i]) blueprint_retain(from->blueprints.items[i]);
    for (uint32_t i = 0; i < to->blueprints.count; i++)
        if (to->blueprints.items[i]) blueprint_release(to->blueprints.items[i]);
    array_copy(&to->blueprints, &from->blueprints);
    directory_copy(&to->blueprint_names, &from->blueprint_names);
    to->blueprint_count = from->blueprint_count;
}

void catalog_copy(Catalog *to, const Catalog *from) {
    directory_copy(&to->layers, &from->layers);
    memcpy(to->own_rules, from->own_rules, sizeof to->own_rules);
    directory_copy(&to->contact_tags, &from->contact_tags);
    array_copy(&to->tag_pairs, &from->tag_pairs);
    map_copy(&to->pair_of_tags, &from->pair_of_tags);
    copy_surfaces(to, from);
    directory_copy(&to->shape_names, &from->shape_names);
    array_copy(&to->named_shapes, &from->named_shapes);
    copy_blueprints(to, from);
    to->edition = from->edition;
}

size_t catalog_bytes(const Catalog *catalog) {
    size_t bytes = directory_bytes(&catalog->layers) + directory_bytes(&catalog->contact_tags) +
                   array_bytes(&catalog->tag_pairs) + map_bytes(&catalog->pair_of_tags) +
                   directory_bytes(&catalog->surfaces) + array_bytes(&catalog->surface_infos) +
                   directory_bytes(&catalog->shape_names) + directory_bytes(&catalog->blueprint_names) +
                   library_bytes(&catalog->shapes);
    for (uint32_t i = 0; i < catalog->surface_infos.count; i++) {
        const SurfaceInfo *info = &catalog->surface_infos.items[i];
        bytes += directory_bytes(&info->tags) + directory_bytes(&info->properties);
    }
    return bytes;
}

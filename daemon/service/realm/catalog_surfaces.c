// A catalog's surfaces, which alone can be destroyed.
#include "daemon/service/realm/catalog.h"

uint32_t catalog_find_surface(const Catalog *catalog, Text name) {
    uint32_t index = directory_find(&catalog->surfaces, name);
    return index == NONE || catalog->surface_infos.items[index].destroyed ? NONE : index;
}

bool catalog_refuse_surface(const Catalog *catalog, const Directory *more, Text name, const char *field,
                            Refusal *refusal) {
    Nearest nearest = nearest_begin(name);
    if (more) directory_offer(more, &nearest);
    for (uint32_t i = 0; i < catalog->surface_infos.count; i++)
        if (!catalog->surface_infos.items[i].destroyed &&
            !nearest_offer(&nearest, directory_name(&catalog->surfaces, i)))
            break;
    return refuse(refusal, REFUSED_NOT_FOUND, field, "there is no surface \"%s\"%s", name_escape(name).string,
                  nearest_suggestion(&nearest).string);
}

// Gives a new name an entry that counts as destroyed so far.
static uint32_t add_entry(Catalog *catalog, Text name) {
    if (catalog->surface_infos.count < WORLD_MAX_SURFACES) {
        array_push(&catalog->surface_infos, (SurfaceInfo){.destroyed = true});
    } else {
        do catalog->next_reuse = (catalog->next_reuse + 1) % WORLD_MAX_SURFACES;
        while (!catalog->surface_infos.items[catalog->next_reuse].destroyed);
        directory_remove(&catalog->surfaces, catalog->next_reuse);
    }
    return directory_add(&catalog->surfaces, name, 0);
}

// Returns NONE for a new one when there is no room.
static uint32_t find_or_add(Catalog *catalog, Text name) {
    uint32_t index = catalog_find_surface(catalog, name);
    if (index != NONE || catalog->surface_count == WORLD_MAX_SURFACES) return index;
    index = directory_find(&catalog->surfaces, name);
    if (index == NONE) index = add_entry(catalog, name);
    catalog->surface_infos.items[index].destroyed = false;
    catalog->surface_count++;
    return index;
}

uint32_t catalog_define_surface(Catalog *catalog, World *world, Text name, Surface surface) {
    uint32_t index = find_or_add(catalog, name);
    catalog->surface_infos.items[index].edition = ++catalog->edition;
    catalog->surface_infos.items[index].own = true;
    surface_set(world, index, surface);
    return index;
}

void catalog_destroy_surface(Catalog *catalog, uint32_t index) {
    SurfaceInfo *info = &catalog->surface_infos.items[index];
    directory_free(&info->tags);
    directory_free(&info->properties);
    *info = (SurfaceInfo){.edition = ++catalog->edition, .destroyed = true};
    catalog->surface_count--;
}

void catalog_inherit_surfaces(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    for (uint32_t i = 0; i < parent->surface_infos.count; i++) {
        const SurfaceInfo *theirs = &parent->surface_infos.items[i];
        if (i == catalog->surface_of_parents.count) array_push(&catalog->surface_of_parents, 0);
        if (theirs->destroyed || theirs->edition <= catalog->parent_edition) continue;
        uint32_t index = find_or_add(catalog, directory_name(&parent->surfaces, i));
        catalog->surface_of_parents.items[i] = index == NONE ? 0 : index;
        if (index == NONE || catalog->surface_infos.items[index].own) continue;
        directory_copy(&catalog->surface_infos.items[index].tags, &theirs->tags);
        directory_copy(&catalog->surface_infos.items[index].properties, &theirs->properties);
        surface_set(world, index, surface_get(parent_world, i));
    }
}

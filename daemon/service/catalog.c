#include "daemon/service/catalog.h"

void catalog_init(Catalog *catalog, uint64_t first_shape_id) {
    *catalog = (Catalog){.shapes.last_id = first_shape_id - 1, .edition = 1};
    directory_add(&catalog->layers, text_of("default"), 0);
    directory_add(&catalog->surfaces, text_of("default"), 0);
}

void catalog_free(Catalog *catalog) {
    directory_free(&catalog->layers);
    directory_free(&catalog->surfaces);
    directory_free(&catalog->shape_names);
    array_free(&catalog->named_shapes);
    library_free(&catalog->shapes);
    array_free(&catalog->layer_of_parents);
    array_free(&catalog->surface_of_parents);
}

uint32_t catalog_add_layer(Catalog *catalog, Text name) {
    catalog->edition++;
    return directory_add(&catalog->layers, name, 0);
}

void catalog_set_rule(Catalog *catalog, World *world, uint32_t a, uint32_t b, bool collide) {
    catalog->edition++;
    catalog->own_rules[a] |= UINT64_C(1) << b;
    catalog->own_rules[b] |= UINT64_C(1) << a;
    layer_set_collide(world, a, b, collide);
}

// Returns NONE for a new name when there are `most` already.
static uint32_t find_or_add(Directory *directory, Text name, uint32_t most) {
    uint32_t index = directory_find(directory, name);
    return index == NONE && directory->entries.count < most ? directory_add(directory, name, 0) : index;
}

void catalog_define_surface(Catalog *catalog, World *world, Text name, Surface surface) {
    uint32_t index = find_or_add(&catalog->surfaces, name, WORLD_MAX_SURFACES);
    catalog->surfaces.entries.items[index].value = ++catalog->edition;
    surface_set(world, index, surface);
}

static void bind_shape(Catalog *catalog, uint32_t index, Shape *shape) {
    shape = library_use(&catalog->shapes, shape);
    if (index == catalog->named_shapes.count)
        array_resize(&catalog->named_shapes, index + 1);
    else
        library_release(&catalog->shapes, catalog->named_shapes.items[index]);
    catalog->named_shapes.items[index] = shape;
}

void catalog_define_shape(Catalog *catalog, Text name, Shape *shape) {
    uint32_t index = find_or_add(&catalog->shape_names, name, NONE);
    catalog->shape_names.entries.items[index].value = ++catalog->edition;
    bind_shape(catalog, index, shape);
}

Shape *catalog_shape(const Catalog *catalog, Text name) {
    uint32_t index = directory_find(&catalog->shape_names, name);
    return index == NONE ? NULL : catalog->named_shapes.items[index];
}

static void inherit_layers(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    uint32_t own[WORLD_LAYERS];
    catalog->layer_of_parents.count = 0;
    for (uint32_t a = 0; a < parent->layers.entries.count; a++) {
        own[a] = find_or_add(&catalog->layers, directory_name(&parent->layers, a), WORLD_LAYERS);
        array_push(&catalog->layer_of_parents, own[a] == NONE ? 0 : own[a]);
        for (uint32_t b = 0; b <= a && own[a] != NONE; b++) {
            if (own[b] == NONE || (catalog->own_rules[own[a]] >> own[b] & 1)) continue;
            bool collide = layer_collides(parent_world, a, b);
            if (layer_collides(world, own[a], own[b]) != collide) layer_set_collide(world, own[a], own[b], collide);
        }
    }
}

static void inherit_surfaces(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    for (uint32_t i = 0; i < parent->surfaces.entries.count; i++) {
        bool known = i < catalog->surface_of_parents.count;
        if (known && parent->surfaces.entries.items[i].value <= catalog->parent_edition) continue;
        uint32_t own = find_or_add(&catalog->surfaces, directory_name(&parent->surfaces, i), WORLD_MAX_SURFACES);
        if (!known) array_push(&catalog->surface_of_parents, own == NONE ? 0 : own);
        if (own != NONE && catalog->surfaces.entries.items[own].value == 0)
            surface_set(world, own, surface_get(parent_world, i));
    }
}

static void inherit_shapes(Catalog *catalog, const Catalog *parent) {
    for (uint32_t i = 0; i < parent->named_shapes.count; i++) {
        if (parent->shape_names.entries.items[i].value <= catalog->parent_edition) continue;
        uint32_t own = find_or_add(&catalog->shape_names, directory_name(&parent->shape_names, i), NONE);
        if (catalog->shape_names.entries.items[own].value == 0) bind_shape(catalog, own, parent->named_shapes.items[i]);
    }
}

void catalog_inherit(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    if (catalog->parent_edition == parent->edition) return;
    inherit_layers(catalog, world, parent, parent_world);
    inherit_surfaces(catalog, world, parent, parent_world);
    inherit_shapes(catalog, parent);
    catalog->parent_edition = parent->edition;
}

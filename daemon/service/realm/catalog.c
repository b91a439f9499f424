#include "daemon/service/realm/catalog.h"

#include "schemas/schema.h"

void catalog_init(Catalog *catalog, uint64_t first_shape_id) {
    *catalog = (Catalog){.shapes.last_id = first_shape_id - 1, .surface_count = 1, .edition = 1};
    directory_add(&catalog->layers, text_of("default"), 0);
    directory_add(&catalog->contact_tags, text_of("default"), 0);
    directory_add(&catalog->surfaces, text_of("default"), 0);
    array_push(&catalog->surface_infos, (SurfaceInfo){.edition = 1});
}

void catalog_free(Catalog *catalog) {
    for (uint32_t i = 0; i < catalog->surface_infos.count; i++) {
        directory_free(&catalog->surface_infos.items[i].tags);
        directory_free(&catalog->surface_infos.items[i].properties);
    }
    array_free(&catalog->surface_infos);
    array_free(&catalog->tag_pairs);
    map_free(&catalog->pair_of_tags);
    directory_free(&catalog->layers);
    directory_free(&catalog->contact_tags);
    directory_free(&catalog->surfaces);
    directory_free(&catalog->shape_names);
    array_free(&catalog->named_shapes);
    catalog_free_blueprints(catalog);
    library_free(&catalog->shapes);
    array_free(&catalog->layer_of_parents);
    array_free(&catalog->tag_of_parents);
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

uint32_t catalog_add_contact_tag(Catalog *catalog, Text name) {
    catalog->edition++;
    return directory_add(&catalog->contact_tags, name, 0);
}

static uint64_t key_of_tags(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

bool catalog_has_tag_rule(const Catalog *catalog, uint32_t a, uint32_t b) {
    return map_get(&catalog->pair_of_tags, key_of_tags(a, b)) != NONE;
}

static TagPair *find_or_add_pair(Catalog *catalog, uint32_t a, uint32_t b) {
    if (!catalog_has_tag_rule(catalog, a, b)) {
        map_set(&catalog->pair_of_tags, key_of_tags(a, b), catalog->tag_pairs.count);
        array_push(&catalog->tag_pairs, (TagPair){.a = a, .b = b});
    }
    return &catalog->tag_pairs.items[map_get(&catalog->pair_of_tags, key_of_tags(a, b))];
}

void catalog_set_tag_rule(Catalog *catalog, World *world, uint32_t a, uint32_t b, TagRule rule) {
    find_or_add_pair(catalog, a, b)->edition = ++catalog->edition;
    tag_set_rule(world, a, b, rule);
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
    uint32_t index = directory_find_or_add(&catalog->shape_names, name, NONE);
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
        own[a] = directory_find_or_add(&catalog->layers, directory_name(&parent->layers, a), WORLD_LAYERS);
        array_push(&catalog->layer_of_parents, own[a] == NONE ? 0 : own[a]);
        for (uint32_t b = 0; b <= a && own[a] != NONE; b++) {
            if (own[b] == NONE || (catalog->own_rules[own[a]] >> own[b] & 1)) continue;
            bool collide = layer_collides(parent_world, a, b);
            if (layer_collides(world, own[a], own[b]) != collide) layer_set_collide(world, own[a], own[b], collide);
        }
    }
}

static void inherit_tags(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    for (uint32_t i = catalog->tag_of_parents.count; i < parent->contact_tags.entries.count; i++) {
        uint32_t own =
            directory_find_or_add(&catalog->contact_tags, directory_name(&parent->contact_tags, i), WORLD_MAX_TAGS);
        array_push(&catalog->tag_of_parents, own == NONE ? 0 : own);
    }
    for (uint32_t i = 0; i < parent->tag_pairs.count; i++) {
        TagPair theirs = parent->tag_pairs.items[i];
        if (theirs.edition <= catalog->parent_edition) continue;
        uint32_t a = catalog->tag_of_parents.items[theirs.a], b = catalog->tag_of_parents.items[theirs.b];
        bool named = (a || !theirs.a) && (b || !theirs.b);
        bool fits = catalog->tag_pairs.count < MAX_CONTACT_TAG_RULES || catalog_has_tag_rule(catalog, a, b);
        if (named && fits && find_or_add_pair(catalog, a, b)->edition == 0)
            tag_set_rule(world, a, b, tag_rule(parent_world, theirs.a, theirs.b));
    }
}

static void inherit_shapes(Catalog *catalog, const Catalog *parent) {
    for (uint32_t i = 0; i < parent->named_shapes.count; i++) {
        if (parent->shape_names.entries.items[i].value <= catalog->parent_edition) continue;
        uint32_t own = directory_find_or_add(&catalog->shape_names, directory_name(&parent->shape_names, i), NONE);
        if (catalog->shape_names.entries.items[own].value == 0) bind_shape(catalog, own, parent->named_shapes.items[i]);
    }
}

// The parent may have lost rules, which no later edition would tell of.
static void start_inheriting_again(Catalog *catalog, World *world, const Catalog *parent) {
    catalog->restored = parent->restored;
    catalog->shapes.renumbers = true;
    catalog->parent_edition = catalog->tag_of_parents.count = 0;
    for (uint32_t i = 0; i < catalog->tag_pairs.count; i++) {
        TagPair pair = catalog->tag_pairs.items[i];
        if (pair.edition == 0) tag_set_rule(world, pair.a, pair.b, TAG_SOLID);
    }
    for (uint32_t a = 0; a < catalog->layers.entries.count; a++)
        for (uint32_t b = 0; b <= a; b++)
            if (!(catalog->own_rules[a] >> b & 1) && !layer_collides(world, a, b)) layer_set_collide(world, a, b, true);
}

void catalog_inherit(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world) {
    if (catalog->blueprints_stale || catalog->parent_edition != parent->edition)
        catalog_inherit_blueprints(catalog, parent);
    if (catalog->parent_edition == parent->edition) return;
    if (catalog->restored != parent->restored) start_inheriting_again(catalog, world, parent);
    inherit_layers(catalog, world, parent, parent_world);
    inherit_tags(catalog, world, parent, parent_world);
    catalog_inherit_surfaces(catalog, world, parent, parent_world);
    inherit_shapes(catalog, parent);
    catalog->parent_edition = parent->edition;
}

// A replica's layers, contact tags and surfaces. It knows them by name, and forgets none.
#include "daemon/service/replica/replica.h"

uint32_t replica_layer(Realm *realm, const Delta *delta, uint32_t name) {
    Catalog *catalog = &realm->catalog;
    Text text = directory_name(&delta->names, name);
    uint32_t index = directory_find(&catalog->layers, text);
    if (index != NONE) return index;
    return catalog->layers.entries.count < WORLD_LAYERS ? catalog_add_layer(catalog, text) : 0;
}

uint32_t replica_contact_tag(Realm *realm, const Delta *delta, uint32_t name) {
    Catalog *catalog = &realm->catalog;
    Text text = directory_name(&delta->names, name);
    uint32_t index = directory_find(&catalog->contact_tags, text);
    if (index != NONE) return index;
    return catalog->contact_tags.entries.count < WORLD_MAX_TAGS ? catalog_add_contact_tag(catalog, text) : 0;
}

uint32_t replica_surface(const Realm *realm, const Delta *delta, uint32_t name) {
    uint32_t index = catalog_find_surface(&realm->catalog, directory_name(&delta->names, name));
    return index == NONE ? 0 : index;
}

static void apply_layers(Realm *realm, const Delta *delta) {
    uint32_t own[WORLD_LAYERS];
    for (uint32_t a = 0; a < delta->layers.count; a++) {
        DeltaLayer layer = delta->layers.items[a];
        own[a] = replica_layer(realm, delta, layer.name);
        if (layer.name && !own[a]) own[a] = NONE;
        for (uint32_t b = 0; b <= a && own[a] != NONE; b++) {
            bool collide = layer.collides >> b & 1;
            if (own[b] != NONE && layer_collides(realm->world, own[a], own[b]) != collide)
                catalog_set_rule(&realm->catalog, realm->world, own[a], own[b], collide);
        }
    }
}

static void apply_tag_rules(Realm *realm, const Delta *delta) {
    Catalog *catalog = &realm->catalog;
    for (uint32_t i = 0; i < catalog->tag_pairs.count && !delta->from; i++)
        catalog_set_tag_rule(catalog, realm->world, catalog->tag_pairs.items[i].a, catalog->tag_pairs.items[i].b,
                             TAG_SOLID);
    for (uint32_t i = 0; i < delta->tag_rules.count; i++) {
        DeltaTagRule rule = delta->tag_rules.items[i];
        uint32_t a = replica_contact_tag(realm, delta, rule.a), b = replica_contact_tag(realm, delta, rule.b);
        bool named = (a || !rule.a) && (b || !rule.b);
        if (named && (catalog->tag_pairs.count < MAX_CONTACT_TAG_RULES || catalog_has_tag_rule(catalog, a, b)))
            catalog_set_tag_rule(catalog, realm->world, a, b, (TagRule)rule.rule);
    }
}

void replica_apply_catalog(Realm *realm, const Delta *delta) {
    Catalog *catalog = &realm->catalog;
    apply_layers(realm, delta);
    apply_tag_rules(realm, delta);
    for (uint32_t i = 0; i < delta->surfaces.count; i++) {
        const DeltaSurface *surface = &delta->surfaces.items[i];
        Text name = directory_name(&delta->names, surface->name);
        if (catalog->surface_count == WORLD_MAX_SURFACES && catalog_find_surface(catalog, name) == NONE) continue;
        uint32_t index = catalog_define_surface(catalog, realm->world, name, surface->surface);
        directory_copy(&catalog->surface_infos.items[index].tags, &surface->tags);
        directory_copy(&catalog->surface_infos.items[index].properties, &surface->properties);
    }
}

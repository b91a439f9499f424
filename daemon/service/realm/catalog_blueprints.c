// A catalog's ragdoll definitions.
#include "daemon/service/realm/catalog.h"

// Its own blueprints' shapes are in the library, and so have their ids before another world's thread can see them.
static void remove_entry(Catalog *catalog, uint32_t index) {
    if (index == NONE) return;
    Blueprint *blueprint = catalog->blueprints.items[index];
    for (uint32_t i = 0; i < blueprint->shapes.count && catalog_owns_blueprint(catalog, index); i++)
        if (blueprint->shapes.items[i]) library_release(&catalog->shapes, blueprint->shapes.items[i]);
    directory_remove(&catalog->blueprint_names, index);
    catalog->blueprints.items[index] = NULL;
    catalog->blueprint_count--;
    blueprint_release(blueprint);
}

static void add_entry(Catalog *catalog, Blueprint *blueprint, bool own) {
    uint32_t index = directory_add(&catalog->blueprint_names, text_of(blueprint->name), own);
    while (catalog->blueprints.count <= index) array_push(&catalog->blueprints, NULL);
    catalog->blueprints.items[index] = blueprint_retain(blueprint);
    catalog->blueprint_count++;
}

void catalog_define_blueprint(Catalog *catalog, Blueprint *blueprint) {
    for (uint32_t i = 0; i < blueprint->shapes.count; i++) {
        Shape *shape = blueprint->shapes.items[i];
        if (!shape) continue;
        blueprint->shapes.items[i] = shape_retain(library_use(&catalog->shapes, shape));
        shape_release(shape);
    }
    remove_entry(catalog, directory_find(&catalog->blueprint_names, text_of(blueprint->name)));
    add_entry(catalog, blueprint, true);
    catalog->edition++;
}

void catalog_forget_blueprint(Catalog *catalog, uint32_t index) {
    remove_entry(catalog, index);
    catalog->blueprints_stale = true;
    catalog->edition++;
}

Blueprint *catalog_blueprint(const Catalog *catalog, Text name) {
    uint32_t index = directory_find(&catalog->blueprint_names, name);
    if (index != NONE) return catalog->blueprints.items[index];
    return text_equal(name, text_of(blueprint_human()->name)) ? blueprint_human() : NULL;
}

bool catalog_refuse_blueprint(const Catalog *catalog, const Directory *more, Text name, const char *field,
                              Refusal *refusal) {
    Nearest nearest = nearest_begin(name);
    nearest_offer(&nearest, text_of(blueprint_human()->name));
    if (more) directory_offer(more, &nearest);
    directory_offer(&catalog->blueprint_names, &nearest);
    return refuse(refusal, REFUSED_NOT_FOUND, field, "there is no ragdoll definition \"%s\"%s",
                  name_escape(name).string, nearest_suggestion(&nearest).string);
}

void catalog_inherit_blueprints(Catalog *catalog, const Catalog *parent) {
    catalog->blueprints_stale = false;
    for (uint32_t i = 0; i < catalog->blueprints.count; i++) {
        const Blueprint *blueprint = catalog->blueprints.items[i];
        if (blueprint && !catalog_owns_blueprint(catalog, i) &&
            catalog_blueprint(parent, text_of(blueprint->name)) != blueprint)
            remove_entry(catalog, i);
    }
    for (uint32_t i = 0; i < parent->blueprints.count; i++) {
        Blueprint *blueprint = parent->blueprints.items[i];
        if (blueprint && directory_find(&catalog->blueprint_names, text_of(blueprint->name)) == NONE)
            add_entry(catalog, blueprint, false);
    }
}

void catalog_free_blueprints(Catalog *catalog) {
    for (uint32_t i = 0; i < catalog->blueprints.count; i++)
        if (catalog->blueprints.items[i]) blueprint_release(catalog->blueprints.items[i]);
    array_free(&catalog->blueprints);
    directory_free(&catalog->blueprint_names);
}

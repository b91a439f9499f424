// What a world's bodies refer to by name: layers, contact tags, surfaces, shapes and ragdoll definitions.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/service/realm/blueprint.h"
#include "daemon/service/realm/directory.h"
#include "daemon/service/realm/library.h"

typedef struct {
    Directory tags;
    Directory properties; // each value has the bits of a double
    uint64_t edition;     // of its last change
    bool own;             // this world defined it, so its parent's does not replace it
    bool destroyed;
} SurfaceInfo;

// Two contact tags that have been given a rule. The engine has the rule.
typedef struct {
    uint32_t a, b;
    uint64_t edition; // in which this world last set it, or 0 if it never did
} TagPair;

typedef struct {
    // An entry's index is the engine's. A destroyed surface keeps its entry until there is no room for a new name, so
    // that the indices in old events and in parcels still mean what they did.
    Directory layers, contact_tags, surfaces;
    uint64_t own_rules[WORLD_LAYERS]; // a bit for each pair of layers that has been given a rule in this world
    Array(TagPair) tag_pairs;
    Map pair_of_tags;
    Array(SurfaceInfo) surface_infos;
    uint32_t surface_count; // of those that are not destroyed
    uint32_t next_reuse;    // where the search for a destroyed surface's entry goes on

    Directory shape_names;       // a value is the edition in which this world last defined it, or 0 if it never did
    Array(Shape *) named_shapes; // by the index of the name
    Library shapes;

    Directory blueprint_names;     // a value is 1 if this world defined it, and 0 if its parent did
    Array(Blueprint *) blueprints; // by the index of the name, or NULL
    uint32_t blueprint_count;
    bool blueprints_stale; // the parent's must be looked at again

    uint64_t edition; // one more with each change
    // The edition in which a restore last replaced it, or its parent, and so gave the indices other meanings.
    uint64_t restored;

    // Of a cosmetic world: the edition of its parent's that it has, and its own index for each of the parent's.
    uint64_t parent_edition;
    IndexArray layer_of_parents, tag_of_parents, surface_of_parents;
} Catalog;

// With the layer, the contact tag and the surface "default". Shapes' ids count up from `first_shape_id`.
void catalog_init(Catalog *catalog, uint64_t first_shape_id);
void catalog_free(Catalog *catalog);
// All that goes with an authoritative world's edition, which leaves out the library of `shapes`.
void catalog_copy(Catalog *to, const Catalog *from);
size_t catalog_bytes(const Catalog *catalog);

// Takes over what the parent has changed since the last call, except what this world has defined for itself. It keeps
// a surface that the parent destroys. A name for which there is no room becomes "default".
void catalog_inherit(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world);

// Where these add a name or a rule, the caller has checked that there is room.

uint32_t catalog_add_layer(Catalog *catalog, Text name);
void catalog_set_rule(Catalog *catalog, World *world, uint32_t a, uint32_t b, bool collide);

uint32_t catalog_add_contact_tag(Catalog *catalog, Text name);
void catalog_set_tag_rule(Catalog *catalog, World *world, uint32_t a, uint32_t b, TagRule rule);
bool catalog_has_tag_rule(const Catalog *catalog, uint32_t a, uint32_t b);

void catalog_define_shape(Catalog *catalog, Text name, Shape *shape);
// Returns NULL for a name that no shape has.
Shape *catalog_shape(const Catalog *catalog, Text name);

// Adds or changes a surface, and returns its index. Its tags and properties are for the caller to fill.
uint32_t catalog_define_surface(Catalog *catalog, World *world, Text name, Surface surface);
// No collider has it.
void catalog_destroy_surface(Catalog *catalog, uint32_t index);
// Returns NONE for a name that no surface has.
uint32_t catalog_find_surface(const Catalog *catalog, Text name);
// As directory_refuse, but it suggests no destroyed surface.
bool catalog_refuse_surface(const Catalog *catalog, const Directory *more, Text name, const char *field,
                            Refusal *refusal);
// The surfaces' part of catalog_inherit.
void catalog_inherit_surfaces(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world);

// Gives a blueprint its own name, in place of any other that has it. No other thread has seen it yet.
void catalog_define_blueprint(Catalog *catalog, Blueprint *blueprint);
void catalog_forget_blueprint(Catalog *catalog, uint32_t index);
// Lent. Returns NULL for a name that none has, bundled or not.
Blueprint *catalog_blueprint(const Catalog *catalog, Text name);
bool catalog_refuse_blueprint(const Catalog *catalog, const Directory *more, Text name, const char *field,
                              Refusal *refusal);
// The blueprints' parts of catalog_inherit and catalog_free.
void catalog_inherit_blueprints(Catalog *catalog, const Catalog *parent);
void catalog_free_blueprints(Catalog *catalog);

static inline bool catalog_owns_blueprint(const Catalog *catalog, uint32_t index) {
    return catalog->blueprint_names.entries.items[index].value != 0;
}

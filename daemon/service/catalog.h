// What a world's bodies refer to by name: layers, surfaces and shapes. None of the names is ever removed.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/service/directory.h"
#include "daemon/service/library.h"

typedef struct {
    // An entry's index is the engine's index of that layer or surface. A surface's or a shape's value is the edition
    // in which this world last defined it, or 0 if it never did.
    Directory layers, surfaces, shape_names;
    Array(Shape *) named_shapes; // by the index of the name
    Library shapes;
    uint64_t own_rules[WORLD_LAYERS]; // a bit for each pair of layers that `layer.set` has named in this world
    uint64_t edition;                 // one more with each change

    // Of a cosmetic world: the edition of its parent's that it has, and its own index for each of the parent's.
    uint64_t parent_edition;
    IndexArray layer_of_parents, surface_of_parents;
} Catalog;

// With the layer and the surface "default". Shapes' ids count up from `first_shape_id`.
void catalog_init(Catalog *catalog, uint64_t first_shape_id);
void catalog_free(Catalog *catalog);

// The caller has checked that there is room for a new name.
uint32_t catalog_add_layer(Catalog *catalog, Text name);
void catalog_set_rule(Catalog *catalog, World *world, uint32_t a, uint32_t b, bool collide);
void catalog_define_surface(Catalog *catalog, World *world, Text name, Surface surface);
void catalog_define_shape(Catalog *catalog, Text name, Shape *shape);

// Returns NULL for a name that no shape has.
Shape *catalog_shape(const Catalog *catalog, Text name);

// Takes over what the parent has changed since the last call, except what this world has defined for itself.
// A layer or a surface for which there is no room becomes "default".
void catalog_inherit(Catalog *catalog, World *world, const Catalog *parent, const World *parent_world);

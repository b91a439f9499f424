// The shapes that one world's colliders use, fetched once each and kept while any uses them.
#pragma once

#include "clients/view/scene/meshes.h"
#include "daemon/base/map.h"

typedef struct {
    uint64_t id;
    uint32_t users;
    Form form;
    Vec3 size; // these two as in an Instance
    float rounding;
    bool rolls; // it would look the same however it was turned
    Bounds bounds;
    float reach;
    Mesh *mesh;
} Shape;

typedef struct {
    Array(Shape *) list;
    Map by_id;
} Shapes;

// Fetches those that a page of world.describe's bodies needs.
void shapes_fetch(Shapes *shapes, Link *link, const char *world, Datum bodies);
// NULL if it was gone before it could be fetched.
Shape *shapes_find(const Shapes *shapes, uint64_t id);
// For a new epoch. The shapes themselves last while they are used.
void shapes_forget_ids(Shapes *shapes);
void shapes_drop_unused(Shapes *shapes);
void shapes_free(Shapes *shapes);

// Searches that go nearest first, through one tree or through several as if they were one.
#pragma once

#include "daemon/geometry/tree/node.h"

enum { FOREST_TREES = 16 };

typedef struct {
    const Node *const *trees;
    uint32_t count;   // at most FOREST_TREES
    bool keeps_order; // whatever its greatest distance, a search meets leaves in one order; this is slower
} Forest;

// Returns the search's new greatest distance. A negative one ends it.
typedef float ForestVisitor(void *context, uint32_t label, float max_distance);

// Visits, roughly nearest first, each leaf whose bounds the ray enters at or before its greatest distance.
void forest_cast(const Forest *forest, const Ray *ray, ForestVisitor *visit, void *context);
// The same for a box that the ray carries. `around` is relative to the ray's origin.
void forest_sweep(const Forest *forest, const Ray *ray, Bounds around, ForestVisitor *visit, void *context);
// Visits, roughly nearest first, each leaf whose bounds are within the greatest distance of `bounds`.
void forest_near(const Forest *forest, Bounds bounds, float max_distance, ForestVisitor *visit, void *context);

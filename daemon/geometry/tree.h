// A bounding-volume tree of moving boxes, each labelled with an item: an index below 2^27 that the caller chooses.
// What a search finds never depends on the tree's shape, though the order may. Searches may run on many threads.
#pragma once

#include "daemon/base/array.h"
#include "daemon/geometry/cast.h"

typedef struct Tree Tree;

Tree *tree_create(void);
void tree_destroy(Tree *tree);

// Both show in the next search.
void tree_insert(Tree *tree, uint32_t item, Bounds bounds);
void tree_remove(Tree *tree, uint32_t item);

// Gives an item new bounds. Searches must wait for tree_refit, which costs in proportion to what has moved.
void tree_move(Tree *tree, uint32_t item, Bounds bounds);
void tree_refit(Tree *tree);

// Mends what insertions and moves have done to the tree's quality, at a cost in proportion to them.
// Like any other change, it must not run beside a search.
void tree_tidy(Tree *tree);

// Appends each item whose bounds overlap `bounds`.
void tree_search(const Tree *tree, Bounds bounds, IndexArray *items);

// Returns the search's new greatest distance. A negative one ends it.
typedef float TreeRayVisitor(void *context, uint32_t item, float max_distance);

// Visits, roughly nearest first, each item whose bounds the ray enters at or before its greatest distance.
void tree_cast(const Tree *tree, const Ray *ray, TreeRayVisitor *visit, void *context);
// The same for a box that the ray carries. `around` is relative to the ray's origin.
void tree_sweep(const Tree *tree, const Ray *ray, Bounds around, TreeRayVisitor *visit, void *context);
// Visits, roughly nearest first, each item whose bounds are within the greatest distance of `bounds`.
void tree_near(const Tree *tree, Bounds bounds, float max_distance, TreeRayVisitor *visit, void *context);

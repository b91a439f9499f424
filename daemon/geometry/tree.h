// A bounding-volume tree of moving boxes, each labelled with an item: an index below 2^27 that the caller chooses.
// What a search finds never depends on the tree's shape, though the order may. Searches may run on many threads.
#pragma once

#include "daemon/base/array.h"
#include "daemon/geometry/cast.h"

typedef struct Tree Tree;

Tree *tree_create(void);
void tree_destroy(Tree *tree);
// Node for node, into the memory that `to` has; and what that takes.
void tree_copy(Tree *to, const Tree *from);
size_t tree_bytes(const Tree *tree);

// Both show in the next search.
void tree_insert(Tree *tree, uint32_t item, Bounds bounds);
void tree_remove(Tree *tree, uint32_t item);

// Gives an item new bounds. Searches must wait for tree_refit, which costs in proportion to what has moved.
void tree_move(Tree *tree, uint32_t item, Bounds bounds);
void tree_refit(Tree *tree);
// Fetches what a move of the item will change.
void tree_prefetch(const Tree *tree, uint32_t item);

// Mends what insertions and moves have done to the tree's quality, at a cost in proportion to those since the last
// call. What that does not pay for is left to later calls. Like any other change, it must not run beside a search.
void tree_tidy(Tree *tree);

// Gives back the room that tidying has taken, which after a load is far more than it will need again.
void tree_trim(Tree *tree);

// Appends each item whose bounds overlap `bounds`.
void tree_search(const Tree *tree, Bounds bounds, IndexArray *items);

// For the searches in tree/walk.h, whose labels are then items. They last until the tree next changes.
const struct Node *tree_nodes(const Tree *tree);

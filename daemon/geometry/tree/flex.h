// A tree over things that deform, such as a cloth's triangles. Its layout is made once, from their places at rest, and
// is shared. Each user has nodes of its own, and refits them as its points move.
#pragma once

#include "daemon/geometry/tree/node.h"

// A leaf stands for what lies among some points: those of leaf i are points[starts[i]] up to that of leaf i + 1.
// Its label is its number. A node's children come after it.
typedef struct {
    uint32_t *starts, *points;
    uint32_t (*children)[NODE_WIDTH];
    uint32_t leaf_count, node_count;
    float overhang; // how far a leaf can reach past its points' bounds, as a share of their size
} FlexTree;

// Lays out the nodes of a tree that has at least one leaf, each with at least one point.
void flex_lay_out(FlexTree *tree, const Vec3 *rest);
void flex_free(FlexTree *tree);

// The box that a point is in, or will go through.
typedef Span FlexPoint(const void *context, uint32_t point);

// Writes every one of the tree's nodes, and returns their bounds. It is inlined so that `point` can be.
__attribute__((always_inline)) static inline Bounds flex_refit(const FlexTree *tree, Node *nodes, float margin,
                                                               FlexPoint *point, const void *context) {
    for (uint32_t index = tree->node_count; index-- > 0;) {
        Span spans[NODE_WIDTH];
#pragma GCC unroll 4
        for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
            uint32_t child = nodes[index].children[slot] = tree->children[index][slot];
            Span span = SPAN_EMPTY;
            if (!(child & NODE_LEAF)) {
                span = node_span(&nodes[child]);
            } else if (child != NONE) {
                const uint32_t *start = &tree->starts[child & ~NODE_LEAF];
                for (uint32_t i = start[0]; i < start[1]; i++) span = span_union(span, point(context, tree->points[i]));
                Quad pad = (span.high - span.low) * tree->overhang + margin;
                span = (Span){span.low - pad, span.high + pad};
            }
            spans[slot] = span;
        }
        node_set_spans(&nodes[index], spans);
    }
    return span_to_bounds(node_span(nodes));
}

// Which of a node's slots have such a leaf below them, with a bit for each.
typedef struct {
    uint8_t wanted, fresh;
} FlexMarks;

// Returns whether to go on.
typedef bool FlexPairVisitor(void *context, uint32_t leaf_a, uint32_t leaf_b);

typedef struct {
    FlexPairVisitor *visit;
    void *context;
    int64_t work; // how many more nodes it may open, and pairs it may visit
    // By node of each tree, or both NULL. With them, two leaves are visited only if both are wanted and either is
    // fresh.
    const FlexMarks *marks[2];
} FlexPairing;

// Visits each leaf of `a` with each leaf of `b` that overlaps it when moved by some offset within `shift`. Both return
// false if they were stopped, or ran out of work. The order depends on the layouts alone.
bool flex_pair(const Node *a, const Node *b, Bounds shift, FlexPairing *pairing);
// Visits once each two leaves of one tree that overlap.
bool flex_pair_within(const Node *nodes, FlexPairing *pairing);
// Appends the fresh leaves that overlap a box.
void flex_search_fresh(const Node *nodes, const FlexMarks *marks, Bounds bounds, IndexArray *leaves);

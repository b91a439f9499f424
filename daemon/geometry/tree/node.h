// The four-way node that the broad phase's tree and a mesh's tree are both made of. Node 0 is the root.
#pragma once

#include "daemon/geometry/quad.h"
#include "daemon/geometry/tree.h"

// A child is a node's index, or NODE_LEAF plus a label, or NONE.
#define NODE_LEAF 0x80000000U

enum { NODE_WIDTH = 4 };

// Bounds in two registers. The fourth lanes mean nothing.
typedef struct {
    Quad low, high;
} Span;

#define SPAN_EMPTY ((Span){quad_all(INFINITY), quad_all(-INFINITY)})

typedef struct Node {
    Quad planes[6]; // the children's bounds: low x, y, z, then high x, y, z; empty where there is no child
    uint32_t children[NODE_WIDTH];

    // The rest of the second cache line serves a tree that changes.
    uint32_t place : 30; // in its parent: the parent's index times NODE_WIDTH, plus the slot
    uint32_t flaws : 2;  // what waits to be mended, here or below
    uint32_t count : 28, moved_slots : 4;
    float settled_area; // its area, less what moves have added
    float wear;         // how much has changed below since it was built, in moves
} Node;

_Static_assert(sizeof(Node) == 128, "a node is two cache lines");

// Takes the lowest bit out of a set that is not empty, and returns its number.
static inline uint32_t bits_take(uint32_t *bits) {
    uint32_t lowest = (uint32_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static inline Span span_from_bounds(Bounds bounds) {
    return (Span){{bounds.low.x, bounds.low.y, bounds.low.z, 0}, {bounds.high.x, bounds.high.y, bounds.high.z, 0}};
}

static inline Bounds span_to_bounds(Span span) {
    return (Bounds){{span.low[0], span.low[1], span.low[2]}, {span.high[0], span.high[1], span.high[2]}};
}

static inline Span span_union(Span a, Span b) {
    return (Span){quad_min(a.low, b.low), quad_max(a.high, b.high)};
}

// Half the surface area, which goes as the chance that a search meets it.
static inline float span_area(Span span) {
    Quad size = span.high - span.low, faces = size * __builtin_shufflevector(size, size, 1, 2, 0, 0);
    return faces[0] + faces[1] + faces[2];
}

static inline Span node_slot_span(const Node *node, uint32_t slot) {
    const Quad *p = node->planes;
    return (Span){{p[0][slot], p[1][slot], p[2][slot], 0}, {p[3][slot], p[4][slot], p[5][slot], 0}};
}

static inline void node_set_span(Node *node, uint32_t slot, Span span) {
    Quad *p = node->planes;
    p[0][slot] = span.low[0], p[1][slot] = span.low[1], p[2][slot] = span.low[2];
    p[3][slot] = span.high[0], p[4][slot] = span.high[1], p[5][slot] = span.high[2];
}

static inline Span node_span(const Node *node) {
    Quad low[4], high[4];
    const Quad *p = node->planes;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        low[i] = (Quad){p[0][i], p[1][i], p[2][i], p[2][i]};
        high[i] = (Quad){p[3][i], p[4][i], p[5][i], p[5][i]};
    }
    return (Span){quad_min(quad_min(low[0], low[1]), quad_min(low[2], low[3])),
                  quad_max(quad_max(high[0], high[1]), quad_max(high[2], high[3]))};
}

static inline void node_set_spans(Node *node, const Span s[NODE_WIDTH]) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        node->planes[axis] = (Quad){s[0].low[axis], s[1].low[axis], s[2].low[axis], s[3].low[axis]};
        node->planes[axis + 3] = (Quad){s[0].high[axis], s[1].high[axis], s[2].high[axis], s[3].high[axis]};
    }
}

static inline void node_clear(Node *node) {
    Quad far = quad_all(INFINITY);
    *node = (Node){.planes = {far, far, far, -far, -far, -far}, .children = {NONE, NONE, NONE, NONE}};
}

static inline QuadInt node_children(const Node *node) {
    const uint32_t *c = node->children;
    return (QuadInt){(int32_t)c[0], (int32_t)c[1], (int32_t)c[2], (int32_t)c[3]};
}

static inline void node_prefetch(const Node *node) {
    __builtin_prefetch(node->planes);
    __builtin_prefetch(node->children);
}

// A box to search with: each of its planes in all four lanes.
typedef struct {
    Quad planes[6];
} NodeProbe;

static inline NodeProbe node_probe(Bounds b) {
    return (NodeProbe){{quad_all(b.low.x), quad_all(b.low.y), quad_all(b.low.z), quad_all(b.high.x), quad_all(b.high.y),
                        quad_all(b.high.z)}};
}

static inline QuadInt node_overlaps(const Node *node, const NodeProbe *probe) {
    const Quad *a = node->planes, *b = probe->planes;
    return (a[0] <= b[3]) & (a[1] <= b[4]) & (a[2] <= b[5]) & (b[0] <= a[3]) & (b[1] <= a[4]) & (b[2] <= a[5]) &
           (node_children(node) != -1);
}

// As tree_search, with labels for items.
void nodes_search(const Node *nodes, Bounds bounds, IndexArray *labels);

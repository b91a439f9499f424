// Which edges meet at each node. The caller numbers both. An edge has two ends, numbered 2 * edge and 2 * edge + 1,
// and each node keeps its ends in a list, the newest first. A zeroed Graph is empty.
#pragma once

#include "daemon/base/array.h"

typedef struct {
    uint32_t node, next, previous;
} GraphEnd;

typedef struct {
    Array(GraphEnd) ends;
    IndexArray first;
} Graph;

void graph_connect(Graph *graph, uint32_t edge, uint32_t a, uint32_t b);
void graph_disconnect(Graph *graph, uint32_t edge);
// Makes an end the first of its node's.
void graph_bring_forward(Graph *graph, uint32_t end);
void graph_free(Graph *graph);

// The first of a node's ends, or NONE.
static inline uint32_t graph_first(const Graph *graph, uint32_t node) {
    return node < graph->first.count ? graph->first.items[node] : NONE;
}

static inline uint32_t graph_next(const Graph *graph, uint32_t end) {
    return graph->ends.items[end].next;
}

static inline uint32_t graph_edge(uint32_t end) {
    return end / 2;
}

// The node at the other end of the edge.
static inline uint32_t graph_across(const Graph *graph, uint32_t end) {
    return graph->ends.items[end ^ 1].node;
}

// The first end at one of two nodes: the one with fewer edges. Finding it costs only as much as walking that one.
uint32_t graph_first_of_lesser(const Graph *graph, uint32_t a, uint32_t b);

// From `end` onward in its list, the first whose edge joins a and b, or NONE.
uint32_t graph_seek(const Graph *graph, uint32_t end, uint32_t a, uint32_t b);

// NOLINTBEGIN(bugprone-macro-parentheses): `end` is a name
#define GRAPH_EACH(end, graph, node)                                                                                   \
    for (uint32_t end = graph_first(graph, node); end != NONE; end = graph_next(graph, end))

#define GRAPH_EACH_BETWEEN(end, graph, a, b)                                                                           \
    for (uint32_t end = graph_seek(graph, graph_first_of_lesser(graph, a, b), a, b); end != NONE;                      \
         end = graph_seek(graph, graph_next(graph, end), a, b))
// NOLINTEND(bugprone-macro-parentheses)

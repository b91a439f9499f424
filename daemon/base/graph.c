#include "daemon/base/graph.h"

static void attach(Graph *graph, uint32_t end, uint32_t node) {
    while (graph->first.count <= node) array_push(&graph->first, NONE);
    uint32_t next = graph->first.items[node];
    graph->ends.items[end] = (GraphEnd){.node = node, .next = next, .previous = NONE};
    if (next != NONE) graph->ends.items[next].previous = end;
    graph->first.items[node] = end;
}

// The end keeps its `next`, so a walk may disconnect the edge that it stands on.
static void detach(Graph *graph, uint32_t end) {
    GraphEnd gone = graph->ends.items[end];
    if (gone.next != NONE) graph->ends.items[gone.next].previous = gone.previous;
    *(gone.previous == NONE ? &graph->first.items[gone.node] : &graph->ends.items[gone.previous].next) = gone.next;
}

void graph_connect(Graph *graph, uint32_t edge, uint32_t a, uint32_t b) {
    if (graph->ends.count < 2 * edge + 2) array_resize(&graph->ends, 2 * edge + 2);
    attach(graph, 2 * edge, a);
    attach(graph, 2 * edge + 1, b);
}

void graph_disconnect(Graph *graph, uint32_t edge) {
    detach(graph, 2 * edge);
    detach(graph, 2 * edge + 1);
}

void graph_bring_forward(Graph *graph, uint32_t end) {
    detach(graph, end);
    attach(graph, end, graph->ends.items[end].node);
}

void graph_free(Graph *graph) {
    array_free(&graph->ends);
    array_free(&graph->first);
}

uint32_t graph_first_of_lesser(const Graph *graph, uint32_t a, uint32_t b) {
    uint32_t at_a = graph_first(graph, a), at_b = graph_first(graph, b);
    while (at_a != NONE && at_b != NONE) {
        at_a = graph_next(graph, at_a);
        at_b = graph_next(graph, at_b);
    }
    return graph_first(graph, at_a == NONE ? a : b);
}

uint32_t graph_seek(const Graph *graph, uint32_t end, uint32_t a, uint32_t b) {
    while (end != NONE && graph_across(graph, end) != a && graph_across(graph, end) != b) end = graph_next(graph, end);
    return end;
}

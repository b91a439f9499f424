#include "daemon/geometry/tree/node.h"

// A search that fills its queue calls itself for a new one, so no tree is too crowded.
enum { QUEUE_SIZE = 128 };

// Breadth first and without branches: the next node seldom waits on this one, and nothing is mispredicted.
static void search_from(const Node *nodes, uint32_t start, const NodeProbe *shared_probe, IndexArray *labels) {
    const NodeProbe probe = *shared_probe;
    uint32_t queue[QUEUE_SIZE], head = 0, tail = 1;
    queue[0] = start;
    do {
        const Node *node = &nodes[queue[head++ % QUEUE_SIZE]];
        QuadInt hit = node_overlaps(node, &probe), leaf = hit & (node_children(node) < 0), inner = hit ^ leaf;
        array_reserve(labels, labels->count + NODE_WIDTH);
        uint32_t *found = labels->items, count = labels->count;
#pragma GCC unroll 4
        for (int slot = 0; slot < NODE_WIDTH; slot++) {
            uint32_t child = node->children[slot];
            found[count] = child & ~NODE_LEAF;
            count -= (uint32_t)leaf[slot];
            queue[tail % QUEUE_SIZE] = child;
            tail -= (uint32_t)inner[slot];
        }
        labels->count = count;
        while (tail - head > QUEUE_SIZE - NODE_WIDTH) search_from(nodes, queue[--tail % QUEUE_SIZE], &probe, labels);
    } while (head != tail);
}

void nodes_search(const Node *nodes, Bounds bounds, IndexArray *labels) {
    NodeProbe probe = node_probe(bounds);
    search_from(nodes, 0, &probe, labels);
}

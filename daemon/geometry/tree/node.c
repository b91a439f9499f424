#include "daemon/geometry/tree/node.h"

// A walk that fills its queue or its stack calls itself for a new one, so no tree is too deep or too crowded.
enum { QUEUE_SIZE = 128, STACK_SIZE = 64 };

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

// Where a ray crosses one side of a box. Every rounding makes it enter sooner and leave later.
typedef struct {
    Quad origin, inverse;
} Crossing;

typedef struct {
    Crossing entry[3], exit[3];
    uint32_t entry_plane[3], exit_plane[3];
    const Node *nodes;
    TreeRayVisitor *visit;
    void *context;
} Cast;

static inline void aim(Cast *cast, uint32_t axis, double origin, float direction) {
    bool backward = signbit(direction);
    float start = (float)origin, slack = copysignf(fabsf(start) * 0x1p-22F + 1e-30F, direction);
    float inverse = 1 / direction;
    cast->entry[axis] = (Crossing){quad_all(start + slack), quad_all(inverse * (1 - 0x1p-21F))};
    cast->exit[axis] = (Crossing){quad_all(start - slack), quad_all(inverse * (1 + 0x1p-21F))};
    cast->entry_plane[axis] = axis + 3 * backward;
    cast->exit_plane[axis] = axis + 3 * !backward;
}

// A ray that runs within a plane gives 0 times infinity there, which the order of the arguments passes over.
static inline uint32_t cross_children(const Cast *cast, const Node *node, float reach, Quad *distances) {
    Quad enter = quad_all(0), leave = quad_all(reach);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const Crossing *entry = &cast->entry[axis], *exit = &cast->exit[axis];
        enter = quad_max((node->planes[cast->entry_plane[axis]] - entry->origin) * entry->inverse, enter);
        leave = quad_min((node->planes[cast->exit_plane[axis]] - exit->origin) * exit->inverse, leave);
    }
    *distances = enter;
    return quad_bits((enter <= leave) & (node_children(node) != -1));
}

typedef struct {
    uint32_t child;
    float distance;
} Pending;

static float cast_from(const Cast *cast, uint32_t child, float reach) {
    Pending stack[STACK_SIZE];
    uint32_t count = 0;
    for (;;) {
        if (child & NODE_LEAF) {
            reach = cast->visit(cast->context, child & ~NODE_LEAF, reach);
        } else if (count > STACK_SIZE - NODE_WIDTH) {
            reach = cast_from(cast, child, reach);
        } else {
            const Node *node = &cast->nodes[child];
            Quad distances;
            uint32_t slots = cross_children(cast, node, reach, &distances);
            if (slots) {
                uint32_t slot = bits_take(&slots), base = count;
                Pending nearest = {node->children[slot], distances[slot]};
                while (slots) {
                    slot = bits_take(&slots);
                    Pending next = {node->children[slot], distances[slot]};
                    bool nearer = next.distance < nearest.distance;
                    Pending farther = nearer ? nearest : next;
                    nearest = nearer ? next : nearest;
                    if (!(farther.child & NODE_LEAF)) node_prefetch(&cast->nodes[farther.child]);
                    uint32_t at = count++;
                    for (; at > base && stack[at - 1].distance < farther.distance; at--) stack[at] = stack[at - 1];
                    stack[at] = farther;
                }
                child = nearest.child;
                continue;
            }
        }
        do {
            if (count == 0) return reach;
        } while (stack[--count].distance > reach);
        child = stack[count].child;
    }
}

void nodes_cast(const Node *nodes, const Ray *ray, TreeRayVisitor *visit, void *context) {
    Cast cast;
    cast.nodes = nodes, cast.visit = visit, cast.context = context;
    aim(&cast, 0, ray->origin.x, ray->direction.x);
    aim(&cast, 1, ray->origin.y, ray->direction.y);
    aim(&cast, 2, ray->origin.z, ray->direction.z);
    cast_from(&cast, 0, ray->max_distance);
}

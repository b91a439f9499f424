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

// A walk meets the children in order of distance: along a ray, or else from a box.
typedef struct {
    Crossing entry[3], exit[3];
    uint32_t entry_plane[3], exit_plane[3];
    const NodeProbe *box;
    const Node *nodes;
    TreeRayVisitor *visit;
    void *context;
} Cast;

// What travels reaches from `low` to `high` at the start. Its front enters a box, and its back leaves.
static inline void aim(Cast *cast, uint32_t axis, double low, double high, float direction) {
    bool backward = signbit(direction);
    float front = (float)(backward ? low : high), back = (float)(backward ? high : low);
    float slack = copysignf(float_max(fabsf(front), fabsf(back)) * 0x1p-22F + 1e-30F, direction);
    float inverse = 1 / direction;
    cast->entry[axis] = (Crossing){quad_all(front + slack), quad_all(inverse * (1 - 0x1p-21F))};
    cast->exit[axis] = (Crossing){quad_all(back - slack), quad_all(inverse * (1 + 0x1p-21F))};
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

static inline uint32_t near_children(const NodeProbe *box, const Node *node, float reach, Quad *distances) {
    Quad squared = quad_all(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Quad above = node->planes[axis] - box->planes[axis + 3], below = box->planes[axis] - node->planes[axis + 3];
        Quad gap = quad_max(quad_max(above, below), quad_all(0));
        squared += gap * gap;
    }
    *distances = quad_sqrt(squared) * (1 - 0x1p-21F);
    return quad_bits((*distances <= reach) & (node_children(node) != -1));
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
            uint32_t slots = cast->box ? near_children(cast->box, node, reach, &distances)
                                       : cross_children(cast, node, reach, &distances);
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

static inline void travel(const Node *nodes, const Ray *ray, Position low, Position high, TreeRayVisitor *visit,
                          void *context) {
    Cast cast;
    cast.box = NULL, cast.nodes = nodes, cast.visit = visit, cast.context = context;
    aim(&cast, 0, low.x, high.x, ray->direction.x);
    aim(&cast, 1, low.y, high.y, ray->direction.y);
    aim(&cast, 2, low.z, high.z, ray->direction.z);
    cast_from(&cast, 0, ray->max_distance);
}

void nodes_cast(const Node *nodes, const Ray *ray, TreeRayVisitor *visit, void *context) {
    travel(nodes, ray, ray->origin, ray->origin, visit, context);
}

void nodes_sweep(const Node *nodes, const Ray *ray, Bounds around, TreeRayVisitor *visit, void *context) {
    travel(nodes, ray, position_add(ray->origin, around.low), position_add(ray->origin, around.high), visit, context);
}

void nodes_near(const Node *nodes, Bounds bounds, float max_distance, TreeRayVisitor *visit, void *context) {
    NodeProbe box = node_probe(bounds);
    cast_from(&(Cast){.box = &box, .nodes = nodes, .visit = visit, .context = context}, 0, max_distance);
}

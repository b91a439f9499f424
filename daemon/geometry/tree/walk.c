// Choosing a child at each node would mispredict at each node. So a walk first opens a number of nodes, breadth first
// and without branches, and only then takes what they hold in order of distance. A node among those starts a new walk.
#include "daemon/geometry/tree/walk.h"

#include <float.h>
#include <string.h>

enum {
    MOST_OPENED = 32,
    PLACES = MOST_OPENED * NODE_WIDTH, // a power of two
    ABREAST = 2,                       // nodes that are opened together, so that their waits for memory overlap
    KEY_STRIDE = 8,                    // nodes whose keys are searched together
};

_Static_assert(FOREST_TREES *NODE_WIDTH <= 64, "the roots' places are the bits of a word");

// Where a ray crosses one side of a box. Every rounding makes it enter sooner and leave later.
typedef struct {
    Quad origin, inverse;
    size_t plane; // in bytes
} Crossing;

// Distance is along a ray, or else from a box.
typedef struct {
    Crossing entry[3], exit[3];
    NodeProbe box;
    uint32_t most_opened;
    ForestVisitor *visit;
    void *context;
} Walk;

// The children of the opened nodes, each at a place: its node's turn times NODE_WIDTH, plus its slot.
typedef struct {
    // A key is a distance with its place for its lowest bits, so that the least key names the nearest child. It is
    // infinite for a child that is missed or done with.
    union {
        Quad quads[MOST_OPENED + KEY_STRIDE];
        float places[PLACES];
    } keys;
    uint32_t children[PLACES];
    const Node *trees[MOST_OPENED];
    uint32_t opened;
} Front;

// Says which of a node's children are within reach, and how far off they are.
typedef QuadInt Measure(const Walk *walk, const Node *node, float reach, Quad *distances);
// Starts at the same index in each tree. Returns the reach that is left.
typedef float Walker(const Walk *walk, const Node *const *trees, uint32_t count, uint32_t index, float reach);

#define INLINED __attribute__((always_inline)) static inline

// What travels reaches from `low` to `high` at the start. Its front enters a box, and its back leaves.
INLINED void aim(Walk *walk, Position low, Position high, Vec3 direction) {
    Quad lows = {(float)low.x, (float)low.y, (float)low.z, 0}, highs = {(float)high.x, (float)high.y, (float)high.z, 0};
    Quad way = {direction.x, direction.y, direction.z, 1}, inverse = 1 / way;
    Quad slack = quad_max(quad_abs(lows), quad_abs(highs)) * 0x1p-22F + 1e-30F;
    QuadInt backward = (QuadInt)way < 0;
    Quad front = quad_select(backward, lows - slack, highs + slack),
         back = quad_select(backward, highs + slack, lows - slack);
    Quad sooner = inverse * (1 - 0x1p-21F), later = inverse * (1 + 0x1p-21F);
    uint32_t signs = quad_bits(backward);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        size_t flip = (size_t)3 * (signs >> axis & 1);
        walk->entry[axis] = (Crossing){quad_all(front[axis]), quad_all(sooner[axis]), (axis + flip) * sizeof(Quad)};
        walk->exit[axis] = (Crossing){quad_all(back[axis]), quad_all(later[axis]), (axis + 3 - flip) * sizeof(Quad)};
    }
}

static inline Quad cross_side(const Crossing *side, const Node *node) {
    return (*(const Quad *)((const char *)node->planes + side->plane) - side->origin) * side->inverse;
}

// A ray that runs within a plane gives 0 times infinity there, which the order of the arguments passes over.
static inline QuadInt cross_children(const Walk *walk, const Node *node, float reach, Quad *distances) {
    Quad enter = quad_all(0), leave = quad_all(reach);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        enter = quad_max(cross_side(&walk->entry[axis], node), enter);
        leave = quad_min(cross_side(&walk->exit[axis], node), leave);
    }
    *distances = enter;
    return enter <= leave;
}

static inline QuadInt near_children(const Walk *walk, const Node *node, float reach, Quad *distances) {
    const NodeProbe *box = &walk->box;
    Quad squared = quad_all(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Quad above = node->planes[axis] - box->planes[axis + 3], below = box->planes[axis] - node->planes[axis + 3];
        Quad gap = quad_max(quad_max(above, below), quad_all(0));
        squared += gap * gap;
    }
    *distances = quad_min(quad_sqrt(squared) * (1 - 0x1p-21F), quad_all(FLT_MAX));
    return *distances <= reach;
}

// Returns a bit for each child that is a node within reach.
INLINED uint64_t open_node(const Walk *walk, Measure *measure, Front *front, uint32_t turn, const Node *tree,
                           uint32_t index, float reach) {
    Quad distances;
    QuadInt children = node_children(&tree[index]), hit = measure(walk, &tree[index], reach, &distances);
    QuadInt keys = ((QuadInt)distances & -PLACES) | ((QuadInt){0, 1, 2, 3} + (int32_t)(NODE_WIDTH * turn));
    front->keys.quads[turn] = quad_select(hit & (children != -1), (Quad)keys, quad_all(INFINITY));
    memcpy(&front->children[(size_t)NODE_WIDTH * turn], &children, sizeof children);
    front->trees[turn] = tree;
    return quad_bits(hit & (children >= 0));
}

INLINED uint64_t open_place(const Walk *walk, Measure *measure, Front *front, uint32_t turn, uint32_t place,
                            float reach) {
    return open_node(walk, measure, front, turn, front->trees[place / NODE_WIDTH], front->children[place], reach);
}

INLINED void open_nodes(const Walk *walk, Measure *measure, Front *front, const Node *const *trees, uint32_t count,
                        uint32_t index, float reach) {
    uint64_t waiting = 0; // a bit for each of the 64 places from `base` on that has a node to open
    uint32_t turn = 0, base = 0;
    for (; turn < count; turn++)
        waiting |= open_node(walk, measure, front, turn, trees[turn], index, reach) << NODE_WIDTH * turn;
    while (waiting && turn + ABREAST <= walk->most_opened && NODE_WIDTH * (turn + ABREAST) <= base + 64) {
        // A node that waits alone is opened twice, and the second turn is taken back.
        uint64_t rest = waiting & (waiting - 1), is_pair = -(uint64_t)(rest != 0);
        uint32_t first = base + (uint32_t)__builtin_ctzll(waiting);
        uint32_t second = base + (uint32_t)__builtin_ctzll(rest | (waiting & ~is_pair));
        uint64_t found = open_place(walk, measure, front, turn, first, reach);
        found |= (open_place(walk, measure, front, turn + 1, second, reach) & is_pair) << NODE_WIDTH;
        front->keys.places[first] = front->keys.places[second] = INFINITY;
        waiting = (rest & (rest - 1)) >> (first - base) | found << (NODE_WIDTH * turn - first);
        base = first;
        turn += 1 + (is_pair & 1);
    }
#pragma GCC unroll 8
    for (uint32_t i = 0; i < KEY_STRIDE; i++) front->keys.quads[turn + i] = quad_all(INFINITY);
    front->opened = turn;
}

// Returns the place of the nearest child, and gives its distance, rounded down.
static inline uint32_t find_nearest(const Front *front, float *distance) {
    Quad least = quad_all(INFINITY);
    for (const Quad *k = front->keys.quads; k < front->keys.quads + front->opened; k += KEY_STRIDE)
        least = quad_min(least, quad_min(quad_min(quad_min(k[0], k[1]), quad_min(k[2], k[3])),
                                         quad_min(quad_min(k[4], k[5]), quad_min(k[6], k[7]))));
    QuadInt key = (QuadInt)quad_all(quad_least(least));
    *distance = ((Quad)(key & -PLACES))[0];
    return (uint32_t)key[0] % PLACES;
}

INLINED float walk_from(const Walk *walk, Measure *measure, Walker *again, const Node *const *trees, uint32_t count,
                        uint32_t index, float reach) {
    Front front;
    open_nodes(walk, measure, &front, trees, count, index, float_min(reach, FLT_MAX));
    for (;;) {
        float distance;
        uint32_t place = find_nearest(&front, &distance);
        if (distance > float_min(reach, FLT_MAX)) return reach;
        front.keys.places[place] = INFINITY;
        uint32_t child = front.children[place];
        reach = child & NODE_LEAF ? walk->visit(walk->context, child & ~NODE_LEAF, reach)
                                  : again(walk, &front.trees[place / NODE_WIDTH], 1, child, reach);
    }
}

static float walk_along(const Walk *walk, const Node *const *trees, uint32_t count, uint32_t index, float reach) {
    return walk_from(walk, cross_children, walk_along, trees, count, index, reach);
}

static float walk_around(const Walk *walk, const Node *const *trees, uint32_t count, uint32_t index, float reach) {
    return walk_from(walk, near_children, walk_around, trees, count, index, reach);
}

// Which nodes are opened together depends on the reach, and so then does the order.
static inline void begin(Walk *walk, const Forest *forest, ForestVisitor *visit, void *context) {
    walk->most_opened = forest->keeps_order ? 0 : MOST_OPENED;
    walk->visit = visit;
    walk->context = context;
}

INLINED void travel(const Forest *forest, const Ray *ray, Position low, Position high, ForestVisitor *visit,
                    void *context) {
    Walk walk;
    begin(&walk, forest, visit, context);
    aim(&walk, low, high, ray->direction);
    walk_along(&walk, forest->trees, forest->count, 0, ray->max_distance);
}

void forest_cast(const Forest *forest, const Ray *ray, ForestVisitor *visit, void *context) {
    travel(forest, ray, ray->origin, ray->origin, visit, context);
}

void forest_sweep(const Forest *forest, const Ray *ray, Bounds around, ForestVisitor *visit, void *context) {
    travel(forest, ray, position_add(ray->origin, around.low), position_add(ray->origin, around.high), visit, context);
}

void forest_near(const Forest *forest, Bounds bounds, float max_distance, ForestVisitor *visit, void *context) {
    Walk walk;
    begin(&walk, forest, visit, context);
    walk.box = node_probe(bounds);
    walk_around(&walk, forest->trees, forest->count, 0, max_distance);
}

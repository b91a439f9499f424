#include "daemon/geometry/tree/flex.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/tree/split.h"

static uint32_t add_node(IndexArray *children, const Bunch *bunch) {
    uint32_t first = children->count;
    array_resize(children, first + NODE_WIDTH);
    Bunch parts[NODE_WIDTH];
    uint32_t count = bunch_split(bunch, 1, parts);
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        uint32_t child = NONE;
        if (slot < count)
            child =
                parts[slot].count == 1 ? NODE_LEAF | piece_label(parts[slot].pieces) : add_node(children, &parts[slot]);
        children->items[first + slot] = child;
    }
    return first / NODE_WIDTH;
}

void flex_lay_out(FlexTree *tree, const Vec3 *rest) {
    Piece *pieces = memory_allocate(tree->leaf_count, sizeof *pieces);
    for (uint32_t leaf = 0; leaf < tree->leaf_count; leaf++) {
        Bounds bounds = BOUNDS_EMPTY;
        for (uint32_t i = tree->starts[leaf]; i < tree->starts[leaf + 1]; i++)
            bounds = bounds_union(bounds, (Bounds){rest[tree->points[i]], rest[tree->points[i]]});
        // What is straight at rest would have no area to go by, and will not stay straight.
        bounds = bounds_grow(bounds, vec_length(vec_sub(bounds.high, bounds.low)) / 4);
        pieces[leaf] = piece_make(span_from_bounds(bounds), leaf);
    }
    IndexArray children = {0};
    Bunch all = bunch_make(pieces, tree->leaf_count);
    add_node(&children, &all);
    tree->node_count = children.count / NODE_WIDTH;
    tree->children = array_finish(&children);
    free(pieces);
}

void flex_free(FlexTree *tree) {
    free(tree->starts);
    free(tree->points);
    free(tree->children);
}

typedef struct {
    const Node *nodes[2];
    Span shifts[2]; // from each tree's frame to the other's
    FlexPairing *pairing;
} Descent;

static inline FlexMarks node_marks(const Descent *descent, uint32_t tree, uint32_t node) {
    const FlexMarks *marks = descent->pairing->marks[tree];
    return marks ? marks[node] : (FlexMarks){UINT8_MAX, UINT8_MAX};
}

// The slots of a node of the other tree that a slot of this one is to be paired with.
static inline uint32_t slots_under(const Descent *descent, uint32_t tree, uint32_t node, uint32_t slot,
                                   uint32_t other) {
    FlexMarks marks = node_marks(descent, !tree, other);
    uint32_t allowed = marks.wanted & (node_marks(descent, tree, node).fresh >> slot & 1 ? UINT8_MAX : marks.fresh);
    Span span = node_slot_span(&descent->nodes[tree][node], slot), shift = descent->shifts[tree];
    NodeProbe probe = node_probe(span_to_bounds((Span){span.low + shift.low, span.high + shift.high}));
    return allowed & quad_bits(node_overlaps(&descent->nodes[!tree][other], &probe));
}

static bool pair_nodes(const Descent *descent, uint32_t a, uint32_t b);

// For two slots that overlap. A leaf stays while the other side goes down.
static bool pair_slots(const Descent *descent, uint32_t a, uint32_t slot_a, uint32_t b, uint32_t slot_b) {
    FlexPairing *pairing = descent->pairing;
    if (--pairing->work < 0) return false;
    uint32_t child_a = descent->nodes[0][a].children[slot_a], child_b = descent->nodes[1][b].children[slot_b];
    if (child_a & child_b & NODE_LEAF)
        return pairing->visit(pairing->context, child_a & ~NODE_LEAF, child_b & ~NODE_LEAF);
    if (child_a & NODE_LEAF) {
        for (uint32_t slots = slots_under(descent, 0, a, slot_a, child_b); slots;)
            if (!pair_slots(descent, a, slot_a, child_b, bits_take(&slots))) return false;
        return true;
    }
    if (child_b & NODE_LEAF) {
        for (uint32_t slots = slots_under(descent, 1, b, slot_b, child_a); slots;)
            if (!pair_slots(descent, child_a, bits_take(&slots), b, slot_b)) return false;
        return true;
    }
    return pair_nodes(descent, child_a, child_b);
}

static inline uint32_t wanted_slots(const Descent *descent, uint32_t node) {
    return node_marks(descent, 0, node).wanted & quad_bits(node_children(&descent->nodes[0][node]) != -1);
}

static bool pair_nodes(const Descent *descent, uint32_t a, uint32_t b) {
    for (uint32_t own = wanted_slots(descent, a); own;) {
        uint32_t slot = bits_take(&own);
        for (uint32_t slots = slots_under(descent, 0, a, slot, b); slots;)
            if (!pair_slots(descent, a, slot, b, bits_take(&slots))) return false;
    }
    return true;
}

bool flex_pair(const Node *a, const Node *b, Bounds shift, FlexPairing *pairing) {
    Span span = span_from_bounds(shift);
    return pair_nodes(&(Descent){{a, b}, {{-span.high, -span.low}, span}, pairing}, 0, 0);
}

static bool pair_within(const Descent *descent, uint32_t node) {
    for (uint32_t own = wanted_slots(descent, node); own;) {
        uint32_t slot = bits_take(&own), child = descent->nodes[0][node].children[slot];
        bool is_fresh = node_marks(descent, 0, node).fresh >> slot & 1;
        if (is_fresh && !(child & NODE_LEAF) && !pair_within(descent, child)) return false;
        for (uint32_t slots = slots_under(descent, 0, node, slot, node) & own; slots;)
            if (!pair_slots(descent, node, slot, node, bits_take(&slots))) return false;
    }
    return true;
}

bool flex_pair_within(const Node *nodes, FlexPairing *pairing) {
    return pair_within(&(Descent){{nodes, nodes}, .pairing = pairing}, 0);
}

static void search_fresh(const Node *nodes, const FlexMarks *marks, uint32_t node, const NodeProbe *probe,
                         IndexArray *leaves) {
    for (uint32_t slots = marks[node].fresh & quad_bits(node_overlaps(&nodes[node], probe)); slots;) {
        uint32_t child = nodes[node].children[bits_take(&slots)];
        if (child & NODE_LEAF)
            array_push(leaves, child & ~NODE_LEAF);
        else
            search_fresh(nodes, marks, child, probe, leaves);
    }
}

void flex_search_fresh(const Node *nodes, const FlexMarks *marks, Bounds bounds, IndexArray *leaves) {
    NodeProbe probe = node_probe(bounds);
    search_fresh(nodes, marks, 0, &probe, leaves);
}

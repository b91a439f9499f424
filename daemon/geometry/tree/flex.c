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
    const Node *a, *b;
    Span shift;
    FlexPairing *pairing;
} Descent;

// The slots of a node that a box overlaps.
static inline uint32_t slots_under(const Node *node, Span span) {
    NodeProbe probe = node_probe(span_to_bounds(span));
    return quad_bits(node_overlaps(node, &probe));
}

// A box of one tree, in the other's frame.
static inline Span seen_by_b(const Descent *descent, Span span) {
    return (Span){span.low - descent->shift.high, span.high - descent->shift.low};
}

static inline Span seen_by_a(const Descent *descent, Span span) {
    return (Span){span.low + descent->shift.low, span.high + descent->shift.high};
}

static bool pair_nodes(const Descent *descent, uint32_t a, uint32_t b);

// For two slots that overlap. A leaf stays while the other side goes down.
static bool pair_slots(const Descent *descent, const Node *a, uint32_t slot_a, const Node *b, uint32_t slot_b) {
    FlexPairing *pairing = descent->pairing;
    if (--pairing->work < 0) return false;
    uint32_t child_a = a->children[slot_a], child_b = b->children[slot_b];
    if (child_a & child_b & NODE_LEAF)
        return pairing->visit(pairing->context, child_a & ~NODE_LEAF, child_b & ~NODE_LEAF);
    if (child_a & NODE_LEAF) {
        const Node *below = &descent->b[child_b];
        for (uint32_t slots = slots_under(below, seen_by_b(descent, node_slot_span(a, slot_a))); slots;)
            if (!pair_slots(descent, a, slot_a, below, bits_take(&slots))) return false;
        return true;
    }
    if (child_b & NODE_LEAF) {
        const Node *below = &descent->a[child_a];
        for (uint32_t slots = slots_under(below, seen_by_a(descent, node_slot_span(b, slot_b))); slots;)
            if (!pair_slots(descent, below, bits_take(&slots), b, slot_b)) return false;
        return true;
    }
    return pair_nodes(descent, child_a, child_b);
}

static bool pair_nodes(const Descent *descent, uint32_t a, uint32_t b) {
    const Node *node_a = &descent->a[a], *node_b = &descent->b[b];
    for (uint32_t slot = 0; slot < NODE_WIDTH && node_a->children[slot] != NONE; slot++)
        for (uint32_t slots = slots_under(node_b, seen_by_b(descent, node_slot_span(node_a, slot))); slots;)
            if (!pair_slots(descent, node_a, slot, node_b, bits_take(&slots))) return false;
    return true;
}

bool flex_pair(const Node *a, const Node *b, Bounds shift, FlexPairing *pairing) {
    return pair_nodes(&(Descent){a, b, span_from_bounds(shift), pairing}, 0, 0);
}

static bool pair_within(const Descent *descent, const Node *node) {
    for (uint32_t slot = 0; slot < NODE_WIDTH && node->children[slot] != NONE; slot++) {
        uint32_t child = node->children[slot];
        if (!(child & NODE_LEAF) && !pair_within(descent, &descent->a[child])) return false;
        for (uint32_t slots = slots_under(node, node_slot_span(node, slot)) & ~1U << slot; slots;)
            if (!pair_slots(descent, node, slot, node, bits_take(&slots))) return false;
    }
    return true;
}

bool flex_pair_within(const Node *nodes, FlexPairing *pairing) {
    return pair_within(&(Descent){nodes, nodes, .pairing = pairing}, nodes);
}

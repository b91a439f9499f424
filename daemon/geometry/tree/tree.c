// A move only refits the nodes above it. Two repairs keep the tree good, each at a cost that follows the changes:
// what has moved within a node that it stretched is taken out and put back, which suits a few travellers among many;
// and a subtree in which much has changed is built again, which suits a crowd. One that is too large for the changes
// to pay for has only its top built again, over whole subtrees, and the rest follows in later tidyings.
#include "daemon/geometry/tree.h"

#include "daemon/base/copy.h"
#include "daemon/base/prefetch.h"
#include "daemon/geometry/tree/split.h"

// Wear is counted in moves. A subtree is worn out by this many for each item in it.
#define WEAR_LIMIT 48.0F
#define HALF_WORN 0.5F
#define INSERTION_WEAR 96.0F
#define STRAY_WEAR 48.0F
#define RETURN_WEAR 24.0F // of a stray that is put back
// The growth in a node's area at which the items that move in it are strays.
#define STRETCH_LIMIT 1.3F

enum {
    CROWD_SHARE = 16,       // moves wear a subtree only while one in this many of its items is moving
    LEAST_REBUILT = 16,     // smaller subtrees have too little to gain
    LEAST_ALLOWANCE = 1024, // the pieces that may be rebuilt at once, however little has changed
    ALLOWANCE_PER_CHANGE = 8,
};

// A coarse node was built over whole subtrees, which overlap more than they need to. It counts as half worn.
typedef enum { WORN = 1, COARSE = 2 } Flaw;

// Marks the place of an item that is waiting to be put back.
#define STRAY 0x80000000U
// Marks the label of a piece that is a whole subtree.
#define SUBTREE 0x08000000U

struct Tree {
    Array(Node) nodes;
    IndexArray free_nodes;
    IndexArray places; // of each item, as Node.place
    IndexArray strays;
    uint32_t changes; // since the last tidying

    IndexArray moved;    // scratch for a refit
    Array(Piece) pieces; // scratch for the repairs
};

Tree *tree_create(void) {
    Tree *tree = memory_allocate(1, sizeof *tree);
    array_resize(&tree->nodes, 1);
    node_clear(tree->nodes.items);
    return tree;
}

void tree_destroy(Tree *tree) {
    if (!tree) return;
    array_free(&tree->nodes);
    array_free(&tree->free_nodes);
    array_free(&tree->places);
    array_free(&tree->strays);
    array_free(&tree->moved);
    array_free(&tree->pieces);
    free(tree);
}

void tree_copy(Tree *to, const Tree *from) {
    array_copy(&to->nodes, &from->nodes);
    array_copy(&to->free_nodes, &from->free_nodes);
    array_copy(&to->places, &from->places);
    array_copy(&to->strays, &from->strays);
    array_copy(&to->moved, &from->moved);
    to->changes = from->changes;
}

size_t tree_bytes(const Tree *tree) {
    return array_bytes(&tree->nodes) + array_bytes(&tree->free_nodes) + array_bytes(&tree->places);
}

static Node *node_at(const Tree *tree, uint32_t index) {
    return &tree->nodes.items[index];
}

static uint32_t parent_of(const Tree *tree, uint32_t index) {
    return node_at(tree, index)->place / NODE_WIDTH;
}

static uint32_t take_node(Tree *tree) {
    if (tree->free_nodes.count) return array_pop(&tree->free_nodes);
    array_reserve(&tree->nodes, tree->nodes.count + 1);
    return tree->nodes.count++;
}

static inline void attach(Tree *tree, uint32_t place, uint32_t child, Span span) {
    Node *node = node_at(tree, place / NODE_WIDTH);
    node->children[place % NODE_WIDTH] = child;
    node_set_span(node, place % NODE_WIDTH, span);
    if (child & NODE_LEAF)
        tree->places.items[child & ~NODE_LEAF] = place;
    else
        node_at(tree, child)->place = place;
}

static bool is_worn(const Node *node, float share) {
    return node->count >= LEAST_REBUILT && node->wear >= share * WEAR_LIMIT * (float)node->count;
}

static void report_flaw(Tree *tree, Node *node, Flaw flaw) {
    // The root is its own parent.
    for (; !(node->flaws & flaw); node = node_at(tree, node->place / NODE_WIDTH)) node->flaws |= flaw;
}

static void add_wear(Tree *tree, uint32_t index, float wear) {
    Node *node = node_at(tree, index);
    node->wear += wear;
    if (is_worn(node, 1)) report_flaw(tree, node, WORN);
}

// Rebuilding

static Piece piece_at(const Node *node, uint32_t slot) {
    uint32_t child = node->children[slot];
    return piece_make(node_slot_span(node, slot), child & NODE_LEAF ? child & ~NODE_LEAF : child | SUBTREE);
}

static uint32_t child_of(const Piece *piece) {
    uint32_t label = piece_label(piece);
    return label & SUBTREE ? label & ~SUBTREE : label | NODE_LEAF;
}

static void dismantle(Tree *tree, uint32_t index) {
    const Node *node = node_at(tree, index);
    for (uint32_t slot = NODE_WIDTH; slot-- > 0;) {
        uint32_t child = node->children[slot];
        if (child == NONE) continue;
        if (child & NODE_LEAF) {
            tree->pieces.items[tree->pieces.count++] = piece_at(node, slot);
        } else {
            dismantle(tree, child);
            array_push(&tree->free_nodes, child);
        }
    }
}

static void add_children(Tree *tree, const Node *node) {
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++)
        if (node->children[slot] != NONE) tree->pieces.items[tree->pieces.count++] = piece_at(node, slot);
}

typedef enum { BY_COUNT, BY_AREA } Size;

// Replaces the subtrees among the pieces with their children, roughly the largest first, while there is room.
static void open_largest(Tree *tree, const Node *top, Size size, uint32_t first, uint32_t end) {
    float large = size == BY_AREA ? span_area(node_span(top)) : (float)top->count;
    for (uint32_t halvings = split_levels(top->count); halvings > 0; halvings--) {
        large /= 2;
        for (uint32_t i = first; i < tree->pieces.count;) {
            if (tree->pieces.count + NODE_WIDTH > end) return;
            const Piece *piece = &tree->pieces.items[i];
            uint32_t child = child_of(piece);
            if (child & NODE_LEAF ||
                (size == BY_AREA ? span_area(*piece) : (float)node_at(tree, child)->count) <= large) {
                i++;
                continue;
            }
            array_remove(&tree->pieces, i);
            add_children(tree, node_at(tree, child));
            array_push(&tree->free_nodes, child);
        }
    }
}

// Opening the subtrees that hold the most bounds the height, and opening the widest frees what is out of place.
static void dismantle_top(Tree *tree, uint32_t index, uint32_t most) {
    const Node *top = node_at(tree, index);
    uint32_t first = tree->pieces.count;
    add_children(tree, top);
    open_largest(tree, top, BY_COUNT, first, first + most / 2);
    open_largest(tree, top, BY_AREA, first, first + most);
}

static void build(Tree *tree, uint32_t index, const Bunch *bunch) {
    node_clear(node_at(tree, index));
    uint32_t items = 0, flaws = 0;
    Bunch parts[NODE_WIDTH];
    uint32_t count = bunch_split(bunch, 1, parts);
    for (uint32_t slot = 0; slot < count; slot++) {
        const Bunch *part = &parts[slot];
        uint32_t child = part->count == 1 ? child_of(part->pieces) : take_node(tree);
        if (part->count > 1) build(tree, child, part);
        attach(tree, index * NODE_WIDTH + slot, child, part->span);
        items += child & NODE_LEAF ? 1 : node_at(tree, child)->count;
        flaws |= child & NODE_LEAF ? 0 : node_at(tree, child)->flaws;
    }
    Node *node = node_at(tree, index);
    node->count = items;
    node->flaws = flaws;
    node->settled_area = span_area(bunch->span);
    if (items == bunch->count) return;
    node->flaws |= COARSE;
    node->wear = HALF_WORN * WEAR_LIMIT * (float)items;
}

// Builds only the top of a subtree with more than `most` items. Returns how many pieces it took.
static uint32_t rebuild(Tree *tree, uint32_t index, uint32_t most) {
    uint32_t place = node_at(tree, index)->place, first = tree->pieces.count, count = node_at(tree, index)->count;
    array_reserve(&tree->pieces, first + (count > most ? most : count));
    if (count > most) {
        dismantle_top(tree, index, most);
    } else {
        dismantle(tree, index);
        if (index == 0) tree->nodes.count = 1, tree->free_nodes.count = 0;
    }
    Bunch all = bunch_make(tree->pieces.items + first, tree->pieces.count - first);
    build(tree, index, &all);
    node_at(tree, index)->place = place;
    node_at(tree, index)->wear = 0;
    if (count > most) report_flaw(tree, node_at(tree, place / NODE_WIDTH), COARSE);
    tree->pieces.count = first;
    return all.count;
}

// Insertion and removal

typedef struct {
    uint32_t slot;
    bool descend;
} Choice;

// The slot where a new box adds the least area. A free one adds none, and pairing with a child adds a node.
static inline Choice choose_slot(const Node *node, Span span, float own_area) {
    const Quad *p = node->planes;
    Quad size[3], joined[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = p[axis + 3] - p[axis];
        joined[axis] = quad_max(p[axis + 3], quad_all(span.high[axis])) - quad_min(p[axis], quad_all(span.low[axis]));
    }
    Quad area = size[0] * size[1] + size[2] * (size[0] + size[1]);
    Quad paired = joined[0] * joined[1] + joined[2] * (joined[0] + joined[1]);
    QuadInt children = node_children(node), descend = (children >= 0) & ~(area + area < own_area);
    // Of two children that both hold the box already, the smaller wins.
    Quad cost = quad_select(descend, paired - area * 0.999F + own_area, paired);
    cost = quad_select(children == -1, quad_all(-1), cost);
    uint32_t slot = quad_find(cost, quad_least(cost));
    return (Choice){slot, descend[slot]};
}

// Puts a new node in a child's place, with the child in its first slot.
static uint32_t push_down(Tree *tree, uint32_t place, Span newcomer) {
    uint32_t index = take_node(tree);
    Node *node = node_at(tree, index), *parent = node_at(tree, place / NODE_WIDTH);
    uint32_t child = parent->children[place % NODE_WIDTH];
    Span span = node_slot_span(parent, place % NODE_WIDTH), both = span_union(span, newcomer);
    node_clear(node);
    node->count = 2;
    node->settled_area = span_area(both);
    attach(tree, index * NODE_WIDTH, child, span);
    attach(tree, place, index, both);
    if (child & NODE_LEAF) return index;
    // A whole subtree is now a level deeper, which must not happen many times over without a rebuild.
    const Node *below = node_at(tree, child);
    node->count = below->count + 1;
    node->flaws = below->flaws;
    add_wear(tree, index, below->wear + WEAR_LIMIT / 8 * (float)below->count);
    return index;
}

// Insertions in sorted order grow one long branch. Rebuilding the lowest subtree that is far too tall for its size,
// or its top, keeps the height logarithmic, as in Galperin and Rivest's scapegoat trees.
static void limit_height(Tree *tree, uint32_t index) {
    for (uint32_t height = 1;; height++, index = parent_of(tree, index)) {
        if (height > 2 * split_levels(node_at(tree, index)->count)) {
            rebuild(tree, index, LEAST_ALLOWANCE);
            return;
        }
        if (index == 0) return;
    }
}

static void place_item(Tree *tree, uint32_t item, Span span, float wear) {
    float own_area = span_area(span);
    Node *root = node_at(tree, 0);
    root->settled_area = span_area(span_union(node_span(root), span));
    uint32_t index = 0, depth = 1, place = 0;
    for (;; depth++) {
        Node *node = node_at(tree, index);
        node->count++;
        add_wear(tree, index, wear);
        Choice choice = choose_slot(node, span, own_area);
        place = index * NODE_WIDTH + choice.slot;
        if (!choice.descend) break;
        Span before = node_slot_span(node, choice.slot), after = span_union(before, span);
        node_set_span(node, choice.slot, after);
        index = node->children[choice.slot];
        node_at(tree, index)->settled_area += span_area(after) - span_area(before);
    }
    if (node_at(tree, index)->children[place % NODE_WIDTH] != NONE)
        place = push_down(tree, place, span) * NODE_WIDTH + 1;
    attach(tree, place, NODE_LEAF | item, span);
    if (depth >= 2 * split_levels(node_at(tree, 0)->count)) limit_height(tree, place / NODE_WIDTH);
}

static bool spans_equal(Span a, Span b) {
    return (quad_bits((a.low == b.low) & (a.high == b.high)) & 7) == 7;
}

static void take_out(Tree *tree, uint32_t item) {
    uint32_t place = tree->places.items[item] & ~STRAY, index = place / NODE_WIDTH;
    tree->places.items[item] = 0;
    Node *node = node_at(tree, index);
    node->children[place % NODE_WIDTH] = NONE;
    node_set_span(node, place % NODE_WIDTH, SPAN_EMPTY);
    uint32_t others = quad_bits(node_children(node) != -1), slot = others ? bits_take(&others) : 0;
    if (index != 0 && others == 0) {
        attach(tree, node->place, node->children[slot], node_slot_span(node, slot));
        array_push(&tree->free_nodes, index);
        index = parent_of(tree, index);
    }
    for (bool shrinking = true;; index = parent_of(tree, index)) {
        node = node_at(tree, index);
        node->count--;
        if (index == 0) return;
        if (!shrinking) continue;
        Node *parent = node_at(tree, node->place / NODE_WIDTH);
        Span span = node_span(node);
        shrinking = !spans_equal(span, node_slot_span(parent, node->place % NODE_WIDTH));
        node_set_span(parent, node->place % NODE_WIDTH, span);
        node->settled_area = float_min(node->settled_area, span_area(span));
    }
}

void tree_insert(Tree *tree, uint32_t item, Bounds bounds) {
    tree_refit(tree);
    if (item >= tree->places.count) array_resize(&tree->places, item + 1);
    place_item(tree, item, span_from_bounds(bounds), INSERTION_WEAR);
    tree->changes++;
}

void tree_remove(Tree *tree, uint32_t item) {
    tree_refit(tree);
    take_out(tree, item);
}

// Moving

void tree_prefetch(const Tree *tree, uint32_t item) {
    prefetch_to_write(node_at(tree, (tree->places.items[item] & ~STRAY) / NODE_WIDTH), sizeof(Node));
}

void tree_move(Tree *tree, uint32_t item, Bounds bounds) {
    uint32_t place = tree->places.items[item] & ~STRAY;
    node_set_span(node_at(tree, place / NODE_WIDTH), place % NODE_WIDTH, span_from_bounds(bounds));
    tree->changes++;
    for (;;) {
        Node *node = node_at(tree, place / NODE_WIDTH);
        bool known = node->moved_slots;
        node->moved_slots |= 1U << place % NODE_WIDTH;
        if (known || place < NODE_WIDTH) return;
        place = node->place;
    }
}

static void mark_strays(Tree *tree, uint32_t first_moved) {
    for (uint32_t i = first_moved; i < tree->moved.count; i++) {
        uint32_t item = tree->moved.items[i];
        if (tree->places.items[item] & STRAY) continue;
        tree->places.items[item] |= STRAY;
        array_push(&tree->strays, item);
    }
}

static Span refit(Tree *tree, uint32_t index) {
    Node *node = node_at(tree, index);
    uint32_t first_moved = tree->moved.count, first_stray = tree->strays.count;
    for (uint32_t slots = node->moved_slots; slots;) {
        uint32_t slot = bits_take(&slots), child = node->children[slot];
        if (child & NODE_LEAF)
            array_push(&tree->moved, child & ~NODE_LEAF);
        else
            node_set_span(node, slot, refit(tree, child));
    }
    node->moved_slots = 0;
    Span span = node_span(node);
    float area = span_area(span);
    if (area > STRETCH_LIMIT * node->settled_area) {
        mark_strays(tree, first_moved);
        node->settled_area = area;
    }
    uint32_t moves = tree->moved.count - first_moved, strays = tree->strays.count - first_stray;
    if (node->count >= LEAST_REBUILT && moves * CROWD_SHARE >= node->count)
        add_wear(tree, index, (float)moves + STRAY_WEAR * (float)strays);
    return span;
}

void tree_refit(Tree *tree) {
    if (!node_at(tree, 0)->moved_slots) return;
    tree->moved.count = 0;
    refit(tree, 0);
}

// Tidying

// No rebuild is of more pieces than the allowance, and none starts once that is spent.
typedef struct {
    uint32_t allowance, spent;
} Budget;

// A subtree that is half worn is rebuilt along with the worn one inside it, or it would soon undo that work.
// Returns whether any of the flaw is left for later.
static bool mend(Tree *tree, uint32_t index, Flaw flaw, Budget *budget) {
    if (!(node_at(tree, index)->flaws & flaw)) return false;
    if (budget->spent >= budget->allowance) return true;
    if (is_worn(node_at(tree, index), HALF_WORN)) budget->spent += rebuild(tree, index, budget->allowance);
    bool left = false;
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        uint32_t child = node_at(tree, index)->children[slot];
        if (!(child & NODE_LEAF)) left |= mend(tree, child, flaw, budget);
    }
    if (!left) node_at(tree, index)->flaws &= ~flaw;
    return left;
}

// All come out before any goes back, so that those that travel together do not draw each other to their old branch.
static void put_back_strays(Tree *tree) {
    for (uint32_t i = 0; i < tree->strays.count; i++) {
        uint32_t item = tree->strays.items[i], place = tree->places.items[item];
        if (!(place & STRAY)) continue;
        place &= ~STRAY;
        tree->places.items[item] = place;
        array_push(&tree->pieces, piece_at(node_at(tree, place / NODE_WIDTH), place % NODE_WIDTH));
    }
    tree->strays.count = 0;
    for (uint32_t i = 0; i < tree->pieces.count; i++) take_out(tree, piece_label(&tree->pieces.items[i]));
    for (uint32_t i = 0; i < tree->pieces.count; i++)
        place_item(tree, piece_label(&tree->pieces.items[i]), tree->pieces.items[i], RETURN_WEAR);
    tree->pieces.count = 0;
}

void tree_tidy(Tree *tree) {
    tree_refit(tree);
    if (tree->changes == 0 && tree->strays.count == 0 && !node_at(tree, 0)->flaws && !tree->pieces.items) return;
    // Strays go first, since a rebuild would keep them in the subtree that they have left.
    put_back_strays(tree);
    uint32_t items = node_at(tree, 0)->count, changes = tree->changes < items ? tree->changes : items;
    Budget budget = {.allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_CHANGE * changes};
    mend(tree, 0, WORN, &budget);
    mend(tree, 0, COARSE, &budget);
    // The room that a great upheaval took is not kept for the few things that move after it.
    if (tree->pieces.capacity / 256 > tree->changes + 1024) tree_trim(tree);
    tree->changes = 0;
}

void tree_trim(Tree *tree) {
    array_free(&tree->pieces);
    if (tree->free_nodes.count == 0) array_free(&tree->free_nodes);
}

void tree_search(const Tree *tree, Bounds bounds, IndexArray *items) {
    nodes_search(tree->nodes.items, bounds, items);
}

const Node *tree_nodes(const Tree *tree) {
    return tree->nodes.items;
}

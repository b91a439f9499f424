// Finds which of a batch's trees have the same form, and so can share the lanes of a block.
#include "daemon/physics/world/stepper.h"

// The sweeps pay for a block's spare lanes, so fewer trees than this are better solved one by one.
enum { LEAST_SHARING_TREES = 3 };

enum { RANK_BITS = 10, MEMBER_BITS = 64 - SLOT_BITS - RANK_BITS };

// A tree goes by one of its bodies or, since those of two worlds can have the same slot, by that body's seat.
void trees_add_joint(Batch *batch, const BatchPart *part, const Link *link, bool on_seam) {
    const Branch *branch = &joint_at(part->world, link->record)->branch;
    uint64_t tree = batch->part_count > 1 ? part->plan->seats.items[branch->tree] : branch->tree;
    array_push(&batch->tree_keys, (tree << RANK_BITS | branch->rank) << MEMBER_BITS | batch->tree_members.count);
    array_push(&batch->tree_members,
               (TreeMember){.form = {branch->size, branch->parent, link->kind, link->colour, branch->child_is_a, false},
                            .on_seam = on_seam});
}

// A tree is known by the place of its first joint among the sorted tree_keys.
static TreeMember *member_of(const Batch *batch, uint32_t tree, uint32_t rank) {
    return &batch->tree_members.items[batch->tree_keys.items[tree + rank] % (UINT64_C(1) << MEMBER_BITS)];
}

static uint32_t size_of(const Batch *batch, uint32_t tree) {
    return member_of(batch, tree, 0)->form.size;
}

static uint64_t form_bits(const Batch *batch, uint32_t tree, uint32_t rank) {
    uint64_t bits;
    _Static_assert(sizeof(TreeForm) == sizeof bits, "a form has no padding");
    memcpy(&bits, &member_of(batch, tree, rank)->form, sizeof bits);
    return bits;
}

// A hash of its form, and then the tree.
static uint64_t form_key(const Batch *batch, uint32_t tree) {
    uint64_t hash = 0;
    for (uint32_t rank = 0; rank < size_of(batch, tree); rank++)
        hash = (hash ^ hash >> 32 ^ form_bits(batch, tree, rank)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash >> 32 << 32 | tree;
}

static bool can_share(const Batch *batch, uint32_t tree, uint32_t other) {
    for (uint32_t rank = 0; rank < size_of(batch, tree); rank++) {
        if (form_bits(batch, tree, rank) != form_bits(batch, other, rank)) return false;
        if (member_of(batch, tree, rank)->form.colour == SERIAL_COLOUR) return false;
    }
    return true;
}

// A joint's block is solved with the seam's links if any of its lanes must be.
static void add_block(Batch *batch, const uint64_t *form_keys, uint32_t count) {
    uint32_t joints = size_of(batch, (uint32_t)form_keys[0]);
    array_push(&batch->trees, (TreeBlock){.count = count, .joints = joints, .first_link = batch->tree_links.count});
    for (uint32_t rank = 0; rank < joints; rank++) {
        TreeLink link = {.form = member_of(batch, (uint32_t)form_keys[0], rank)->form, .shared = count > 1};
        for (uint32_t lane = 0; lane < count; lane++) {
            TreeMember *member = member_of(batch, (uint32_t)form_keys[lane], rank);
            member->link = batch->tree_links.count, member->lane = (uint8_t)lane;
            link.on_seam |= member->on_seam;
        }
        array_push(&batch->tree_links, link);
    }
}

void trees_form_blocks(Batch *batch) {
    KeyArray *forms = &batch->form_keys;
    batch->tree_links.count = batch->trees.count = forms->count = 0;
    sort_keys(&batch->tree_keys, &batch->key_scratch);
    for (uint32_t tree = 0; tree < batch->tree_keys.count; tree += size_of(batch, tree))
        array_push(forms, form_key(batch, tree));
    sort_keys(forms, &batch->key_scratch);
    for (uint32_t first = 0; first < forms->count;) {
        const uint64_t *keys = forms->items + first;
        uint32_t count = 1;
        while (count < batch->kernels->lanes && first + count < forms->count &&
               can_share(batch, (uint32_t)keys[0], (uint32_t)keys[count]))
            count++;
        if (count < LEAST_SHARING_TREES) count = 1;
        add_block(batch, keys, count);
        first += count;
    }
}

size_t trees_take_floats(Batch *batch, size_t taken) {
    for (uint32_t i = 0; i < batch->tree_links.count; i++) {
        TreeLink *link = &batch->tree_links.items[i];
        LanePlace place = batch_place_of(batch, link->lane);
        link->block = (uint32_t)(place.block - batch->blocks.items);
        link->data = place.data, link->stride = link->shared ? 1 : place.stride;
    }
    for (uint32_t i = 0; i < batch->trees.count; i++) {
        TreeBlock *trees = &batch->trees.items[i];
        trees->data = whole_lines(taken);
        taken = trees->data + trees->joints * batch_tree_kernels(batch, trees)->tree_floats;
    }
    return taken;
}

// Solves all of a tree's joints at once, before each sweep. A sweep moves a load along by one joint, so alone it leaves
// a welded beam floppy and a robot's arm loose.
#include "daemon/physics/kernels/tree.h"

// A tree with a joint that is forced further than this is left to the sweeps, and is soft until it has closed. Its
// constraints are far from linear there, and solving them exactly would fling it about.
#define MOST_FORCED 16.0F

// Where the batch keeps the number that is this many bytes into a joint's block.
LANE_FUNCTION Wide *number_at(const Batch *batch, const TreeLink *link, size_t offset) {
    return (Wide *)(batch->link_data + link->data) + offset / sizeof(Wide) * link->stride;
}

// Copies the bytes [begin, end) of a block.
LANE_FUNCTION void read_numbers(const Batch *batch, const TreeLink *link, void *copy, size_t begin, size_t end) {
    const Wide *from = number_at(batch, link, begin);
    size_t stride = link->stride;
    UNROLLED
    for (size_t offset = begin; offset < end; offset += sizeof(Wide), from += stride)
        memcpy((char *)copy + offset, from, sizeof(Wide));
}

// What a tree reads of a joint's block.
LANE_FUNCTION void copy_block(const Batch *batch, LinkPass pass, const TreeLink *link, Build build, JointBlock *copy) {
    read_numbers(batch, link, copy, 0, offsetof(JointBlock, first_frame_a));
    read_numbers(batch, link, copy, offsetof(JointBlock, form), offsetof(JointBlock, turns));
    if (build.actuated)
        read_numbers(batch, link, copy, offsetof(JointBlock, strength), offsetof(JointBlock, actuators));
    for (int i = 0; i < build.rows; i++) {
        size_t row = (size_t)((char *)row_at(copy, i) - (char *)copy);
        size_t actuator = offsetof(JointBlock, actuators) + (size_t)i * sizeof(Actuator);
        read_numbers(batch, link, copy, row, row + offsetof(JointRow, yield));
        if (build.actuated && (pass == PASS_PREPARE || !mask_any(is_locked(row_at(copy, i)))))
            read_numbers(batch, link, copy, actuator, actuator + sizeof(Actuator));
    }
}

LANE_FUNCTION JointBlock *find_block(const Batch *batch, LinkPass pass, const TreeLink *link, TreeJoint *joint) {
    JointBlock *copy = (JointBlock *)joint->copy;
    bool in_place = LANES > 1 || link->stride == 1;
    if (link->form.kind == LINK_BALL_JOINT) {
        BallBlock ball;
        if (!in_place) read_numbers(batch, link, &ball, 0, sizeof ball);
        ball_unpack(batch, in_place ? (const BallBlock *)number_at(batch, link, 0) : &ball,
                    lanes_of_block(batch, &(Block){.first_lane = link->lane}), copy);
        return copy;
    }
    if (in_place) return (JointBlock *)number_at(batch, link, 0);
    copy_block(batch, pass, link, joint->build, copy);
    return copy;
}

// Has a change to a joint's block reach the batch, if that is a copy.
LANE_FUNCTION void write_number(const Batch *batch, const TreeLink *link, const TreeJoint *joint, const Wide *number) {
    *number_at(batch, link, (size_t)((const char *)number - (const char *)joint->block)) = *number;
}

static void read_joints(const Batch *batch, LinkPass pass, const TreeLink *links, const Solving *tree) {
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeLink *link = &links[i];
        TreeJoint *joint = &tree->joints[i];
        TreeNode *node = &tree->nodes[i];
        joint->build = build_of(link->form.kind);
        joint->row_count = joint->build.rows > 0 ? TREE_ROWS : ANGULAR;
        joint->block = find_block(batch, pass, link, joint);
        joint->seats = (link->form.child_is_a ? batch->seats_a : batch->seats_b).items + link->lane;
        node->side = link->form.child_is_a ? &joint->block->a : &joint->block->b;
        node->parent_side = link->form.child_is_a ? &joint->block->b : &joint->block->a;
        node->parent = link->form.parent;
        node->child_is_a = link->form.child_is_a;
        node->pinned = is_pinned(joint->build);
        node->moves = true;
    }
    const TreeLink *last = &links[tree->count - 1];
    TreeNode *root = &tree->nodes[tree->count];
    tree->joints[tree->count].seats = (last->form.child_is_a ? batch->seats_b : batch->seats_a).items + last->lane;
    root->side = tree->nodes[tree->count - 1].parent_side;
    root->moves = mask_any(wide_positive(root->side->inverse_mass.x));
}

static void write_eases(const Batch *batch, const TreeLink *links, const Solving *tree) {
    WITH_LANES(tree_weigh_branches)(batch, tree);
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeJoint *joint = &tree->joints[i];
        for (int row = 0; joint->build.actuated && row < joint->build.rows; row++)
            write_number(batch, &links[i], joint, &joint->block->actuators[row].ease);
    }
}

// Makes the joints of the trees that are torn soft, and those of the others not. Returns the others.
static Mask soften_torn(const Batch *batch, const TreeLink *links, const Solving *tree, Mask lanes) {
    for (uint32_t i = 0; i < tree->count; i++)
        lanes = mask_and(lanes, wide_less(tree->joints[i].block->pin.forced, wide(MOST_FORCED)));
    for (uint32_t i = 0; i < tree->count; i++)
        *number_at(batch, &links[i], offsetof(Pin, softness)) = wide_pick(lanes, wide(0), wide(1));
    return lanes;
}

// The trees that have a body which was shaken in this sweep or the last.
static Mask echoing_lanes(const Batch *batch, const TreeBlock *trees, const TreeLink *links) {
    uint32_t echoing = 0;
    for (uint32_t i = 0; i < trees->joints; i++)
        for (uint32_t lane = 0; lane < trees->count; lane++)
            echoing |= (uint32_t)batch_echoes_in(batch, links[i].lane + lane) << lane;
    return mask_of_bits(echoing);
}

// Returns whether it has shaken any of the bodies.
static bool write_velocity(const Batch *batch, const uint32_t *seats, const WideMotion *solved, Mask lanes) {
    WideMotion old = motion_gather(batch->rows.velocities.items, seats);
    WideMotion new = {wvec_pick(lanes, solved->linear, old.linear), wvec_pick(lanes, solved->angular, old.angular)};
    motion_scatter(batch->rows.velocities.items, seats, new);
    Wide change = wvec_length(wvec_sub(new.linear, old.linear));
    uint32_t shaken =
        mask_bits(wide_less(wide(batch->echoing ? batch->tuning.echo_speed : batch->tuning.shaking_speed), change));
    for (uint32_t left = shaken; left != 0; left &= left - 1)
        batch->rows.shaken.items[seats[__builtin_ctz(left)]] = batch->sweep;
    return shaken != 0;
}

// Sets the bits of a block's trees in their joints' Blocks.
static void mark_solved(const Batch *batch, const TreeBlock *trees, uint32_t solved) {
    for (uint32_t i = 0; i < trees->joints; i++) {
        const TreeLink *link = &batch->tree_links.items[trees->first_link + i];
        Block *block = &batch->blocks.items[link->block];
        uint32_t shift = link->lane - block->first_lane, all = (1U << trees->count) - 1;
        block->solved = (uint16_t)((block->solved & ~(all << shift)) | solved << shift);
    }
}

// Returns where the sweep can pass over the joints, and does for those what else it would. It is still needed to make
// a forced joint soft, and at the tick's end to tell each actuator's parts apart.
static Mask spare_sweep(const Batch *batch, LinkPass pass, const TreeLink *links, const Solving *tree, Mask exact) {
    if (pass == PASS_RELAX && batch->substep + 1 == batch->tuning.substeps) return mask_none();
    for (uint32_t i = 0; i < tree->count; i++)
        exact = mask_without(exact, wide_positive(tree->joints[i].block->pin.forced));
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!tree->joints[i].build.actuated) continue;
        Wide *strained = number_at(batch, &links[i], offsetof(JointBlock, strength.strained));
        *strained = wide_pick(exact, wide(0), *strained);
    }
    return exact;
}

static bool solve(const Batch *batch, LinkPass pass, const TreeBlock *trees, const Solving *tree, Mask lanes) {
    const TreeLink *links = batch->tree_links.items + trees->first_link;
    for (uint32_t i = 0; i <= tree->count; i++)
        tree->nodes[i].velocity = motion_gather(batch->rows.velocities.items, tree->joints[i].seats);
    Outcome outcome;
    WITH_LANES(tree_settle)(tree, lanes, &outcome);
    mark_solved(batch, trees, mask_bits(spare_sweep(batch, pass, links, tree, outcome.exact)));
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeJoint *joint = &tree->joints[i];
        for (int row = 0; (const void *)joint->block == joint->copy && row < joint->row_count; row++)
            write_number(batch, &links[i], joint, joint->impulses[row].kept);
    }
    bool shook = false;
    for (uint32_t i = 0; i <= tree->count; i++)
        if (tree->nodes[i].moves)
            shook |= write_velocity(batch, tree->joints[i].seats, &tree->nodes[i].velocity, outcome.settled);
    return shook;
}

bool WITH_LANES(trees_run)(const Batch *batch, LinkPass pass, const TreeBlock *trees, void *scratch) {
    const TreeLink *links = batch->tree_links.items + trees->first_link;
    Mask all = mask_of_bits((1U << trees->count) - 1),
         lanes = batch->echoing ? echoing_lanes(batch, trees, links) : all;
    mark_solved(batch, trees, 0);
    if (!mask_any(lanes)) return false;
    TreeNode *nodes = scratch;
    Solving tree = {(TreeJoint *)(nodes + trees->joints + 1), nodes, (KeptFactors *)(batch->link_data + trees->data),
                    trees->joints, correction_of(&batch->tuning, pass)};
    // A push finds the bodies where the last relax left them.
    if (pass != PASS_PUSH && !batch->echoing) tree.factors->stale = UINT32_MAX;
    read_joints(batch, pass, links, &tree);
    lanes = mask_and(lanes, soften_torn(batch, links, &tree, all));
    if (pass == PASS_PREPARE) write_eases(batch, links, &tree);
    return pass != PASS_PREPARE && mask_any(lanes) && solve(batch, pass, trees, &tree, lanes);
}

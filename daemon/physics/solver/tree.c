// Solves all of a tree's joints at once, before each sweep. A sweep moves a load along by one joint, so alone it leaves
// a welded beam floppy and a robot's arm loose.
#include "daemon/physics/solver/tree.h"

// A tree with a joint that is forced further than this is left to the sweeps, and is soft until it has closed. Its
// constraints are far from linear there, and solving them exactly would fling it about.
#define MOST_FORCED 16.0F

size_t tree_scratch_bytes(uint32_t joints) {
    return (joints + 1) * (sizeof(TreeJoint) + sizeof(TreeNode));
}

static void take_body(TreeNode *node, Spatial *velocity, const Side *side, const MotionRow *row) {
    const WideSymmetric *turning = &side->inverse_inertia;
    WideVec zero = wvec_zero();
    node->own_response[0] = (Spatial){{side->inverse_mass.x}};
    node->own_response[1] = (Spatial){{0, side->inverse_mass.y}};
    node->own_response[2] = (Spatial){{0, 0, side->inverse_mass.z}};
    node->own_response[3] = spatial_of(zero, (WideVec){turning->xx, turning->xy, turning->xz});
    node->own_response[4] = spatial_of(zero, (WideVec){turning->xy, turning->yy, turning->yz});
    node->own_response[5] = spatial_of(zero, (WideVec){turning->xz, turning->yz, turning->zz});
    *velocity = spatial_of(wvec(row->linear), wvec(row->angular));
}

// Copies the numbers [begin, end) of a block, in bytes, out of its lane.
static void read_numbers(const Batch *batch, const TreeLink *link, void *block, size_t begin, size_t end) {
    const float *lane = batch->link_data + link->data;
    size_t stride = link->stride;
#pragma GCC unroll 4
    for (size_t i = begin / sizeof(float); i < end / sizeof(float); i++)
        memcpy((char *)block + i * sizeof(float), &lane[i * stride], sizeof(float));
}

// Half of a block is its actuators, and only PASS_PREPARE looks at those of locked rows.
static void read_block(const Batch *batch, LinkPass pass, const TreeLink *link, TreeJoint *joint) {
    JointBlock *block = &joint->block;
    if (link->kind == LINK_BALL_JOINT) {
        BallBlock ball;
        read_numbers(batch, link, &ball, 0, sizeof ball);
        ball_unpack(batch, &ball, lanes_of_block(batch, &(Block){.first_lane = link->lane}), block);
        return;
    }
    size_t size = kernels_scalar.link_floats[link->kind] * sizeof(float), first = offsetof(JointBlock, actuators);
    read_numbers(batch, link, block, 0, size < first ? size : first);
    read_numbers(batch, link, block, first + sizeof block->actuators, size);
    for (int row = 0; joint->build.actuated && row < joint->build.rows; row++, first += sizeof(Actuator))
        if (pass == PASS_PREPARE || !is_locked(row_at(block, row)))
            read_numbers(batch, link, block, first, first + sizeof(Actuator));
}

static void read_joint(const Batch *batch, LinkPass pass, const TreeLink *link, const Solving *tree, uint32_t index) {
    TreeJoint *joint = &tree->joints[index];
    joint->build = build_of(link->kind);
    read_block(batch, pass, link, joint);
    joint->child_is_a = link->child_is_a;
    joint->child_seat = (link->child_is_a ? batch->seats_a : batch->seats_b).items[link->lane];
    joint->parent_seat = (link->child_is_a ? batch->seats_b : batch->seats_a).items[link->lane];
    joint->yields = false;
    joint->dropped = 0;
    memset(joint->laws, 0, sizeof joint->laws);
    tree->nodes[index].parent = link->parent;
    take_body(&tree->nodes[index], &joint->velocity, link->child_is_a ? &joint->block.a : &joint->block.b,
              &batch->rows.velocities.items[joint->child_seat]);
}

static void write_number(const Batch *batch, const TreeLink *link, const TreeJoint *joint, const float *number) {
    size_t place = (size_t)((const char *)number - (const char *)&joint->block) / sizeof(float);
    batch->link_data[link->data + place * link->stride] = *number;
}

static void write_joint(const Batch *batch, const TreeLink *link, TreeJoint *joint) {
    for (int i = 0; i < IMPULSES; i++)
        if (has_impulse(joint->build, i)) write_number(batch, link, joint, impulse_at(&joint->block, i));
}

static bool is_torn(const Batch *batch, const TreeLink *links, const Solving *tree) {
    bool torn = false;
    for (uint32_t i = 0; i < tree->count; i++) torn |= !(tree->joints[i].block.pin.forced < MOST_FORCED);
    for (uint32_t i = 0; i < tree->count; i++) {
        tree->joints[i].block.pin.softness = torn;
        write_number(batch, &links[i], &tree->joints[i], &tree->joints[i].block.pin.softness);
    }
    return torn;
}

static bool write_velocity(const Batch *batch, uint32_t seat, const Spatial *velocity) {
    if (!body_is_dynamic(batch_seat_world(batch, seat), batch->rows.bodies.items[seat])) return false;
    MotionRow *row = &batch->rows.velocities.items[seat];
    Vec3 linear = {(float)velocity->at[0], (float)velocity->at[1], (float)velocity->at[2]};
    bool shaken = vec_length(vec_sub(linear, row->linear)) > (batch->echoing ? ECHO_SPEED : SHAKING_SPEED);
    row->linear = linear;
    row->angular = (Vec3){(float)velocity->at[3], (float)velocity->at[4], (float)velocity->at[5]};
    if (shaken) batch->rows.shaken.items[seat] = batch->sweep;
    return shaken;
}

static bool is_shaken(const Batch *batch, const TreeLink *links, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (batch_echoes_in(batch, links[i].lane)) return true;
    return false;
}

static void write_eases(const Batch *batch, const TreeLink *links, const Solving *tree) {
    tree_weigh_branches(batch, tree);
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeJoint *joint = &tree->joints[i];
        for (int row = 0; joint->build.actuated && row < joint->build.rows; row++)
            write_number(batch, &links[i], joint, &joint->block.actuators[row].ease);
    }
}

bool tree_solve(const Batch *batch, LinkPass pass, uint32_t first, void *scratch) {
    const TreeLink *links = batch->tree_links.items + first;
    uint32_t count = links->size;
    if (batch->echoing && !is_shaken(batch, links, count)) return false;
    TreeNode *nodes = scratch;
    Solving tree = {(TreeJoint *)(nodes + count + 1), nodes, count, correction_of(&batch->tuning, pass)};
    for (uint32_t i = 0; i < count; i++) read_joint(batch, pass, &links[i], &tree, i);
    if (pass == PASS_PREPARE) write_eases(batch, links, &tree);
    if (is_torn(batch, links, &tree) || pass == PASS_PREPARE) return false;
    const TreeJoint *last = &tree.joints[count - 1];
    take_body(&nodes[count], &tree.joints[count].velocity, last->child_is_a ? &last->block.b : &last->block.a,
              &batch->rows.velocities.items[last->parent_seat]);

    if (!tree_settle(&tree)) return false;
    bool shook = write_velocity(batch, last->parent_seat, &tree.joints[count].velocity);
    for (uint32_t i = 0; i < count; i++) {
        write_joint(batch, &links[i], &tree.joints[i]);
        shook |= write_velocity(batch, tree.joints[i].child_seat, &tree.joints[i].velocity);
    }
    return shook;
}

// Limits, friction and motors are linear only piece by piece. Each is taken on the piece that the kernel would put it
// on, and the tree is solved again until none changes its piece. The sweep that follows enforces whatever is left.
#include "daemon/physics/solver/tree.h"

// Changing every piece at once usually settles in a round or two, but can go in circles. So after the free rounds, an
// impulse that still changes its piece is held constant, and left to the sweep.
enum { FREE_ROUNDS = 4, MOST_ROUNDS = 12 };

static inline void set_row(TreeJoint *joint, int index, WideVec linear, WideVec angular) {
    const JointBlock *block = &joint->block;
    Spatial *child = &joint->rows[index].child, *parent = &joint->rows[index].parent;
    *(joint->child_is_a ? child : parent) =
        spatial_of(wvec_scale(linear, -1), wvec_sub(wvec_cross(linear, block->a.arm), angular));
    *(joint->child_is_a ? parent : child) = spatial_of(linear, wvec_add(wvec_cross(block->b.arm, linear), angular));
}

static void find_rows(TreeJoint *joint) {
    static const WideVec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const JointBlock *block = &joint->block;
    for (int i = 0; i < 3; i++) {
        if (joint->build.rows > 0) set_row(joint, TURN_X + i, wvec_zero(), block->turns[i].axis);
        if (is_pinned(joint->build))
            set_row(joint, ANCHORS + i, units[i], wvec_zero());
        else
            set_row(joint, SLIDE_X + i, block->slides[i].axis, wvec_zero());
    }
    if (joint->build.rows == 0) return;
    set_row(joint, CONE, wvec_zero(),
            wvec_add_scaled(wvec_scale(block->turns[TURN_Y].axis, block->cone.normal_y), block->turns[TURN_Z].axis,
                            block->cone.normal_z));
}

static double rate_of(const Solving *tree, uint32_t node, int index) {
    const TreeJoint *joint = &tree->joints[node];
    return spatial_dot(&joint->rows[index].child, &joint->velocity) +
           spatial_dot(&joint->rows[index].parent, &tree->joints[tree->nodes[node].parent].velocity);
}

static bool is_constant(const Law *law) {
    return law->piece < PIECE_SLOPED;
}

static Law constant_law(float rate, float impulse) {
    return (Law){impulse > 0 ? PIECE_FORWARD : PIECE_BACKWARD, rate, impulse, impulse, 0};
}

static Law actuator_law(const Actuator *actuator, const JointRow *row, float unforced) {
    Actuation actuation = actuator_solve(actuator, row, unforced);
    Law law = constant_law(unforced + row->compliance * actuation.impulse, actuation.impulse);
    bool motor_has_room = fabsf(actuation.motor) < actuator->most;
    law.drag = actuator->drag + (motor_has_room && actuator->slack > 0 ? 1 / actuator->slack : 0);
    if (law.drag > 0) law.piece = PIECE_SLOPED;
    // Rounding spoils the rate found above, which a stiff motor would magnify. Where it gives nothing is known exactly.
    if (motor_has_room && actuator->slack < row->compliance) {
        law.impulse = actuator->push - actuator->drag * actuator->wanted - copysignf(actuator->friction, law.rate);
        law.rate = actuator->wanted;
    }
    if (motor_has_room && actuator->slack == 0) law.piece = PIECE_DRIVEN;
    if (actuation.stuck > 0) law.piece = PIECE_STUCK, law.rate = 0;
    return law;
}

static Law open_row_law(TreeJoint *joint, int index, float rate, Correction correction) {
    const JointRow *row = row_at(&joint->block, index);
    float unforced = rate - row->compliance * row->impulse;
    Law law =
        joint->build.actuated ? actuator_law(&joint->block.actuators[index], row, unforced) : constant_law(unforced, 0);
    float lowest = lowest_rate(row, index, correction), highest = highest_rate(row, index, correction);
    float unstopped = unforced + row->compliance * law.bearable;
    if (unstopped < lowest) law.piece = PIECE_LOW, law.rate = lowest;
    if (unstopped > highest) law.piece = PIECE_HIGH, law.rate = highest;
    return law;
}

static Law law_of(const Solving *tree, uint32_t node, int index) {
    TreeJoint *joint = &tree->joints[node];
    Correction correction = tree->correction;
    JointBlock *block = &joint->block;
    if (index >= ANCHORS) {
        WideVec closing = anchors_closing(block, correction.rate);
        return (Law){.piece = PIECE_LOCKED, .rate = -(float[]){closing.x, closing.y, closing.z}[index - ANCHORS]};
    }
    if (index == CONE) {
        float most = closing(block->cone.room, correction, MAX_CORRECTION_SPIN),
              rate = (float)rate_of(tree, node, CONE);
        bool presses = block->cone.impulse + block->cone.mass * (most - rate) < 0;
        return presses ? (Law){.piece = PIECE_HIGH, .rate = most} : constant_law(rate, 0);
    }
    const JointRow *row = row_at(block, index);
    if (!is_locked(row)) return open_row_law(joint, index, (float)rate_of(tree, node, index), correction);
    return (Law){.piece = PIECE_LOCKED, .rate = locked_rate(row, index, correction)};
}

static void push_body(const Solving *tree, uint32_t node, const Spatial *impulse, double share) {
    Spatial change = spatial_apply(tree->nodes[node].own_response, impulse);
    spatial_add(&tree->joints[node].velocity, &change, share);
}

static void set_impulse(const Solving *tree, uint32_t node, int index, float impulse) {
    float *kept = impulse_at(&tree->joints[node].block, index);
    if (impulse == *kept) return;
    push_body(tree, node, &tree->joints[node].rows[index].child, (double)impulse - *kept);
    push_body(tree, tree->nodes[node].parent, &tree->joints[node].rows[index].parent, (double)impulse - *kept);
    *kept = impulse;
}

// Finds each impulse's law, and gives the joint's node a row for each that is not constant. The anchors
// come first, so that theirs are never the rows that are ignored. Returns whether any law is on a new piece.
static bool choose_pieces(const Solving *tree, uint32_t index, bool freely) {
    TreeJoint *joint = &tree->joints[index];
    TreeNode *node = &tree->nodes[index];
    bool changed = false;
    node->row_count = 0;
    for (int step = 0; step < IMPULSES && !joint->yields; step++) {
        int i = (step + ANCHORS) % IMPULSES;
        if (!has_impulse(joint->build, i) || (joint->dropped >> i & 1)) continue;
        // A lock's law does not depend on the velocities.
        if (joint->laws[i].piece == PIECE_LOCKED) {
            joint->held[node->row_count++] = (uint8_t)i;
            continue;
        }
        Law law = law_of(tree, index, i);
        changed |= law.piece != joint->laws[i].piece;
        if (!freely && law.piece != joint->laws[i].piece) {
            law = constant_law(0, law.bearable);
            joint->dropped |= 1U << i;
        }
        joint->laws[i] = law;
        if (!is_constant(&law)) joint->held[node->row_count++] = (uint8_t)i;
    }
    return changed;
}

static void solve_pieces(const Solving *tree) {
    for (uint32_t node = 0; node < tree->count; node++) {
        TreeJoint *joint = &tree->joints[node];
        for (int i = 0; i <= CONE && !joint->yields; i++)
            if (has_impulse(joint->build, i) && is_constant(&joint->laws[i]))
                set_impulse(tree, node, i, joint->laws[i].impulse);
    }
    for (uint32_t node = 0; node < tree->count; node++) {
        TreeJoint *joint = &tree->joints[node];
        for (uint32_t i = 0; i < tree->nodes[node].row_count; i++) {
            TreeRow *row = &tree->nodes[node].rows[i];
            int held = joint->held[i];
            const Law *law = &joint->laws[held];
            double short_by = (double)law->impulse - *impulse_at(&joint->block, held);
            row->child = joint->rows[held].child;
            row->parent = joint->rows[held].parent;
            row->slack = law->piece == PIECE_SLOPED ? 1.0 / law->drag : 0;
            row->wanted = law->rate - rate_of(tree, node, held) + row->slack * short_by;
        }
    }
    elimination_factor(tree->nodes, tree->count);
    elimination_solve(tree->nodes, tree->count);
    for (uint32_t node = 0; node <= tree->count; node++) push_body(tree, node, &tree->nodes[node].pushed, 1);
    for (uint32_t node = 0; node < tree->count; node++) {
        for (uint32_t i = 0; i < tree->nodes[node].row_count; i++)
            *impulse_at(&tree->joints[node].block, tree->joints[node].held[i]) +=
                (float)tree->nodes[node].rows[i].impulse;
    }
}

// Only the most overloaded joint gives way, since that may relieve the others. Returns whether there is one.
static bool give_way(const Solving *tree) {
    uint32_t weakest = NONE;
    float least = 1;
    for (uint32_t node = 0; node < tree->count; node++) {
        TreeJoint *joint = &tree->joints[node];
        if (!joint->build.actuated || joint->yields) continue;
        float share = bearable_share(&joint->block, kept_impulse(&joint->block, joint->build));
        if (share < least) least = share, weakest = node;
    }
    if (weakest == NONE) return false;
    TreeJoint *joint = &tree->joints[weakest];
    joint->yields = true;
    tree->nodes[weakest].row_count = 0;
    for (int i = 0; i < IMPULSES; i++)
        if (has_impulse(joint->build, i)) set_impulse(tree, weakest, i, least * *impulse_at(&joint->block, i));
    return true;
}

bool tree_settle(const Solving *tree) {
    for (uint32_t i = 0; i < tree->count; i++) find_rows(&tree->joints[i]);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool changed = false;
        for (uint32_t i = 0; i < tree->count; i++) changed |= choose_pieces(tree, i, round < FREE_ROUNDS);
        if (!changed && !give_way(tree)) return true;
        solve_pieces(tree);
    }
    return false;
}

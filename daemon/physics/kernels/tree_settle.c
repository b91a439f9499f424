// Limits, friction and motors are linear only piece by piece. Each is taken on the piece that the joint kernel would
// put it on, and the tree is solved again until none changes its piece. The sweep that follows enforces whatever is
// left. A lane that has settled is not touched again, so it cannot tell how long the others take.
#include "daemon/physics/kernels/tree.h"

// Changing every piece at once usually settles in a round or two, but can go in circles. So after the free rounds, an
// impulse that still changes its piece is held constant, and left to the sweep.
enum { FREE_ROUNDS = 4, MOST_ROUNDS = 12 };

// A slope gentler than this is taken as flat.
#define LEAST_DRAG 1e-20F

// m/s or rad/s: a row that is further than this from its law is left something to do by the tree.
#define MOST_MISS 1e-5F

enum {
    PIECE_NONE,
    PIECE_BACKWARD, // these two have a constant impulse
    PIECE_FORWARD,
    PIECE_SLOPED,
    PIECE_DRIVEN, // these have a constant rate
    PIECE_STUCK,
    PIECE_LOW,
    PIECE_HIGH,
};

// A point on an impulse's law, and how that goes on from there.
typedef struct {
    Wide piece, rate, impulse;
    Wide slack;    // how the rate falls as the impulse rises
    Wide bearable; // an impulse that it could give without its limits
    Wide swept;    // the rate that a sweep would give it
} Law;

LANE_FUNCTION Law constant_law(Wide rate, Wide impulse) {
    Wide piece = wide_pick(wide_positive(impulse), wide(PIECE_FORWARD), wide(PIECE_BACKWARD));
    return (Law){piece, rate, impulse, wide(UNHELD), impulse, rate};
}

LANE_FUNCTION void hold_rate(Law *law, Mask where, int piece, Wide rate) {
    law->piece = wide_pick(where, wide((float)piece), law->piece);
    law->rate = wide_pick(where, rate, law->rate);
    law->slack = wide_pick(where, wide(0), law->slack);
}

LANE_FUNCTION Law actuator_law(const Actuator *actuator, const JointRow *row, Wide unforced) {
    Actuation actuation = actuator_solve(actuator, row, unforced);
    Law law = constant_law(unforced + row->compliance * actuation.impulse, actuation.impulse);
    Mask motor_has_room = wide_less(wide_abs(actuation.motor), actuator->most);
    Wide drag = actuator->drag + wide_pick(motor_has_room, wide_reciprocal(actuator->slack), wide(0));
    Mask sloped = wide_less(wide(LEAST_DRAG), drag);
    law.piece = wide_pick(sloped, wide(PIECE_SLOPED), law.piece);
    law.slack = wide_pick(sloped, 1.0F / drag, law.slack);
    // Rounding spoils the rate found above, which a stiff motor would magnify. Where it gives nothing is known exactly.
    Mask stiff = mask_and(motor_has_room, wide_less(actuator->slack, row->compliance));
    Wide friction = wide_pick(wide_less(law.rate, wide(0)), -actuator->friction, actuator->friction);
    law.impulse = wide_pick(stiff, actuator->push - actuator->drag * actuator->wanted - friction, law.impulse);
    law.rate = wide_pick(stiff, actuator->wanted, law.rate);
    hold_rate(&law, mask_without(motor_has_room, wide_positive(actuator->slack)), PIECE_DRIVEN, law.rate);
    hold_rate(&law, wide_positive(actuation.stuck), PIECE_STUCK, wide(0));
    return law;
}

LANE_FUNCTION Law open_row_law(const TreeJoint *joint, int axis, Wide rate, Correction correction) {
    const JointRow *row = row_at(joint->block, axis);
    Wide unforced = rate - row->compliance * row->impulse;
    Law law = joint->build.actuated ? actuator_law(&joint->block->actuators[axis], row, unforced)
                                    : constant_law(unforced, wide(0));
    Wide lowest = lowest_rate(row, axis, correction), highest = highest_rate(row, axis, correction);
    Wide unstopped = unforced + row->compliance * law.bearable;
    hold_rate(&law, wide_less(unstopped, lowest), PIECE_LOW, lowest);
    hold_rate(&law, wide_less(highest, unstopped), PIECE_HIGH, highest);
    law.swept = wide_clamp(unstopped, lowest, highest);
    return law;
}

LANE_FUNCTION Law cone_law(const JointBlock *block, Wide rate, Correction correction) {
    Wide most = closing(block->cone.room, correction, MAX_CORRECTION_SPIN);
    Law law = constant_law(rate, wide(0));
    hold_rate(&law, wide_less(block->cone.impulse + block->cone.mass * (most - rate), wide(0)), PIECE_HIGH, most);
    law.swept = law.rate;
    return law;
}

// A lock's law does not depend on the velocities, so it is set once and for all.
LANE_FUNCTION void begin_row(TreeJoint *joint, TreeNode *node, int row, Wide *kept, Mask locked, Wide rate, Mask open) {
    Impulse *impulse = &joint->impulses[row];
    impulse->kept = kept, impulse->first = impulse->constant = *kept;
    impulse->piece = wide(PIECE_NONE), impulse->open = open;
    joint->open_rows |= (uint32_t)mask_any(open) << row;
    node->rows[row].wanted = wide_pick(locked, rate, wide(0));
    node->rows[row].slack = wide_pick(locked, wide(0), wide(UNHELD));
}

LANE_FUNCTION void begin_joint(TreeJoint *joint, TreeNode *node, Mask lanes, Correction correction) {
    JointBlock *block = joint->block;
    joint->open_rows = 0;
    joint->yields = mask_none();
    if (node->pinned) {
        WideVec parting = anchors_closing(block, wide(correction.rate));
        begin_row(joint, node, 0, &block->pin.impulse.x, lanes, -parting.x, mask_none());
        begin_row(joint, node, 1, &block->pin.impulse.y, lanes, -parting.y, mask_none());
        begin_row(joint, node, 2, &block->pin.impulse.z, lanes, -parting.z, mask_none());
    }
    if (joint->build.rows == 0) {
        for (int row = ANGULAR; row < TREE_ROWS; row++) node->rows[row].slack = wide(UNHELD);
        return;
    }
    UNROLLED
    for (int row = 0; row < CONE; row++) {
        if (row < ANGULAR && node->pinned) continue;
        JointRow *axis = row_at(block, axis_of(row));
        node->rows[row].axis = &axis->axis;
        begin_row(joint, node, row, &axis->impulse, mask_and(lanes, is_locked(axis)),
                  locked_rate(axis, axis_of(row), correction), mask_without(lanes, is_locked(axis)));
    }
    joint->cone_axis = wvec_add_scaled(wvec_scale(block->turns[TURN_Y].axis, block->cone.normal_y),
                                       block->turns[TURN_Z].axis, block->cone.normal_z);
    node->rows[CONE].axis = &joint->cone_axis;
    Mask has_cone = wide_less(block->cone.impulse, block->cone.scale_y + block->cone.scale_z);
    begin_row(joint, node, CONE, &block->cone.impulse, mask_none(), wide(0), mask_and(lanes, has_cone));
}

// A joint's two bodies.
typedef struct {
    WideMotion *a, *b;
} Ends;

LANE_FUNCTION Ends ends_of(const Solving *tree, TreeNode *node) {
    WideMotion *child = &node->velocity, *parent = &tree->nodes[node->parent].velocity;
    return node->child_is_a ? (Ends){child, parent} : (Ends){parent, child};
}

// Puts each of a joint's open rows on its law. Returns where any is on a new piece, and adds to `missed` where any was
// off its law.
LANE_FUNCTION Mask choose_pieces(const Solving *tree, uint32_t index, Mask lanes, bool freely, Mask *missed) {
    TreeJoint *joint = &tree->joints[index];
    TreeNode *node = &tree->nodes[index];
    Mask changed = mask_none();
    if (joint->open_rows == 0) return changed;
    Ends ends = ends_of(tree, node);
    WideMotion relative = motion_relative(&(MotionPair){*ends.a, *ends.b}, &joint->block->a, &joint->block->b);
    for (uint32_t left = joint->open_rows; left != 0; left &= left - 1) {
        int i = __builtin_ctz(left);
        Impulse *impulse = &joint->impulses[i];
        TreeRow *row = &node->rows[i];
        Mask open = mask_and(lanes, impulse->open);
        if (!mask_any(open)) continue;
        Wide rate = i < ANGULAR ? wvec_dot(*row->axis, relative.linear) : wvec_dot(*row->axis, relative.angular);
        Law law = i == CONE ? cone_law(joint->block, rate, tree->correction)
                            : open_row_law(joint, axis_of(i), rate, tree->correction);
        Mask is_new = mask_and(open, wide_differ(law.piece, impulse->piece));
        changed = mask_or(changed, is_new);
        *missed = mask_or(*missed, mask_and(open, wide_less(wide(MOST_MISS), wide_abs(law.swept - rate))));
        if (!freely) {
            law.slack = wide_pick(is_new, wide(UNHELD), law.slack);
            impulse->open = mask_without(impulse->open, is_new);
        }
        Wide wanted = law.rate + law.slack * (law.impulse - *impulse->kept);
        impulse->piece = law.piece;
        impulse->constant = wide_pick(open, law.bearable, impulse->constant);
        row->wanted = wide_pick(open, wide_pick(wide_less(law.slack, wide(UNHELD)), wanted, wide(0)), row->wanted);
        row->slack = wide_pick(open, law.slack, row->slack);
    }
    return changed;
}

LANE_FUNCTION void push_end(WideMotion *velocity, const Side *side, WideMotion impulse, float sign) {
    WideMotion change = side_response(side, impulse);
    velocity->linear = wvec_add_scaled(velocity->linear, change.linear, wide(sign));
    velocity->angular = wvec_add_scaled(velocity->angular, change.angular, wide(sign));
}

// Gives the rows that are not held their impulses.
LANE_FUNCTION void apply_constants(const Solving *tree, uint32_t index, Mask lanes) {
    static const Vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    TreeJoint *joint = &tree->joints[index];
    TreeNode *node = &tree->nodes[index];
    WideMotion sum = {wvec_zero(), wvec_zero()};
    bool any = false;
    for (uint32_t left = joint->open_rows; left != 0; left &= left - 1) {
        int i = __builtin_ctz(left);
        Impulse *impulse = &joint->impulses[i];
        Mask unheld = mask_without(lanes, wide_less(node->rows[i].slack, wide(UNHELD)));
        Mask differs = mask_and(unheld, wide_differ(impulse->constant, *impulse->kept));
        if (!mask_any(differs)) continue;
        Wide change = wide_pick(differs, impulse->constant - *impulse->kept, wide(0));
        *impulse->kept = wide_pick(differs, impulse->constant, *impulse->kept);
        WideVec axis = i < ANGULAR && node->pinned ? wvec(units[i]) : *node->rows[i].axis;
        if (i < ANGULAR) sum.linear = wvec_add_scaled(sum.linear, axis, change);
        if (i >= ANGULAR) sum.angular = wvec_add_scaled(sum.angular, axis, change);
        any = true;
    }
    if (!any) return;
    Ends ends = ends_of(tree, node);
    push_end(ends.a, &joint->block->a, sum, -1);
    push_end(ends.b, &joint->block->b, sum, 1);
}

static void solve_pieces(const Solving *tree, Mask lanes) {
    for (uint32_t i = 0; i < tree->count; i++) apply_constants(tree, i, lanes);
    WITH_LANES(elimination_solve)(tree->nodes, tree->factors, tree->count, lanes);
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeJoint *joint = &tree->joints[i];
        for (int k = 0; k < joint->row_count; k++) {
            const TreeRow *row = &tree->nodes[i].rows[k];
            Mask held = mask_and(lanes, wide_less(row->slack, wide(UNHELD)));
            *joint->impulses[k].kept += wide_pick(held, row->change, wide(0));
        }
    }
    for (TreeNode *node = tree->nodes; node <= tree->nodes + tree->count; node++) {
        node->velocity.linear = wvec_pick(lanes, node->solved.linear, node->velocity.linear);
        node->velocity.angular = wvec_pick(lanes, node->solved.angular, node->velocity.angular);
    }
}

// From now on, it gives this share of what it does, and holds nothing.
static void yield(TreeJoint *joint, TreeNode *node, Mask lanes, Wide share) {
    joint->yields = mask_or(joint->yields, lanes);
    joint->open_rows = (1U << joint->row_count) - 1;
    for (int i = 0; i < joint->row_count; i++) {
        Impulse *impulse = &joint->impulses[i];
        impulse->open = mask_without(impulse->open, lanes);
        impulse->constant = wide_pick(lanes, share * *impulse->kept, impulse->constant);
        node->rows[i].slack = wide_pick(lanes, wide(UNHELD), node->rows[i].slack);
    }
}

// Only a tree's most overloaded joint gives way, since that may relieve the others. Returns where there is one.
static Mask give_way(const Solving *tree, Mask lanes) {
    Wide least = wide(1), weakest = wide(0);
    for (uint32_t i = 0; i < tree->count; i++) {
        const TreeJoint *joint = &tree->joints[i];
        if (!joint->build.actuated) continue;
        Wide share = bearable_share(joint->block, kept_impulse(joint->block, joint->build));
        Mask weaker = mask_without(wide_less(share, least), joint->yields);
        least = wide_pick(weaker, share, least), weakest = wide_pick(weaker, wide((float)i), weakest);
    }
    Mask overloaded = mask_and(lanes, wide_less(least, wide(1)));
    for (uint32_t i = 0; mask_any(overloaded) && i < tree->count; i++) {
        Mask here = mask_and(overloaded, wide_is(weakest, (int)i));
        if (mask_any(here)) yield(&tree->joints[i], &tree->nodes[i], here, least);
    }
    return overloaded;
}

static void undo_impulses(const Solving *tree, Mask lanes) {
    for (const TreeJoint *joint = tree->joints; joint < tree->joints + tree->count; joint++)
        for (const Impulse *impulse = joint->impulses; impulse < joint->impulses + joint->row_count; impulse++)
            *impulse->kept = wide_pick(lanes, impulse->first, *impulse->kept);
}

void WITH_LANES(tree_settle)(const Solving *tree, Mask lanes, Outcome *outcome) {
    for (uint32_t i = 0; i < tree->count; i++) begin_joint(&tree->joints[i], &tree->nodes[i], lanes, tree->correction);
    Mask unsettled = lanes, exact = lanes;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Mask changed = round == 0 ? lanes : mask_none(), missed = mask_none();
        for (uint32_t i = 0; i < tree->count; i++)
            changed = mask_or(changed, choose_pieces(tree, i, unsettled, round < FREE_ROUNDS, &missed));
        Mask steady = mask_without(unsettled, changed), yielding = mask_any(steady) ? give_way(tree, steady) : steady;
        exact = mask_without(exact, mask_or(mask_and(steady, missed), yielding));
        if (round >= FREE_ROUNDS) exact = mask_without(exact, changed);
        unsettled = mask_or(changed, yielding);
        if (!mask_any(unsettled)) break;
        solve_pieces(tree, unsettled);
    }
    if (mask_any(unsettled)) undo_impulses(tree, unsettled);
    *outcome = (Outcome){mask_without(lanes, unsettled), exact};
}

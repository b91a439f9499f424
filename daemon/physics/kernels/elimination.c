// The loops over a joint's rows are unrolled up to the most that it can have, and left at its count. A row that a lane
// does not hold has a zero in D⁻¹ there, so all that it adds is zeros.
#include "daemon/physics/kernels/elimination.h"

// A row with less than this share of its response left says nothing that the rows before it do not, and is ignored.
#define LEAST_PIVOT 1e-9

// Where a symmetric matrix keeps an entry.
LANE_FUNCTION int entry(int i, int j) {
    return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
}

// A joint's geometry, with its rows as its factors list them.
typedef struct {
    bool pinned;
    int count;
    double sign; // of its rows, as the child's motion against the parent's
    Doubles arm[3], parent_arm[3], axes[TREE_ROWS][3];
} Frame;

LANE_FUNCTION bool has_row(const Frame *frame, int row) {
    return row < ANGULAR || row < frame->count;
}

LANE_FUNCTION void read_frame(Frame *frame, const TreeNode *node, const Factors *factors, int half) {
    frame->pinned = node->pinned;
    frame->count = factors->count;
    frame->sign = node->child_is_a ? -1 : 1;
    doubles_read_vec(&node->side->arm, half, frame->arm);
    doubles_read_vec(&node->parent_side->arm, half, frame->parent_arm);
    for (int i = frame->pinned ? ANGULAR : 0; has_row(frame, i); i++)
        doubles_read_vec(node->rows[factors->rows[i]].axis, half, frame->axes[i]);
}

// The rate that a motion at the joint gives a row.
LANE_FUNCTION Doubles rate_along(const Frame *frame, int row, const Doubles motion[SPATIAL]) {
    if (row >= ANGULAR) return doubles_dot(frame->axes[row], motion + ANGULAR);
    return frame->pinned ? motion[row] : doubles_dot(frame->axes[row], motion);
}

// A body's motion, as the point at `arm` has it.
LANE_FUNCTION void motion_at(const Doubles motion[SPATIAL], const Doubles arm[3], Doubles there[SPATIAL]) {
    UNROLLED
    for (int i = 0; i < SPATIAL; i++) there[i] = motion[i];
    doubles_add_cross(there, motion + ANGULAR, arm);
}

// Factoring

// The motion for a unit of each part of an impulse at a joint.
typedef struct {
    Doubles to[SPATIAL][SPATIAL];
} Answers;

// How a body answers at its centre.
LANE_FUNCTION void find_answers(const Doubles response[BODY_TRIANGLE], const Doubles arm[3], Answers *at_centre) {
    UNROLLED
    for (int i = 0; i < SPATIAL; i++) {
        Doubles column[SPATIAL], there[SPATIAL];
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) column[k] = response[entry(i, k)];
        motion_at(column, arm, there);
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) at_centre->to[k][i] = there[k];
    }
}

// How it answers at the joint itself, which may be added to how the other body does.
LANE_FUNCTION void answer_at_joint(const Doubles response[BODY_TRIANGLE], const Doubles arm[3], bool adds,
                                   Answers *at_joint) {
    Answers at_centre;
    find_answers(response, arm, &at_centre);
    UNROLLED
    for (int k = 0; k < SPATIAL; k++) {
        Doubles there[SPATIAL];
        motion_at(at_centre.to[k], arm, there);
        UNROLLED
        for (int i = 0; i <= k; i++) {
            if (adds) there[i] += at_joint->to[k][i];
            at_joint->to[i][k] = at_joint->to[k][i] = there[i];
        }
    }
}

LANE_FUNCTION void answer_to_row(const Frame *frame, int row, const Answers *answers, Doubles answer[SPATIAL]) {
    if (row < ANGULAR && frame->pinned) {
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) answer[k] = answers->to[row][k];
        return;
    }
    const Doubles(*to)[SPATIAL] = answers->to + (row < ANGULAR ? 0 : ANGULAR), *axis = frame->axes[row];
    UNROLLED
    for (int k = 0; k < SPATIAL; k++) answer[k] = to[0][k] * axis[0] + to[1][k] * axis[1] + to[2][k] * axis[2];
}

// Adds a row to L D Lᵀ.
LANE_FUNCTION void factor_row(Doubles lower[ROWS_TRIANGLE], const Frame *frame, int row, const Answers *at_joint,
                              Doubles slack) {
    Doubles answer[SPATIAL], unscaled[TREE_ROWS];
    answer_to_row(frame, row, at_joint, answer);
    Doubles whole = rate_along(frame, row, answer) + slack, pivot = whole;
    UNROLLED
    for (int j = 0; j < row; j++) {
        unscaled[j] = rate_along(frame, j, answer);
        UNROLLED
        for (int k = 0; k < j; k++) unscaled[j] -= unscaled[k] * lower[entry(j, k)];
        lower[entry(row, j)] = unscaled[j] * lower[entry(j, j)];
        pivot -= unscaled[j] * lower[entry(row, j)];
    }
    lower[entry(row, row)] = doubles_if_less(LEAST_PIVOT * whole, pivot, 1 / pivot);
}

// With A the rows' responses, the parent's response loses Uᵀ A⁻¹ U.
LANE_FUNCTION void attach(Factors *restrict factors, const Frame *frame, Doubles response[restrict BODY_TRIANGLE]) {
    Answers at_centre;
    find_answers(response, frame->parent_arm, &at_centre);
    UNROLLED
    for (int row = 0; row < TREE_ROWS; row++) {
        if (!has_row(frame, row)) break;
        Doubles answer[SPATIAL];
        answer_to_row(frame, row, &at_centre, answer);
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) {
            UNROLLED
            for (int j = 0; j < row; j++) answer[k] -= factors->lower[entry(row, j)] * factors->answers[j][k];
            factors->answers[row][k] = answer[k];
        }
    }
    for (int row = 0; row < frame->count; row++) {
        const Doubles *answer = factors->answers[row];
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) {
            Doubles scaled = answer[k] * factors->lower[entry(row, row)];
            UNROLLED
            for (int i = 0; i <= k; i++) response[entry(k, i)] -= scaled * answer[i];
        }
    }
}

LANE_FUNCTION void list_rows(const TreeNode *node, Factors *factors, int half) {
    int count = 0;
    UNROLLED
    for (int row = 0; row < TREE_ROWS; row++)
        if (row < ANGULAR || (mask_bits(wide_less(node->rows[row].slack, wide(UNHELD))) & half_bits(half)))
            factors->rows[count++] = (uint8_t)row;
    factors->count = count;
}

static void factor_joint(const TreeNode *node, TreeNode *parent, Factors *restrict factors, int half) {
    Frame frame;
    list_rows(node, factors, half);
    read_frame(&frame, node, factors, half);
    Answers at_joint;
    answer_at_joint(node->response, frame.arm, false, &at_joint);
    if (parent->moves) answer_at_joint(parent->response, frame.parent_arm, true, &at_joint);
    UNROLLED
    for (int row = 0; row < TREE_ROWS; row++) {
        if (!has_row(&frame, row)) break;
        factor_row(factors->lower, &frame, row, &at_joint, doubles_read(&node->rows[factors->rows[row]].slack, half));
    }
    if (parent->moves) attach(factors, &frame, parent->response);
}

// An entry of a body's response by itself.
LANE_FUNCTION Doubles own_response(const Side *side, int i, int j, int half) {
    const WideVec *m = &side->inverse_mass;
    const WideSymmetric *t = &side->inverse_inertia;
    const Wide *masses[] = {&m->x, &m->y, &m->z}, *turning[] = {&t->xx, &t->xy, &t->yy, &t->xz, &t->yz, &t->zz};
    if (i >= ANGULAR && j >= ANGULAR) return doubles_read(turning[entry(i - ANGULAR, j - ANGULAR)], half);
    return i == j ? doubles_read(masses[i], half) : (Doubles){0};
}

LANE_FUNCTION void detach(TreeNode *node, int half) {
    const Side *side = node->side;
    UNROLLED
    for (int i = 0; i < SPATIAL; i++) {
        UNROLLED
        for (int j = 0; j <= i; j++) node->response[entry(i, j)] = own_response(side, i, j, half);
    }
}

static void factor(TreeNode *nodes, KeptFactors *kept, uint32_t joints, int half) {
    for (uint32_t i = 0; i <= joints; i++) detach(&nodes[i], half);
    for (uint32_t i = 0; i < joints; i++) factor_joint(&nodes[i], &nodes[nodes[i].parent], &kept[i].halves[half], half);
}

// Solving. Here a row is the child's motion against the parent's, and its impulse is the child's.

// Finds what the joint gives if no later one acts, and moves its parent by that.
LANE_FUNCTION void solve_inward(TreeNode *restrict node, TreeNode *restrict parent, const Factors *factors, int half) {
    Frame frame;
    read_frame(&frame, node, factors, half);
    Doubles relative[SPATIAL], of_parent[SPATIAL], lacking[TREE_ROWS];
    motion_at(node->moved, frame.arm, relative);
    motion_at(parent->moved, frame.parent_arm, of_parent);
    UNROLLED
    for (int k = 0; k < SPATIAL; k++) relative[k] -= of_parent[k];
    UNROLLED
    for (int row = 0; row < TREE_ROWS; row++) {
        if (!has_row(&frame, row)) break;
        Doubles wanted = frame.sign * doubles_read(&node->rows[factors->rows[row]].wanted, half);
        lacking[row] = wanted - rate_along(&frame, row, relative);
        UNROLLED
        for (int j = 0; j < row; j++) lacking[row] -= factors->lower[entry(row, j)] * lacking[j];
        node->impulses[row] = lacking[row] * factors->lower[entry(row, row)];
        if (!parent->moves) continue;
        UNROLLED
        for (int k = 0; k < SPATIAL; k++) parent->moved[k] -= factors->answers[row][k] * node->impulses[row];
    }
}

// Takes in what the later joints have given the parent, and adds its own impulse to both bodies'.
LANE_FUNCTION void solve_outward(TreeNode *restrict node, TreeNode *restrict parent, const Factors *factors, int half) {
    Frame frame;
    read_frame(&frame, node, factors, half);
    Doubles impulses[TREE_ROWS] = {0}, sum[SPATIAL] = {0};
    UNROLLED
    for (int row = 0; row < TREE_ROWS; row++) {
        if (!has_row(&frame, row)) break;
        impulses[row] = node->impulses[row];
        if (!parent->moves) continue;
        const Doubles *answer = factors->answers[row];
        Doubles rate = doubles_dot(answer, parent->pushed) + doubles_dot(answer + ANGULAR, parent->pushed + ANGULAR);
        impulses[row] += rate * factors->lower[entry(row, row)];
    }
    UNROLLED
    for (int row = TREE_ROWS - 1; row >= 0; row--) {
        if (!has_row(&frame, row)) continue;
        UNROLLED
        for (int j = 0; j < row; j++) impulses[j] -= factors->lower[entry(row, j)] * impulses[row];
        doubles_write(&node->rows[factors->rows[row]].change, half, frame.sign * impulses[row]);
        if (row < ANGULAR && frame.pinned) {
            sum[row] = impulses[row];
            continue;
        }
        UNROLLED
        for (int k = 0; k < 3; k++) sum[row < ANGULAR ? k : ANGULAR + k] += frame.axes[row][k] * impulses[row];
    }
    UNROLLED
    for (int k = 0; k < SPATIAL; k++) node->pushed[k] = sum[k], parent->pushed[k] -= sum[k];
    doubles_add_cross(node->pushed + ANGULAR, frame.arm, sum);
    doubles_add_cross(parent->pushed + ANGULAR, sum, frame.parent_arm);
}

LANE_FUNCTION void read_velocity(const TreeNode *node, int half, Doubles velocity[SPATIAL]) {
    doubles_read_vec(&node->velocity.linear, half, velocity);
    doubles_read_vec(&node->velocity.angular, half, velocity + ANGULAR);
}

LANE_FUNCTION void push_body(TreeNode *node, int half) {
    Doubles velocity[SPATIAL];
    read_velocity(node, half, velocity);
    UNROLLED
    for (int i = 0; i < SPATIAL; i++) {
        UNROLLED
        for (int k = 0; k < SPATIAL; k++)
            if (i == k || (i >= ANGULAR && k >= ANGULAR))
                velocity[i] += own_response(node->side, i, k, half) * node->pushed[k];
    }
    doubles_write_vec(&node->solved.linear, half, velocity);
    doubles_write_vec(&node->solved.angular, half, velocity + ANGULAR);
}

static void solve(TreeNode *nodes, const KeptFactors *kept, uint32_t joints, int half) {
    for (uint32_t i = 0; i <= joints; i++) read_velocity(&nodes[i], half, nodes[i].moved);
    for (uint32_t i = 0; i < joints; i++) solve_inward(&nodes[i], &nodes[nodes[i].parent], &kept[i].halves[half], half);
    UNROLLED
    for (int k = 0; k < SPATIAL; k++) nodes[joints].pushed[k] = (Doubles){0};
    for (uint32_t i = joints; i-- > 0;) solve_outward(&nodes[i], &nodes[nodes[i].parent], &kept[i].halves[half], half);
    for (uint32_t i = 0; i <= joints; i++) push_body(&nodes[i], half);
}

static void note_slacks(const TreeNode *nodes, KeptFactors *kept, uint32_t joints) {
    Mask changed = mask_none();
    for (uint32_t i = 0; i < joints; i++) {
        UNROLLED
        for (int row = 0; row < TREE_ROWS; row++) {
            changed = mask_or(changed, wide_differ(kept[i].slacks[row], nodes[i].rows[row].slack));
            kept[i].slacks[row] = nodes[i].rows[row].slack;
        }
    }
    kept->stale |= mask_bits(changed);
}

void WITH_LANES(elimination_solve)(TreeNode *nodes, KeptFactors *kept, uint32_t joints, Mask lanes) {
    note_slacks(nodes, kept, joints);
    for (int half = 0; half < HALVES; half++) {
        uint32_t needed = mask_bits(lanes) & half_bits(half);
        if (kept->stale & needed) {
            factor(nodes, kept, joints, half);
            kept->stale &= ~half_bits(half);
        }
        if (needed) solve(nodes, kept, joints, half);
    }
}

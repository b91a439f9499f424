// Solves all of a tree's joints at once, before each sweep. A sweep moves a load along by one joint, so alone it leaves
// a welded beam floppy and a robot's arm loose.
//
// Limits, friction and motors are linear only piece by piece. Each is taken on the piece that the kernel would put it
// on, and the tree is solved again until none changes its piece. The sweep that follows enforces whatever is left.
#include "daemon/physics/kernels/joint_rows.h"
#include "daemon/physics/solver/elimination.h"

// Changing every piece at once usually settles in a round or two, but can go in circles. So after the free rounds, an
// impulse that still changes its piece is held constant, and left to the sweep.
enum { FREE_ROUNDS = 4, MOST_ROUNDS = 12 };

// A tree with a joint that is forced further than this is left to the sweeps, and is soft until it has closed. Its
// constraints are far from linear there, and solving them exactly would fling it about.
#define MOST_FORCED 16.0F

// A joint's impulses: one along each of its rows, its cone's, and the three at its anchors.
enum { CONE = JOINT_AXES, ANCHORS, IMPULSES = ANCHORS + 3 };

typedef enum {
    PIECE_NONE,
    PIECE_BACKWARD, // these two have a constant impulse
    PIECE_FORWARD,
    PIECE_SLOPED,
    PIECE_LOCKED, // these have a constant rate
    PIECE_DRIVEN,
    PIECE_STUCK,
    PIECE_LOW,
    PIECE_HIGH,
} Piece;

// A point on an impulse's law, and how that goes on from there.
typedef struct {
    Piece piece;
    float rate, impulse;
    float bearable; // an impulse that it could give without its limits
    float drag;     // of a sloped piece: how the impulse falls as the rate rises
} Law;

// A body with all of its branches, taken as rigid. Its moments are about its own centre of mass.
typedef struct {
    float mass, turning; // the sum of their middle moments of inertia
    Vec3 first_moment;
    WideSymmetric second_moment;
} Bulk;

typedef struct {
    JointBlock block; // a copy of its lane: here a Wide is one float
    Build build;
    uint32_t child_seat, parent_seat;
    bool child_is_a;
    bool yields;      // it is at a threshold, and gives no more
    uint32_t dropped; // a bit for each impulse that is left to the sweep
    Law laws[IMPULSES];
    uint8_t held[MOST_TREE_ROWS]; // the impulse that each of its node's rows stands for
    Bulk bulk;
    Spatial velocity; // of its child; the root has one of these too
} TreeJoint;

typedef struct {
    TreeJoint *joints;
    TreeNode *nodes;
    uint32_t count;
    Correction correction;
} Solving;

size_t tree_scratch_bytes(uint32_t joints) {
    return (joints + 1) * (sizeof(TreeJoint) + sizeof(TreeNode));
}

static float *impulse_at(JointBlock *block, int index) {
    float *anchors[] = {&block->impulse.x, &block->impulse.y, &block->impulse.z};
    return index < CONE    ? &row_at(block, index)->impulse
           : index == CONE ? &block->cone.impulse
                           : anchors[index - ANCHORS];
}

static Spatial spatial_of(WideVec linear, WideVec angular) {
    return (Spatial){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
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

static void read_joint(const Batch *batch, const TreeLink *link, const Solving *tree, uint32_t index) {
    TreeJoint *joint = &tree->joints[index];
    const float *lane = batch->link_data.items + link->data;
    float numbers[sizeof(JointBlock) / sizeof(float)];
    size_t count = kernels_scalar.link_floats[link->kind];
    for (size_t i = 0; i < count; i++) numbers[i] = lane[i * link->stride];
    memcpy(&joint->block, numbers, count * sizeof(float));
    joint->build = build_of(link->kind);
    joint->child_is_a = link->child_is_a;
    joint->child_seat = (link->child_is_a ? batch->seats_a : batch->seats_b).items[link->lane];
    joint->parent_seat = (link->child_is_a ? batch->seats_b : batch->seats_a).items[link->lane];
    joint->yields = false;
    joint->dropped = 0;
    memset(joint->laws, 0, sizeof joint->laws);
    tree->nodes[index].parent = link->parent;
    take_body(&tree->nodes[index], &joint->velocity, link->child_is_a ? &joint->block.a : &joint->block.b,
              &batch->velocities.items[joint->child_seat]);
}

static bool has_impulse(Build build, int index) {
    return index < CONE ? index < build.rows : index == CONE ? build.rows > 0 : is_pinned(build);
}

static void write_number(const Batch *batch, const TreeLink *link, const TreeJoint *joint, const float *number) {
    size_t place = (size_t)((const char *)number - (const char *)&joint->block) / sizeof(float);
    batch->link_data.items[link->data + place * link->stride] = *number;
}

static void write_joint(const Batch *batch, const TreeLink *link, TreeJoint *joint) {
    for (int i = 0; i < IMPULSES; i++)
        if (has_impulse(joint->build, i)) write_number(batch, link, joint, impulse_at(&joint->block, i));
}

static bool is_torn(const Batch *batch, const TreeLink *links, const Solving *tree) {
    bool torn = false;
    for (uint32_t i = 0; i < tree->count; i++) torn |= !(tree->joints[i].block.forced < MOST_FORCED);
    for (uint32_t i = 0; i < tree->count; i++) {
        tree->joints[i].block.softness = torn;
        write_number(batch, &links[i], &tree->joints[i], &tree->joints[i].block.softness);
    }
    return torn;
}

// The row along which one of a joint's impulses acts.
static TreeRow row_of(TreeJoint *joint, int index) {
    JointBlock *block = &joint->block;
    WideVec linear = wvec_zero(), angular = wvec_zero();
    if (index >= ANCHORS) {
        linear = (WideVec[]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}[index - ANCHORS];
    } else if (index == CONE) {
        angular = wvec_add_scaled(wvec_scale(block->turns[TURN_Y].axis, block->cone.normal_y),
                                  block->turns[TURN_Z].axis, block->cone.normal_z);
    } else {
        *(index < SLIDE_X ? &angular : &linear) = row_at(block, index)->axis;
    }
    Spatial on_a = spatial_of(wvec_scale(linear, -1), wvec_sub(wvec_cross(linear, block->a.arm), angular));
    Spatial on_b = spatial_of(linear, wvec_add(wvec_cross(block->b.arm, linear), angular));
    return joint->child_is_a ? (TreeRow){.child = on_a, .parent = on_b} : (TreeRow){.child = on_b, .parent = on_a};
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

static Law law_of(TreeJoint *joint, int index, float rate, Correction correction) {
    JointBlock *block = &joint->block;
    if (index >= ANCHORS) {
        WideVec closing = anchors_closing(block, correction.rate);
        return (Law){.piece = PIECE_LOCKED, .rate = -(float[]){closing.x, closing.y, closing.z}[index - ANCHORS]};
    }
    if (index == CONE) {
        float most = closing(block->cone.room, correction, MAX_CORRECTION_SPIN);
        bool presses = block->cone.impulse + block->cone.mass * (most - rate) < 0;
        return presses ? (Law){.piece = PIECE_HIGH, .rate = most} : constant_law(rate, 0);
    }
    const JointRow *row = row_at(block, index);
    if (!is_locked(row)) return open_row_law(joint, index, rate, correction);
    return (Law){.piece = PIECE_LOCKED, .rate = locked_rate(row, index, correction)};
}

static void push_body(const Solving *tree, uint32_t node, const Spatial *impulse, double share) {
    Spatial change = spatial_apply(tree->nodes[node].own_response, impulse);
    spatial_add(&tree->joints[node].velocity, &change, share);
}

static void set_impulse(const Solving *tree, uint32_t node, int index, float impulse) {
    float *kept = impulse_at(&tree->joints[node].block, index);
    if (impulse == *kept) return;
    TreeRow row = row_of(&tree->joints[node], index);
    push_body(tree, node, &row.child, (double)impulse - *kept);
    push_body(tree, tree->nodes[node].parent, &row.parent, (double)impulse - *kept);
    *kept = impulse;
}

static double rate_of(const Solving *tree, uint32_t node, const TreeRow *row) {
    return spatial_dot(&row->child, &tree->joints[node].velocity) +
           spatial_dot(&row->parent, &tree->joints[tree->nodes[node].parent].velocity);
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
        TreeRow row = row_of(joint, i);
        Law law = law_of(joint, i, (float)rate_of(tree, index, &row), tree->correction);
        changed |= law.piece != joint->laws[i].piece;
        if (!freely && law.piece != joint->laws[i].piece) {
            law = constant_law(0, law.bearable);
            joint->dropped |= 1U << i;
        }
        joint->laws[i] = law;
        if (is_constant(&law)) continue;
        row.slack = law.piece == PIECE_SLOPED ? 1.0 / law.drag : 0;
        joint->held[node->row_count] = (uint8_t)i;
        node->rows[node->row_count++] = row;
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
            const Law *law = &joint->laws[joint->held[i]];
            double short_by = (double)law->impulse - *impulse_at(&joint->block, joint->held[i]);
            row->wanted = law->rate - rate_of(tree, node, row) + row->slack * short_by;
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

// Returns false if it has found no answer that is worth keeping.
static bool settle(const Solving *tree) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool changed = false;
        for (uint32_t i = 0; i < tree->count; i++) changed |= choose_pieces(tree, i, round < FREE_ROUNDS);
        if (!changed && !give_way(tree)) return true;
        solve_pieces(tree);
    }
    return false;
}

static bool write_velocity(const Batch *batch, uint32_t seat, const Spatial *velocity) {
    if (seat == STILL_SEAT || seat >= FIRST_SEAT + batch->dynamic_count) return false;
    MotionRow *row = &batch->velocities.items[seat];
    Vec3 linear = {(float)velocity->at[0], (float)velocity->at[1], (float)velocity->at[2]};
    bool shaken = vec_length(vec_sub(linear, row->linear)) > (batch->echoing ? ECHO_SPEED : SHAKING_SPEED);
    row->linear = linear;
    row->angular = (Vec3){(float)velocity->at[3], (float)velocity->at[4], (float)velocity->at[5]};
    if (shaken) batch->shaken.items[seat] = batch->sweep;
    return shaken;
}

static bool is_shaken(const Batch *batch, const TreeLink *links, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (batch_echoes_in(batch, links[i].lane)) return true;
    return false;
}

// The same bulk, seen from where its centre is at `offset`.
static Bulk bulk_at(const Bulk *bulk, Vec3 offset) {
    WideVec d = wvec(offset), m = wvec(bulk->first_moment);
    WideSymmetric mixed = {2 * m.x * d.x, m.x * d.y + m.y * d.x, m.x * d.z + m.z * d.x,
                           2 * m.y * d.y, m.y * d.z + m.z * d.y, 2 * m.z * d.z};
    return (Bulk){bulk->mass, bulk->turning, vec_add_scaled(bulk->first_moment, offset, bulk->mass),
                  wsym_add(wsym_add(bulk->second_moment, mixed), wsym_outer(d, bulk->mass))};
}

static Vec3 vec_of(WideVec v) {
    return (Vec3){v.x, v.y, v.z};
}

static bool is_idle_drive(const TreeJoint *joint) {
    if (is_pinned(joint->build) || joint->block.form.turns != TURNS_SHORTEST) return false;
    for (int row = 0; row < JOINT_AXES; row++)
        if (joint->block.actuators[row].most > 0) return false;
    return true;
}

// A hard motor has to know when to start braking, and the kernel sees only its own two bodies.
static void weigh_branches(const Batch *batch, const TreeLink *links, const Solving *tree) {
    for (uint32_t i = 0; i <= tree->count; i++) tree->joints[i].bulk = (Bulk){0};
    for (uint32_t i = 0; i < tree->count; i++) {
        TreeJoint *joint = &tree->joints[i];
        const BodyInertia *inertia = &body_at(batch->world, batch->bodies.items[joint->child_seat])->inertia;
        joint->bulk.mass += 1 / inertia->inverse_mass;
        joint->bulk.turning += 1 / inertia->inverse_moment;
        Vec3 arm_a = vec_of(joint->block.a.arm), arm_b = vec_of(joint->block.b.arm);
        Bulk about_anchor = bulk_at(&joint->bulk, vec_negate(joint->child_is_a ? arm_a : arm_b));
        const WideSymmetric *second = &about_anchor.second_moment;
        for (int row = 0; joint->build.actuated && row < joint->build.rows; row++) {
            WideVec axis = wvec(vec_normalize(vec_of(row_at(&joint->block, row)->axis)));
            float moment = second->xx + second->yy + second->zz - wvec_dot(axis, wsym_apply(second, axis));
            joint->block.actuators[row].ease = 1 / (row < SLIDE_X ? moment + about_anchor.turning : about_anchor.mass);
            write_number(batch, &links[i], joint, &joint->block.actuators[row].ease);
        }
        if (is_idle_drive(joint)) continue;
        Bulk part = bulk_at(&about_anchor, joint->child_is_a ? arm_b : arm_a),
             *whole = &tree->joints[links[i].parent].bulk;
        *whole =
            (Bulk){whole->mass + part.mass, whole->turning + part.turning,
                   vec_add(whole->first_moment, part.first_moment), wsym_add(whole->second_moment, part.second_moment)};
    }
}

bool tree_solve(const Batch *batch, LinkPass pass, uint32_t first, void *scratch) {
    const TreeLink *links = batch->tree_links.items + first;
    uint32_t count = links->size;
    if (batch->echoing && !is_shaken(batch, links, count)) return false;
    TreeNode *nodes = scratch;
    Solving tree = {(TreeJoint *)(nodes + count + 1), nodes, count, correction_of(&batch->tuning, pass)};
    for (uint32_t i = 0; i < count; i++) read_joint(batch, &links[i], &tree, i);
    if (pass == PASS_PREPARE) weigh_branches(batch, links, &tree);
    if (is_torn(batch, links, &tree) || pass == PASS_PREPARE) return false;
    const TreeJoint *last = &tree.joints[count - 1];
    take_body(&nodes[count], &tree.joints[count].velocity, last->child_is_a ? &last->block.b : &last->block.a,
              &batch->velocities.items[last->parent_seat]);

    if (!settle(&tree)) return false;
    bool shook = write_velocity(batch, last->parent_seat, &tree.joints[count].velocity);
    for (uint32_t i = 0; i < count; i++) {
        write_joint(batch, &links[i], &tree.joints[i]);
        shook |= write_velocity(batch, tree.joints[i].child_seat, &tree.joints[i].velocity);
    }
    return shook;
}

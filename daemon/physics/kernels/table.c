// Hands each block to its kernel, and keeps track of the bodies that they shake.
#include "daemon/physics/kernels/tree.h"

LANE_FUNCTION Wide run_block(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes) {
    if (block->kind == LINK_WHEEL) return WITH_LANES(wheels_run)(batch, pass, block, lanes);
    return block->kind >= LINK_CONTACT_4 ? WITH_LANES(contacts_run)(batch, pass, block, lanes)
                                         : WITH_LANES(joints_run)(batch, pass, block, lanes);
}

static bool shake(const Batch *batch, uint32_t seat) {
    if (seat == STILL_SEAT || !batch_has_other_links(batch, seat)) return false;
    batch->rows.shaken.items[seat] = batch->sweep;
    return true;
}

static bool shake_lanes(const Batch *batch, LinkLanes lanes, Wide change, float least) {
    if (!mask_any(wide_less(wide(least), change))) return false;
    float changes[LANES];
    memcpy(changes, &change, sizeof changes);
    bool any = false;
    for (int lane = 0; lane < LANES; lane++) {
        if (!(changes[lane] > least)) continue;
        any |= shake(batch, lanes.seats_a[lane]);
        any |= shake(batch, lanes.seats_b[lane]);
    }
    return any;
}

static bool note_wedges(const Batch *batch, const Block *block, LinkLanes lanes, Wide change) {
    Wide excess = change - ((const ContactBlock *)(batch->link_data + block->data))->wedging_speed;
    if (!mask_any(wide_positive(excess))) return false;
    float excesses[LANES];
    memcpy(excesses, &excess, sizeof excesses);
    bool any = false;
    for (int lane = 0; lane < LANES; lane++)
        if (excesses[lane] > 0) any |= wedge_note(batch, lanes.seats_a[lane], lanes.seats_b[lane]);
    return any;
}

// Some of a block's lanes. The others are given no bodies, and their numbers must be put back after it is solved, so
// that no link can tell which others share its block.
typedef struct {
    uint32_t seats_a[LANES], seats_b[LANES];
} Chosen;

static LinkLanes choose_lanes(LinkLanes all, uint32_t bits, Chosen *chosen) {
    for (int lane = 0; lane < LANES; lane++) {
        chosen->seats_a[lane] = bits >> lane & 1 ? all.seats_a[lane] : STILL_SEAT;
        chosen->seats_b[lane] = bits >> lane & 1 ? all.seats_b[lane] : STILL_SEAT;
    }
    return (LinkLanes){all.records, chosen->seats_a, chosen->seats_b};
}

// A joint's block is large, and a solve changes little of it.
static Wide solve_chosen_joints(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes, Mask kept) {
    JointBlock *joints = (JointBlock *)(batch->link_data + block->data);
    Pin *pin = (Pin *)joints;
    Build build = build_of(block->kind);
    Wide *numbers[5 * JOINT_AXES + 5] = {&pin->impulse.x, &pin->impulse.y, &pin->impulse.z}, before[COUNT_OF(numbers)];
    int count = 3;
    for (int row = 0; row < build.rows; row++) numbers[count++] = &row_at(joints, row)->impulse;
    if (build.rows > 0) numbers[count++] = &joints->cone.impulse;
    if (build.actuated) numbers[count++] = &joints->strength.strained;
    // These are read only after the tick's last sweep, which solves all, and its echoes.
    bool is_last = pass == PASS_RELAX && batch->substep + 1 == batch->tuning.substeps;
    for (int row = 0; is_last && build.actuated && row < build.rows; row++) {
        Actuator *actuator = &joints->actuators[row];
        numbers[count++] = &actuator->rate, numbers[count++] = &actuator->motor;
        numbers[count++] = &actuator->stop, numbers[count++] = &actuator->stuck;
    }
    for (int i = 0; i < count; i++) before[i] = *numbers[i];
    Wide change = run_block(batch, pass, block, lanes);
    for (int i = 0; i < count; i++) *numbers[i] = wide_pick(kept, *numbers[i], before[i]);
    return change;
}

static Wide solve_chosen_links(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes, Mask kept) {
    Wide before[sizeof(LinkBlock) / sizeof(Wide)], *numbers = (Wide *)(batch->link_data + block->data);
    size_t count = WITH_LANES(kernels).link_floats[block->kind] / LANES;
    for (size_t i = 0; i < count; i++) before[i] = numbers[i];
    Wide change = run_block(batch, pass, block, lanes);
    for (size_t i = 0; i < count; i++) numbers[i] = wide_pick(kept, numbers[i], before[i]);
    return change;
}

// Solves only these lanes, less those that their trees have solved. It shakes bodies by a change of more than `least`.
static bool solve_lanes(const Batch *batch, LinkPass pass, const Block *block, uint32_t bits, float least) {
    bits &= ~(uint32_t)block->solved;
    if (bits == 0) return false;
    Chosen chosen;
    LinkLanes lanes = choose_lanes(lanes_of_block(batch, block), bits, &chosen);
    if (bits == (1U << LANES) - 1) return shake_lanes(batch, lanes, run_block(batch, pass, block, lanes), least);
    Wide change = block->kind < LINK_CONTACT_4 ? solve_chosen_joints(batch, pass, block, lanes, mask_of_bits(bits))
                                               : solve_chosen_links(batch, pass, block, lanes, mask_of_bits(bits));
    return shake_lanes(batch, lanes, change, least);
}

// Solves only the lanes that have a body shaken in this sweep or the last.
static bool echo_block(const Batch *batch, LinkPass pass, const Block *block) {
    uint32_t echoing = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        echoing |= (uint32_t)batch_echoes_in(batch, block->first_lane + lane) << lane;
    return solve_lanes(batch, pass, block, echoing, batch->tuning.echo_speed);
}

static bool sweep_unsolved(const Batch *batch, LinkPass pass, const Block *block) {
    const uint32_t *records = lanes_of_block(batch, block).records;
    uint32_t used = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) used |= (uint32_t)(records[lane] != 0) << lane;
    return solve_lanes(batch, pass, block, used, batch->tuning.shaking_speed);
}

// Only the first pass and the last touch the world's records.
static void prefetch_records(const Batch *batch, LinkPass pass, const Block *block) {
    LinkLanes lanes = lanes_of_block(batch, block);
    const uint32_t *records = lanes.records;
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    for (int lane = 0; lane < LANES && records[lane] != 0; lane++) {
        const World *world = world_in_lane(worlds, lane);
        if (block->kind < LINK_CONTACT_4) {
            const Joint *joint = joint_at(world, records[lane]);
            if (pass == PASS_PREPARE) {
                prefetch_to_read(joint, sizeof *joint);
                const Body *body = body_at(world, batch->rows.bodies.items[lanes.seats_b[lane]]);
                prefetch_to_read(&body->attitude, 1);
                prefetch_to_read(&body->position, 1);
            }
            if (pass == PASS_STORE) prefetch_to_write(&joint->state, CACHE_LINE);
        } else if (block->kind != LINK_WHEEL) {
            const Contact *contact = contact_at(world, records[lane]);
            if (pass == PASS_PREPARE) prefetch_to_read(contact, CACHE_LINE);
            prefetch_to_write(&contact->points, TWO_LINES);
        }
    }
}

static bool run_links(const Batch *batch, LinkPass pass, uint32_t begin, uint32_t end) {
    bool shook = false;
    for (uint32_t i = begin; i < end; i++) {
        const Block *block = &batch->blocks.items[i];
        LinkLanes lanes = lanes_of_block(batch, block);
        if ((pass == PASS_PREPARE || pass == PASS_STORE) && i + 1 < end) prefetch_records(batch, pass, block + 1);
        if (batch->echoing) {
            shook |= echo_block(batch, pass, block);
            continue;
        }
        if (block->solved != 0 && (pass == PASS_PUSH || pass == PASS_RELAX)) {
            shook |= sweep_unsolved(batch, pass, block);
            continue;
        }
        Wide result = run_block(batch, pass, block, lanes);
        shook |= pass == PASS_STORE ? mask_any(wide_positive(result))
                                    : shake_lanes(batch, lanes, result, batch->tuning.shaking_speed);
        if (is_contact_kind(block->kind) && (pass == PASS_PUSH || pass == PASS_RELAX))
            shook |= note_wedges(batch, block, lanes, result);
    }
    return shook;
}

extern const struct SoftKernels WITH_LANES(soft_kernels);

const Kernels WITH_LANES(kernels) = {
    .lanes = LANES,
    .body_floats = sizeof(BodyBlock) / sizeof(float),
    .link_floats = {[LINK_BALL_JOINT] = sizeof(BallBlock) / sizeof(float),
                    [LINK_LIMITED_JOINT] = offsetof(JointBlock, strength) / sizeof(float),
                    [LINK_DRIVEN_JOINT] = offsetof(JointBlock, actuators[SLIDE_X]) / sizeof(float),
                    [LINK_LOOSE_JOINT] = sizeof(JointBlock) / sizeof(float),
                    [LINK_CONTACT_4] = sizeof(ContactBlock) / sizeof(float),
                    [LINK_CONTACT_3] = sizeof(ContactBlock) / sizeof(float),
                    [LINK_CONTACT_2] = sizeof(ContactBlock) / sizeof(float),
                    [LINK_CONTACT_1] = sizeof(ContactBlock) / sizeof(float),
                    [LINK_WHEEL] = sizeof(WheelBlock) / sizeof(float)},
    .tree_floats = sizeof(KeptFactors) / sizeof(float),
    .tree_scratch_bytes = sizeof(TreeNode) + sizeof(TreeJoint),
    .run_bodies = WITH_LANES(bodies_run),
    .run_links = run_links,
    .run_trees = WITH_LANES(trees_run),
    .soft = &WITH_LANES(soft_kernels),
};

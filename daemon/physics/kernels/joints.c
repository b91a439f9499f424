// Joints. Most hold two anchors together, and have three rows for their turns, which are solved with the anchors'
// constraint eliminated: so a limit stops a limb about its pivot in one step, rather than about its centre of mass and
// by degrees. A loose joint has three more rows instead, for its slides.
#include "daemon/physics/kernels/joint_rows.h"

// A joint that is this many metres out of place is being forced, and is soft in every way. Rigid, it would push against
// whatever forces it ever harder, without bound. An angle counts as the arc that it makes at the second length.
#define FORCED_GAP 0.02F
#define FORCED_ARM 0.2F
// Up to a tenth of that gap, squared, it is not forced at all.
#define UNFORCED 0.01F

// The parts of a joint's `state` that are a substep's impulses.
enum { KEPT_IMPULSES = 7 };

LANE_FUNCTION void take_measures(JointRow rows[3], Measures measures) {
    UNROLLED
    for (int i = 0; i < 3; i++) rows[i].axis = measures.axes[i], rows[i].position = measures.positions[i];
}

// Turns i and j answer each other by axis_i · (Ia⁻¹ + Ib⁻¹) axis_j. Holding the anchors together takes c_i · K⁻¹ c_j
// from that, where c is the anchors' answer to a turn's impulse and K is their answer to their own.
LANE_FUNCTION void find_responses(JointBlock *block, Build build, const WideSymmetric *compliance) {
    Wide whole[JOINT_AXES];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        JointRow *row = &block->turns[i];
        WideMotion answer = turn_compliance(&block->a, &block->b, row->axis);
        WideVec held = wfactors_solve(&block->pin.compliance, answer.linear);
        row->answer = answer.linear;
        whole[i] = wvec_dot(row->axis, answer.angular);
        row->yield = whole[i] - wvec_dot(answer.linear, held);
        if (!is_pinned(build)) held = wvec_zero();
        UNROLLED
        for (int j = 0; j <= i; j++)
            row->response[j] = wvec_dot(block->turns[j].axis, answer.angular) - wvec_dot(block->turns[j].answer, held);
    }
    UNROLLED
    for (int i = SLIDE_X; i < build.rows; i++) {
        JointRow *row = row_at(block, i);
        row->answer = wsym_apply(compliance, row->axis);
        UNROLLED
        for (int j = 0; j <= i; j++) row->response[j] = wvec_dot(row->axis, row_at(block, j)->answer);
        whole[i] = row->response[i];
        row->yield =
            wvec_dot(wvec_multiply(row->axis, row->axis), wvec_add(block->a.inverse_mass, block->b.inverse_mass));
    }
    rows_weigh(block, build.rows, whole);
    // Most of a drive's rows have nothing to do, and the sweeps pass over a row with no mass.
    for (int i = 0; !is_pinned(build) && i < build.rows; i++) row_at(block, i)->mass *= block->actuators[i].works;
}

// A loose joint acts on both bodies at one point: b's anchor, since its slides are a's. But if it cannot turn, b can as
// well be the rail, and should be if a is the carriage: a small body at the end of a long arm would be lost in
// rounding. Returns where that is so.
LANE_FUNCTION Mask meet_arms(JointBlock *block) {
    Wide play = wide(0);
    UNROLLED
    for (int i = 0; i < 3; i++) play += wide_abs(block->turns[i].low) + wide_abs(block->turns[i].high);
    const WideSymmetric *a = &block->a.inverse_inertia, *b = &block->b.inverse_inertia;
    Mask rides_on_b =
        mask_and(wide_less(play, wide(1e-9F)), wide_less(3.0F * (b->xx + b->yy + b->zz), a->xx + a->yy + a->zz));
    block->a.arm = wvec_pick(rides_on_b, block->a.arm, wvec_add(block->a.arm, block->pin.error));
    block->b.arm = wvec_pick(rides_on_b, wvec_sub(block->b.arm, block->pin.error), block->b.arm);
    return rides_on_b;
}

LANE_FUNCTION void refresh_rows(JointBlock *block, Build build, WideQuat turn_a, WideQuat turn_b, Mask rides_on_b,
                                const WideSymmetric *compliance) {
    JointRow *turns = block->turns;
    WideQuat frame_a = wquat_multiply(turn_a, block->first_frame_a);
    WideQuat frame_b = wquat_multiply(turn_b, block->first_frame_b);
    Wide before[3] = {turns[0].position, turns[1].position, turns[2].position};
    take_measures(turns, measure_turns(frame_a, frame_b, &block->form, before));
    if (!is_pinned(build)) {
        WideQuat rail = {wvec_pick(rides_on_b, frame_b.v, frame_a.v), wide_pick(rides_on_b, frame_b.w, frame_a.w)};
        take_measures(block->slides, measure_slides(rail, block->pin.error, &block->form));
    }
    ConeEdge edge = {wide(NO_LIMIT), wide(0), wide(0)};
    if (any_cone(block))
        edge = cone_edge(turns[TURN_Y].position, turns[TURN_Z].position, block->cone.scale_y, block->cone.scale_z);
    block->cone.room = edge.room, block->cone.normal_y = edge.normal_y, block->cone.normal_z = edge.normal_z;
    UNROLLED
    for (int i = 0; i < build.rows; i++) {
        const JointRow *row = row_at(block, i);
        Wide past = row->position - wide_clamp(row->position, row->low, row->high);
        block->pin.forced += past * past * (i < SLIDE_X ? FORCED_ARM * FORCED_ARM : 1);
    }
    Wide past = wide_min(edge.room, wide(0)) * FORCED_ARM;
    block->pin.forced += past * past;
    find_responses(block, build, compliance);
}

// Follows the bodies to where they now are. It serves the three passes up to their next move.
LANE_FUNCTION void refresh(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build) {
    Wide pose_a[ROW_FLOATS], pose_b[ROW_FLOATS];
    GATHER(batch->rows.poses, travel, lanes.seats_a, pose_a);
    GATHER(batch->rows.poses, travel, lanes.seats_b, pose_b);
    WideQuat turn_a = wquat_from(pose_a + 3), turn_b = wquat_from(pose_b + 3);
    WideVec shift_a = wquat_shift(turn_a, block->pin.first_arm_a),
            shift_b = wquat_shift(turn_b, block->pin.first_arm_b);
    WideVec parted = wvec_add(wvec_sub(wvec_from(pose_b), wvec_from(pose_a)), wvec_sub(shift_b, shift_a));
    block->pin.error = wvec_add(block->pin.first_error, parted);
    block->a.arm = wvec_add(block->pin.first_arm_a, shift_a);
    block->b.arm = wvec_add(block->pin.first_arm_b, shift_b);
    if (build.rows > 0) {
        side_gather_mass(&block->a, batch, lanes.seats_a);
        side_gather_mass(&block->b, batch, lanes.seats_b);
    }
    Mask rides_on_b = is_pinned(build) ? wide_positive(wide(0)) : meet_arms(block);
    block->pin.forced = is_pinned(build) ? wvec_dot(block->pin.error, block->pin.error) : wide(0);
    WideSymmetric compliance = point_compliance(&block->a, &block->b);
    block->pin.compliance = wsym_factor(compliance);
    if (build.rows > 0) refresh_rows(block, build, turn_a, turn_b, rides_on_b, &compliance);
    block->pin.forced = wide_max(block->pin.forced * (1 / (FORCED_GAP * FORCED_GAP)) - UNFORCED, wide(0));
}

// The records that a block's joints refer to.
typedef struct {
    uint32_t a[LANES], b[LANES], axes[LANES];
    Wide softness, spare;
} Parts;

// Returns how far apart the bodies' origins are. Positions are doubles, so this much is done lane by lane.
static WideVec find_parts(LaneWorlds worlds, const uint32_t *joints, Parts *parts) {
    float rows[LANES][ROW_FLOATS] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const World *world = world_in_lane(worlds, lane);
        const Joint *joint = joint_at(world, joints[lane]);
        parts->a[lane] = joint->a, parts->b[lane] = joint->b, parts->axes[lane] = joint->axes;
        Position origin = joints[lane] == 0 ? (Position){0, 0, 0} : joint_origin(world, joint);
        Vec3 apart = position_sub(body_at(world, joint->b)->position, origin);
        memcpy(rows[lane], &apart, sizeof apart);
        rows[lane][3] = joint->branch.size == 0 ? 1.0F : 0.0F;
        rows[lane][4] = joints[lane] == 0 ? 1.0F : 0.0F;
    }
    Wide columns[ROW_FLOATS];
    wide_read(rows, columns);
    parts->softness = columns[3], parts->spare = columns[4];
    return wvec_from(columns);
}

LANE_FUNCTION void prepare_rows(const Batch *batch, JointBlock *block, Build build, LaneWorlds worlds,
                                const uint32_t *records, const Wide state[ROW_FLOATS]) {
    Wide form[ROW_FLOATS], limits[2][ROW_FLOATS];
    READ_RECORDS(worlds, joint_axes, form, records, form);
    READ_RECORDS(worlds, joint_axes, limits[0], records, limits[0]);
    if (!is_pinned(build)) READ_RECORDS(worlds, joint_axes, limits[1], records, limits[1]);
    block->form = (JointForm){form[0], form[1], form[2], form[3]};
    block->cone.scale_y = limits[0][6], block->cone.scale_z = limits[0][7], block->cone.impulse = state[6];
    UNROLLED
    for (int i = 0; i < build.rows; i++) {
        JointRow *row = row_at(block, i);
        row->low = limits[i / 3][i % 3], row->high = limits[i / 3][3 + i % 3];
        row->impulse = state[(i + 3) % JOINT_AXES];
        row->position = form[4 + i % 3];
    }
    // A locked row's actuator is never used, and so is not even set.
    for (int i = 0; build.actuated && i < build.rows; i++)
        if (any_open(row_at(block, i))) actuator_gather(&block->actuators[i], batch, worlds, records, i);

    Wide held = block->cone.scale_y, play = wide(is_pinned(build) ? 0 : 1);
    for (int i = 0; i < 3; i++) {
        Wide range = block->turns[i].high - block->turns[i].low;
        const Actuator *actuator = &block->actuators[i];
        held += 2 * NO_LIMIT - range;
        if (build.actuated && any_open(&block->turns[i]))
            held += actuator->friction + actuator->stiffness + actuator->damping + actuator->most;
        play += range;
    }
    block->is_held = wide_pick(wide_positive(held), wide(1), wide(0));
    block->is_weld = wide_pick(wide_positive(play), wide(0), wide(1));
}

LANE_FUNCTION void find_idle_rows(JointBlock *block, Mask is_spare) {
    Wide working = 1.0F - block->pin.softness;
    for (int i = 0; i < JOINT_AXES; i++) {
        const JointRow *row = row_at(block, i);
        Actuator *actuator = &block->actuators[i];
        Wide work = wide_abs(NO_LIMIT + row->low) + wide_abs(NO_LIMIT - row->high) + wide_abs(row->impulse);
        if (any_open(row)) work += actuator->friction + actuator->stiffness + actuator->damping + actuator->most;
        actuator->works = wide_pick(wide_positive(work), wide(1), wide(0));
        working += actuator->works;
    }
    Mask is_off = mask_without(wide_is(block->form.turns, TURNS_SHORTEST), wide_positive(working));
    block->strength.dormant = wide_pick(mask_or(is_off, is_spare), wide(1), wide(0));
}

LANE_FUNCTION void prepare(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build) {
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    Parts parts;
    WideVec apart = find_parts(worlds, lanes.records, &parts);
    Wide body_a[ROW_FLOATS], body_b[ROW_FLOATS], side_a[ROW_FLOATS], side_b[ROW_FLOATS], state[ROW_FLOATS];
    READ_RECORDS(worlds, bodies, attitude, parts.a, body_a);
    READ_RECORDS(worlds, bodies, attitude, parts.b, body_b);
    READ_RECORDS(worlds, joints, sides[0], lanes.records, side_a);
    READ_RECORDS(worlds, joints, sides[1], lanes.records, side_b);
    READ_RECORDS(worlds, joints, state, lanes.records, state);
    if (batch->tuning.boost > 1) scale_columns(state, KEPT_IMPULSES, 1 / batch->tuning.boost);

    WideVec anchor_a = wquat_rotate(wquat_from(body_a), wvec_from(side_a));
    WideVec anchor_b = wquat_rotate(wquat_from(body_b), wvec_from(side_b));
    block->pin.first_error = wvec_add(apart, wvec_sub(anchor_b, anchor_a));
    block->pin.first_arm_a = wvec_sub(anchor_a, wvec_from(body_a + 4));
    block->pin.first_arm_b = wvec_sub(anchor_b, wvec_from(body_b + 4));
    block->pin.impulse = is_pinned(build) ? wvec_from(state) : wvec_zero();
    block->pin.softness = parts.softness;
    block->pin.total_push = wvec_zero();
    if (build.rows > 0) {
        block->total_turn = wvec_zero();
        block->first_frame_a = wquat_multiply(wquat_from(body_a), wquat_from(side_a + 3));
        block->first_frame_b = wquat_multiply(wquat_from(body_b), wquat_from(side_b + 3));
        prepare_rows(batch, block, build, worlds, parts.axes, state);
    }
    if (build.actuated) {
        block->strength.force = side_a[7] * batch->tuning.substep;
        block->strength.torque = side_b[7] * batch->tuning.substep;
        block->strength.strain = state[7];
        block->strength.broken = block->strength.strained = wide(0);
    }
    if (!is_pinned(build)) find_idle_rows(block, wide_positive(parts.spare));
}

// Counts the impulse with which a substep ended.
LANE_FUNCTION void tally(const Batch *batch, JointBlock *block, Build build, WideMotion impulse) {
    block->pin.total_push = wvec_add(block->pin.total_push, impulse.linear);
    if (build.rows > 0) block->total_turn = wvec_add(block->total_turn, impulse.angular);
    if (!build.actuated) return;
    float share = 1 / (float)batch->tuning.substeps;
    block->strength.strain = (block->strength.strain + share) * block->strength.strained;
    Mask spent = wide_less(wide(1 - share / 2), block->strength.strain);
    block->strength.broken = wide_pick(spent, wide(1), block->strength.broken);
}

LANE_FUNCTION void warm_start(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build) {
    WideMotion impulse = kept_impulse(block, build);
    if (batch->substep > 0) tally(batch, block, build, impulse);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse);
}

LANE_FUNCTION bool any_at_work(JointBlock *block, int count, int row) {
    Wide works = count == JOINT_AXES ? block->actuators[row].works : wide(1);
    return mask_any(mask_without(wide_positive(works), is_locked(row_at(block, row))));
}

// A drive goes straight to its target, so its three axes share its speed as they do its error.
static void aim_actuators(const Batch *batch, JointBlock *block, int count) {
    Mask is_drive = wide_is(block->form.turns, TURNS_SHORTEST);
    for (int first = 0; first < count; first += 3) {
        Actuator *actuators = &block->actuators[first];
        const JointRow *rows = row_at(block, first);
        Wide shares[3] = {wide(1), wide(1), wide(1)};
        if (mask_any(is_drive)) {
            for (int i = 0; i < 3; i++) shares[i] = wide_abs(actuators[i].target - rows[i].position);
            Wide per_error = wide_reciprocal(wvec_length(wvec_from(shares)));
            for (int i = 0; i < 3; i++) shares[i] = wide_pick(is_drive, shares[i] * per_error, wide(1));
        }
        for (int i = 0; i < 3; i++)
            if (any_at_work(block, count, first + i))
                actuator_aim(&actuators[i], &rows[i], shares[i], softness_of(block), batch);
    }
}

// Keeps only a share of all its impulses. Returns `change`, less the rest.
LANE_FUNCTION WideMotion keep_share(JointBlock *block, Build build, WideMotion change, Wide share) {
    if (!mask_any(wide_less(share, wide(1)))) return change;
    WideMotion kept = kept_impulse(block, build);
    block->pin.impulse = wvec_scale(block->pin.impulse, share);
    block->cone.impulse *= share;
    for (int i = 0; i < build.rows; i++) row_at(block, i)->impulse *= share;
    return (WideMotion){wvec_add_scaled(change.linear, kept.linear, share - 1.0F),
                        wvec_add_scaled(change.angular, kept.angular, share - 1.0F)};
}

// A weld has nothing else to answer to, so it can give in every way at once, which damps best. And any joint gives way
// at its thresholds, so that what breaks it is not stopped by it first.
LANE_FUNCTION WideMotion give_way(JointBlock *block, Build build, WideMotion change, Correction correction) {
    Wide share = 1.0F - correction.leak * softness_of(block) * block->is_weld;
    if (build.actuated) {
        Wide bearable = bearable_share(block, kept_impulse(block, build));
        block->strength.strained = wide_pick(wide_less(bearable, wide(1)), wide(1), wide(0));
        share = wide_min(bearable, share);
    }
    return keep_share(block, build, change, share);
}

// The change of the anchors' impulse that closes them. They give under load, which is what damps a long chain. Those
// of a free ball give as readily as their bodies move and turn. Others give only as the bodies' masses would, since a
// limb that is kept from turning would otherwise be several times softer across its length than along it.
LANE_FUNCTION WideVec close_anchors(const JointBlock *block, Build build, WideVec velocity, Correction correction,
                                    WideVec *upset) {
    *upset = velocity;
    if (correction.leak == 0 && correction.rate == 0)
        return wvec_sub(wvec_zero(), wfactors_solve(&block->pin.compliance, velocity));
    Wide free_leak = correction.leak * softness_of(block), held_leak = wide(0);
    if (build.rows > 0) held_leak = free_leak * (block->is_held - block->is_weld), free_leak *= 1.0F - block->is_held;
    *upset = wvec_add(velocity, anchors_closing(block, correction.rate * (1.0F - held_leak)));
    if (build.rows > 0) {
        WideVec yield = wvec_multiply(wvec_add(block->a.inverse_mass, block->b.inverse_mass), block->pin.impulse);
        *upset = wvec_add_scaled(*upset, yield, held_leak);
    }
    WideVec rigid = wfactors_solve(&block->pin.compliance, *upset);
    return wvec_sub(wvec_scale(wvec_sub(rigid, block->pin.impulse), free_leak), rigid);
}

LANE_FUNCTION Wide solve(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build, Correction correction) {
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    WideMotion relative = motion_relative(&velocities, &block->a, &block->b), change = {wvec_zero(), wvec_zero()};
    WideVec upset = wvec_zero();
    if (is_pinned(build)) change.linear = close_anchors(block, build, relative.linear, correction, &upset);
    if (build.rows > 0) {
        Wide rates[JOINT_AXES], changes[JOINT_AXES];
        UNROLLED
        for (int i = 0; i < build.rows; i++) {
            const JointRow *row = row_at(block, i);
            rates[i] = wvec_dot(row->axis, i < SLIDE_X ? relative.angular : relative.linear);
            if (is_pinned(build)) rates[i] += wvec_dot(row->answer, change.linear);
        }
        rows_solve(block, build, rates, correction, changes);
        WideVec moved = wvec_zero();
        UNROLLED
        for (int i = 0; i < build.rows; i++) moved = wvec_add_scaled(moved, row_at(block, i)->answer, changes[i]);
        change = sum_rows(block, build, change.linear, changes);
        if (is_pinned(build)) change.linear = wvec_sub(change.linear, wfactors_solve(&block->pin.compliance, moved));
        if (!is_pinned(build)) upset = moved;
    }
    if (is_pinned(build)) block->pin.impulse = wvec_add(block->pin.impulse, change.linear);
    if (build.rows > 0) change = give_way(block, build, change, correction);
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, change);
    return wvec_length(upset);
}

static void keep_awake(LaneWorlds worlds, const uint32_t *joints, Wide working) {
    float flags[LANES];
    memcpy(flags, &working, sizeof flags);
    for (int lane = 0; lane < LANES; lane++) {
        if (!(flags[lane] > 0)) continue;
        const World *world = world_in_lane(worlds, lane);
        uint32_t body = link_dynamic_body(&joint_at(world, joints[lane])->home.link);
        island_mark_restless(island_at(world, node_at(world, body)->island));
    }
}

static void store_efforts(const Batch *batch, JointBlock *block, const uint32_t *joints, const uint32_t *records,
                          int count) {
    LaneWorlds worlds = worlds_of_links(batch, joints);
    Wide working = wide(0);
    for (int first = 0; first < count; first += 3) {
        Wide columns[ROW_FLOATS] = {0};
        for (int i = 0; i < 3; i++) {
            const JointRow *row = row_at(block, first + i);
            Mask open = wide_positive(row->mass);
            columns[3 + i] = wide_settle(row->impulse);
            if (!mask_any(open)) continue;
            Efforts efforts = actuator_efforts(&block->actuators[first + i], row);
            columns[i] = wide_pick(open, wide_settle(efforts.motor), wide(0));
            columns[3 + i] = wide_settle(wide_pick(open, efforts.limit, row->impulse));
            working += wide_pick(open, actuator_progress(&block->actuators[first + i]), wide(0));
        }
        scale_columns(columns, 6, batch->tuning.boost);
        WRITE_RECORDS(worlds, joint_axes, efforts[first / 3], records, columns);
    }
    if (mask_any(wide_positive(working))) keep_awake(worlds, joints, working);
}

LANE_FUNCTION void store_rows(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build,
                              Wide state[ROW_FLOATS]) {
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    uint32_t records[LANES];
    for (int lane = 0; lane < LANES; lane++)
        records[lane] = joint_at(world_in_lane(worlds, lane), lanes.records[lane])->axes;
    Wide form[ROW_FLOATS] = {block->form.turns, block->form.first, block->form.last, block->form.radial};
    UNROLLED
    for (int i = 0; i < build.rows; i++) state[(i + 3) % JOINT_AXES] = wide_settle(row_at(block, i)->impulse);
    UNROLLED
    for (int i = 0; i < 3; i++) form[4 + i] = wide_settle(block->turns[i].position);
    // A dormant drive's are followed only beside others that are not.
    for (int i = 0; !is_pinned(build) && i < 3; i++)
        form[4 + i] = wide_pick(wide_positive(block->strength.dormant), wide(0), form[4 + i]);
    state[6] = wide_settle(block->cone.impulse);
    WRITE_RECORDS(worlds, joint_axes, form, records, form);
    if (build.actuated) store_efforts(batch, block, lanes.records, records, build.rows);
}

LANE_FUNCTION Wide store(const Batch *batch, JointBlock *block, LinkLanes lanes, Build build) {
    tally(batch, block, build, kept_impulse(block, build));
    WideVec impulse = wvec_settle(block->pin.impulse);
    Wide state[ROW_FLOATS] = {impulse.x, impulse.y, impulse.z}, load[ROW_FLOATS];
    if (build.rows > 0) store_rows(batch, block, lanes, build, state);
    Wide tick_rate = wide(batch->world->settings.tick_rate);
    WideVec torque = build.rows > 0 ? wvec_settle(wvec_scale(block->total_turn, tick_rate)) : wvec_zero();
    motion_columns((WideMotion){wvec_settle(wvec_scale(block->pin.total_push, tick_rate)), torque}, load);
    load[7] = block->pin.softness;
    if (build.actuated) state[7] = block->strength.strain, load[6] = block->strength.broken;
    if (batch->tuning.boost > 1) scale_columns(state, KEPT_IMPULSES, batch->tuning.boost);
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    WRITE_RECORDS(worlds, joints, state, lanes.records, state);
    WRITE_RECORDS(worlds, joints, load, lanes.records, load);
    return load[6];
}

LANE_FUNCTION bool refreshes_in(const Batch *batch, LinkPass pass) {
    bool relaxes_first = pass == PASS_RELAX && !batch->echoing && batch->trees.count == 0;
    return pass == PASS_PREPARE || pass == PASS_REFRESH || relaxes_first;
}

// The passes share one copy of each stage, since the code is large.
LANE_FUNCTION Wide run(const Batch *batch, LinkPass pass, JointBlock *block, LinkLanes lanes, Build build) {
    if (pass == PASS_STORE) return store(batch, block, lanes, build);
    if (!is_pinned(build) && pass != PASS_PREPARE && !mask_any(wide_less(block->strength.dormant, wide(1))))
        return wide(0);
    if (pass == PASS_WARM_START) warm_start(batch, block, lanes, build);
    // Springs and motors are aimed from where the substep begins, and keep that aim through its relaxing.
    if (pass == PASS_WARM_START && build.actuated) aim_actuators(batch, block, build.rows);
    if (pass == PASS_PREPARE) prepare(batch, block, lanes, build);
    if (refreshes_in(batch, pass)) refresh(batch, block, lanes, build);
    if (pass != PASS_PUSH && pass != PASS_RELAX) return wide(0);
    return solve(batch, block, lanes, build, correction_of(&batch->tuning, pass));
}

// Its block is in registers. Only what has changed is written back.
LANE_FUNCTION Wide run_ball(const Batch *batch, LinkPass pass, BallBlock *ball, LinkLanes lanes) {
    JointBlock block;
    ball_unpack(batch, ball, lanes, &block);
    Wide result = run(batch, pass, &block, lanes, build_of(LINK_BALL_JOINT));
    if (pass == PASS_PREPARE) ball->pin = block.pin;
    if (pass == PASS_WARM_START) ball->pin.total_push = block.pin.total_push;
    if (pass == PASS_PUSH || pass == PASS_RELAX) ball->pin.impulse = block.pin.impulse;
    if (!refreshes_in(batch, pass)) return result;
    ball->pin.error = block.pin.error, ball->pin.compliance = block.pin.compliance, ball->pin.forced = block.pin.forced;
    ball->arm_a = block.a.arm, ball->arm_b = block.b.arm;
    return result;
}

// Each pass gets its own copy, which reads no more than it needs.
static Wide run_balls(const Batch *batch, LinkPass pass, BallBlock *ball, LinkLanes lanes) {
    switch (pass) {
    case PASS_PREPARE: return run_ball(batch, PASS_PREPARE, ball, lanes);
    case PASS_WARM_START: return run_ball(batch, PASS_WARM_START, ball, lanes);
    case PASS_PUSH: return run_ball(batch, PASS_PUSH, ball, lanes);
    case PASS_REFRESH: return run_ball(batch, PASS_REFRESH, ball, lanes);
    case PASS_RELAX: return run_ball(batch, PASS_RELAX, ball, lanes);
    case PASS_STORE: return run_ball(batch, PASS_STORE, ball, lanes);
    default: return wide(0);
    }
}

Wide WITH_LANES(joints_run)(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes) {
    void *block = batch->link_data + place->data;
    switch (place->kind) {
    case LINK_BALL_JOINT: return run_balls(batch, pass, block, lanes);
    case LINK_LOOSE_JOINT: return run(batch, pass, block, lanes, build_of(LINK_LOOSE_JOINT));
    default: return run(batch, pass, block, lanes, (Build){3, place->kind == LINK_DRIVEN_JOINT});
    }
}

// Joints. Each holds two anchors together, and all but a ball also have three angular rows: the twist, and two of
// swing. The rows are solved with the anchors' constraint eliminated, so a limit stops a limb about its pivot in one
// step, rather than about its centre of mass and by degrees.
#include "daemon/physics/kernels/blocks.h"

// rad/s: the fastest that a joint past its limit is turned back.
#define MAX_CORRECTION_SPIN 8.0F

LANE_FUNCTION Mask is_hinge(const JointBlock *block) {
    return wide_less(block->swing_limit, wide(1e-6F));
}

// Finds the rows' axes and angles from the two frames.
LANE_FUNCTION void measure_angles(JointBlock *block, WideQuat frame_a, WideQuat frame_b) {
    WideVec x_a = wquat_x_axis(frame_a), x_b = wquat_x_axis(frame_b), z_a = wquat_z_axis(frame_a);
    WideVec y_a = wvec_cross(z_a, x_a), bend = wvec_cross(x_a, x_b);
    Wide cosine = wvec_dot(x_a, x_b), sine = wvec_length(bend);

    // Of all the angles a whole turn apart, the twist is the one nearest to what it was.
    WideQuat relative = wquat_multiply(wquat_inverse(frame_a), frame_b);
    Wide twist = 2.0F * wide_atan2(relative.v.x, relative.w);
    block->twist = twist + 2 * PI * wide_round((block->twist - twist) * (0.5F / PI));
    // The twist changes at the rate (x_a + x_b) · (w_b - w_a) / (1 + x_a · x_b), which has no bound when folded double.
    block->rows[ROW_TWIST].axis = wvec_scale(wvec_add(x_a, x_b), 1.0F / wide_max(1.0F + cosine, wide(0.05F)));

    // A hinge holds both parts of the bend at zero. A cone bounds its size, and has no use for the second row.
    Mask hinge = is_hinge(block);
    WideVec bend_axis = wvec_pick(wide_less(wide(1e-6F), sine), wvec_scale(bend, wide_reciprocal(sine)), y_a);
    block->rows[ROW_SWING].axis = wvec_pick(hinge, y_a, bend_axis);
    block->rows[ROW_CROSS_SWING].axis = z_a;
    block->swing = wide_pick(hinge, wvec_dot(bend, y_a), wide_atan2(sine, cosine));
    block->cross_swing = wvec_dot(bend, z_a);
}

// With the anchors held together, rows i and j answer each other by
//   axis_i · (Ia⁻¹ + Ib⁻¹) axis_j - c_i · K⁻¹ c_j,
// where c is the anchors' answer to a row's impulse and K is their answer to their own. A hinge's two swing rows are
// equalities too, and are eliminated in the same way.
LANE_FUNCTION void weigh_rows(JointBlock *block) {
    WideMotion answers[ANGULAR_ROWS];
    Wide unheld[ANGULAR_ROWS], held[ANGULAR_ROWS][ANGULAR_ROWS];
    UNROLLED
    for (int i = 0; i < ANGULAR_ROWS; i++) {
        AngularRow *row = &block->rows[i];
        answers[i] = turn_compliance(&block->a, &block->b, row->axis);
        row->point_share = wfactors_solve(&block->compliance, answers[i].linear);
        unheld[i] = wvec_dot(row->axis, answers[i].angular);
        UNROLLED
        for (int j = 0; j <= i; j++)
            held[i][j] = wvec_dot(row->axis, answers[j].angular) - wvec_dot(row->point_share, answers[j].linear);
    }

    Mask hinge = is_hinge(block);
    Wide swing_mass = wide_invert_pivot(held[ROW_SWING][ROW_SWING], unheld[ROW_SWING]);
    Wide locked_mass = wide_pick(hinge, swing_mass, wide(0));
    block->cross_per_swing = held[ROW_CROSS_SWING][ROW_SWING];
    block->twist_per_swing = held[ROW_SWING][ROW_TWIST];
    Wide swing_per_cross = block->cross_per_swing * locked_mass;
    block->twist_per_cross = held[ROW_CROSS_SWING][ROW_TWIST] - swing_per_cross * block->twist_per_swing;

    Wide cross = held[ROW_CROSS_SWING][ROW_CROSS_SWING] - swing_per_cross * block->cross_per_swing;
    Wide cross_mass = wide_pick(hinge, wide_invert_pivot(cross, unheld[ROW_CROSS_SWING]), wide(0));
    Wide twist = held[ROW_TWIST][ROW_TWIST] - block->twist_per_swing * (block->twist_per_swing * locked_mass) -
                 block->twist_per_cross * (block->twist_per_cross * cross_mass);
    block->rows[ROW_SWING].mass = swing_mass;
    block->rows[ROW_CROSS_SWING].mass = cross_mass;
    block->rows[ROW_TWIST].mass = wide_invert_pivot(twist, unheld[ROW_TWIST]);
}

// Follows the bodies to where they now are. It serves the three passes up to their next move.
LANE_FUNCTION void refresh(const Batch *batch, JointBlock *block, LinkLanes lanes, bool angular) {
    Wide pose_a[ROW_FLOATS], pose_b[ROW_FLOATS];
    GATHER(batch->poses, travel, lanes.seats_a, pose_a);
    GATHER(batch->poses, travel, lanes.seats_b, pose_b);
    WideQuat turn_a = wquat_from(pose_a + 3), turn_b = wquat_from(pose_b + 3);
    WideVec shift_a = wquat_shift(turn_a, block->first_arm_a), shift_b = wquat_shift(turn_b, block->first_arm_b);
    WideVec parted = wvec_add(wvec_sub(wvec_from(pose_b), wvec_from(pose_a)), wvec_sub(shift_b, shift_a));
    block->error = wvec_add(block->first_error, parted);
    block->a.arm = wvec_add(block->first_arm_a, shift_a);
    block->b.arm = wvec_add(block->first_arm_b, shift_b);
    side_gather_mass(&block->a, batch, lanes.seats_a);
    side_gather_mass(&block->b, batch, lanes.seats_b);
    block->compliance = wsym_factor(point_compliance(&block->a, &block->b));
    if (!angular) return;
    measure_angles(block, wquat_multiply(turn_a, block->first_frame_a), wquat_multiply(turn_b, block->first_frame_b));
    weigh_rows(block);
}

// Positions are doubles, so this much is done lane by lane.
static WideVec origins_apart(const World *world, const uint32_t *joints, uint32_t *bodies_a, uint32_t *bodies_b) {
    float rows[LANES][ROW_FLOATS] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const Joint *joint = joint_at(world, joints[lane]);
        bodies_a[lane] = joint->a;
        bodies_b[lane] = joint->b;
        Vec3 apart = position_sub(body_at(world, joint->b)->position, body_at(world, joint->a)->position);
        memcpy(rows[lane], &apart, sizeof apart);
    }
    Wide columns[ROW_FLOATS];
    wide_read(rows, columns);
    return wvec_from(columns);
}

LANE_FUNCTION void prepare(const Batch *batch, JointBlock *block, LinkLanes lanes, bool angular) {
    const World *world = batch->world;
    uint32_t bodies_a[LANES], bodies_b[LANES];
    WideVec apart = origins_apart(world, lanes.records, bodies_a, bodies_b);
    Wide body_a[ROW_FLOATS], body_b[ROW_FLOATS], side_a[ROW_FLOATS], side_b[ROW_FLOATS], state[ROW_FLOATS];
    GATHER(world->bodies, attitude, bodies_a, body_a);
    GATHER(world->bodies, attitude, bodies_b, body_b);
    GATHER(world->joints, sides[0], lanes.records, side_a);
    GATHER(world->joints, sides[1], lanes.records, side_b);
    GATHER(world->joints, state, lanes.records, state);

    WideVec anchor_a = wquat_rotate(wquat_from(body_a), wvec_from(side_a));
    WideVec anchor_b = wquat_rotate(wquat_from(body_b), wvec_from(side_b));
    block->first_error = wvec_add(apart, wvec_sub(anchor_b, anchor_a));
    block->first_arm_a = wvec_sub(anchor_a, wvec_from(body_a + 4));
    block->first_arm_b = wvec_sub(anchor_b, wvec_from(body_b + 4));
    block->impulse = wvec_from(state);
    if (angular) {
        Wide swing[ROW_FLOATS];
        GATHER(world->joints, swing, lanes.records, swing);
        block->first_frame_a = wquat_multiply(wquat_from(body_a), wquat_from(side_a + 3));
        block->first_frame_b = wquat_multiply(wquat_from(body_b), wquat_from(side_b + 3));
        block->twist_low = side_a[7];
        block->twist_high = side_b[7];
        block->swing_limit = swing[0];
        block->twist = state[6];
        UNROLLED
        for (int i = 0; i < ANGULAR_ROWS; i++) block->rows[i].impulse = state[3 + i];
    }
    refresh(batch, block, lanes, angular);
}

LANE_FUNCTION void warm_start(const Batch *batch, const JointBlock *block, LinkLanes lanes, bool angular) {
    WideMotion impulse = {block->impulse, wvec_zero()};
    if (angular) {
        UNROLLED
        for (int i = 0; i < ANGULAR_ROWS; i++)
            impulse.angular = wvec_add_scaled(impulse.angular, block->rows[i].axis, block->rows[i].impulse);
    }
    MotionPair velocities = motions_gather(batch->velocities.items, lanes);
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse);
}

// The spin that corrects an error.
LANE_FUNCTION Wide correction(Wide error, float rate) {
    return wide_clamp(-rate * error, wide(-MAX_CORRECTION_SPIN), wide(MAX_CORRECTION_SPIN));
}

// The fastest that a limit may be approached when there is this much room: negative, if it has been passed.
LANE_FUNCTION Wide closing_spin(Wide room, float rate, float inverse_substep) {
    return wide_pick(wide_positive(room), room * inverse_substep, -correction(room, rate));
}

// The change of a row's impulse that keeps its velocity between two bounds.
LANE_FUNCTION Wide keep_between(const AngularRow *row, Wide velocity, Wide low, Wide high) {
    return wide_max(row->impulse + row->mass * (low - velocity), wide(0)) +
           wide_min(row->impulse + row->mass * (high - velocity), wide(0)) - row->impulse;
}

// Solves the swing, the cross swing and the twist in that order, then goes back over the rows that are equalities.
LANE_FUNCTION void solve_rows(const JointBlock *block, const Wide velocity[ANGULAR_ROWS], float rate,
                              float inverse_substep, Wide change[ANGULAR_ROWS]) {
    const AngularRow *rows = block->rows;
    Mask hinge = is_hinge(block);
    Wide held = correction(block->swing, rate);
    Wide most = wide_pick(hinge, held, closing_spin(block->swing_limit - block->swing, rate, inverse_substep));
    Wide swing = keep_between(&rows[ROW_SWING], velocity[ROW_SWING], wide_pick(hinge, held, wide(-NO_LIMIT)), most);

    Wide cross_velocity = velocity[ROW_CROSS_SWING] + block->cross_per_swing * swing;
    Wide cross = rows[ROW_CROSS_SWING].mass * (correction(block->cross_swing, rate) - cross_velocity);

    Wide twist_velocity = velocity[ROW_TWIST] + block->twist_per_swing * swing + block->twist_per_cross * cross;
    Wide twist = keep_between(&rows[ROW_TWIST], twist_velocity,
                              -closing_spin(block->twist - block->twist_low, rate, inverse_substep),
                              closing_spin(block->twist_high - block->twist, rate, inverse_substep));

    cross -= rows[ROW_CROSS_SWING].mass * block->twist_per_cross * twist;
    Wide disturbed = block->cross_per_swing * cross + block->twist_per_swing * twist;
    change[ROW_SWING] = swing - wide_pick(hinge, rows[ROW_SWING].mass * disturbed, wide(0));
    change[ROW_CROSS_SWING] = cross;
    change[ROW_TWIST] = twist;
}

// A soft joint's accumulated impulse is a fixed share of a rigid one's.
LANE_FUNCTION Wide solve(const Batch *batch, JointBlock *block, LinkLanes lanes, bool angular, Softness softness) {
    MotionPair velocities = motions_gather(batch->velocities.items, lanes);
    WideMotion relative = motion_relative(&velocities, &block->a, &block->b);
    WideVec excess = wvec_add_scaled(relative.linear, block->error, wide(softness.rate));
    WideVec rigid = wvec_sub(block->impulse, wfactors_solve(&block->compliance, excess));
    WideVec moment = wvec_zero();
    if (angular) {
        Wide velocity[ANGULAR_ROWS], change[ANGULAR_ROWS];
        UNROLLED
        for (int i = 0; i < ANGULAR_ROWS; i++)
            velocity[i] =
                wvec_dot(block->rows[i].axis, relative.angular) - wvec_dot(block->rows[i].point_share, excess);
        solve_rows(block, velocity, softness.rate, batch->tuning.inverse_substep, change);
        UNROLLED
        for (int i = 0; i < ANGULAR_ROWS; i++) {
            AngularRow *row = &block->rows[i];
            Wide impulse = softness.keep * (row->impulse + change[i]);
            rigid = wvec_add_scaled(rigid, row->point_share, -change[i]);
            moment = wvec_add_scaled(moment, row->axis, impulse - row->impulse);
            row->impulse = impulse;
        }
    }
    WideVec impulse = wvec_scale(rigid, wide(softness.keep)), added = wvec_sub(impulse, block->impulse);
    block->impulse = impulse;
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, (WideMotion){added, moment});
    return wvec_length(excess);
}

LANE_FUNCTION void store(const Batch *batch, const JointBlock *block, LinkLanes lanes, bool angular) {
    WideVec impulse = wvec_settle(block->impulse);
    Wide state[ROW_FLOATS] = {impulse.x, impulse.y, impulse.z};
    if (angular) {
        UNROLLED
        for (int i = 0; i < ANGULAR_ROWS; i++) state[3 + i] = wide_settle(block->rows[i].impulse);
        state[6] = wide_settle(block->twist);
    }
    SCATTER(batch->world->joints, state, lanes.records, state);
}

LANE_FUNCTION Wide run(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes, bool angular) {
    JointBlock *block = (JointBlock *)(batch->link_data.items + place->data);
    switch (pass) {
    case PASS_PREPARE: prepare(batch, block, lanes, angular); break;
    case PASS_WARM_START: warm_start(batch, block, lanes, angular); break;
    case PASS_PUSH: return solve(batch, block, lanes, angular, batch->tuning.joint);
    case PASS_RELAX:
        if (!batch->echoing) refresh(batch, block, lanes, angular);
        return solve(batch, block, lanes, angular, (Softness){.rate = 0, .keep = 1});
    case PASS_BOUNCE: break;
    case PASS_STORE: store(batch, block, lanes, angular); break;
    }
    return wide(0);
}

Wide WITH_LANES(joints_run)(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes) {
    return block->kind == LINK_BALL_JOINT ? run(batch, pass, block, lanes, false)
                                          : run(batch, pass, block, lanes, true);
}

// Contacts. The bodies' velocities are read once into the manifold's own frame, its points and its friction are solved
// there against each other, and one summed impulse goes back.
#include "daemon/physics/kernels/friction.h"

// Friction acts at the centre of the points that touch: one this far off counts for almost nothing.
#define TOUCH_DISTANCE 0.005F

// m/s: a pass that changes the velocity along a manifold's normal by more than this has met an impact.
#define IMPACT_SPEED 1.0F

// m/s: between bodies that are far apart in mass, one that changes it by more than this may have wedged the lighter.
#define WEDGING_SPEED 0.1F

// An impact, a bounce or a crush must be right at all of a manifold's points at once, so they are swept until they
// agree.
enum { SETTLING_SWEEPS = 12 };

// The parts of a contact's `grip` that are a substep's impulses.
enum { KEPT_GRIPS = 7 };

enum { ANCHOR_FLOATS = 3 * MANIFOLD_POINTS };

// The part of a motion that opens the gap at a point.
LANE_FUNCTION Wide at_point(const ContactPoint *point, Pressure motion) {
    return motion.normal + (point->lever_u * motion.tilt_u + point->lever_v * motion.tilt_v);
}

LANE_FUNCTION void pressure_add(Pressure *sum, Pressure part, Wide k) {
    *sum = (Pressure){sum->normal + part.normal * k, sum->tilt_u + part.tilt_u * k, sum->tilt_v + part.tilt_v * k};
}

LANE_FUNCTION Pressure point_response(const ContactBlock *block, const ContactPoint *point) {
    WideVec response = wsym_apply(&block->pressure_response, (WideVec){wide(1), point->lever_u, point->lever_v});
    return (Pressure){response.x, response.y, response.z};
}

// One pass over a manifold's points.
typedef struct {
    Pressure velocity, impulse;
} PointSweep;

LANE_FUNCTION PointSweep sweep_begin(const ContactBlock *block, WideMotion relative) {
    return (PointSweep){pressure_of(block, relative), {wide(0), wide(0), wide(0)}};
}

// Changes an accumulated impulse to `wanted`, or to zero if that would pull.
LANE_FUNCTION void sweep_press(PointSweep *sweep, const ContactBlock *block, const ContactPoint *point, Wide *impulse,
                               Wide wanted) {
    Wide pressed = wide_max(wanted, wide(0)), change = pressed - *impulse;
    *impulse = pressed;
    pressure_add(&sweep->velocity, point_response(block, point), change);
    pressure_add(&sweep->impulse, point_row(point), change);
}

LANE_FUNCTION Wide wanted_impulse(const ContactPoint *point, const PointAims *aims, int i, Pressure velocity) {
    return (aims->keep[i] * point->impulse - aims->offset[i]) - aims->keep[i] * point->mass * at_point(point, velocity);
}

// One sweep favours the first point, and would set a box spinning that lands flat.
static void settle_impact(ContactBlock *block, PointSweep *sweep, const PointAims *aims, Mask hit, int count) {
    for (int round = 0; round < SETTLING_SWEEPS; round++) {
        for (int i = 0; i < count; i++) {
            ContactPoint *point = &block->points[i];
            Wide wanted = wide_pick(hit, wanted_impulse(point, aims, i, sweep->velocity), point->impulse);
            sweep_press(sweep, block, point, &point->impulse, wanted);
        }
    }
}

// Of the velocity along the normal.
LANE_FUNCTION Wide sweep_change(const ContactBlock *block, const PointSweep *sweep) {
    return wide_abs(sweep->impulse.normal) * block->pressure_response.xx;
}

LANE_FUNCTION PointSweep sweep_points(ContactBlock *block, WideMotion relative, const PointAims *aims, int count) {
    PointSweep sweep = sweep_begin(block, relative);
    UNROLLED
    for (int i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        sweep_press(&sweep, block, point, &point->impulse, wanted_impulse(point, aims, i, sweep.velocity));
    }
    if (count == 1) return sweep;
    Mask hit = mask_and(wide_less(wide(IMPACT_SPEED), sweep_change(block, &sweep)),
                        wide_less(block->points[1].first_separation, wide(UNUSED_SEPARATION / 2)));
    if (!mask_any(hit)) return sweep;
    // Copies, so that the common path can keep its own in registers.
    PointSweep settled = sweep;
    PointAims kept = *aims;
    settle_impact(block, &settled, &kept, hit, count);
    return settled;
}

LANE_FUNCTION WideVec friction_centre(const WideVec *anchors, const Wide *separations, int count) {
    WideVec moment = wvec_zero();
    Wide total = wide(0);
    UNROLLED
    for (int i = 0; i < count; i++) {
        Wide weight = wide_clamp(1.0F - separations[i] * (1 / TOUCH_DISTANCE), wide(0.001F), wide(1));
        weight = wide_pick(wide_less(separations[i], wide(UNUSED_SEPARATION / 2)), weight, wide(0));
        moment = wvec_add_scaled(moment, wvec_sub(anchors[i], anchors[0]), weight);
        total += weight;
    }
    return wvec_add_scaled(anchors[0], moment, 1.0F / total);
}

LANE_FUNCTION void prepare_responses(ContactBlock *block) {
    WideSymmetric linear = point_compliance(&block->a, &block->b);
    WideVec normal = block->normal, u = block->u, v = block->v;
    WideVec along_normal = wsym_apply(&linear, normal), along_u = wsym_apply(&linear, u);
    WideMotion about_normal = turn_compliance(&block->a, &block->b, normal);
    WideMotion about_u = turn_compliance(&block->a, &block->b, u), about_v = turn_compliance(&block->a, &block->b, v);

    Pressure per_tilt_u = pressure_of(block, about_u), per_tilt_v = pressure_of(block, about_v);
    block->pressure_response = (WideSymmetric){wvec_dot(along_normal, normal),
                                               per_tilt_u.normal,
                                               per_tilt_v.normal,
                                               per_tilt_u.tilt_u,
                                               per_tilt_u.tilt_v,
                                               per_tilt_v.tilt_v};
    block->grip_response[0] =
        (Grip){wvec_dot(along_normal, u), wvec_dot(along_normal, v), wvec_dot(about_normal.linear, normal)};
    block->grip_response[1] = grip_of(block, about_u);
    block->grip_response[2] = grip_of(block, about_v);

    Grip per_twist = grip_of(block, about_normal);
    block->slide_per_twist_u = per_twist.slide_u;
    block->slide_per_twist_v = per_twist.slide_v;
    block->twist_mass = wide_reciprocal(per_twist.twist);

    Wide uu = wvec_dot(along_u, u), uv = wvec_dot(along_u, v), vv = wvec_dot(wsym_apply(&linear, v), v);
    block->slip_mass = least_mass(uu, uv, vv);
    Wide scale = wide_reciprocal(uu + vv);
    uu *= scale, uv *= scale, vv *= scale;
    Wide inverse = scale * wide_invert_pivot(uu * vv - uv * uv, uu * vv);
    block->slide_mass_uu = vv * inverse;
    block->slide_mass_uv = -uv * inverse;
    block->slide_mass_vv = uu * inverse;
}

LANE_FUNCTION void prepare(const Batch *batch, ContactBlock *block, LinkLanes lanes, int count) {
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    Wide frame[ROW_FLOATS], at[2 * ROW_FLOATS], points[ROW_FLOATS], grip[ROW_FLOATS];
    READ_RECORDS(worlds, contacts, frame, lanes.records, frame);
    READ_RECORDS(worlds, contacts, anchors, lanes.records, at);
    READ_RECORDS(worlds, contacts, anchors.at[2].z, lanes.records, at + ROW_FLOATS);
    READ_RECORDS(worlds, contacts, points, lanes.records, points);
    READ_RECORDS(worlds, contacts, grip, lanes.records, grip);
    WideVec anchors[MANIFOLD_POINTS] = {wvec_from(at), wvec_from(at + 3), wvec_from(at + 6), wvec_from(at + 9)};

    if (batch->tuning.boost > 1) {
        scale_columns(points + MANIFOLD_POINTS, MANIFOLD_POINTS, 1 / batch->tuning.boost);
        scale_columns(grip, KEPT_GRIPS, 1 / batch->tuning.boost);
    }

    block->normal = wvec_from(frame);
    block->u = wvec_perpendicular(block->normal);
    block->v = wvec_cross(block->normal, block->u);
    block->friction = frame[6];
    block->restitution = frame[7];
    block->deepest = at[ANCHOR_FLOATS];
    block->grip = (Grip){wvec_dot(wvec_from(grip), block->u), wvec_dot(wvec_from(grip), block->v), grip[3]};
    block->a.arm = friction_centre(anchors, points, count);
    block->b.arm = wvec_add(block->a.arm, wvec_from(frame + 3));
    Wide light_a = side_gather_mass(&block->a, batch, lanes.seats_a);
    Wide light_b = side_gather_mass(&block->b, batch, lanes.seats_b);
    prepare_responses(block);
    Mask lopsided = wide_less(WEDGE_RATIO * wide_min(light_a, light_b), wide_max(light_a, light_b));
    block->wedging_speed = wide_pick(mask_and(lopsided, wide_positive(light_b)), wide(WEDGING_SPEED), wide(INFINITY));
    // A point that locks hold all but still would push without bound, and its friction would hold the other axes.
    Wide immovable = 10 * LOCKED_SHARE * wide_pick(wide_positive(light_b), wide_min(light_a, light_b), light_a);

    UNROLLED
    for (int i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        // The offset crossed with the normal, along each tangent.
        WideVec offset = wvec_sub(anchors[i], block->a.arm);
        point->lever_u = wvec_dot(offset, block->v);
        point->lever_v = -wvec_dot(offset, block->u);
        point->distance = wide_sqrt(point->lever_u * point->lever_u + point->lever_v * point->lever_v);
        Wide compliance = at_point(point, point_response(block, point));
        point->mass = wide_pick(wide_less(immovable, compliance), 1.0F / compliance, wide(0));
        point->first_separation = point->separation = points[i];
        point->impulse = points[MANIFOLD_POINTS + i];
        point->total = wide(0);
    }
    const Wide *rare = &at[ANCHOR_FLOATS + 1];
    block->any_drag =
        batch->world->belts > 0 || mask_any(wide_positive((rare[0] - block->friction) + rare[1] + rare[2]));
    if (block->any_drag) prepare_drag(batch, block, lanes, light_a, rare, wvec_from(grip + 4));
    if (!mask_any(wide_positive(block->restitution))) return;
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    Pressure velocity = pressure_of(block, motion_relative(&velocities, &block->a, &block->b));
    UNROLLED
    for (int i = 0; i < count; i++) block->points[i].approach = at_point(&block->points[i], velocity);
}

LANE_FUNCTION void warm_start(const Batch *batch, const ContactBlock *block, LinkLanes lanes, int count) {
    Pressure pressure = {wide(0), wide(0), wide(0)};
    UNROLLED
    for (int i = 0; i < count; i++) pressure_add(&pressure, point_row(&block->points[i]), block->points[i].impulse);
    if (block->any_drag) pressure.tilt_u += block->drag.roll_u, pressure.tilt_v += block->drag.roll_v;
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse_of(block, pressure, block->grip));
}

// The speed at which a point would pass its deepest overlap in this substep.
LANE_FUNCTION Wide crushing_speed(const Batch *batch, const ContactBlock *block, const ContactPoint *point,
                                  Pressure velocity) {
    return -(at_point(point, velocity) + bearable_speed(batch, block, point));
}

// Static contacts are solved last, so what this leaves is the velocity that the body moves by. It adds only what the
// spring has failed to give, and never takes any of that away.
static void resist_crushing(const Batch *batch, ContactBlock *block, PointSweep *sweep, int count) {
    Wide added[MANIFOLD_POINTS] = {0};
    for (int round = 0; round < SETTLING_SWEEPS; round++) {
        for (int i = 0; i < count; i++) {
            const ContactPoint *point = &block->points[i];
            Wide wanted = added[i] + point->mass * crushing_speed(batch, block, point, sweep->velocity);
            sweep_press(sweep, block, point, &added[i], wanted);
        }
    }
    for (int i = 0; i < count; i++) block->points[i].impulse += added[i];
}

LANE_FUNCTION Wide push(const Batch *batch, ContactBlock *block, LinkLanes lanes, int count) {
    PointAims aims;
    aim_push(batch, block, count, &aims);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    PointSweep sweep = sweep_points(block, motion_relative(&velocities, &block->a, &block->b), &aims, count);
    if (mask_any(wide_less(block->deepest, wide(UNUSED_SEPARATION)))) {
        Wide crushing = wide(0);
        UNROLLED
        for (int i = 0; i < count; i++)
            crushing = wide_max(crushing_speed(batch, block, &block->points[i], sweep.velocity), crushing);
        if (mask_any(wide_positive(crushing))) resist_crushing(batch, block, &sweep, count);
    }
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse_of_pressure(block, sweep.impulse));
    return sweep_change(block, &sweep);
}

// Friction is solved only here, where it cannot react to the bias.
LANE_FUNCTION Wide relax(const Batch *batch, ContactBlock *block, LinkLanes lanes, int count) {
    MotionPair travels = motions_gather(batch->rows.travels.items, lanes);
    Pressure opened = pressure_of(block, motion_relative(&travels, &block->a, &block->b));
    UNROLLED
    for (int i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        point->separation = point->first_separation + at_point(point, opened);
        if (batch->echoing) point->total -= point->impulse;
    }
    PointAims aims;
    aim_relax(batch, block, count, &aims);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    WideMotion relative = motion_relative(&velocities, &block->a, &block->b);
    PointSweep sweep = sweep_points(block, relative, &aims, count);
    Wide load = wide(0), twist_load = wide(0);
    UNROLLED
    for (int i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        point->total += point->impulse;
        load += point->impulse;
        twist_load += point->impulse * point->distance;
    }
    Grip velocity = grip_of(block, relative);
    Wide most_twist = block->friction * twist_load;
    if (block->any_drag) {
        pressure_add(&sweep.impulse, solve_rolling(&block->drag, sweep.velocity, load), wide(1));
        velocity.slide_u += block->drag.belt_u, velocity.slide_v += block->drag.belt_v;
        most_twist += block->drag.spin_lever * load;
    }
    grip_add(&velocity, block->grip_response[0], sweep.impulse.normal);
    grip_add(&velocity, block->grip_response[1], sweep.impulse.tilt_u);
    grip_add(&velocity, block->grip_response[2], sweep.impulse.tilt_v);
    Grip grip = solve_friction(block, velocity, load, most_twist);
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse_of(block, sweep.impulse, grip));
    return sweep_change(block, &sweep);
}

// The tick began before the impact and ends after it, so both speeds are carried to the surface, under the bodies' free
// acceleration. A velocity is that of half a substep ago.
static void find_leaving_speeds(const Batch *batch, const ContactBlock *block, LinkLanes lanes, int count,
                                Wide *speeds) {
    WideVec of_a = free_acceleration(batch, worlds_of_links(batch, lanes.records), &block->a, lanes.seats_a);
    WideVec of_b = free_acceleration(batch, worlds_of_links(batch, lanes.records), &block->b, lanes.seats_b);
    Wide closing = wvec_dot(wvec_sub(of_a, of_b), block->normal), lag = closing * (batch->tuning.substep / 2);
    Wide first_gap = wide(UNUSED_SEPARATION), gap = first_gap;
    for (int i = 0; i < count; i++) {
        first_gap = wide_min(block->points[i].first_separation, first_gap);
        gap = wide_min(block->points[i].separation, gap);
    }
    for (int i = 0; i < count; i++) {
        Wide arriving = lag - block->points[i].approach;
        Wide squared_impact = arriving * arriving + 2.0F * closing * first_gap;
        Wide squared = block->restitution * block->restitution * squared_impact - 2.0F * closing * gap;
        speeds[i] = wide_sqrt(wide_max(squared, wide(0))) + lag;
    }
}

// Each point that came in fast, and was stopped, leaves at its share of that speed. These impulses are not kept.
static void bounce(const Batch *batch, ContactBlock *block, LinkLanes lanes, int count) {
    Mask lively = wide_positive(block->restitution);
    if (!mask_any(lively)) return;
    Wide masses[MANIFOLD_POINTS], impulses[MANIFOLD_POINTS];
    bool any = false;
    for (int i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        Mask fast = wide_less(point->approach, wide(-batch->tuning.bounce_threshold));
        Mask bounces = mask_and(lively, mask_and(fast, wide_positive(point->total)));
        masses[i] = wide_pick(bounces, point->mass, wide(0));
        impulses[i] = wide(0);
        any |= mask_any(bounces);
    }
    if (!any) return;

    Wide leaving[MANIFOLD_POINTS];
    find_leaving_speeds(batch, block, lanes, count, leaving);
    MotionPair velocities = motions_gather(batch->rows.velocities.items, lanes);
    PointSweep sweep = sweep_begin(block, motion_relative(&velocities, &block->a, &block->b));
    for (int round = 0; round < SETTLING_SWEEPS; round++) {
        for (int i = 0; i < count; i++) {
            const ContactPoint *point = &block->points[i];
            Wide excess = at_point(point, sweep.velocity) - leaving[i];
            sweep_press(&sweep, block, point, &impulses[i], impulses[i] - masses[i] * excess);
        }
    }
    for (int i = 0; i < count; i++) block->points[i].total += impulses[i];
    impulse_apply(batch, lanes, &velocities, &block->a, &block->b, impulse_of_pressure(block, sweep.impulse));
}

LANE_FUNCTION void store(const Batch *batch, const ContactBlock *block, LinkLanes lanes, int count) {
    Wide points[ROW_FLOATS], total = wide(0);
    UNROLLED
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        points[i] = wide(UNUSED_SEPARATION);
        points[MANIFOLD_POINTS + i] = wide(0);
        if (i >= count) continue;
        Mask used = wide_less(block->points[i].first_separation, wide(UNUSED_SEPARATION / 2));
        points[i] = wide_pick(used, wide_settle(block->points[i].separation), points[i]);
        points[MANIFOLD_POINTS + i] = wide_settle(block->points[i].impulse);
        total += block->points[i].total;
    }
    if (batch->tuning.boost > 1) scale_columns(points + MANIFOLD_POINTS, MANIFOLD_POINTS, batch->tuning.boost);
    LaneWorlds worlds = worlds_of_links(batch, lanes.records);
    WRITE_RECORDS(worlds, contacts, points, lanes.records, points);

    WideVec slide =
        wvec_settle(wvec_add_scaled(wvec_scale(block->u, block->grip.slide_u), block->v, block->grip.slide_v));
    WideVec roll = wvec_zero();
    if (block->any_drag)
        roll = wvec_settle(wvec_add_scaled(wvec_scale(block->u, block->drag.roll_u), block->v, block->drag.roll_v));
    Wide twist = wide_settle(block->grip.twist);
    Wide grip[ROW_FLOATS] = {slide.x, slide.y, slide.z, twist, roll.x, roll.y, roll.z, wide_settle(total)};
    if (batch->tuning.boost > 1) scale_columns(grip, KEPT_GRIPS, batch->tuning.boost);
    WRITE_RECORDS(worlds, contacts, grip, lanes.records, grip);
}

LANE_FUNCTION Wide run(const Batch *batch, LinkPass pass, const Block *place, LinkLanes lanes, int count) {
    ContactBlock *block = (ContactBlock *)(batch->link_data + place->data);
    switch (pass) {
    case PASS_PREPARE: prepare(batch, block, lanes, count); break;
    case PASS_WARM_START: warm_start(batch, block, lanes, count); break;
    case PASS_PUSH: return push(batch, block, lanes, count);
    case PASS_RELAX: return relax(batch, block, lanes, count);
    case PASS_REFRESH: break;
    case PASS_BOUNCE: bounce(batch, block, lanes, count); break;
    case PASS_STORE: store(batch, block, lanes, count); break;
    }
    return wide(0);
}

// Each count gets its own unrolled copy.
Wide WITH_LANES(contacts_run)(const Batch *batch, LinkPass pass, const Block *block, LinkLanes lanes) {
    switch (block->kind) {
    case LINK_CONTACT_1: return run(batch, pass, block, lanes, 1);
    case LINK_CONTACT_2: return run(batch, pass, block, lanes, 2);
    default: return run(batch, pass, block, lanes, MANIFOLD_POINTS);
    }
}

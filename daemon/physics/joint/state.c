// Reading a joint: where its axes stand, and what it bears.
#include "daemon/physics/kernels/measure.h"
#include "daemon/physics/world/world.h"

// m or rad: an axis this near to a limit is at it.
#define LIMIT_TOUCH 1e-3F

// m: a shorter member has no direction.
#define LEAST_MEMBER 1e-4F

LANE_FUNCTION WideQuat frame_of(const World *world, uint32_t body, Pose frame) {
    Quat q = quat_multiply(body_at(world, body)->attitude.rotation, frame.rotation);
    return (WideQuat){{q.x, q.y, q.z}, q.w};
}

LANE_FUNCTION Position anchor_of(const World *world, const Joint *joint, int side) {
    uint32_t index = side == 0 ? joint->a : joint->b;
    const Body *body = body_at(world, index);
    return position_add(index == 0 ? joint_origin(world, joint) : body->position,
                        quat_rotate(body->attitude.rotation, joint->sides[side].frame.position));
}

// A unit vector, from a toward b.
static Vec3 member_direction(const World *world, const Joint *joint) {
    Position anchor = anchor_of(world, joint, 1);
    Vec3 none = {0, 0, 0};
    Vec3 choices[] = {
        joint->type == JOINT_DISTANCE ? position_sub(anchor, anchor_of(world, joint, 0)) : none,
        body_is_dynamic(world, joint->b) ? position_sub(body_centre(body_at(world, joint->b)), anchor) : none,
        joint->a != 0 ? position_sub(anchor, body_centre(body_at(world, joint->a))) : none,
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (vec_length(choices[i]) > LEAST_MEMBER) return vec_normalize(choices[i]);
    return vec_of(wquat_x_axis(frame_of(world, joint->a, joint->sides[0].frame)));
}

static float share_of(Vec3 load, float threshold) {
    return threshold == NO_LIMIT ? 0 : vec_length(load) / threshold;
}

JointLoad joint_load(const World *world, JointId id) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    Vec3 along = member_direction(world, joint), force = joint->load.force, torque = joint->load.torque;
    return (JointLoad){
        .force = force,
        .torque = torque,
        .axial = 0 - vec_dot(force, along),
        .shear = vec_length(vec_cross(force, along)),
        .bending = vec_length(vec_cross(torque, along)),
        .torsion = 0 - vec_dot(torque, along),
        .break_share =
            float_max(share_of(force, joint->sides[0].threshold), share_of(torque, joint->sides[1].threshold)),
    };
}

LANE_FUNCTION Vec3 velocity_at(const World *world, uint32_t index, Position point) {
    if (index == 0) return (Vec3){0, 0, 0};
    const Body *body = body_at(world, index);
    return vec_add(body->velocity.linear, vec_cross(body->velocity.angular, position_sub(point, body_centre(body))));
}

static int limit_reached(float position, float low, float high) {
    if (low == high || (position - low > LIMIT_TOUCH && high - position > LIMIT_TOUCH)) return 0;
    return position - low < high - position ? -1 : 1;
}

static void read_efforts(const World *world, const Joint *joint, JointState *state) {
    const JointAxes *axes = joint_axes(world, joint);
    float rate = world->settings.tick_rate * (float)world->settings.substeps;
    for (int i = 0; i < JOINT_AXES; i++) {
        JointAxisState *axis = &state->axes[i];
        axis->at_limit = limit_reached(axis->position, axes->limits[i / 3].low[i % 3], axes->limits[i / 3].high[i % 3]);
        axis->motor_force = axes->efforts[i / 3].motor[i % 3] * rate;
        if (i >= SLIDE_X && joint->kind != LINK_LOOSE_JOINT) continue;
        bool limits_alone = joint->kind == LINK_LIMITED_JOINT;
        axis->limit_force = (limits_alone ? joint->state.turns[i] : axes->efforts[i / 3].limit[i % 3]) * rate;
    }
    const float *cone = axes->limits[0].cone;
    state->at_swing_limit =
        cone_edge(state->axes[TURN_Y].position, state->axes[TURN_Z].position, cone[0], cone[1]).room < LIMIT_TOUCH;
    state->swing_limit_torque = 0 - joint->state.cone * rate;
}

static const JointAxes *axes_of(const World *world, const Joint *joint) {
    static const JointAxes plain = {0};
    return joint->axes != 0 ? joint_axes(world, joint) : &plain;
}

LANE_FUNCTION JointForm form_of(const JointAxes *axes) {
    return (JointForm){axes->form.turns, axes->form.first, axes->form.last, axes->form.radial};
}

LANE_FUNCTION Measures turns_of(const World *world, const Joint *joint) {
    const JointAxes *axes = axes_of(world, joint);
    JointForm form = form_of(axes);
    return measure_turns(frame_of(world, joint->a, joint->sides[0].frame),
                         frame_of(world, joint->b, joint->sides[1].frame), &form, axes->form.angles);
}

LANE_FUNCTION Measures slides_of(const World *world, const Joint *joint, Position anchor_b) {
    JointForm form = form_of(axes_of(world, joint));
    return measure_slides(frame_of(world, joint->a, joint->sides[0].frame),
                          wvec(position_sub(anchor_b, anchor_of(world, joint, 0))), &form);
}

LANE_FUNCTION Vec3 relative_spin(const World *world, const Joint *joint) {
    return vec_sub(body_at(world, joint->b)->velocity.angular, body_at(world, joint->a)->velocity.angular);
}

LANE_FUNCTION Vec3 relative_velocity(const World *world, const Joint *joint, Position point) {
    return vec_sub(velocity_at(world, joint->b, point), velocity_at(world, joint->a, point));
}

LANE_FUNCTION JointBearing bearing_among(Measures three, uint32_t index, Position anchor, Vec3 relative) {
    Vec3 gradient = vec_of(three.axes[index]);
    return (JointBearing){three.positions[index], vec_dot(gradient, relative), anchor, gradient};
}

JointBearing joint_bearing(const World *world, JointId id, JointAxisName axis) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    Position anchor = anchor_of(world, joint, 1);
    if (axis >= SLIDE_X)
        return bearing_among(slides_of(world, joint, anchor), axis - SLIDE_X, anchor,
                             relative_velocity(world, joint, anchor));
    // With a constant index, the compiler leaves out the swings, which are most of the work.
    if (axis == TURN_X) return bearing_among(turns_of(world, joint), TURN_X, anchor, relative_spin(world, joint));
    return bearing_among(turns_of(world, joint), axis, anchor, relative_spin(world, joint));
}

// It is the gradient's dual. The slides are square to each other, and so are their own.
Vec3 joint_unit_motion(const World *world, JointId id, JointAxisName axis) {
    if (axis >= SLIDE_X) return joint_bearing(world, id, axis).gradient;
    Measures turns = turns_of(world, joint_at(world, slot_of_id(id)));
    Vec3 gradient = vec_of(turns.axes[axis]);
    Vec3 dual = vec_cross(vec_of(turns.axes[(axis + 1) % 3]), vec_of(turns.axes[(axis + 2) % 3]));
    float volume = vec_dot(dual, gradient);
    return fabsf(volume) > LEAST_DIVISOR ? vec_scale(dual, 1 / volume) : gradient;
}

JointState joint_state(const World *world, JointId id) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    JointState state = {.anchor_a = anchor_of(world, joint, 0), .anchor_b = anchor_of(world, joint, 1)};
    WideQuat frame_a = frame_of(world, joint->a, joint->sides[0].frame);
    WideQuat frame_b = frame_of(world, joint->b, joint->sides[1].frame);
    Measures turns = turns_of(world, joint), slides = slides_of(world, joint, state.anchor_b);
    Vec3 spin = relative_spin(world, joint), velocity = relative_velocity(world, joint, state.anchor_b);
    for (int i = 0; i < 3; i++) {
        state.axes[i] = (JointAxisState){turns.positions[i], vec_dot(vec_of(turns.axes[i]), spin), 0, 0, 0};
        state.axes[SLIDE_X + i] =
            (JointAxisState){slides.positions[i], vec_dot(vec_of(slides.axes[i]), velocity), 0, 0, 0};
        // Anchors that are held together are three locked slides.
        if (joint->kind != LINK_LOOSE_JOINT)
            state.axes[SLIDE_X + i].limit_force = vec_dot(vec_of(slides.axes[i]), joint->state.impulse) *
                                                  world->settings.tick_rate * (float)world->settings.substeps;
    }
    Vec3 x_a = vec_of(wquat_x_axis(frame_a)), x_b = vec_of(wquat_x_axis(frame_b)), bend = vec_cross(x_a, x_b);
    float sine = vec_length(bend);
    state.swing = wide_atan2(sine, vec_dot(x_a, x_b));
    state.swing_rate = sine > 1e-6F ? vec_dot(bend, spin) / sine : vec_length(vec_cross(x_a, spin));
    if (joint->axes != 0) read_efforts(world, joint, &state);
    return state;
}

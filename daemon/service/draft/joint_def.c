#include "daemon/service/draft/joint_def.h"

#include <math.h>

static_assert((int)TYPE_DISTANCE == JOINT_DISTANCE && (int)TYPE_GENERIC == JOINT_GENERIC, "the choices are JointType");
static_assert((int)MODE_POSITION == MOTOR_HARD && (int)MODE_SPRING == MOTOR_SOFT, "the choices are MotorMode");

static const Motor new_motor = {.max_force = NO_LIMIT, .max_speed = NO_LIMIT};

JointAxisName joint_main_axis(JointType type) {
    if (type == JOINT_FIXED || type == JOINT_GENERIC || type == JOINT_DRIVE) return JOINT_AXES;
    return type == JOINT_SLIDER || type == JOINT_DISTANCE ? SLIDE_X : TURN_X;
}

bool check_axis_is_open(JointType type, JointAxisName axis, Refusal *refusal) {
    return (joint_open_axes(type) >> axis & 1) ||
           refuse(refusal, REFUSED_INVALID, NULL, "a %s joint has no %s to set; a generic joint has all six axes",
                  schema_joint_type.choices[type], schema_axis_name.choices[axis]);
}

static void change_ceiling(float *field, const Value *value) {
    if (value->cleared) *field = NO_LIMIT;
    change_float(field, value);
}

bool motor_is_new(const Motor *motor) {
    return motor->mode == MOTOR_OFF && motor->target == 0 && motor->velocity == 0 && motor->stiffness == 0 &&
           motor->damping == 0 && motor->max_force == NO_LIMIT && motor->max_speed == NO_LIMIT;
}

void change_motor(Motor *motor, const MotorParams *params) {
    if (params->mode.given)
        motor->mode = (MotorMode)params->mode.integer;
    else if (motor_is_new(motor) && params_given(params, sizeof *params))
        motor->mode = params->stiffness.given || params->damping.given ? MOTOR_SOFT
                      : params->target.given                           ? MOTOR_HARD
                                                                       : MOTOR_VELOCITY;
    change_float(&motor->target, &params->target);
    change_float(&motor->velocity, &params->velocity);
    change_float(&motor->stiffness, &params->stiffness);
    change_float(&motor->damping, &params->damping);
    change_ceiling(&motor->max_force, &params->max_force);
    change_ceiling(&motor->max_speed, &params->max_speed);
}

void change_axis(JointAxis *axis, const AxisParams *params) {
    if (params->limit.cleared) axis->low = -NO_LIMIT, axis->high = NO_LIMIT;
    if (params->limit.given) {
        axis->low = float_max((float)params->limit.numbers[0], -NO_LIMIT);
        axis->high = float_min((float)params->limit.numbers[1], NO_LIMIT);
    }
    if (params->friction.cleared) axis->friction = 0;
    change_float(&axis->friction, &params->friction);

    SpringParams spring;
    schema_read(&schema_spring, params->spring.object, &spring);
    if (params->spring.cleared) axis->stiffness = axis->damping = axis->rest = 0;
    change_float(&axis->stiffness, &spring.stiffness);
    change_float(&axis->damping, &spring.damping);
    change_float(&axis->rest, &spring.rest);

    MotorParams motor;
    schema_read(&schema_motor, params->motor.object, &motor);
    if (params->motor.cleared) axis->motor = new_motor;
    change_motor(&axis->motor, &motor);
}

static const Value *field_value(const SchemaField *field, const void *params) {
    return (const Value *)((const char *)params + field->offset);
}

static bool check_fields(JointType type, const JointParams *params, Refusal *refusal) {
    for (uint32_t i = 0; i < schema_joint.field_count; i++) {
        const SchemaField *field = &schema_joint.fields[i];
        if (field->variants && !(field->variants >> type & 1) && field_value(field, params)->given)
            return refuse(refusal, REFUSED_INVALID, field->name.data, "is not a field of a %s",
                          schema_joint_type.choices[type]);
    }
    return true;
}

static bool blame_axis(JointAxisName axis, Refusal *refusal) {
    return refusal_within(refusal, schema_axis_name.choices[axis]) || refusal_within(refusal, "axes");
}

static AxisParams main_axis_params(const JointParams *params) {
    return (AxisParams){params->limit, params->friction, params->spring, params->motor};
}

static bool swings(JointType type) {
    return type == JOINT_BALL || type == JOINT_CONE_TWIST;
}

static bool values_agree(const SchemaField *field, const Value *a, const Value *b) {
    if (field->type == &schema_friction) return a->number == b->number;
    if (field->type == &schema_limit) return a->numbers[0] == b->numbers[0] && a->numbers[1] == b->numbers[1];
    return msgpack_object_equal(*a->object, *b->object);
}

// A report has the main axis in both places, and can be passed back.
static bool check_agreement(JointType type, const JointParams *params, const AxisParams *inner, Refusal *refusal) {
    AxisParams outer = main_axis_params(params);
    if (swings(type)) outer.friction.given = false; // it is for all three turns, and so one may differ
    for (uint32_t i = 0; i < schema_joint_axis.field_count; i++) {
        const SchemaField *field = &schema_joint_axis.fields[i];
        const Value *a = field_value(field, &outer), *b = field_value(field, inner);
        if (a->given && b->given && !values_agree(field, a, b))
            return refuse(refusal, REFUSED_INVALID, field->name.data, "differs from that at the joint's top level");
    }
    return true;
}

static bool change_named_axes(JointDef *def, const JointParams *params, bool fresh, Refusal *refusal) {
    AxesParams named;
    schema_read(&schema_joint_axes, params->axes.object, &named);
    for (JointAxisName name = 0; name < JOINT_AXES; name++) {
        const Value *value = &named.axes[name];
        JointAxis *axis = &def->axes[name];
        if (value->cleared) *axis = joint_default_def(def->type, 0, 0).axes[name];
        if (def->type == JOINT_GENERIC && !value->given && (fresh || value->cleared)) axis->low = axis->high = 0;
        if (!value->given) continue;
        AxisParams given;
        schema_read(&schema_joint_axis, value->object, &given);
        if (!check_axis_is_open(def->type, name, refusal) ||
            (name == joint_main_axis(def->type) && !check_agreement(def->type, params, &given, refusal)))
            return blame_axis(name, refusal);
        change_axis(axis, &given);
    }
    return true;
}

static bool check_gimbal(const JointDef *def, Refusal *refusal) {
    const JointAxis *middle = &def->axes[TURN_Y];
    if (def->type != JOINT_GENERIC || middle->high == NO_LIMIT) return true;
    if (axis_is_locked_at_zero(&def->axes[TURN_X]) || axis_is_locked_at_zero(&def->axes[TURN_Z])) return true;
    return (middle->low >= -GIMBAL_REACH && middle->high <= GIMBAL_REACH) ||
           refuse(refusal, REFUSED_INVALID, "axes.turn_y.limit",
                  "must be within ±%g rad unless turn_x or turn_z is locked, since a gimbal jams at a right angle",
                  GIMBAL_REACH);
}

bool change_joint_axes(JointDef *def, const JointParams *params, bool fresh, Refusal *refusal) {
    if (!check_fields(def->type, params, refusal)) return false;
    AxisParams outer = main_axis_params(params);
    if (joint_main_axis(def->type) != JOINT_AXES) change_axis(&def->axes[joint_main_axis(def->type)], &outer);
    for (int i = 0; i < 2 && swings(def->type); i++) {
        change_axis(&def->axes[TURN_Y + i], &(AxisParams){.friction = params->friction});
        if (params->swing_limit.cleared) def->swing_limit[i] = NO_LIMIT;
        if (params->swing_limit.given) def->swing_limit[i] = float_min((float)params->swing_limit.numbers[i], PI);
    }
    return change_named_axes(def, params, fresh, refusal) && check_gimbal(def, refusal);
}

bool change_joint_frames(JointDef *def, bool to_world, const JointParams *params, Refusal *refusal) {
    Pose *a = to_world ? &def->frame_b : &def->frame_a, *b = to_world ? &def->frame_a : &def->frame_b;
    if (params->anchor_a.given) a->position = value_vec(&params->anchor_a);
    if (params->frame_a.given) a->rotation = value_quat(&params->frame_a);
    if (params->frame_b.given) b->rotation = value_quat(&params->frame_b);
    if (!params->anchor_b.given) return true;
    if (to_world) {
        def->origin = value_position(&params->anchor_b);
        b->position = (Vec3){0};
        return true;
    }
    b->position = value_vec(&params->anchor_b);
    for (int i = 0; i < 3; i++)
        if (fabs(params->anchor_b.numbers[i]) > 1e6)
            return refuse(refusal, REFUSED_INVALID, "anchor_b", "must be from -1e+06 to 1e+06 m on a body, not %.10g",
                          params->anchor_b.numbers[i]);
    return true;
}

// Distance joints

static bool is_actuated(const JointAxis *axis) {
    return axis->friction > 0 || axis->stiffness > 0 || axis->damping > 0 || !motor_is_new(&axis->motor);
}

DistanceMode distance_mode(const JointAxis *slide) {
    if (slide->low == slide->high && !is_actuated(slide)) return DISTANCE_ROD;
    return slide->low == -NO_LIMIT && slide->high != NO_LIMIT ? DISTANCE_ROPE : DISTANCE_SPRING;
}

float distance_length(const JointAxis *slide) {
    return distance_mode(slide) == DISTANCE_SPRING ? slide->rest : slide->high;
}

// What a distance joint's one axis is given, at the top level or in `axes`.
static AxisParams slide_params(const JointParams *params) {
    AxisParams slide;
    schema_read(&schema_joint_axis, object_find(params->axes.object, "slide_x"), &slide);
    if (params->limit.given) slide.limit = params->limit;
    if (params->friction.given) slide.friction = params->friction;
    if (params->spring.given) slide.spring = params->spring;
    if (params->motor.given) slide.motor = params->motor;
    return slide;
}

// Whether it says only what the mode and the length do, as a report of the joint would.
static bool is_implied(DistanceMode mode, float length, const AxisParams *slide, const Value *value) {
    if (value == &slide->friction) return value->number == 0;
    if (value == &slide->limit)
        return mode != DISTANCE_SPRING && (float)value->numbers[0] == (mode == DISTANCE_ROD ? length : 0) &&
               (float)value->numbers[1] == length;
    if (value != &slide->spring || mode != DISTANCE_SPRING) return false;
    SpringParams spring;
    schema_read(&schema_spring, value->object, &spring);
    return (float)spring.rest.number == length;
}

static bool check_slide(DistanceMode mode, float length, const JointParams *params, const AxisParams *slide,
                        Refusal *refusal) {
    for (uint32_t i = 0; i < schema_joint_axis.field_count; i++) {
        const SchemaField *field = &schema_joint_axis.fields[i];
        const Value *value = field_value(field, slide);
        if (!value->given || is_implied(mode, length, slide, value)) continue;
        if (mode == DISTANCE_ROD || (mode == DISTANCE_ROPE && value == &slide->limit))
            refuse(refusal, REFUSED_INVALID, field->name.data, "is not a field of a %s; give it the mode `spring`",
                   schema_distance_mode.choices[mode]);
        else if (value == &slide->limit && isfinite(value->numbers[0]) &&
                 (value->numbers[0] < 0 || value->numbers[1] == 0))
            refuse(refusal, REFUSED_INVALID, "limit", "is on a distance, so must start at 0 or more, and end above 0");
        else if (value == &slide->spring && mode == DISTANCE_SPRING && params->length.given &&
                 object_find(value->object, "rest"))
            refuse(refusal, REFUSED_INVALID, "spring.rest", "differs from `length`, which means the same");
        else
            continue;
        AxisParams outer = main_axis_params(params);
        return !field_value(field, &outer)->given && blame_axis(SLIDE_X, refusal);
    }
    return true;
}

static bool change_distance(JointDef *def, const JointParams *params, bool fresh, float span, Refusal *refusal) {
    JointAxis *axis = &def->axes[SLIDE_X];
    AxisParams slide = slide_params(params);
    bool tuned = params_given(&slide, sizeof slide);
    DistanceMode old = fresh ? (tuned ? DISTANCE_SPRING : DISTANCE_ROD) : distance_mode(axis);
    DistanceMode mode = params->mode.given ? (DistanceMode)params->mode.integer : old;
    float length = fresh ? span : distance_length(axis);
    change_float(&length, &params->length);
    if (!check_slide(mode, length, params, &slide, refusal)) return false;
    if (length > 1e6F)
        return refuse(refusal, REFUSED_INVALID, "length", "is needed, since the anchors are over 1e+06 m apart");
    if (mode == DISTANCE_SPRING && (fresh || mode != old) && !tuned)
        return refuse(refusal, REFUSED_INVALID, "spring", "is required in the mode `spring`");
    if (mode != old) *axis = joint_default_def(JOINT_DISTANCE, 0, 0).axes[SLIDE_X];
    if (!change_joint_axes(def, params, fresh, refusal)) return false;
    if (mode != DISTANCE_SPRING) axis->low = mode == DISTANCE_ROD ? length : -NO_LIMIT, axis->high = length;
    if (mode == DISTANCE_SPRING && !object_find(slide.spring.object, "rest")) axis->rest = length;
    return true;
}

// Drives

DriveMode drive_mode(const Motor *motor) {
    return motor->mode == MOTOR_OFF ? DRIVE_DISABLED : motor->mode == MOTOR_SOFT ? DRIVE_SOFT : DRIVE_HARD;
}

static void change_drive_half(JointAxis axes[3], const Value *value) {
    static const MotorMode modes[] = {
        [DRIVE_DISABLED] = MOTOR_OFF, [DRIVE_SOFT] = MOTOR_SOFT, [DRIVE_HARD] = MOTOR_HARD};
    DriveHalfParams half;
    schema_read(&schema_drive_half, value->object, &half);
    MotorParams motor = {.mode = {.integer = modes[half.mode.integer], .given = half.mode.given},
                         .target = {.given = params_given(&half, sizeof half)}, // so a new one is never `velocity`
                         .max_force = half.strength,
                         .max_speed = half.max_speed,
                         .stiffness = half.spring,
                         .damping = half.damping};
    for (int i = 0; i < 3; i++) {
        if (value->cleared) axes[i].motor = new_motor;
        motor.max_force.number = half.strength.numbers[i];
        change_motor(&axes[i].motor, &motor);
    }
}

bool change_joint(JointDef *def, const JointParams *params, bool fresh, float span, Refusal *refusal) {
    if (params->user_id.given) def->user_id = params->user_id.integer;
    if (params->solver_order.given) def->solver_order = (uint32_t)params->solver_order.integer;
    if (def->type == JOINT_DRIVE) {
        change_drive_half(&def->axes[SLIDE_X], &params->linear);
        change_drive_half(&def->axes[TURN_X], &params->angular);
        return true;
    }
    change_ceiling(&def->break_force, &params->break_force);
    change_ceiling(&def->break_torque, &params->break_torque);
    change_flag(&def->collide_connected, &params->collide_connected);
    return def->type == JOINT_DISTANCE ? change_distance(def, params, fresh, span, refusal)
                                       : change_joint_axes(def, params, fresh, refusal);
}

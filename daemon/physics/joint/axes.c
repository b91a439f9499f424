// A joint's axes: from a definition to what the kernels read, and back.
#include "daemon/physics/world/world.h"

// rad: a joint that starts no further than this past a limit is taken to be past it, not a whole turn away.
#define LIMIT_GRACE 0.5F

enum { TURNS = 1 << TURN_X | 1 << TURN_Y | 1 << TURN_Z, ALL_AXES = (1 << JOINT_AXES) - 1 };

uint32_t joint_open_axes(JointType type) {
    static const uint32_t open[JOINT_TYPES] = {
        [JOINT_BALL] = TURNS,          [JOINT_HINGE] = 1 << TURN_X,     [JOINT_CONE_TWIST] = TURNS,
        [JOINT_SLIDER] = 1 << SLIDE_X, [JOINT_DISTANCE] = 1 << SLIDE_X, [JOINT_HINGE2] = 1 << TURN_X | 1 << TURN_Y,
        [JOINT_GENERIC] = ALL_AXES,    [JOINT_DRIVE] = ALL_AXES,
    };
    return open[type];
}

static JointAxis default_axis(JointType type, uint32_t axis) {
    float reach = type == JOINT_DISTANCE || (joint_open_axes(type) >> axis & 1) ? NO_LIMIT : 0;
    return (JointAxis){.low = 0 - reach, .high = reach, .motor = {.max_force = NO_LIMIT, .max_speed = NO_LIMIT}};
}

JointDef joint_default_def(JointType type, BodyId a, BodyId b) {
    JointDef def = {.type = type,
                    .a = a,
                    .b = b,
                    .frame_a = POSE_IDENTITY,
                    .frame_b = POSE_IDENTITY,
                    .swing_limit = {NO_LIMIT, NO_LIMIT},
                    .break_force = NO_LIMIT,
                    .break_torque = NO_LIMIT,
                    .collide_connected = type == JOINT_DRIVE};
    for (uint32_t axis = 0; axis < JOINT_AXES; axis++) def.axes[axis] = default_axis(type, axis);
    return def;
}

static bool is_actuated(const JointAxis *axis) {
    return axis->friction > 0 || axis->stiffness > 0 || axis->damping > 0 || axis->motor.mode != MOTOR_OFF;
}

static LinkKind kind_of(const JointDef *def) {
    bool limited = def->swing_limit[0] != NO_LIMIT;
    bool driven = def->break_force != NO_LIMIT || def->break_torque != NO_LIMIT;
    for (uint32_t axis = TURN_X; axis <= TURN_Z; axis++) {
        if (!axis_is_locked_at_zero(&def->axes[SLIDE_X + axis])) return LINK_LOOSE_JOINT;
        limited |= def->axes[axis].low != -NO_LIMIT || def->axes[axis].high != NO_LIMIT;
        driven |= is_actuated(&def->axes[axis]);
    }
    return driven ? LINK_DRIVEN_JOINT : limited ? LINK_LIMITED_JOINT : LINK_BALL_JOINT;
}

static bool is_demanding(const JointDef *def) {
    bool rigid_motor = false, turns = false;
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        const JointAxis *axis = &def->axes[i];
        rigid_motor |=
            (axis->motor.mode == MOTOR_VELOCITY || axis->motor.mode == MOTOR_HARD) && axis->motor.max_force > 0;
        turns |= i < SLIDE_X && axis->low < axis->high;
    }
    return rigid_motor || !turns || def->break_force != NO_LIMIT || def->break_torque != NO_LIMIT;
}

// A turn that is locked at zero can stand anywhere in a gimbal's order. In the middle, it keeps it from ever jamming.
static void choose_form(JointAxes *axes, const JointDef *def) {
    const JointAxis *turns = def->axes;
    bool gimbal = def->type == JOINT_GENERIC || def->type == JOINT_HINGE2;
    axes->form.turns = (float)(gimbal ? TURNS_GIMBAL : def->type == JOINT_DRIVE ? TURNS_SHORTEST : TURNS_SWING_TWIST);
    axes->form.radial = (float)(def->type == JOINT_DISTANCE);
    axes->form.first = TURN_X, axes->form.last = TURN_Z;
    if (def->type == JOINT_HINGE2) {
        axes->form.first = TURN_Y, axes->form.last = TURN_X;
    } else if (axis_is_locked_at_zero(&turns[TURN_Y])) {
        return;
    } else if (axis_is_locked_at_zero(&turns[TURN_X])) {
        axes->form.first = TURN_Y;
    } else if (axis_is_locked_at_zero(&turns[TURN_Z])) {
        axes->form.last = TURN_Y;
    }
}

// An ellipse with no width, or with one swing locked, is a line, which the rows' own limits can hold.
static void write_cone(JointAxes *axes, const float half_axes[2]) {
    const float *lows = axes->limits[0].low, *highs = axes->limits[0].high;
    bool flat =
        half_axes[0] == 0 || half_axes[1] == 0 || lows[TURN_Y] == highs[TURN_Y] || lows[TURN_Z] == highs[TURN_Z];
    for (int i = 0; i < 2; i++) {
        axes->swing_limit[i] = half_axes[i];
        axes->limits[0].cone[i] = flat || half_axes[i] == NO_LIMIT ? 0 : 1 / half_axes[i];
        if (!flat) continue;
        float *low = &axes->limits[0].low[TURN_Y + i], *high = &axes->limits[0].high[TURN_Y + i];
        *low = float_clamp(*low, 0 - half_axes[i], half_axes[i]);
        *high = float_clamp(*high, 0 - half_axes[i], half_axes[i]);
    }
}

static void write_axes(JointAxes *axes, const JointDef *def) {
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        const JointAxis *axis = &def->axes[i];
        const Motor *motor = &axis->motor;
        axes->limits[i / 3].low[i % 3] = axis->low;
        axes->limits[i / 3].high[i % 3] = axis->high;
        axes->given[i] = (GivenAxis){
            .passive = {axis->low, axis->high, axis->friction, axis->stiffness, axis->damping, axis->rest, {0}},
            .motor = {(float)motor->mode, motor->target, motor->velocity, motor->max_force, motor->stiffness,
                      motor->damping, motor->max_speed, 0}};
    }
    write_cone(axes, def->swing_limit);
    choose_form(axes, def);
}

// The records are floats alone, and it is their bits that decide the future.
static bool have_same_bits(const JointAxes *a, const JointAxes *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static bool is_plain_ball(const JointDef *def) {
    if (def->type != JOINT_BALL && def->type != JOINT_CONE_TWIST) return false;
    JointAxes given = {0}, plain = {0};
    JointDef ball = joint_default_def(def->type, 0, 0);
    write_axes(&given, def);
    write_axes(&plain, &ball);
    return have_same_bits(&given, &plain);
}

bool joint_take_axes(World *world, Joint *joint, const JointDef *def) {
    LinkKind was = joint->kind;
    joint->kind = (uint8_t)kind_of(def);
    joint->demanding = is_demanding(def);
    bool fresh = joint->axes == 0;
    if (fresh && joint->kind == LINK_BALL_JOINT && is_plain_ball(def)) return false;
    if (fresh) {
        joint->axes = slots_take(&world->joint_axes_slots);
        table_cover(&world->joint_axes, joint->axes);
        *joint_axes(world, joint) = (JointAxes){0};
    }
    JointAxes *axes = joint_axes(world, joint), old = *axes;
    write_axes(axes, def);
    if (fresh || was == LINK_BALL_JOINT || axes->form.first != old.form.first || axes->form.last != old.form.last)
        joint_restart_angles(world, joint);
    return !have_same_bits(axes, &old);
}

void joint_give_axes(const World *world, const Joint *joint, JointDef *def) {
    if (joint->axes == 0) return;
    const JointAxes *axes = joint_axes(world, joint);
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        const GivenAxis *given = &axes->given[i];
        def->axes[i] =
            (JointAxis){given->passive.low,
                        given->passive.high,
                        given->passive.friction,
                        given->passive.stiffness,
                        given->passive.damping,
                        given->passive.rest,
                        {(MotorMode)given->motor.mode, given->motor.target, given->motor.velocity,
                         given->motor.max_force, given->motor.stiffness, given->motor.damping, given->motor.max_speed}};
    }
    memcpy(def->swing_limit, axes->swing_limit, sizeof def->swing_limit);
}

void joint_drop_axes(World *world, Joint *joint) {
    if (joint->axes != 0) slots_give_back(&world->joint_axes_slots, joint->axes);
    joint->axes = 0;
}

// Two poses give an angle only up to whole turns, and the kernels take the one within half a turn of the last. So this
// starts each as near to zero as keeps that whole span inside the limits.
void joint_restart_angles(World *world, const Joint *joint) {
    if (joint->axes == 0) return;
    JointAxes *axes = joint_axes(world, joint);
    for (uint32_t i = TURN_X; i <= TURN_Z; i++) {
        float low = axes->limits[0].low[i], high = axes->limits[0].high[i], inset = PI - LIMIT_GRACE;
        axes->form.angles[i] = high - low > 2 * inset ? float_clamp(0, low + inset, high - inset) : (low + high) / 2;
    }
}

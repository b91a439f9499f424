// What each type of action does. Where an ordinary command does the same, the result is the same to the bit.
#include "daemon/service/clones/linkage.h"
#include "daemon/service/clones/signal.h"
#include "daemon/service/draft/joint_def.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/skateboard/commands.h"
#include "daemon/service/rigs/vehicle/type.h"
#include "schemas/decode.h"
#include "schemas/tables.h"

#define MAX_PUSH 1e12F
#define MAX_SPEED 1e5F
#define MAX_SPIN 2e5F
#define MAX_REACH 1e7F
#define MAX_TRAVEL 1e6F
#define MAX_WALK 1e3F
#define MAX_WHEEL_TORQUE 1e12F

// The swings of a ball are not turns about fixed axes, so they are reached in a few corrections.
enum { PLACING_TRIES = 6 };
#define PLACING_TOLERANCE 1e-5F

static const Vec3 ZERO = {0, 0, 0};

// The components that the row does not hold stay as they were.
static Position merge(const Signal *signal, const float *numbers, Position old) {
    double parts[] = {old.x, old.y, old.z};
    for (uint32_t i = 0; i < signal->width; i++) parts[signal->components[i]] = numbers[i];
    return (Position){parts[0], parts[1], parts[2]};
}

// In the world's axes, as `old` is.
static Vec3 vector_of(const World *world, const Signal *signal, const float *numbers, Vec3 old) {
    Quat frame;
    bool framed = signal_frame(signal, world, &frame);
    if (framed) old = quat_unrotate(frame, old);
    Vec3 vector = position_sub(merge(signal, numbers, (Position){old.x, old.y, old.z}), (Position){0, 0, 0});
    return framed ? quat_rotate(frame, vector) : vector;
}

// Normalized just as a command's is.
static Value rotation_of(const float *numbers) {
    msgpack_object parts[4];
    for (int i = 0; i < 4; i++) parts[i] = (msgpack_object){MSGPACK_OBJECT_FLOAT64, {.f64 = numbers[i]}};
    Value rotation = {.given = true};
    Refusal unused;
    decode_leaf(&type_rotation, &(msgpack_object){MSGPACK_OBJECT_ARRAY, {.array = {4, parts}}}, &rotation, &unused);
    return rotation;
}

// Bodies

static void force(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    Position point = signal_point(signal, world);
    body_hold_force(world, signal->body, vector_of(world, signal, numbers, ZERO), signal->has_point ? &point : NULL,
                    ZERO, 0);
}

static void torque(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    body_hold_force(world, signal->body, ZERO, NULL, vector_of(world, signal, numbers, ZERO), 0);
}

static void impulse(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    Position point = signal_point(signal, world);
    body_apply_impulse(world, signal->body, vector_of(world, signal, numbers, ZERO), signal->has_point ? &point : NULL,
                       ZERO);
}

static void angular_impulse(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    body_apply_impulse(world, signal->body, ZERO, NULL, vector_of(world, signal, numbers, ZERO));
}

static void set_motion(World *world, const Signal *signal, const BodyState *old, Vec3 linear, Vec3 angular) {
    body_set_velocity(world, signal->body, linear, angular);
    if (signal->linkage.count == 1) return;
    Twist change = {body_centre_of_mass(world, signal->body), vec_sub(linear, old->velocity),
                    vec_sub(angular, old->angular_velocity)};
    linkage_push(world, &signal->linkage, change, signal->body);
}

static void velocity(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    BodyState old = body_state(world, signal->body);
    set_motion(world, signal, &old, vector_of(world, signal, numbers, old.velocity), old.angular_velocity);
}

static void angular_velocity(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    BodyState old = body_state(world, signal->body);
    set_motion(world, signal, &old, old.velocity, vector_of(world, signal, numbers, old.angular_velocity));
}

static void set_pose(Realm *realm, const Signal *signal, const BodyState *old, Placement to) {
    if (signal->linkage.count == 1)
        realm_teleport(realm, signal->body, to.position, to.rotation, true);
    else
        linkage_carry(realm, &signal->linkage, (Placement){old->position, old->rotation}, to, 0);
}

static void position(Subject *subject, const Signal *signal, const float *numbers) {
    BodyState old = body_state(subject->realm->world, signal->body);
    set_pose(subject->realm, signal, &old, (Placement){merge(signal, numbers, old.position), old.rotation});
}

static void rotation(Subject *subject, const Signal *signal, const float *numbers) {
    BodyState old = body_state(subject->realm->world, signal->body);
    Value given = rotation_of(numbers);
    set_pose(subject->realm, signal, &old, (Placement){old.position, value_quat(&given)});
}

static void move_to(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    BodyState old = body_state(world, signal->body);
    Position to = merge(signal, numbers, old.position);
    double seconds = subject->ticks / (double)world_settings(world)->tick_rate;
    body_move_to(world, signal->body, to, old.rotation,
                 fmax(seconds, vec_length(position_sub(to, old.position)) / MAX_SPEED));
}

static void mass(Subject *subject, const Signal *signal, const float *numbers) {
    body_set_mass(subject->realm->world, signal->body, numbers[0]);
    realm_body_changed(subject->realm, signal->body, true);
}

// Joints

static void push_side(World *world, BodyId body, const Signal *signal, const JointBearing *bearing, float effort) {
    if (!body_exists(world, body) || body_type(world, body) != BODY_DYNAMIC || body_state(world, body).disabled) return;
    Vec3 push = vec_scale(bearing->gradient, effort);
    if (signal->axis < SLIDE_X)
        body_hold_force(world, body, ZERO, NULL, push, 0);
    else
        body_hold_force(world, body, push, &bearing->anchor, ZERO, 0);
}

static void effort(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    JointBearing bearing = joint_bearing(world, signal->joint, signal->axis);
    push_side(world, signal->other, signal, &bearing, 0 - numbers[0]);
    push_side(world, signal->body, signal, &bearing, numbers[0]);
}

static void set_motor(Realm *realm, const Signal *signal, const MotorParams *change) {
    JointDef def = joint_definition(realm->world, signal->joint);
    if (def.axes[signal->axis].motor.mode == MOTOR_OFF) return;
    change_motor(&def.axes[signal->axis].motor, change);
    realm_set_joint(realm, signal->joint, &def);
}

static void motor_target(Subject *subject, const Signal *signal, const float *numbers) {
    set_motor(subject->realm, signal, &(MotorParams){.target = {.number = numbers[0], .given = true}});
}

static void motor_velocity(Subject *subject, const Signal *signal, const float *numbers) {
    set_motor(subject->realm, signal, &(MotorParams){.velocity = {.number = numbers[0], .given = true}});
}

static void motor_max_force(Subject *subject, const Signal *signal, const float *numbers) {
    set_motor(subject->realm, signal, &(MotorParams){.max_force = {.number = numbers[0], .given = true}});
}

static void joint_position(Subject *subject, const Signal *signal, const float *numbers) {
    bool turns = signal->axis < SLIDE_X;
    for (int i = 0; i < PLACING_TRIES; i++) {
        JointBearing bearing = joint_bearing(subject->realm->world, signal->joint, signal->axis);
        float way = numbers[0] - bearing.position;
        if (turns) way = remainderf(way, 2 * PI);
        if (fabsf(way) <= (i == 0 ? 0 : PLACING_TOLERANCE)) return;
        Vec3 move = vec_scale(joint_unit_motion(subject->realm->world, signal->joint, signal->axis),
                              signal->moves_a ? -way : way);
        Placement from = {bearing.anchor, QUAT_IDENTITY}, to = from;
        if (turns)
            to.rotation = quat_from_turn(move);
        else
            to.position = position_add(from.position, move);
        linkage_carry(subject->realm, &signal->linkage, from, to, signal->moves_a ? signal->body : signal->other);
        if (!turns) return;
    }
}

static void joint_rate(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    JointBearing bearing = joint_bearing(world, signal->joint, signal->axis);
    Vec3 change = vec_scale(joint_unit_motion(world, signal->joint, signal->axis),
                            signal->moves_a ? bearing.rate - numbers[0] : numbers[0] - bearing.rate);
    bool turns = signal->axis < SLIDE_X;
    linkage_push(world, &signal->linkage, (Twist){bearing.anchor, turns ? ZERO : change, turns ? change : ZERO}, 0);
}

static void set_drive(Realm *realm, const Signal *signal, JointDef *def, const JointParams *change) {
    Refusal unused;
    if (change_joint_frames(def, def->a == 0, change, &unused)) realm_set_joint(realm, signal->joint, def);
}

static void drive_position(Subject *subject, const Signal *signal, const float *numbers) {
    JointDef def = joint_definition(subject->realm->world, signal->joint);
    Position old = def.a == 0 ? position_add(def.origin, def.frame_a.position)
                              : position_add((Position){0, 0, 0}, def.frame_b.position);
    Position to = merge(signal, numbers, old);
    set_drive(subject->realm, signal, &def, &(JointParams){.anchor_b = {.numbers = {to.x, to.y, to.z}, .given = true}});
}

static void drive_rotation(Subject *subject, const Signal *signal, const float *numbers) {
    JointDef def = joint_definition(subject->realm->world, signal->joint);
    set_drive(subject->realm, signal, &def, &(JointParams){.frame_b = rotation_of(numbers)});
}

// Characters

static CharacterInput *input_of(const Subject *subject, const Signal *signal) {
    return &character_of(rig_in(subject, signal))->input;
}

static void walk(Subject *subject, const Signal *signal, const float *numbers) {
    CharacterInput *input = input_of(subject, signal);
    Vec3 wanted = vector_of(subject->realm->world, signal, numbers, input->velocity),
         most = {MAX_WALK, MAX_WALK, MAX_WALK};
    input->velocity = vec_min(vec_max(wanted, vec_negate(most)), most);
}

static void yaw(Subject *subject, const Signal *signal, const float *numbers) {
    character_face(subject->realm->world, character_of(rig_in(subject, signal)), numbers[0]);
}

static void jump(Subject *subject, const Signal *signal, const float *numbers) {
    input_of(subject, signal)->jump = numbers[0];
}

static void crouch(Subject *subject, const Signal *signal, const float *numbers) {
    input_of(subject, signal)->crouch = numbers[0] > 0.5F;
}

// Vehicles

// Each of these works one control, and leaves the others as they are.
#define CONTROL(name)                                                                                                  \
    static void name(Subject *subject, const Signal *signal, const float *numbers) {                                   \
        VehicleInput input = vehicle_of(rig_in(subject, signal))->input;                                               \
        input.name = numbers[0];                                                                                       \
        vehicle_set_input(subject->realm->world, vehicle_of(rig_in(subject, signal)), input);                          \
    }
CONTROL(throttle)
CONTROL(steering)
CONTROL(brake)
CONTROL(handbrake)
#undef CONTROL

static void wheel_torque(Subject *subject, const Signal *signal, const float *numbers) {
    vehicle_of(rig_in(subject, signal))->wheels.items[signal->wheel].torque = numbers[0];
}

// Skateboards

static void skate(Subject *subject, const Signal *signal, const float *numbers) {
    Skateboard *skateboard = skateboard_of(rig_in(subject, signal));
    const SkateInput *input = &SKATE_INPUTS[signal->choice];
    if (!input->needs_controller || skateboard->controller.mode != CONTROLLER_NONE)
        memcpy((char *)skateboard + input->offset, numbers, sizeof *numbers);
}

static void skate_jump(Subject *subject, const Signal *signal, const float *numbers) {
    Controller *controller = &skateboard_of(rig_in(subject, signal))->controller;
    if (numbers[0] > 0.5F && controller->mode != CONTROLLER_NONE) controller->input.jump_sequence++;
}

// The world

static void friction(Subject *subject, const Signal *signal, const float *numbers) {
    Realm *realm = subject->realm;
    if (signal->surface >= realm->catalog.surface_infos.count) return;
    Surface surface = surface_get(realm->world, signal->surface);
    surface.friction = numbers[0];
    surface_set(realm->world, signal->surface, surface);
}

static void gravity(Subject *subject, const Signal *signal, const float *numbers) {
    World *world = subject->realm->world;
    WorldSettings settings = *world_settings(world);
    settings.gravity = vector_of(world, signal, numbers, settings.gravity);
    world_configure(world, &settings);
}

const SignalType action_types[ACTION_TYPES] = {
    [ACT_FORCE] = {NEEDS_DYNAMIC, 3, -MAX_PUSH, MAX_PUSH, BEFORE_EACH_TICK, .act = force},
    [ACT_TORQUE] = {NEEDS_DYNAMIC, 3, -MAX_PUSH, MAX_PUSH, BEFORE_EACH_TICK, .act = torque},
    [ACT_EFFORT] = {NEEDS_AXIS, 1, -MAX_PUSH, MAX_PUSH, BEFORE_EACH_TICK, .act = effort},
    [ACT_IMPULSE] = {NEEDS_DYNAMIC, 3, -MAX_PUSH, MAX_PUSH, .act = impulse},
    [ACT_ANGULAR_IMPULSE] = {NEEDS_DYNAMIC, 3, -MAX_PUSH, MAX_PUSH, .act = angular_impulse},
    [ACT_VELOCITY] = {NEEDS_MOVABLE, 3, -MAX_SPEED, MAX_SPEED, .act = velocity},
    [ACT_ANGULAR_VELOCITY] = {NEEDS_MOVABLE, 3, -MAX_SPIN, MAX_SPIN, .act = angular_velocity},
    [ACT_POSITION] = {NEEDS_NO_LEADER, 3, -MAX_REACH, MAX_REACH, .act = position},
    [ACT_ROTATION] = {NEEDS_NO_LEADER, 4, -MAX_TRAVEL, MAX_TRAVEL, .act = rotation},
    [ACT_MOVE_TO] = {NEEDS_KINEMATIC, 3, -MAX_REACH, MAX_REACH, OVER_THE_CALL, .act = move_to},
    [ACT_MOTOR_TARGET] = {NEEDS_MOTOR, 1, -MAX_TRAVEL, MAX_TRAVEL, .act = motor_target},
    [ACT_MOTOR_VELOCITY] = {NEEDS_MOTOR, 1, -MAX_SPEED, MAX_SPEED, .act = motor_velocity},
    [ACT_MOTOR_MAX_FORCE] = {NEEDS_MOTOR, 1, 0, MAX_PUSH, .act = motor_max_force},
    [ACT_JOINT_POSITION] = {NEEDS_FREE_SIDE, 1, -MAX_TRAVEL, MAX_TRAVEL, .act = joint_position},
    [ACT_JOINT_RATE] = {NEEDS_FREE_SIDE, 1, -MAX_SPEED, MAX_SPEED, .act = joint_rate},
    [ACT_DRIVE_POSITION] = {NEEDS_NOTHING, 3, -MAX_TRAVEL, MAX_TRAVEL, .act = drive_position},
    [ACT_DRIVE_ROTATION] = {NEEDS_NOTHING, 4, -MAX_TRAVEL, MAX_TRAVEL, .act = drive_rotation},
    [ACT_MASS] = {NEEDS_NOTHING, 1, 1e-6F, 1e12F, .act = mass},
    [ACT_FRICTION] = {NEEDS_NOTHING, 1, 0, 1000, .act = friction},
    [ACT_GRAVITY] = {NEEDS_NOTHING, 3, -1e4F, 1e4F, .act = gravity},
    [ACT_WALK] = {NEEDS_NOTHING, 3, -MAX_WALK, MAX_WALK, .act = walk},
    [ACT_YAW] = {NEEDS_NOTHING, 1, -MAX_TRAVEL, MAX_TRAVEL, .act = yaw},
    [ACT_JUMP] = {NEEDS_NOTHING, 1, 0, MAX_WALK, .act = jump},
    [ACT_CROUCH] = {NEEDS_NOTHING, 1, 0, 1, .act = crouch},
    [ACT_THROTTLE] = {NEEDS_NOTHING, 1, -1, 1, .act = throttle},
    [ACT_STEERING] = {NEEDS_NOTHING, 1, -1, 1, .act = steering},
    [ACT_BRAKE] = {NEEDS_NOTHING, 1, 0, 1, .act = brake},
    [ACT_HANDBRAKE] = {NEEDS_NOTHING, 1, 0, 1, .act = handbrake},
    [ACT_WHEEL_TORQUE] = {NEEDS_NOTHING, 1, -MAX_WHEEL_TORQUE, MAX_WHEEL_TORQUE, .act = wheel_torque},
    [ACT_SKATE] = {NEEDS_NOTHING, 1, -1, 1, .act = skate},
    [ACT_SKATE_JUMP] = {NEEDS_NOTHING, 1, 0, 1, .act = skate_jump},
};

static bool check_numbers(const Signal *signal, const float *numbers, uint32_t first, uint32_t row, Refusal *refusal) {
    bool all_zero = true;
    for (uint32_t i = 0; i < signal->width; i++) {
        all_zero &= numbers[i] == 0;
        if (numbers[i] >= signal->low && numbers[i] <= signal->high) continue;
        return refuse(refusal, REFUSED_INVALID, NULL, "%s in row %u must be from %g to %g, not %g",
                      signal_label(signal, i).string, row, signal->low, signal->high, numbers[i]) ||
               refusal_at(refusal, first + i);
    }
    return signal->width < 4 || !all_zero ||
           refuse(refusal, REFUSED_INVALID, NULL, "%s in row %u must not be all zeros", signal->label, row) ||
           refusal_at(refusal, first);
}

bool layout_check_rows(const Layout *layout, const float *rows, uint32_t count, Refusal *refusal) {
    for (uint32_t row = 0; row < count; row++)
        for (uint32_t i = 0; i < layout->signals.count; i++) {
            const Signal *signal = &layout->signals.items[i];
            uint32_t first = row * layout->size + signal->first;
            if (!check_numbers(signal, rows + first, first, row, refusal)) return false;
        }
    return true;
}

void layout_act(const Layout *layout, Subject *subject, const float *row, bool again) {
    if (again && !layout->repeats) return;
    for (uint32_t i = 0; i < layout->signals.count; i++) {
        const Signal *signal = &layout->signals.items[i];
        if ((!again || signal->type->timing == BEFORE_EACH_TICK) && !signal_hindrance(signal, subject->realm->world))
            signal->type->act(subject, signal, row + signal->first);
    }
}

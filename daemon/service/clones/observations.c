// What each type of observation reads. None changes the world.
#include "daemon/service/clones/linkage.h"
#include "daemon/service/clones/signal.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/skateboard/type.h"
#include "daemon/service/rigs/vehicle/type.h"

// `vector` is in the world's axes.
static void write_vector(const World *world, const Signal *signal, Vec3 vector, float *numbers) {
    Quat frame;
    if (signal_frame(signal, world, &frame)) vector = quat_unrotate(frame, vector);
    float parts[] = {vector.x, vector.y, vector.z};
    for (uint32_t i = 0; i < signal->width; i++) numbers[i] = parts[signal->components[i]];
}

// Bodies

static void position(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    Position origin = signal->frame ? body_state(world, signal->frame).position : (Position){0, 0, 0};
    write_vector(world, signal, position_sub(signal_point(signal, world), origin), numbers);
}

static void rotation(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    Quat turned = body_state(world, signal->body).rotation, frame;
    if (signal_frame(signal, world, &frame)) turned = quat_multiply(quat_inverse(frame), turned);
    memcpy(numbers, &turned, sizeof turned);
}

static void velocity(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    Vec3 linear = signal->has_point ? body_velocity_at(world, signal->body, signal_point(signal, world))
                                    : body_state(world, signal->body).velocity;
    write_vector(world, signal, linear, numbers);
}

static void angular_velocity(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    write_vector(world, signal, body_state(world, signal->body).angular_velocity, numbers);
}

static void enabled(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = body_state(subject->realm->world, signal->body).disabled ? 0 : 1;
}

// Joints

static const JointBearing *read_bearing(Subject *subject, const Signal *signal) {
    if (subject->joint != signal->joint || subject->axis != signal->axis)
        subject->bearing = joint_bearing(subject->realm->world, signal->joint, signal->axis);
    subject->joint = signal->joint;
    subject->axis = signal->axis;
    return &subject->bearing;
}

static void joint_position(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = read_bearing(subject, signal)->position;
}

static void joint_rate(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = read_bearing(subject, signal)->rate;
}

static void motor_force(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = joint_state(subject->realm->world, signal->joint).axes[signal->axis].motor_force;
}

static void joint_force(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    write_vector(world, signal, joint_load(world, signal->joint).force, numbers);
}

static void joint_torque(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    write_vector(world, signal, joint_load(world, signal->joint).torque, numbers);
}

// The row is zeroed where its joint is gone.
static void intact(Subject *subject, const Signal *signal, float *numbers) {
    (void)subject;
    (void)signal;
    numbers[0] = 1;
}

// Contact

static void find_touches(Subject *subject, BodyId body) {
    const World *world = subject->realm->world;
    uint32_t room = subject->touches.capacity, count = body_touches(world, body, subject->touches.items, room);
    array_resize(&subject->touches, count);
    if (count > room) body_touches(world, body, subject->touches.items, count);
}

// Returns whether anything that counts touches the linkage, and sums the impulses that it took along their normals.
static bool feel(Subject *subject, const Signal *signal, Vec3 *impulse) {
    bool touched = false;
    *impulse = (Vec3){0, 0, 0};
    for (uint32_t i = 0; i < signal->linkage.count; i++) {
        if (!body_exists(subject->realm->world, signal->linkage.items[i])) continue;
        find_touches(subject, signal->linkage.items[i]);
        for (uint32_t k = 0; k < subject->touches.count; k++) {
            const Touch *touch = &subject->touches.items[k];
            if (signal->other ? touch->b != signal->other : linkage_has(&signal->linkage, touch->b)) continue;
            touched = true;
            *impulse = vec_add_scaled(*impulse, touch->normal, -touch->impulse);
        }
    }
    return touched;
}

static void touching(Subject *subject, const Signal *signal, float *numbers) {
    Vec3 impulse;
    numbers[0] = feel(subject, signal, &impulse) ? 1 : 0;
}

static void contact_force(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    Vec3 impulse;
    feel(subject, signal, &impulse);
    write_vector(world, signal, vec_scale(impulse, world_settings(world)->tick_rate), numbers);
}

static void sensed(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    BodyList *bodies = &subject->sensed;
    uint32_t room = bodies->capacity, count = body_sensed(world, signal->body, bodies->items, room);
    array_resize(bodies, count);
    if (count > room) body_sensed(world, signal->body, bodies->items, count);
    numbers[0] = 0;
    for (uint32_t i = 0; i < count; i++) numbers[0] += !signal->other || bodies->items[i] == signal->other ? 1 : 0;
}

// Rays

static bool is_outside(const void *linkage, BodyId body, uint64_t collider_user_id) {
    (void)collider_user_id;
    return !linkage_has(linkage, body);
}

// The part of a rotation that is a twist about Y. Upside down there is none.
static Quat heading_of(Quat q) {
    return q.y * q.y + q.w * q.w > 1e-12F ? quat_normalize((Quat){0, q.y, 0, q.w}) : QUAT_IDENTITY;
}

static void rays(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    BodyState body = body_state(world, signal->body);
    Quat turn = signal->level ? heading_of(body.rotation) : body.rotation;
    QueryFilter filter = signal->sight.filter;
    filter.accepts = is_outside;
    filter.context = &signal->linkage;
    for (uint32_t i = 0; i < signal->width; i++) {
        SignalRay ray = signal->rays.items[i];
        Query query = {.kind = QUERY_RAY,
                       .ray = {position_add(body.position, quat_rotate(turn, ray.point)),
                               quat_rotate(turn, ray.direction), signal->max_distance}};
        QueryHit hit;
        QueryAnswer answer = {.hits = {.items = &hit, .room = 1}};
        numbers[i] = query_run(world, &query, &filter, &answer) ? hit.distance : signal->max_distance;
    }
}

// Characters

static CharacterReading reading_of(const Subject *subject, const Signal *signal) {
    return read_character(subject->realm, rig_in(subject, signal));
}

static void grounded(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = reading_of(subject, signal).grounded ? 1 : 0;
}

static void floor_normal(Subject *subject, const Signal *signal, float *numbers) {
    write_vector(subject->realm->world, signal, reading_of(subject, signal).floor_normal, numbers);
}

static void yaw(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = reading_of(subject, signal).yaw;
}

// Vehicles

static WheelStatus status_of(const Subject *subject, const Signal *signal) {
    return vehicle_wheel_status(subject->realm->world,
                                &vehicle_of(rig_in(subject, signal))->wheels.items[signal->wheel]);
}

static void ground_speed(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = vehicle_speed(subject->realm->world, vehicle_of(rig_in(subject, signal)));
}

static void engine_speed(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = vehicle_of(rig_in(subject, signal))->motion.engine_speed;
}

static void wheel_spin(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = status_of(subject, signal).spin;
}

static void wheel_load(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = status_of(subject, signal).reading.load;
}

static void wheel_slip_ratio(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = status_of(subject, signal).slip_ratio;
}

static void wheel_slip_angle(Subject *subject, const Signal *signal, float *numbers) {
    numbers[0] = status_of(subject, signal).slip_angle;
}

// Skateboards

static void skate(Subject *subject, const Signal *signal, float *numbers) {
    const Rig *rig = rig_in(subject, signal);
    const Skateboard *skateboard = skateboard_of(rig);
    const Controller *controller = &skateboard->controller;
    switch ((SkateReading)signal->choice) {
    case SKATE_SPEED: numbers[0] = skateboard->feedback.speed; break;
    case SKATE_WHEELS_DOWN: numbers[0] = (float)skateboard->feedback.wheels_down; break;
    case SKATE_TILT: numbers[0] = skateboard->steering.tilt; break;
    case SKATE_STATE: numbers[0] = (float)ride_state_code(controller); break;
    case SKATE_MOVE: numbers[0] = (float)controller->move; break;
    case SKATE_RIDING: numbers[0] = skateboard_is_ridden(subject->realm, rig) ? 1 : 0; break;
    case SKATE_AIR_TIME: numbers[0] = controller->clocks.air; break;
    case SKATE_LANDING_TIME: numbers[0] = controller->forecast.time; break;
    }
}

static void skate_normal(Subject *subject, const Signal *signal, float *numbers) {
    const Skateboard *skateboard = skateboard_of(rig_in(subject, signal));
    write_vector(subject->realm->world, signal, skateboard->feedback.normal, numbers);
}

static void skate_landing(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    const Skateboard *skateboard = skateboard_of(rig_in(subject, signal));
    const Forecast *forecast = &skateboard->controller.forecast;
    Vec3 way = position_sub(forecast->point, skateboard_state(world, &skateboard->board).position);
    write_vector(world, signal, forecast->body ? way : (Vec3){0, 0, 0}, numbers);
}

// The world

static void gravity(Subject *subject, const Signal *signal, float *numbers) {
    const World *world = subject->realm->world;
    write_vector(world, signal, vec_normalize(world_settings(world)->gravity), numbers);
}

static void simulated_time(Subject *subject, const Signal *signal, float *numbers) {
    (void)signal;
    numbers[0] = (float)(world_counts(subject->realm->world).time - subject->began);
}

const SignalType observation_types[OBSERVATION_TYPES] = {
    [SEE_POSITION] = {NEEDS_NOTHING, 3, .observe = position},
    [SEE_ROTATION] = {NEEDS_NOTHING, 4, .observe = rotation},
    [SEE_VELOCITY] = {NEEDS_NOTHING, 3, .observe = velocity},
    [SEE_ANGULAR_VELOCITY] = {NEEDS_NOTHING, 3, .observe = angular_velocity},
    [SEE_JOINT_POSITION] = {NEEDS_AXIS, 1, .observe = joint_position},
    [SEE_JOINT_RATE] = {NEEDS_AXIS, 1, .observe = joint_rate},
    [SEE_MOTOR_FORCE] = {NEEDS_AXIS, 1, .observe = motor_force},
    [SEE_JOINT_FORCE] = {NEEDS_NOTHING, 3, .observe = joint_force},
    [SEE_JOINT_TORQUE] = {NEEDS_NOTHING, 3, .observe = joint_torque},
    [SEE_TOUCHING] = {NEEDS_NOTHING, 1, .observe = touching},
    [SEE_CONTACT_FORCE] = {NEEDS_NOTHING, 3, .observe = contact_force},
    [SEE_SENSED] = {NEEDS_NOTHING, 1, .observe = sensed},
    [SEE_RAYS] = {NEEDS_NOTHING, 0, .observe = rays},
    [SEE_GRAVITY] = {NEEDS_NOTHING, 3, .observe = gravity},
    [SEE_ENABLED] = {NEEDS_NOTHING, 1, .observe = enabled},
    [SEE_INTACT] = {NEEDS_NOTHING, 1, .observe = intact},
    [SEE_TIME] = {NEEDS_NOTHING, 1, .observe = simulated_time},
    [SEE_GROUNDED] = {NEEDS_NOTHING, 1, .observe = grounded},
    [SEE_FLOOR_NORMAL] = {NEEDS_NOTHING, 3, .observe = floor_normal},
    [SEE_YAW] = {NEEDS_NOTHING, 1, .observe = yaw},
    [SEE_GROUND_SPEED] = {NEEDS_NOTHING, 1, .observe = ground_speed},
    [SEE_ENGINE_SPEED] = {NEEDS_NOTHING, 1, .observe = engine_speed},
    [SEE_WHEEL_SPIN] = {NEEDS_NOTHING, 1, .observe = wheel_spin},
    [SEE_WHEEL_LOAD] = {NEEDS_NOTHING, 1, .observe = wheel_load},
    [SEE_WHEEL_SLIP_RATIO] = {NEEDS_NOTHING, 1, .observe = wheel_slip_ratio},
    [SEE_WHEEL_SLIP_ANGLE] = {NEEDS_NOTHING, 1, .observe = wheel_slip_angle},
    [SEE_SKATE] = {NEEDS_NOTHING, 1, .observe = skate},
    [SEE_SKATE_NORMAL] = {NEEDS_NOTHING, 3, .observe = skate_normal},
    [SEE_SKATE_LANDING] = {NEEDS_NOTHING, 3, .observe = skate_landing},
};

void layout_observe(const Layout *layout, Subject *subject, float *row) {
    subject->joint = 0;
    for (uint32_t i = 0; i < layout->signals.count; i++) {
        const Signal *signal = &layout->signals.items[i];
        if (signal_hindrance(signal, subject->realm->world))
            memset(row + signal->first, 0, signal->width * sizeof *row);
        else
            signal->type->observe(subject, signal, row + signal->first);
    }
}

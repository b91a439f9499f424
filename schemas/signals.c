// Signals: what the numbers in a clone's rows of actions, starts and observations mean.
#include "schemas/params_clones.h"
#include "schemas/skateboard_numbers.h"
#include "schemas/tables.h"

// clang-format off
#define SIGNAL(...) FIELD(SignalParams, __VA_ARGS__)
#define ACT(type) (1U << ACT_##type)
#define SEE(type) (1U << SEE_##type)
#define AXIS(types) SIGNAL(axis, &schema_axis_name, "Left out, the joint's main axis.", .variants = (types))
#define COMPONENTS(doc, types) SIGNAL(components, LIST(&schema_axis, 3), doc, .variants = (types))
// clang-format on

_Static_assert(ACTION_TYPES < 32 && OBSERVATION_TYPES < 32, "an enumerator has a bit for each");

const SchemaType schema_action_type = {
    CHOICES("force", "torque", "effort", "impulse", "angular_impulse", "velocity", "angular_velocity", "position",
            "rotation", "move_to", "motor_target", "motor_velocity", "motor_max_force", "joint_position", "joint_rate",
            "drive_position", "drive_rotation", "mass", "friction", "gravity", "walk", "yaw", "jump", "crouch",
            "throttle", "steering", "brake", "handbrake", "wheel_torque", "skate", "skate_jump")};

#define INPUT_NAME(name, ...) #name,
const SchemaType schema_skate_input = {KIND_CHOICE,
                                       .choices = (const char *const[]){EACH_SKATE_INPUT(INPUT_NAME) NULL}};

enum {
    PUSHES = ACT(FORCE) | ACT(TORQUE) | ACT(IMPULSE) | ACT(ANGULAR_IMPULSE),
    SPEEDS = ACT(VELOCITY) | ACT(ANGULAR_VELOCITY),
    POSES = ACT(POSITION) | ACT(ROTATION),
    ON_AXES = ACT(EFFORT) | ACT(MOTOR_TARGET) | ACT(MOTOR_VELOCITY) | ACT(MOTOR_MAX_FORCE) | ACT(JOINT_POSITION) |
              ACT(JOINT_RATE),
};

static const SchemaField action_fields[] = {
    SIGNAL(type, &schema_action_type, "It decides the other fields.", REQUIRED),
    SIGNAL(body, &type_reference, "What it acts on.", REQUIRED,
           .variants = PUSHES | SPEEDS | POSES | ACT(MOVE_TO) | ACT(MASS)),
    SIGNAL(joint, &type_reference, "What it acts on.", REQUIRED, .variants = ON_AXES),
    SIGNAL(drive, &type_reference, "What it acts on.", REQUIRED, .variants = ACT(DRIVE_POSITION) | ACT(DRIVE_ROTATION)),
    SIGNAL(surface, &type_name, "What it acts on.", REQUIRED, .variants = ACT(FRICTION)),
    SIGNAL(character, &type_reference, "What it acts on.", REQUIRED,
           .variants = ACT(WALK) | ACT(YAW) | ACT(JUMP) | ACT(CROUCH)),
    SIGNAL(vehicle, &type_reference, "What it acts on.", REQUIRED,
           .variants = ACT(THROTTLE) | ACT(STEERING) | ACT(BRAKE) | ACT(HANDBRAKE) | ACT(WHEEL_TORQUE)),
    SIGNAL(wheel, &type_reference, "A name or an index.", REQUIRED, .variants = ACT(WHEEL_TORQUE)),
    SIGNAL(skateboard, &type_reference, "What it acts on, whoever owns its controller.", REQUIRED,
           .variants = ACT(SKATE) | ACT(SKATE_JUMP)),
    SIGNAL(input, &schema_skate_input, "As in `skateboard.input`.", REQUIRED, .variants = ACT(SKATE)),
    AXIS(ON_AXES),
    COMPONENTS("Those that the row holds, in this order. Left out, all three.",
               PUSHES | SPEEDS | ACT(POSITION) | ACT(MOVE_TO) | ACT(DRIVE_POSITION) | ACT(GRAVITY) | ACT(WALK)),
    SIGNAL(frame, &type_reference, "A body along whose axes it is given. Left out, the world's.",
           .variants = PUSHES | SPEEDS | ACT(WALK)),
    SIGNAL(point, &schema_anchor, "Where it acts, in the body's frame. Left out, at the centre of mass.",
           .variants = ACT(FORCE) | ACT(IMPULSE)),
    SIGNAL(whole, &type_boolean, "Whether the dynamic bodies that are joined to it, however indirectly, go with it.",
           DEFAULT(.flag = false), .variants = SPEEDS | POSES),
    SIGNAL(range, TYPE(KIND_INTERVAL, .low = -1e12, .high = 1e12),
           "A number outside it is refused. Left out, it is as wide as the type allows."),
};

const SchemaType schema_action = {FIELDS(action_fields), .size = sizeof(SignalParams), .name = "action",
                                  .doc = "What some numbers in a clone's row of actions, or of starts, do."};

const SchemaType schema_observation_type = {
    CHOICES("position", "rotation", "velocity", "angular_velocity", "joint_position", "joint_rate", "motor_force",
            "joint_force", "joint_torque", "touching", "contact_force", "sensed", "rays", "gravity", "enabled",
            "intact", "time", "grounded", "floor_normal", "yaw", "ground_speed", "engine_speed", "wheel_spin",
            "wheel_load", "wheel_slip_ratio", "wheel_slip_angle", "skate", "skate_normal", "skate_landing")};

const SchemaType schema_skate_reading = {
    CHOICES("speed", "wheels_down", "tilt", "state", "move", "riding", "air_time", "landing_time")};

enum {
    MOTIONS = SEE(POSITION) | SEE(VELOCITY) | SEE(ANGULAR_VELOCITY),
    OF_AXES = SEE(JOINT_POSITION) | SEE(JOINT_RATE) | SEE(MOTOR_FORCE),
    OF_WHEELS = SEE(WHEEL_SPIN) | SEE(WHEEL_LOAD) | SEE(WHEEL_SLIP_RATIO) | SEE(WHEEL_SLIP_ANGLE),
    LOADS = SEE(JOINT_FORCE) | SEE(JOINT_TORQUE),
    TOUCHES = SEE(TOUCHING) | SEE(CONTACT_FORCE),
    VECTORS = MOTIONS | LOADS | SEE(CONTACT_FORCE) | SEE(GRAVITY) | SEE(FLOOR_NORMAL) | SEE(SKATE_NORMAL) |
              SEE(SKATE_LANDING),
};

static const SchemaField observation_fields[] = {
    SIGNAL(type, &schema_observation_type, "It decides the other fields.", REQUIRED),
    SIGNAL(body, &type_reference, "What is observed, or what carries the rays.", REQUIRED,
           .variants = MOTIONS | SEE(ROTATION) | TOUCHES | SEE(SENSED) | SEE(RAYS) | SEE(ENABLED)),
    SIGNAL(joint, &type_reference, "What is observed.", REQUIRED, .variants = OF_AXES | LOADS | SEE(INTACT)),
    SIGNAL(character, &type_reference, "What is observed.", REQUIRED,
           .variants = SEE(GROUNDED) | SEE(FLOOR_NORMAL) | SEE(YAW)),
    SIGNAL(vehicle, &type_reference, "What is observed.", REQUIRED,
           .variants = SEE(GROUND_SPEED) | SEE(ENGINE_SPEED) | OF_WHEELS),
    SIGNAL(wheel, &type_reference, "A name or an index.", REQUIRED, .variants = OF_WHEELS),
    SIGNAL(skateboard, &type_reference, "What is observed.", REQUIRED,
           .variants = SEE(SKATE) | SEE(SKATE_NORMAL) | SEE(SKATE_LANDING)),
    SIGNAL(reading, &schema_skate_reading, "As in `skateboard.states`.", REQUIRED, .variants = SEE(SKATE)),
    AXIS(OF_AXES),
    COMPONENTS("Those that the row holds, in this order. Left out, all three.", VECTORS),
    SIGNAL(frame, &type_reference,
           "A body along whose axes it is given; a position is also from that body's origin. Left out, the world.",
           .variants = VECTORS | SEE(ROTATION)),
    SIGNAL(point, &schema_anchor,
           "In the body's frame. Left out, a position is its origin's, and a velocity its centre of mass's.",
           .variants = SEE(POSITION) | SEE(VELOCITY)),
    SIGNAL(whole, &type_boolean,
           "Whether the dynamic bodies that are joined to it, however indirectly, count as part of it.",
           DEFAULT(.flag = false), .variants = TOUCHES | SEE(RAYS)),
    SIGNAL(other, &type_reference, "The only body that counts. Left out, any.", .variants = TOUCHES | SEE(SENSED)),
    SIGNAL(directions, LIST(&schema_query_direction, MAX_SIGNAL_RAYS),
           "In the body's frame: one for each ray, or one for all.", REQUIRED, .variants = SEE(RAYS)),
    SIGNAL(points, LIST(&schema_anchor, MAX_SIGNAL_RAYS), "Where they start, in the same way. Left out, at its origin.",
           .variants = SEE(RAYS)),
    SIGNAL(max_distance, NUMBER(0, 1e6, "m"), "How far they reach, and what a miss gives.", DEFAULT(.number = 100),
           .variants = SEE(RAYS)),
    SIGNAL(level, &type_boolean, "Whether they turn with the body only about the world's Y, as a height scan does.",
           DEFAULT(.flag = false), .variants = SEE(RAYS)),
    SIGNAL(layers, LIST(&type_name, 64), "Those that they can hit. Left out, all.", .variants = SEE(RAYS)),
    SIGNAL(exclude, LIST(&type_reference, 1024),
           "Bodies, or names of whole rigs, that they pass over beside their own.", .variants = SEE(RAYS)),
};

const SchemaType schema_observation = {FIELDS(observation_fields), .size = sizeof(SignalParams), .name = "observation",
                                       .doc = "What some numbers in a clone's row of observations tell."};

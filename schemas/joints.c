// Joints and drives, as scenes and methods give them.
#include "schemas/tables.h"

#define UNTURNED DEFAULT(.numbers = {0, 0, 0, 1})
#define ZERO DEFAULT(.numbers = {0})
// Well below the engine's number for no limit at all.
#define MOST_EFFORT 1e11
#define STIFFNESS NUMBER(0, MOST_EFFORT, "N/m or N·m/rad")
#define DAMPING NUMBER(0, MOST_EFFORT, "N·s/m or N·m·s/rad")
#define SPEED NUMBER(0, 1e5, "m/s or rad/s")

const SchemaType schema_joint_type = {
    CHOICES("ball", "hinge", "cone_twist", "fixed", "slider", "distance", "hinge2", "generic")};
const SchemaType schema_axis_name = {CHOICES("turn_x", "turn_y", "turn_z", "slide_x", "slide_y", "slide_z")};
const SchemaType schema_motor_mode = {CHOICES("off", "velocity", "position", "spring")};
const SchemaType schema_distance_mode = {CHOICES("rod", "rope", "spring")};
const SchemaType schema_drive_mode = {CHOICES("disabled", "soft", "hard")};
const SchemaType schema_joint_unset = {
    CHOICES("limit", "swing_limit", "spring", "motor", "break_force", "break_torque")};

const SchemaType schema_anchor = {KIND_VECTOR, .low = -1e6, .high = 1e6, .unit = "m"};
const SchemaType schema_limit = {KIND_INTERVAL, .low = -1e6, .high = 1e6, .unit = "m or rad", .or_free = true};
const SchemaType schema_swing_limit = {KIND_PAIR, .low = 0, .high = 3.1416, .unit = "rad", .or_number = true};
const SchemaType schema_friction = {KIND_NUMBER, .low = 0, .high = MOST_EFFORT, .unit = "N or N·m"};
const SchemaType schema_effort = {KIND_NUMBER, .low = 0, .high = MOST_EFFORT, .unit = "N or N·m"};
const SchemaType schema_motor_target = {KIND_NUMBER, .low = -1e6, .high = 1e6, .unit = "m or rad"};
const SchemaType schema_motor_velocity = {KIND_NUMBER, .low = -1e5, .high = 1e5, .unit = "m/s or rad/s"};

static const SchemaField spring_fields[] = {
    FIELD(SpringParams, stiffness, STIFFNESS, "At first 0."),
    FIELD(SpringParams, damping, DAMPING, "At first 0."),
    FIELD(SpringParams, rest, &schema_motor_target, "Where it gives no force. At first 0."),
};

const SchemaType schema_spring = {FIELDS(spring_fields), .size = sizeof(SpringParams), .name = "spring",
                                  .doc = "It pulls an axis toward `rest`."};

#define MOTOR(...) FIELD(MotorParams, __VA_ARGS__)
static const SchemaField motor_fields[] = {
    MOTOR(mode, &schema_motor_mode,
          "Left out of a new motor: `spring` with a stiffness or a damping, else `position` with a target, else "
          "`velocity`."),
    MOTOR(velocity, &schema_motor_velocity, "The rate to reach; with a target, the rate at which that moves."),
    MOTOR(target, &schema_motor_target, "The position to reach, in the modes `position` and `spring`."),
    MOTOR(max_force, &schema_effort, "The most that it gives. Left out or nil, there is no limit."),
    MOTOR(max_speed, SPEED, "The fastest that `position` nears its target. Left out or nil, 8 rad/s or 20 m/s."),
    MOTOR(stiffness, STIFFNESS, "Of the mode `spring`."),
    MOTOR(damping, DAMPING, "Of the mode `spring`."),
};

const SchemaType schema_motor = {FIELDS(motor_fields), .size = sizeof(MotorParams), .name = "motor",
                                 .doc = "It moves an axis. It keeps all its numbers in every mode."};

static const SchemaField axis_fields[] = {
    FIELD(AxisParams, limit, &schema_limit, "On its position. Nil is `free`."),
    FIELD(AxisParams, friction, &schema_friction, "What it takes to move it."),
    FIELD(AxisParams, spring, &schema_spring, "Nil is none."),
    FIELD(AxisParams, motor, &schema_motor, "Nil is none."),
};

const SchemaType schema_joint_axis = {FIELDS(axis_fields), .size = sizeof(AxisParams), .name = "joint_axis",
                                      .doc = "One of the six ways in which a joint can move."};

#define AXIS(index, key, doc)                                                                                          \
    { LITERAL(key), &schema_joint_axis, doc, .offset = (index) * sizeof(Value) }
static const SchemaField axes_fields[] = {
    AXIS(0, "turn_x", "Of all but a slider, a distance and a fixed joint."),
    AXIS(1, "turn_y", "Of a ball, a cone, a hinge2 (its steering) or a generic joint."),
    AXIS(2, "turn_z", "Of a ball, a cone or a generic joint."),
    AXIS(3, "slide_x", "Of a slider, a distance or a generic joint."),
    AXIS(4, "slide_y", "Of a generic joint."),
    AXIS(5, "slide_z", "Of a generic joint."),
};

const SchemaType schema_joint_axes = {
    FIELDS(axes_fields), .size = sizeof(AxesParams), .name = "joint_axes",
    .doc =
        "A joint's axes. In a new generic joint, those that are named are free unless limited, and the rest locked."};

enum {
    WITH_MAIN_AXIS = 0xFF & ~(1 << TYPE_FIXED | 1 << TYPE_GENERIC),
    WITH_SWING = 1 << TYPE_BALL | 1 << TYPE_CONE_TWIST,
};

// clang-format off
#define JOINT(...) FIELD(JointParams, __VA_ARGS__)
#define TARGET(key, doc) {LITERAL(key), &type_reference, doc, REQUIRED, .offset = offsetof(JointParams, target)}

#define BODY_FIELDS \
    JOINT(a, &type_reference, "A body.", REQUIRED), \
    JOINT(b, &type_reference, "Another body. Left out, `a` is joined to the world.")

#define COMMON_FIELDS \
    JOINT(anchor_a, &schema_anchor, "In a's frame.", ZERO), \
    JOINT(anchor_b, &type_position, \
          "In b's frame, within ±1e6; by default its origin. Without `b`: in the world; by default where a's is."), \
    JOINT(frame_a, &type_rotation, "In a's frame. Its +X is the axis of a hinge, a slide or a twist.", UNTURNED), \
    JOINT(frame_b, &type_rotation, \
          "In b's frame; by default not turned. Without `b`: in the world; by default as a's is."), \
    JOINT(solver_order, INTEGER(0, UINT32_MAX), "Its place in the solver's order, ahead of its id.", ZERO), \
    JOINT(user_id, &type_count, "Yours.", ZERO)

// A change does not say its joint's type, so its handler checks the variants.
#define JOINT_FIELDS(typed) \
    JOINT(name, &type_name, "Unique among the world's joints."), \
    COMMON_FIELDS, \
    JOINT(limit, &schema_limit, "Of the main axis: `slide_x` of a slider or a distance, else `turn_x`.", \
          .variants = (typed) * WITH_MAIN_AXIS), \
    JOINT(friction, &schema_friction, "Of the main axis; in a ball or a cone, of all three turns.", \
          .variants = (typed) * WITH_MAIN_AXIS), \
    JOINT(spring, &schema_spring, "Of the main axis.", .variants = (typed) * WITH_MAIN_AXIS), \
    JOINT(motor, &schema_motor, "Of the main axis.", .variants = (typed) * WITH_MAIN_AXIS), \
    JOINT(axes, &schema_joint_axes, "Any that its type opens."), \
    JOINT(swing_limit, &schema_swing_limit, "On the angle between the two +X axes: about Y, and about Z.", \
          .variants = (typed) * WITH_SWING), \
    JOINT(mode, &schema_distance_mode, "By default `rod`, or `spring` if its axis is given anything.", \
          .variants = (typed) << TYPE_DISTANCE), \
    JOINT(length, NUMBER(0, 1e6, "m"), "A rod's, a rope's, or a spring's at rest. By default, as the anchors are.", \
          .variants = (typed) << TYPE_DISTANCE), \
    JOINT(break_force, NUMBER(1e-6, MOST_EFFORT, "N"), "It breaks at this force. Left out or nil, at none."), \
    JOINT(break_torque, NUMBER(1e-6, MOST_EFFORT, "N·m"), "It breaks at this torque. Left out or nil, at none."), \
    JOINT(collide_connected, &type_boolean, "Whether the two bodies still collide.", ZERO)

#define DRIVE_FIELDS \
    JOINT(name, &type_name, "Unique among the world's drives."), \
    COMMON_FIELDS, \
    JOINT(linear, &schema_drive_half, "It brings the anchors together. At first it is disabled."), \
    JOINT(angular, &schema_drive_half, "It aligns the frames. At first it is disabled.")
// clang-format on

static const SchemaField joint_fields[] = {
    JOINT(type, &schema_joint_type, "It says which axes can move.", REQUIRED),
    BODY_FIELDS,
    JOINT_FIELDS(1),
};

static const SchemaField joint_change_fields[] = {
    TARGET("joint", "The joint to change."),
    JOINT(unset, LIST(&schema_joint_unset, 6), "Fields to remove, as nil does."),
    JOINT_FIELDS(0),
};

const SchemaType schema_joint = {FIELDS(joint_fields), .size = sizeof(JointParams), .name = "joint",
                                 .doc = "It holds a frame on one body to a frame on another, or to the world."};
const SchemaType schema_joint_changes = {FIELDS(joint_change_fields), .size = sizeof(JointParams), .partial = true};

#define HALF(...) FIELD(DriveHalfParams, __VA_ARGS__)
static const SchemaField half_fields[] = {
    HALF(mode, &schema_drive_mode, "Left out of a new half: `soft` with a spring or a damping, else `hard`."),
    HALF(spring, STIFFNESS, "Of the mode `soft`."),
    HALF(damping, DAMPING, "Of the mode `soft`."),
    HALF(max_speed, SPEED, "The fastest that `hard` corrects an error. Left out or nil, 8 rad/s or 20 m/s."),
    HALF(strength, TYPE(KIND_VECTOR, .low = 0, .high = MOST_EFFORT, .unit = "N or N·m", .or_number = true),
         "The most that it gives on each axis. Left out or nil, there is no limit."),
};

const SchemaType schema_drive_half = {FIELDS(half_fields), .size = sizeof(DriveHalfParams), .name = "drive_half",
                                      .doc = "A drive's linear or angular half. It keeps its numbers in every mode."};

static const SchemaField drive_fields[] = {BODY_FIELDS, DRIVE_FIELDS};
static const SchemaField drive_change_fields[] = {TARGET("drive", "The drive to change."), DRIVE_FIELDS};

const SchemaType schema_drive = {FIELDS(drive_fields), .size = sizeof(JointParams), .name = "drive",
                                 .doc = "It pushes a frame on one body toward a frame on another, or in the world."};
const SchemaType schema_drive_changes = {FIELDS(drive_change_fields), .size = sizeof(JointParams), .partial = true};

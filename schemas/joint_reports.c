// How the daemon reports joints and drives.
#include "schemas/tables.h"

// clang-format off
#define ADDED OUT("added", &type_boolean, "In `world.describe`: whether it was created after `since`.")

#define COMMON_FIELDS \
    OUT("id", &type_count, "Its id.", REQUIRED), \
    OUT("name", &type_name, "Nil if it has none."), \
    OUT("a", &type_count, "A body's id.", REQUIRED), \
    OUT("b", &type_count, "The other body's id, or nil for the world."), \
    OUT("anchor_a", OUT_VECTOR("m"), "In a's frame.", REQUIRED), \
    OUT("anchor_b", OUT_VECTOR("m"), "In b's frame, or the world's.", REQUIRED), \
    OUT("frame_a", &type_rotation, "In a's frame.", REQUIRED), \
    OUT("frame_b", &type_rotation, "In b's frame, or the world's.", REQUIRED), \
    OUT("solver_order", &type_count, "Its place in the solver's order.", REQUIRED), \
    OUT("user_id", &type_count, "Yours.", REQUIRED)

#define JOINT_FIELDS \
    COMMON_FIELDS, \
    OUT("type", &schema_joint_type, "Its type.", REQUIRED), \
    OUT("limit", TYPE(KIND_INTERVAL, .unit = "m or rad"), "Of the main axis, or nil."), \
    OUT("friction", OUT_NUMBER("N or N·m"), "Of the main axis, or nil if the type has none."), \
    OUT("spring", &schema_spring, "Of the main axis, or nil."), \
    OUT("motor", &schema_motor, "Of the main axis, or nil."), \
    OUT("axes", &schema_joint_axes, "All that its type opens.", REQUIRED), \
    OUT("swing_limit", &schema_swing_limit, "One number if the two are equal. Nil if it has none."), \
    OUT("mode", &schema_distance_mode, "Nil but for a distance joint."), \
    OUT("length", OUT_NUMBER("m"), "Nil but for a distance joint."), \
    OUT("break_force", OUT_NUMBER("N"), "Nil if it has none."), \
    OUT("break_torque", OUT_NUMBER("N·m"), "Nil if it has none."), \
    OUT("collide_connected", &type_boolean, "Whether the two bodies still collide.", REQUIRED)

#define DRIVE_FIELDS \
    COMMON_FIELDS, \
    OUT("linear", &schema_drive_half, "With three strengths, or nil.", REQUIRED), \
    OUT("angular", &schema_drive_half, "With three strengths, or nil.", REQUIRED)

#define READING_FIELDS \
    OUT("tick", &type_count, "That the answer is from.", REQUIRED), \
    OUT("point_a", OUT_VECTOR("m"), "Where a's anchor is in the world.", REQUIRED), \
    OUT("point_b", OUT_VECTOR("m"), "Where the other anchor is.", REQUIRED), \
    OUT("force", OUT_VECTOR("N"), "On b, or without `b` on a: the mean of the last tick that it was awake.", REQUIRED), \
    OUT("torque", OUT_VECTOR("N·m"), "On that body, about its anchor.", REQUIRED)
// clang-format on

static const SchemaField axis_state[] = {
    OUT("position", OUT_NUMBER("m or rad"), "Of b against a.", REQUIRED),
    OUT("rate", OUT_NUMBER("m/s or rad/s"), "Of that.", REQUIRED),
    OUT("at_limit", TYPE(CHOICES("low", "high")), "Nil if it is at neither, or is locked."),
    OUT("motor_force", OUT_NUMBER("N or N·m"), "What its motor applied.", REQUIRED),
    OUT("limit_force", OUT_NUMBER("N or N·m"), "What its limit or its lock applied.", REQUIRED),
};

static const SchemaField joint_report[] = {JOINT_FIELDS, ADDED};
static const SchemaField drive_report[] = {DRIVE_FIELDS, ADDED};

static const SchemaField joint_reading[] = {
    JOINT_FIELDS,
    READING_FIELDS,
    OUT("axial", OUT_NUMBER("N"), "The force along the member. Tension is positive.", REQUIRED),
    OUT("shear", OUT_NUMBER("N"), "The size of the force across it.", REQUIRED),
    OUT("bending", OUT_NUMBER("N·m"), "The size of the torque across it.", REQUIRED),
    OUT("torsion", OUT_NUMBER("N·m"), "The torque along it.", REQUIRED),
    OUT("break_share", OUT_NUMBER(NULL), "The greater share of its two thresholds, or 0.", REQUIRED),
    OUT("angle", OUT_NUMBER("rad"), "The position of `turn_x`.", REQUIRED),
    OUT("angle_rate", OUT_NUMBER("rad/s"), "Its rate.", REQUIRED),
    OUT("travel", OUT_NUMBER("m"), "The position of `slide_x`; in a distance joint, the distance.", REQUIRED),
    OUT("travel_rate", OUT_NUMBER("m/s"), "Its rate.", REQUIRED),
    OUT("swing", OUT_NUMBER("rad"), "The angle between the two +X axes.", REQUIRED),
    OUT("swing_rate", OUT_NUMBER("rad/s"), "Its rate.", REQUIRED),
    OUT("twist", OUT_NUMBER("rad"), "`angle`, by the name that it has in a ball or a cone.", REQUIRED),
    OUT("twist_rate", OUT_NUMBER("rad/s"), "Its rate.", REQUIRED),
    OUT("at_limit", &type_boolean, "Whether any axis, or the swing, is at a limit.", REQUIRED),
    OUT("motor_force", OUT_NUMBER("N or N·m"), "What the main axis's motor applied, or nil."),
    OUT("limit_force", OUT_NUMBER("N or N·m"), "What the main axis's limit applied, or nil."),
    OUT("at_swing_limit", &type_boolean, "Whether the swing is at its limit.", REQUIRED),
    OUT("swing_limit_torque", OUT_NUMBER("N·m"), "The size of what that limit applied.", REQUIRED),
    OUT("axis_states", TYPE(KIND_TABLE, .item = RESULT(axis_state)), "All six, locked ones too.", REQUIRED),
};

static const SchemaField drive_reading[] = {
    DRIVE_FIELDS,
    READING_FIELDS,
    OUT("linear_error", OUT_VECTOR("m"), "Of b's anchor in a's frame; without `b`, of a's in the world's.", REQUIRED),
    OUT("angular_error", OUT_VECTOR("rad"), "The rotation vector between the frames, likewise.", REQUIRED),
};

const SchemaType schema_joint_report = {FIELDS(joint_report), .name = "joint_report",
                                        .doc = "A joint, as the daemon reports it."};
const SchemaType schema_drive_report = {FIELDS(drive_report), .name = "drive_report",
                                        .doc = "A drive, as the daemon reports it."};
const SchemaType schema_joint_reading = {FIELDS(joint_reading)};
const SchemaType schema_drive_reading = {FIELDS(drive_reading)};

// The methods on joints and drives.
#include "schemas/tables.h"

static const SchemaField joint_target[] = {{LITERAL("joint"), &type_reference, "The joint.", REQUIRED}};
static const SchemaField drive_target[] = {{LITERAL("drive"), &type_reference, "The drive.", REQUIRED}};
static const SchemaField new_joint[] = {OUT("id", &type_count, "The new joint.", REQUIRED)};
static const SchemaField new_drive[] = {OUT("id", &type_count, "The new drive.", REQUIRED)};

static const SchemaField list_params[] = {
    FIELD(ListParams, body, &type_reference, "Only this body's. Left out, all."),
    PAGE_OFFSET,
};

static const SchemaField joints[] = {OUT("joints", LIST(&schema_joint_report, 0), "Each once.", REQUIRED), PAGE_NEXT};
static const SchemaField drives[] = {OUT("drives", LIST(&schema_drive_report, 0), "Each once.", REQUIRED), PAGE_NEXT};

// The columns of the two reads, in the order of their results.
const SchemaType schema_load_column = {CHOICES("joint", "exists", "force", "torque", "axial", "shear", "bending",
                                               "torsion", "break_share", "peak_force", "peak_torque", "peak_tension",
                                               "peak_compression", "peak_shear", "peak_bending", "peak_torsion",
                                               "peak_break_share")};
const SchemaType schema_state_column = {
    CHOICES("joint", "exists", "position", "rate", "at_limit", "motor_force", "limit_force")};

// clang-format off
#define BATCH(...) FIELD(JointBatchParams, __VA_ARGS__)
#define OBJECTS(key, ...) {LITERAL(key), CELLS(u64, 1), __VA_ARGS__, .offset = offsetof(JointBatchParams, objects)}
#define AXES(doc) BATCH(axes, LIST(&schema_axis_name, MAX_JOINT_BATCH), doc)

#define READ_PARAMS(column) \
    OBJECTS("joints", "Names or ids; packed, uint64. Left out, all of the world's."), \
    BATCH(columns, LIST(column, 64), "The arrays of the result that are wanted. Left out, all."), \
    BATCH(packed, &type_boolean, "Whether to give them as `bin`, rather than as lists.", DEFAULT(.flag = false)), \
    BATCH(offset, INTEGER(0, 1 << 24), "The `next` of the page before.", DEFAULT(.integer = 0))
// clang-format on

static const SchemaField loads_params[] = {
    READ_PARAMS(&schema_load_column),
    BATCH(forget, &type_boolean, "Do not watch these joints after this read.", DEFAULT(.flag = false)),
};

static const SchemaField loads[] = {
    PAGE_OF("joint"),
    OUT("force", CELLS(f32, 3), "3 float32. This and the next six are as in `joint.get`."),
    OUT("torque", CELLS(f32, 3), "3 float32."),
    OUT("axial", CELLS(f32, 1), "float32."),
    OUT("shear", CELLS(f32, 1), "float32."),
    OUT("bending", CELLS(f32, 1), "float32."),
    OUT("torsion", CELLS(f32, 1), "float32."),
    OUT("break_share", CELLS(f32, 1), "float32."),
    OUT("peak_force", CELLS(f32, 1), "float32: the greatest size of `force` in any tick since the last read."),
    OUT("peak_torque", CELLS(f32, 1), "float32: the same of `torque`."),
    OUT("peak_tension", CELLS(f32, 1), "float32: the greatest `axial`, or 0."),
    OUT("peak_compression", CELLS(f32, 1), "float32: the size of the most negative `axial`, or 0."),
    OUT("peak_shear", CELLS(f32, 1), "float32."),
    OUT("peak_bending", CELLS(f32, 1), "float32."),
    OUT("peak_torsion", CELLS(f32, 1), "float32: its greatest size, either way."),
    OUT("peak_break_share", CELLS(f32, 1), "float32."),
};

static const SchemaField states_params[] = {
    READ_PARAMS(&schema_state_column),
    AXES("One for each joint, or for all. Left out, each one's main axis, or `turn_x` if it has none."),
};

static const SchemaField states[] = {
    PAGE_OF("joint"),
    OUT("position", CELLS(f32, 1), "float32: m or rad."),
    OUT("rate", CELLS(f32, 1), "float32."),
    OUT("at_limit", CELLS(i8, 1), "int8: -1 at the low one, 1 at the high one, or 0."),
    OUT("motor_force", CELLS(f32, 1), "float32."),
    OUT("limit_force", CELLS(f32, 1), "float32."),
};

static const SchemaField motors_params[] = {
    OBJECTS("joints", "Names or ids; packed, uint64. Give a joint once for each of its axes.", REQUIRED),
    AXES("One for each joint, or for all. Left out, each one's main axis."),
    BATCH(mode, &schema_motor_mode, "For all. Left out, each keeps its own, and a new motor's is inferred."),
    BATCH(targets, CELLS(f32, 1), "A float32 each."),
    BATCH(velocities, CELLS(f32, 1), "A float32 each."),
    BATCH(max_forces, CELLS(f32, 1), "A float32 each."),
};

static const SchemaField frames_params[] = {
    OBJECTS("drives", "Names or ids; packed, uint64.", REQUIRED),
    BATCH(anchors_a, CELLS(f64, 3), "3 float64 each."),
    BATCH(anchors_b, CELLS(f64, 3), "3 float64 each."),
    BATCH(frames_a, CELLS(f32, 4), "4 float32 each."),
    BATCH(frames_b, CELLS(f32, 4), "4 float32 each."),
};

static const char EDITS_DETAILS[] = "Each array is a list, little-endian `bin` or base64, with an item for each of up "
                                    "to 65,536 entries or one for all. "
                                    "What is left out stays as it is. If any entry is refused, none is applied.";

const SchemaMethod joint_methods[] = {
    {LITERAL("joint.create"), "Join two bodies, or a body to the world.", .params = &schema_joint,
     .result = RESULT(new_joint), .access = ACCESS_WRITE},
    {LITERAL("joint.get"), "Get a joint's definition, where its axes stand, and what it bears.",
     .params = PARAMS(TargetParams, joint_target), .result = &schema_joint_reading},
    {LITERAL("joint.set"), "Change a joint.",
     "Only the fields that are given change, within an axis, a spring or a motor too. Nil removes a limit, a "
     "threshold, a spring or a motor.",
     &schema_joint_changes, .access = ACCESS_WRITE},
    {LITERAL("joint.destroy"), "Destroy a joint.", .params = PARAMS(TargetParams, joint_target),
     .access = ACCESS_WRITE},
    {LITERAL("joint.list"), "List the joints.", .params = PARAMS(ListParams, list_params), .result = RESULT(joints),
     .heavy = true},
    {LITERAL("joint.loads"), "Get many joints' loads, and their peaks since this connection last asked.",
     "A joint's first read covers the last tick alone, and starts the watch. With authority a page has up to 65,536 "
     "entries; without, it can be shorter.",
     PARAMS(JointBatchParams, loads_params), RESULT(loads), .heavy = true},
    {LITERAL("joint.states"), "Get the positions and rates of many joints' axes.",
     "It comes in pages as `joint.loads` does.", PARAMS(JointBatchParams, states_params), RESULT(states),
     .heavy = true},
    {LITERAL("joint.set_motors"), "Set many motors' targets, velocities or forces.", EDITS_DETAILS,
     PARAMS(JointBatchParams, motors_params), .access = ACCESS_WRITE},
    {LITERAL("drive.create"), "Drive a body toward another, or toward a place in the world.", .params = &schema_drive,
     .result = RESULT(new_drive), .access = ACCESS_WRITE},
    {LITERAL("drive.get"), "Get a drive's definition, its error, and what it applies.",
     .params = PARAMS(TargetParams, drive_target), .result = &schema_drive_reading},
    {LITERAL("drive.set"), "Change a drive.", "Only the fields that are given change, within a half too.",
     &schema_drive_changes, .access = ACCESS_WRITE},
    {LITERAL("drive.destroy"), "Destroy a drive.", .params = PARAMS(TargetParams, drive_target),
     .access = ACCESS_WRITE},
    {LITERAL("drive.list"), "List the drives.", .params = PARAMS(ListParams, list_params), .result = RESULT(drives),
     .heavy = true},
    {LITERAL("drive.set_frames"), "Move many drives' anchors and frames.", EDITS_DETAILS,
     PARAMS(JointBatchParams, frames_params), .access = ACCESS_WRITE},
    {.summary = NULL},
};

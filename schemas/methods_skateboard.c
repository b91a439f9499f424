// The methods of skateboards.
#include "schemas/params_skateboard.h"
#include "schemas/tables.h"

#define NO DEFAULT(.flag = false)
#define BOARD(...) FIELD(SkateboardParams, __VA_ARGS__)
#define THE_BOARD BOARD(skateboard, &type_reference, "The skateboard.", REQUIRED)

static const SchemaField target[] = {{LITERAL("skateboard"), &type_reference, "The skateboard.", REQUIRED}};

static const SchemaField create_result[] = {
    OUT("id", &type_count, "The new skateboard.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "Its deck's id, its two trucks' and its four wheels'.", REQUIRED),
    OUT("rider", &type_count, "The id of its rider's ragdoll, or nil."),
};

static const SchemaField list_params[] = {PAGE_OFFSET};
static const SchemaField list_result[] = {
    OUT("skateboards", LIST(&schema_rig_report, 0), "In no fixed order.", REQUIRED),
    PAGE_NEXT,
};

static const SchemaField detach_params[] = {THE_BOARD, BOARD(owner, &type_name, "The controller's, if it has one.")};

static const SchemaField mount_result[] = {OUT("rider", &type_count, "The id of its rider's ragdoll.", REQUIRED)};

static const SchemaField dismount_params[] = {
    THE_BOARD,
    BOARD(mode, TYPE(CHOICES("animated", "limp", "powered")), "That the ragdoll goes into, unless it has been thrown.",
          DEFAULT(.integer = 1)),
};

static const SchemaField reset_params[] = {
    THE_BOARD,
    BOARD(position, &type_position, "Of the ground midway between its wheels. Left out, that under where it is."),
    BOARD(rotation, &type_rotation, "Left out, it stands upright on the heading that it has."),
    BOARD(velocity, VECTOR(1e3, "m/s"), "Its wheels roll to match.", DEFAULT(.numbers = {0})),
};

static const SchemaField teleport_params[] = {
    THE_BOARD,
    BOARD(position, &type_position, "As `skateboard.get` gives it."),
    BOARD(rotation, &type_rotation, "Of its deck."),
    BOARD(keep_velocity, &type_boolean, "Otherwise it stops. Its velocities turn with it.", NO),
};

// clang-format off
#define BATCH(...) FIELD(SkateboardBatchParams, __VA_ARGS__)
#define ARRAY(name, array, member, least, doc) BATCH(array, CELLS(f32, 1), "A float32 each, from " #least " to 1."),
static const SchemaField inputs_params[] = {
    BATCH(skateboards, CELLS(u64, 1), "Names or ids; packed, uint64.", REQUIRED),
    BATCH(owner, &type_name, "Of every controller among them that has one."),
    EACH_SKATE_INPUT(ARRAY)
    BATCH(jump_sequences, CELLS(f32, 1), "A float32 each, which is a whole number from 0 to 16,777,216."),
};
// clang-format on

// These are in the order of the result.
const SchemaType schema_skateboard_column = {CHOICES(
    "skateboard", "exists", "deck", "position", "rotation", "velocity", "angular_velocity", "speed", "asleep", "riding",
    "wheels_down", "touching", "normal", "tilt", "state", "move", "air_time", "landing_time", "landing_point")};

static const SchemaField states_params[] = {
    BATCH(skateboards, CELLS(u64, 1), "Names or ids; packed, uint64. Left out, all of the world's."),
    BATCH(columns, LIST(&schema_skateboard_column, 64), "The arrays of the result that are wanted. Left out, all."),
    BATCH(packed, &type_boolean, "Whether to give them as `bin`, rather than as lists.", NO),
    BATCH(offset, INTEGER(0, 1 << 24), "The `next` of the page before.", DEFAULT(.numbers = {0})),
};

static const SchemaField states_result[] = {
    PAGE_OF("skateboard"),
    OUT("deck", CELLS(u64, 1), "uint64. This and the rest are as in `skateboard.get`, with zeros for nil."),
    MOTION_COLUMNS,
    OUT("riding", CELLS(bool, 1), "uint8, or boolean."),
    OUT("wheels_down", CELLS(u32, 1), "uint32."),
    OUT("touching", CELLS(u32, 1), "uint32: a bit for each part, in the order of `skateboard.create`'s `bodies`."),
    OUT("normal", CELLS(f32, 3), "3 float32: of the ground."),
    OUT("tilt", CELLS(f32, 1), "float32: its steering's."),
    OUT("state", CELLS(i8, 1), "int8: 0 on the ground, 1 in the air, 2 in a wipeout, or -1 with no controller."),
    OUT("move", CELLS(i8, 1), "int8: 0 for none, and from 1 coast, push, brake, slide, manual, pump and grind."),
    OUT("air_time", CELLS(f32, 1), "float32: of this flight, or else of the last."),
    OUT("landing_time", CELLS(f32, 1), "float32: its forecast's `time`."),
    OUT("landing_point", CELLS(f64, 3), "3 float64: its forecast's `point`."),
};

const SchemaMethod skateboard_methods[] = {
    {LITERAL("skateboard.create"), "Make a skateboard, with a rider or without.",
     "Its parts are bodies, with names such as `NAME.deck`, `NAME.front_truck` and `NAME.rear_left`.",
     &schema_skateboard, RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("skateboard.input"), "Steer a skateboard, push, brake, slide or jump.",
     "Each input holds until it is changed. Those from `push` to `jump_sequence` must be 0 with no controller.",
     &schema_skateboard_input, .access = ACCESS_WRITE},
    {LITERAL("skateboard.get"), "Get all of a skateboard's state and settings.", .params = PARAMS(TargetParams, target),
     .result = &schema_skateboard_reading},
    {LITERAL("skateboard.list"), "List the skateboards.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("skateboard.set"), "Change a skateboard's definition or its settings.",
     "Only the fields that are given change. A `definition` gives all its parts new colliders and masses.",
     &schema_skateboard_changes, .access = ACCESS_WRITE},
    {LITERAL("skateboard.reset"), "Stand a skateboard on its wheels, with its rider back on.",
     "Its controller starts afresh, and its inputs are kept.", PARAMS(SkateboardParams, reset_params),
     .access = ACCESS_WRITE},
    {LITERAL("skateboard.teleport"), "Carry a skateboard somewhere at once, as it is.",
     "A rider that is on it goes too.", PARAMS(SkateboardParams, teleport_params), .access = ACCESS_WRITE},
    {LITERAL("skateboard.attach_controller"), "Give a loose skateboard a controller.",
     "A second is refused as `exists`.", &schema_skateboard_attachment, .access = ACCESS_WRITE},
    {LITERAL("skateboard.detach_controller"), "Take a skateboard's controller away.",
     "Its feedback and its steering go on, and a rider stays on.", PARAMS(SkateboardParams, detach_params),
     .access = ACCESS_WRITE},
    {LITERAL("skateboard.mount"), "Stand a ragdoll on a skateboard, as its rider.",
     "The ragdoll becomes powered. It must not belong to another skateboard, or to a character, and the board must "
     "not lie overturned.",
     &schema_skateboard_mounting, RESULT(mount_result), .access = ACCESS_WRITE},
    {LITERAL("skateboard.dismount"), "Part a skateboard from its rider.", "The ragdoll stays, with its velocity.",
     PARAMS(SkateboardParams, dismount_params), .access = ACCESS_WRITE},
    {LITERAL("skateboard.set_inputs"), "Steer many skateboards.",
     "Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for "
     "all. What is left out stays as it is. If any entry is refused, none is applied.",
     PARAMS(SkateboardBatchParams, inputs_params), .access = ACCESS_WRITE},
    {LITERAL("skateboard.states"), "Get many skateboards' motions and states, as columns.",
     "With authority a page has up to 65,536; without, it can be shorter.",
     PARAMS(SkateboardBatchParams, states_params), RESULT(states_result), .heavy = true},
    {LITERAL("skateboard.destroy"), "Destroy a skateboard.",
     "A rider that it made goes with it, thrown or not. Any other falls limp.", PARAMS(TargetParams, target),
     .access = ACCESS_WRITE},
    {.summary = NULL},
};

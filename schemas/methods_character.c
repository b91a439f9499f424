// The methods on characters.
#include "schemas/params_prediction.h"
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})
#define THE_CHARACTER(Struct) FIELD(Struct, character, &type_reference, "The character.", REQUIRED)

static const SchemaField target[] = {{LITERAL("character"), &type_reference, "The character.", REQUIRED}};

static const SchemaField create_result[] = {
    OUT("id", &type_count, "The new character.", REQUIRED),
    OUT("body", &type_count, "Its body's id, as in frames.", REQUIRED),
};

static const SchemaField list_params[] = {PAGE_OFFSET};
static const SchemaField list_result[] = {
    OUT("characters", LIST(&schema_rig_report, 0), "In no fixed order.", REQUIRED),
    PAGE_NEXT,
};

#define MOVE(...) FIELD(CharacterMoveParams, __VA_ARGS__)
static const SchemaField move_params[] = {
    THE_CHARACTER(CharacterMoveParams),
    MOVE(velocity, &schema_character_velocity,
         "Held until changed, against its floor. The part along gravity counts only if `gravity` is off."),
    MOVE(yaw, &schema_character_yaw, "Its facing, about its up. At 0 it faces +Z."),
    MOVE(jump, &schema_character_jump, "Upward, against its floor, in the next tick. It does nothing in the air."),
    MOVE(crouch, &type_boolean, "Held until changed. It stands once there is room."),
    MOVE(drop, &type_boolean, "Through a one-way floor, in the next tick."),
};

const SchemaType schema_character_tick_input = {FIELDS_FROM(move_params, 1), .size = sizeof(CharacterMoveParams)};

#define PLACE(...) FIELD(CharacterPlaceParams, __VA_ARGS__)
static const SchemaField teleport_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(position, &type_position, "Of its feet. Left out, where it is."),
    PLACE(yaw, &schema_character_yaw, "Left out, as it is."),
    PLACE(keep_velocity, &type_boolean, "Otherwise it starts from rest on its floor. Its input stays either way.",
          ZERO),
};

static const SchemaField seat_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(body, &type_reference, "The seat: a body of any type.", REQUIRED),
    PLACE(position, VECTOR(1e6, "m"), "Of its feet, in the body's frame. Left out, where it is now."),
    PLACE(rotation, &type_rotation, "In the body's frame. Left out, unturned; or without `position`, as it is now."),
};

static const SchemaField unseat_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(position, &type_position, "Of its feet. Left out, the nearest free place within twice its height."),
    PLACE(keep_velocity, &type_boolean, "Whether it keeps the seat's.", DEFAULT(.flag = true)),
};

static const SchemaField unseat_result[] = {OUT("position", OUT_VECTOR("m"), "Of its feet.", REQUIRED)};

static const SchemaField collapse_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(impulse, VECTOR(1e9, "N·s"), "On the whole ragdoll, beside the velocity that it keeps.", ZERO),
};

static const SchemaField collapse_result[] = {OUT("ragdoll", &type_count, "Its id.", REQUIRED)};

static const SchemaField get_up_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(dry_run, &type_boolean, "Only answer, and leave it lying.", ZERO),
    PLACE(force, &type_boolean, "However soon, and however fast its ragdoll moves. It keeps that velocity.", ZERO),
    PLACE(reach, NUMBER(0, 1000, "m"), "How far to the side it looks.", DEFAULT(.number = 2)),
};

static const SchemaField test_place_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(position, &type_position, "Of its feet. Left out, where it is."),
    PLACE(crouched, &type_boolean, "Left out, as it is."),
};

static const SchemaField test_place_result[] = {
    OUT("free", &type_boolean, "Whether it would be in nothing by more than 1 mm.", REQUIRED),
    OUT("obstacle", &type_count, "The body that it would be deepest in, or nil."),
    OUT("normal", OUT_VECTOR(NULL), "The way out of that, or nil."),
    OUT("depth", OUT_NUMBER("m"), "How far that is.", REQUIRED),
    OUT("floor", &type_count, "If it is free, a body to stand on within a step below; or nil."),
};

static const SchemaField test_move_params[] = {
    THE_CHARACTER(CharacterPlaceParams),
    PLACE(motion, VECTOR(1000, "m"), "The way to go. Gravity adds nothing to it.", REQUIRED),
    PLACE(position, &type_position, "Where its feet start. Left out, where they are."),
};

static const SchemaField test_move_result[] = {
    OUT("position", OUT_VECTOR("m"), "Where its feet would end.", REQUIRED),
    OUT("distance", OUT_NUMBER("m"), "How far that is along `motion`.", REQUIRED),
    OUT("obstacle", &type_count, "The first body that would stop it or turn it aside, or nil."),
    OUT("point", OUT_VECTOR("m"), "Where it would meet that, or nil."),
    OUT("normal", OUT_VECTOR(NULL), "Out of that, or nil."),
    OUT("floor", &type_count, "The body that it would end on, or nil."),
};

// The columns of `character.states`, in the order of its result.
const SchemaType schema_character_column = {CHOICES("character", "exists", "body", "position", "velocity", "yaw",
                                                    "grounded", "falling", "crouched", "floor", "floor_normal",
                                                    "platform", "seat", "collapsed")};

#define BATCH(...) FIELD(CharacterBatchParams, __VA_ARGS__)
static const SchemaField moves_params[] = {
    BATCH(characters, CELLS(u64, 1), "Names or ids; packed, uint64.", REQUIRED),
    BATCH(velocities, CELLS(f64, 3), "3 float64 each."),
    BATCH(yaws, CELLS(f32, 1), "A float32 each."),
    BATCH(jumps, CELLS(f32, 1), "A float32 each; 0 for none."),
    BATCH(crouches, CELLS(f32, 1), "A float32 each: 1 to crouch, and 0 to stand."),
    BATCH(drops, CELLS(f32, 1), "A float32 each: 1 to drop."),
};

static const SchemaField states_params[] = {
    BATCH(characters, CELLS(u64, 1), "Names or ids; packed, uint64. Left out, all of the world's."),
    BATCH(columns, LIST(&schema_character_column, 64), "The arrays of the result that are wanted. Left out, all."),
    BATCH(packed, &type_boolean, "Whether to give them as `bin`, rather than as lists.", ZERO),
    BATCH(offset, INTEGER(0, 1 << 24), "The `next` of the page before.", ZERO),
};

static const SchemaField states_result[] = {
    PAGE_OF("character"),
    OUT("body", CELLS(u64, 1), "uint64. This and the rest are as in `character.get`, with zeros for nil."),
    OUT("position", CELLS(f64, 3), "3 float64."),
    OUT("velocity", CELLS(f32, 3), "3 float32."),
    OUT("yaw", CELLS(f32, 1), "float32."),
    OUT("grounded", CELLS(bool, 1), "uint8, or boolean."),
    OUT("falling", CELLS(bool, 1), "uint8, or boolean."),
    OUT("crouched", CELLS(bool, 1), "uint8, or boolean."),
    OUT("floor", CELLS(u64, 1), "uint64."),
    OUT("floor_normal", CELLS(f32, 3), "3 float32."),
    OUT("platform", CELLS(u64, 1), "uint64."),
    OUT("seat", CELLS(u64, 1), "uint64."),
    OUT("collapsed", CELLS(bool, 1), "uint8, or boolean."),
};

const SchemaMethod character_methods[] = {
    {LITERAL("character.create"), "Make a character.", "It stands against gravity, or along +Y without any.",
     &schema_character, RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("character.move"), "Tell a character where to go.", "What is left out stays as it is.",
     PARAMS(CharacterMoveParams, move_params), .access = ACCESS_WRITE},
    {LITERAL("character.get"), "Get a character's place, floor and settings.", .params = PARAMS(TargetParams, target),
     .result = &schema_character_reading},
    {LITERAL("character.list"), "List the characters.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("character.set"), "Change a character's settings.",
     "A new size takes effect whether or not there is room.", &schema_character_changes, .access = ACCESS_WRITE},
    {LITERAL("character.teleport"), "Move a character at once.",
     "It has its floor at once if that is within a sixth of its radius. One that is seated or collapsed stands up.",
     PARAMS(CharacterPlaceParams, teleport_params), .access = ACCESS_WRITE},
    {LITERAL("character.seat"), "Seat a character on a body.",
     "It follows the body, and is solid to nothing, though rays and sensors find it.",
     PARAMS(CharacterPlaceParams, seat_params), .access = ACCESS_WRITE},
    {LITERAL("character.unseat"), "Let a character off its seat.",
     .params = PARAMS(CharacterPlaceParams, unseat_params), .result = RESULT(unseat_result), .access = ACCESS_WRITE},
    {LITERAL("character.collapse"), "Swap a character for its limp ragdoll, which keeps its velocity.",
     "One without a `ragdoll` is given a human, named `NAME.ragdoll`.", PARAMS(CharacterPlaceParams, collapse_params),
     RESULT(collapse_result), .access = ACCESS_WRITE},
    {LITERAL("character.get_up"), "Swap a character back in at a free place by its ragdoll, or say why it cannot.",
     .params = PARAMS(CharacterPlaceParams, get_up_params), .result = &schema_get_up_result, .access = ACCESS_WRITE},
    {LITERAL("character.test_place"), "Say whether a character would fit at a place.",
     .params = PARAMS(CharacterPlaceParams, test_place_params), .result = RESULT(test_place_result), .heavy = true},
    {LITERAL("character.test_move"), "Say how far a character would get.",
     "It goes as it would walk: along walls, up steps and down slopes. It pushes nothing.",
     PARAMS(CharacterPlaceParams, test_move_params), RESULT(test_move_result), .heavy = true},
    {LITERAL("character.set_moves"), "Tell many characters where to go.",
     "Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for "
     "all. What is left out stays as it is. If any entry is refused, none is applied.",
     PARAMS(CharacterBatchParams, moves_params), .access = ACCESS_WRITE},
    {LITERAL("character.states"), "Get many characters' places and floors, as columns.",
     "With authority a page has up to 65,536 entries; without, it can be shorter.",
     PARAMS(CharacterBatchParams, states_params), RESULT(states_result), .heavy = true},
    {LITERAL("character.destroy"), "Destroy a character, with its body and a ragdoll that is stowed.",
     .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};

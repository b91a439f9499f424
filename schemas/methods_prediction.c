// The methods of prediction, which are the same for characters and vehicles.
#include "schemas/params_prediction.h"
#include "schemas/tables.h"

const SchemaType schema_rig_bytes = {KIND_BYTES, .high = 255, .most = MAX_RIG_BYTES};

// clang-format off
#define NO DEFAULT(.flag = false)
#define PREDICTION(...) FIELD(PredictionParams, __VA_ARGS__)
#define THE(noun) {LITERAL(noun), &type_reference, "The " noun ".", REQUIRED, .offset = offsetof(PredictionParams, rig)}
#define STATE PREDICTION(state, &schema_rig_bytes, "From `state` or `replay`, in this world or the rig's own.", REQUIRED)
#define REPLAY(input) \
    PREDICTION(state, &schema_rig_bytes, "To start from. Left out, the one that it has."), \
    PREDICTION(inputs, LIST(input, MAX_REPLAY_INPUTS), "One for each tick, given before that.", REQUIRED), \
    PREDICTION(path, &type_boolean, "Whether to give its pose after each tick.", NO), \
    PREDICTION(dry_run, &type_boolean, "Only answer, and leave it as it is. That is a read, which any role may do.", NO)
#define TICK OUT("tick", &type_count, "That it is of.", REQUIRED)
#define CORRECTION OUT("correction", OUT_NUMBER("m"), "How far this has moved it, or in a dry run would.", REQUIRED)
// clang-format on

static const SchemaField character_target[] = {THE("character")};
static const SchemaField vehicle_target[] = {THE("vehicle")};
static const SchemaField character_state_params[] = {THE("character"), STATE};
static const SchemaField vehicle_state_params[] = {THE("vehicle"), STATE};
static const SchemaField character_replay_params[] = {THE("character"), REPLAY(&schema_character_tick_input)};
static const SchemaField vehicle_replay_params[] = {THE("vehicle"), REPLAY(&schema_vehicle_tick_input)};

static const SchemaField predict_params[] = {
    {LITERAL("export"), &schema_rig_bytes, "From `export`, in the rig's own world.", REQUIRED,
     .offset = offsetof(PredictionParams, bytes)},
};

static const SchemaField state_result[] = {
    OUT("state", TYPE(.kind = KIND_BYTES),
        "For `set_state` or `replay`. Nil while it is seated or collapsed, or its body is not enabled and dynamic."),
    TICK,
};

static const SchemaField set_state_result[] = {CORRECTION};

static const SchemaField pose_fields[] = {
    OUT("position", OUT_VECTOR("m"), "Of its body.", REQUIRED),
    OUT("rotation", &type_rotation, "Of its body.", REQUIRED),
};

static const SchemaField replay_result[] = {
    OUT("state", TYPE(.kind = KIND_BYTES), "After the last tick, as are the next three.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "Of its body.", REQUIRED),
    OUT("rotation", &type_rotation, "Of its body.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of its body.", REQUIRED),
    CORRECTION,
    OUT("path", LIST(RESULT(pose_fields), 0), "A pose after each tick, if that was asked for."),
};

static const SchemaField export_result[] = {
    OUT("export", TYPE(.kind = KIND_BYTES), "For `predict`. Nil while it has no state."),
    TICK,
};

static const SchemaField predict_result[] = {
    OUT("id", &type_count, "The twin, which has its original's name.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "Their ids, the main one first.", REQUIRED),
    OUT("replaces", LIST(&type_count, 0), "For each of those, the parent's body that is not to be drawn.", REQUIRED),
};

// clang-format off
#define METHODS(noun, target, state_params, replay_params) \
    {LITERAL(noun ".state"), "Get all that a " noun " carries from tick to tick, as bytes.", \
     .params = PARAMS(PredictionParams, target), .result = RESULT(state_result)}, \
    {LITERAL(noun ".set_state"), "Give a " noun " a state, with its held inputs.", \
     "One that rides a body is put where that now is. No grant allows it.", \
     PARAMS(PredictionParams, state_params), RESULT(set_state_result), .access = ACCESS_WRITE}, \
    {LITERAL(noun ".replay"), "Take a " noun " through a tick for each input, while the rest of the world stays put.", \
     "It then has the state that it came to, unless this is a dry run.", \
     PARAMS(PredictionParams, replay_params), RESULT(replay_result), .access = ACCESS_WRITE, .heavy = true}, \
    {LITERAL(noun ".export"), "Get a " noun "'s definition and state, as bytes for a player's machine.", \
     .params = PARAMS(PredictionParams, target), .result = RESULT(export_result)}, \
    {LITERAL(noun ".predict"), "Make a twin of an exported " noun " in a cosmetic world, in place of its stand-ins.", \
     "The world takes the settings that the original's motion depends on.", \
     PARAMS(PredictionParams, predict_params), RESULT(predict_result), .access = ACCESS_WRITE}
// clang-format on

const SchemaMethod prediction_methods[] = {
    METHODS("character", character_target, character_state_params, character_replay_params),
    METHODS("vehicle", vehicle_target, vehicle_state_params, vehicle_replay_params),
    {.summary = NULL},
};

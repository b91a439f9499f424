// What the methods of prediction are decoded into. The tables in methods_prediction.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_REPLAY_INPUTS = 512,
    MAX_REPLAY_COLLIDERS = 4096, // near the rig at once
    MAX_RIG_BYTES = 1 << 18,
    MAX_TWIN_BODIES = 1024,
};

extern const SchemaType schema_rig_bytes, schema_character_tick_input, schema_vehicle_tick_input;

// Each method has some of these. `rig` is the field `character` or `vehicle`, and `bytes` the field `export`.
typedef struct {
    Value rig, state, inputs, path, dry_run, bytes;
} PredictionParams;

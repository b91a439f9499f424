// The limits and the params of the methods in methods_recording.c.
#pragma once

#include "schemas/params_snapshot_file.h"

// In bytes.
enum { MAX_RECORDING_SIZE = MAX_SNAPSHOT_FILE_SIZE - (1 << 20), MAX_RECORDING_CHUNK = 256 << 10 };

// By default a world is hashed at every tick, and one tick less often for each so many of its bodies.
enum { BODIES_HASHED_PER_TICK = 4000 };

extern const SchemaType schema_recording_state;

typedef struct {
    Value hash_every, until;
} RecordingParams;

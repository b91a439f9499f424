// Reads a scene file named on a command line: JSON, or the same map as MessagePack. Its shapes' long lists of numbers
// come out as bin.
#pragma once

#include "schemas/schema.h"

typedef struct {
    msgpack_object scene; // not yet checked; object_find reads its `bench` key
    msgpack_sbuffer bytes;
    msgpack_zone *zone;
} SceneFile;

// On failure there is nothing to free, and `refusal->message` gives the cause, or the line and column.
bool scene_file_read(SceneFile *file, const char *path, Refusal *refusal);
void scene_file_free(SceneFile *file);

// The same, for a scene that is only to be sent on: one MessagePack value, within the limits of a message.
bool scene_file_read_bytes(msgpack_sbuffer *bytes, const char *path, Refusal *refusal);

// The limits and the params of the methods in methods_snapshot_file.c.
#pragma once

#include "schemas/schema.h"

// In bytes.
enum { MAX_SNAPSHOT_FILE_SIZE = 2000 << 20, MAX_SNAPSHOT_CHUNK = 1 << 20 };

typedef struct {
    Value name, offset, data;
} SnapshotFileParams;

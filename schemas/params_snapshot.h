// The limits and the params of the methods in methods_snapshot.c.
#pragma once

#include "schemas/schema.h"

// Of one world's snapshots together.
enum { MAX_SNAPSHOTS = 1024, MAX_SNAPSHOT_MEBIBYTES = 4096 };

typedef struct {
    Value name;
} SnapshotParams;

// The params of deltas and replicas.
#pragma once

#include "schemas/schema.h"

enum { MAX_DELTA_SIZE = 128 << 20, DEFAULT_REPLICA_BUDGET = 1 << 18, REMEMBERED_DELTA_TICKS = 1024 };

extern const SchemaType schema_delta, schema_delta_outcome;

typedef struct {
    Value since, region;
} DeltaParams;

typedef struct {
    Value delta;
} ApplyParams;

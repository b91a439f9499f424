// What the methods of methods_profile.c are decoded into, and their limits.
#pragma once

#include "schemas/schema.h"

enum {
    RECENT_STEPS = 240,
    MAX_LISTED_ISLANDS = 64,
    MAX_TRACE_SECONDS = 600,
    MAX_TRACE_SPANS = 1 << 22,
};

typedef enum { TRACE_RUNNING, TRACE_STOPPED, TRACE_FULL } TraceState;

typedef enum {
    HOLD_CLAIM,
    HOLD_GRANT,
    HOLD_HOOK,
    HOLD_SUBSCRIPTION,
    HOLD_WORLD,
    HOLD_RECORDING,
    HOLD_REPLAY,
    HOLD_FILE,
    HOLD_TRACE,
    HOLD_KINDS
} HoldKind;

extern const SchemaType schema_trace_state, schema_hold_kind;

typedef struct {
    Value count;
} LargestIslandsParams;

typedef struct {
    Value seconds, ticks, spans;
} TraceParams;

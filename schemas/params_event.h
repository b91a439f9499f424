// What the methods on events and touches are decoded into. The tables in methods_event.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_WATCHED_BODIES = 1 << 14, // in one world: for each authority connection, and for all the others together
};

// Of events.read, and without `limit` of events.subscribe.
typedef struct {
    Value since, types, body, limit;
} EventsParams;

// Of a method that lists something of a body's.
typedef struct {
    Value body, offset, limit;
} BodyPageParams;

typedef struct {
    Value a, b;
} TouchingParams;

typedef struct {
    Value body, forget;
} PeakParams;

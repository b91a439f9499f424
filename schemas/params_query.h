// What queries are decoded into. The tables in methods_query.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_QUERY_EXCLUDED = 4096,
    MAX_QUERY_RAY_HITS = 4096,
    MAX_QUERY_OVERLAPS = 1 << 16,
    MAX_QUERY_LIQUIDS = 64,
    MAX_QUERY_BATCH = 1 << 20, // entries; for overlaps, entries times max_hits
    MAX_ENTRY_OVERLAPS = 1024,
    MAX_ENTRY_EXCLUDED = 256,
};

// The choices of a batch's `columns`, which are in the order of its result.
typedef enum {
    COLUMN_HIT,
    COLUMN_VISIBLE,
    COLUMN_HITS,
    COLUMN_MORE,
    COLUMN_TICK,
    COLUMN_LIQUID_BODY,
    COLUMN_LIQUID_SURFACE,
    COLUMN_LIQUID_DISTANCE,
    COLUMN_BODY, // this and the rest describe a hit
    COLUMN_USER_ID,
    COLUMN_COLLIDER,
    COLUMN_COLLIDER_USER_ID,
    COLUMN_RIG,
    COLUMN_IN_PARENT,
    COLUMN_SURFACE,
    COLUMN_TRIANGLE,
    COLUMN_DISTANCE,
    COLUMN_STARTED_INSIDE,
    COLUMN_POINT, // for an overlap, this and the rest are details
    COLUMN_NORMAL,
    COLUMN_DEPTH,
    COLUMN_COUNT,
} QueryColumn;

extern const SchemaType schema_query_column, schema_query_direction, schema_query_distance, schema_hit;

// Each method has some of these.
typedef struct {
    Value layers, types, channel, groups, exclude, exclude_rigs, hit_sensors, hit_liquids;
    Value origin, position, direction, max_distance, frame, shape, rotation, max_hits, details;
    Value a, b, from, to;
    Value origins, positions, directions, max_distances, frames, rotations, excludes, columns;
    Value a_bodies, b_bodies, from_points, to_points;
} QueryParams;

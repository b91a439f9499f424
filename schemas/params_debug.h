// What the debug methods are decoded into. The tables in methods_debug.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_DEBUG_LINES = 1 << 18,  // in one answer
    MAX_DRAWING_MARKS = 2048,   // lines in one call, and spheres too
    MAX_KEPT_MARKS = 1 << 14,   // of both, that a world keeps for the connections with authority
    MAX_LESSER_MARKS = 1 << 12, // and for all the others
    MAX_ISLAND_PAGE = 1 << 16,
};

// In the order that they are drawn: the most numerous last, so that a limit spares the others.
typedef enum {
    LINES_DRAWN,
    LINES_CHARACTERS,
    LINES_WHEELS,
    LINES_SKATEBOARDS,
    LINES_JOINTS,
    LINES_SOFT,
    LINES_CONTACTS,
    LINES_BOUNDS,
    LINE_KINDS
} LineKind;

extern const SchemaType schema_line_kind, schema_drawn_line, schema_drawn_sphere;

typedef struct {
    Value kinds, region, limit;
} LinesParams;

typedef struct {
    Value lines, spheres, color, seconds, name;
} DrawParams;

// Of a line or a sphere.
typedef struct {
    Value from, to, position, radius, color;
} MarkParams;

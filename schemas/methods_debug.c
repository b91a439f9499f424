// The methods that give a renderer more to show than bodies.
#include "schemas/params_debug.h"
#include "schemas/tables.h"

const SchemaType schema_line_kind = {
    CHOICES("drawn", "characters", "wheels", "skateboards", "joints", "soft", "contacts", "bounds")};

static const SchemaType color = {KIND_LIST, .item = INTEGER(0, 255), .most = 4};

static const SchemaField lines_params[] = {
    FIELD(LinesParams, kinds, LIST(&schema_line_kind, 64), "What to draw. Left out, all."),
    FIELD(LinesParams, region, LIST(&type_position, 2),
          "Two corners of a box: only the lines whose bounds meet it. Left out, the whole world."),
    FIELD(LinesParams, limit, INTEGER(1, MAX_DEBUG_LINES), "The most lines to give.", DEFAULT(.integer = 1 << 16)),
};

static const SchemaField lines_result[] = {
    OUT("tick", &type_count, "That the last of them is from.", REQUIRED),
    OUT("count", &type_count, "Of the lines.", REQUIRED),
    OUT("points", BIN_CELLS(f64, 3), "float64 x, y, z: two points for each line.", REQUIRED),
    OUT("colors", BIN_CELLS(u8, 4), "uint8 red, green, blue and alpha for each line.", REQUIRED),
    OUT("truncated", &type_boolean, "Whether `limit` left any out.", REQUIRED),
};

static const SchemaField line[] = {
    FIELD(MarkParams, from, &type_position, "One end.", REQUIRED),
    FIELD(MarkParams, to, &type_position, "The other.", REQUIRED),
    FIELD(MarkParams, color, &color, "In place of the drawing's."),
};

static const SchemaField sphere[] = {
    FIELD(MarkParams, position, &type_position, "Of its centre.", REQUIRED),
    FIELD(MarkParams, radius, NUMBER(1e-4, 1e6, "m"), "It is drawn as three circles.", DEFAULT(.number = 0.1)),
    FIELD(MarkParams, color, &color, "In place of the drawing's."),
};

const SchemaType schema_drawn_line = {FIELDS(line), .size = sizeof(MarkParams)};
const SchemaType schema_drawn_sphere = {FIELDS(sphere), .size = sizeof(MarkParams)};

static const SchemaField draw_params[] = {
    FIELD(DrawParams, lines, LIST(&schema_drawn_line, MAX_DRAWING_MARKS), "Straight lines."),
    FIELD(DrawParams, spheres, LIST(&schema_drawn_sphere, MAX_DRAWING_MARKS), "Wire spheres."),
    FIELD(DrawParams, color, &color, "Red, green, blue and perhaps alpha. Left out, white."),
    FIELD(DrawParams, seconds, NUMBER(0.001, 3600, "s"), "How long they last, by the wall's clock.",
          DEFAULT(.number = 5)),
    FIELD(DrawParams, name, &type_name, "It replaces what was drawn under this name. With nothing to draw, it erases."),
};

static const SchemaField draw_result[] = {
    OUT("kept", &type_count, "The lines and spheres that now stand in the caller's share.", REQUIRED),
    OUT("dropped", &type_count, "The oldest ones that had to make room.", REQUIRED),
};

static const SchemaField islands_params[] = {PAGE_OFFSET};

static const SchemaField islands_result[] = {
    OUT("tick", &type_count, "That this page is from.", REQUIRED),
    OUT("count", &type_count, "Of the bodies in this page.", REQUIRED),
    OUT("id", BIN_CELLS(u64, 1), "uint64: each enabled, dynamic body.", REQUIRED),
    OUT("island", BIN_CELLS(u32, 1), "uint32: its island. The numbers change as islands merge and split.", REQUIRED),
    PAGE_NEXT,
};

const SchemaMethod debug_methods[] = {
    {LITERAL("debug.lines"),
     "Get coloured lines that show contacts, joints, soft bodies, bounds and what clients have drawn.",
     "Arrays are little-endian `bin`. The world goes on ticking while a long answer is made, unless it is in a batch.",
     PARAMS(LinesParams, lines_params), RESULT(lines_result), .heavy = true},
    {LITERAL("debug.draw"), "Draw lines and spheres, for `debug.lines` to give to every viewer.",
     "Any role may, in a claimed world too: drawings are no part of the simulation, the hash, snapshots or the "
     "journal. A world keeps the newest 16384 from connections with authority, and apart from those the newest 4096 "
     "from all others.",
     PARAMS(DrawParams, draw_params), RESULT(draw_result), .access = ACCESS_READ},
    {LITERAL("world.islands"), "Get the island of each dynamic body, in pages.", "Arrays are little-endian `bin`.",
     PARAMS(ListParams, islands_params), RESULT(islands_result), .heavy = true},
    {.summary = NULL},
};

// What a renderer can show beside bodies: debug lines, and islands.
#include "daemon/base/memory.h"
#include "daemon/service/command.h"
#include "daemon/service/diagnosis/sketches.h"
#include "jobs/clock.h"
#include "schemas/decode.h"

#include <endian.h>

// Between looks at the clock.
enum { PIECE_PLACES = 32, PIECE_COLORS = 4096 };

// Nanoseconds to read a slot's island, and to write it to fresh memory.
enum { ISLAND_TIME = 60 };

// Lines that are being drawn. Their points go straight into the reply, and their colours follow in pieces.
typedef struct {
    Canvas canvas;
    uint32_t kinds; // a bit for each that is left
    uint32_t place; // of the first of those
    size_t points_start;
    uint32_t colors_sent;
    bool drawn;
} Survey;

static void free_survey(void *state) {
    free(((Survey *)state)->canvas.colors);
    free(state);
}

// Begins a `bin` whose length is not known yet, and returns where its bytes start.
static size_t open_bin(Call *call, const char *key) {
    pack_string(call->out, key);
    msgpack_pack_bin(call->out, UINT32_MAX);
    return call_output_size(call);
}

static void close_bin(Call *call, size_t start) {
    uint32_t size = htobe32((uint32_t)(call_output_size(call) - start));
    memcpy(((msgpack_sbuffer *)call->out->data)->data + start - sizeof size, &size, sizeof size);
}

static bool begin_survey(Call *call, const LinesParams *params) {
    Bounds region = {BOUNDS_EMPTY.high, BOUNDS_EMPTY.low};
    if (params->region.given && !value_region(&params->region, &region, call->refusal)) return false;
    Survey *survey = memory_allocate(1, sizeof *survey);
    survey->canvas = (Canvas){.low = position_add((Position){0}, region.low),
                              .high = position_add((Position){0}, region.high),
                              .colors = memory_resize(NULL, params->limit.integer, sizeof(Color)),
                              .limit = (uint32_t)params->limit.integer,
                              .now = clock_now()};
    survey->kinds = params->kinds.given ? value_choices(&params->kinds, &schema_line_kind) : (1U << LINE_KINDS) - 1;
    msgpack_pack_map(call->out, 5);
    survey->points_start = open_bin(call, "points");
    call->task = (Task){survey, free_survey, .world_goes_on = true};
    return true;
}

static void draw_piece(Survey *survey, const Realm *realm) {
    const Sketch *sketch = &sketches[__builtin_ctz(survey->kinds)];
    uint32_t places = sketch->places(realm);
    for (uint32_t left = PIECE_PLACES; left > 0 && survey->place < places; left--) {
        sketch->draw(&survey->canvas, realm, survey->place);
        survey->place += survey->canvas.part == 0;
    }
    if (survey->place < places) return;
    survey->kinds &= survey->kinds - 1;
    survey->place = survey->canvas.part = 0;
}

static bool get_lines(Call *call, const void *given) {
    if (!call->task.state && !begin_survey(call, given)) return false;
    call->task.epoch = 0; // a restore in between is no worse than a tick
    Survey *survey = call->task.state;
    Canvas *canvas = &survey->canvas;
    canvas->points = call->out;
    while (survey->kinds && !canvas->truncated) {
        draw_piece(survey, call->realm);
        if (survey->kinds && clock_now() >= call->deadline) return call_again(call);
    }
    uint32_t count = canvas->count;
    if (!survey->drawn) {
        survey->drawn = true;
        close_bin(call, survey->points_start);
        put_integer(call->out, "tick", world_counts(call->realm->world).tick);
        put_integer(call->out, "count", count);
        put_flag(call->out, "truncated", canvas->truncated);
        pack_string(call->out, "colors");
        msgpack_pack_bin(call->out, count * sizeof(Color));
    }
    while (survey->colors_sent < count) {
        uint32_t piece = count - survey->colors_sent < PIECE_COLORS ? count - survey->colors_sent : PIECE_COLORS;
        msgpack_pack_bin_body(call->out, canvas->colors + survey->colors_sent, piece * sizeof(Color));
        survey->colors_sent += piece;
        if (survey->colors_sent < count && clock_now() >= call->deadline) return call_again(call);
    }
    return true;
}

// It leaves the colour as it is unless the value was given.
static bool change_color(Color *color, const Value *value, Refusal *refusal) {
    if (!value->given) return true;
    uint32_t count = object_count(value->object);
    if (count < 3) return refuse(refusal, REFUSED_INVALID, "color", "must be [red, green, blue], or those and alpha");
    const msgpack_object *parts = value->object->via.array.ptr;
    uint64_t bytes[] = {0, 0, 0, UINT8_MAX};
    for (uint32_t i = 0; i < count; i++)
        decode_integer(&(SchemaType){.kind = KIND_INTEGER}, &parts[i], &bytes[i], refusal);
    *color = (Color){(uint8_t)bytes[0], (uint8_t)bytes[1], (uint8_t)bytes[2], (uint8_t)bytes[3]};
    return true;
}

// Each is like `pattern`, but for what it gives itself.
static bool read_marks(const Value *list, bool spheres, Mark pattern, Mark *marks, Refusal *refusal) {
    for (uint32_t i = 0; i < object_count(list->object); i++) {
        MarkParams params = {0};
        schema_read(spheres ? &schema_drawn_sphere : &schema_drawn_line, &list->object->via.array.ptr[i], &params);
        marks[i] = pattern;
        marks[i].from = value_position(spheres ? &params.position : &params.from);
        marks[i].to = value_position(&params.to);
        marks[i].radius = (float)params.radius.number;
        if (!change_color(&marks[i].color, &params.color, refusal))
            return refusal_at(refusal, i) || refusal_within(refusal, spheres ? "spheres" : "lines");
    }
    return true;
}

static void keep_marks(Call *call, const Mark *marks, uint32_t count, uint64_t name) {
    _Static_assert(2 * MAX_DRAWING_MARKS <= MAX_LESSER_MARKS, "any one drawing fits");
    bool authority = call->caller->role == ROLE_AUTHORITY;
    Sheet *sheet = authority ? &call->realm->drawings.authority : &call->realm->drawings.lesser;
    sheet_erase(sheet, name, clock_now());
    uint32_t dropped = sheet_add(sheet, marks, count, authority ? MAX_KEPT_MARKS : MAX_LESSER_MARKS);
    call->caller->effects++;
    msgpack_pack_map(call->out, 2);
    put_integer(call->out, "kept", sheet->marks.count);
    put_integer(call->out, "dropped", dropped);
}

static bool draw(Call *call, const void *given) {
    const DrawParams *params = given;
    Mark pattern = {.color = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX},
                    .end = clock_now() + (int64_t)(params->seconds.number * CLOCK_SECOND)};
    if (params->name.given) pattern.name = hash_bytes(0, params->name.text.data, params->name.text.size) | 1;
    uint32_t lines = object_count(params->lines.object), count = lines + object_count(params->spheres.object);
    Mark *marks = memory_resize(NULL, count + 1, sizeof *marks);
    bool sound = change_color(&pattern.color, &params->color, call->refusal) &&
                 read_marks(&params->lines, false, pattern, marks, call->refusal) &&
                 read_marks(&params->spheres, true, pattern, marks + lines, call->refusal);
    if (sound) keep_marks(call, marks, count, pattern.name);
    free(marks);
    return sound;
}

static bool get_islands(Call *call, const void *given) {
    const World *world = call->realm->world;
    uint32_t first = (uint32_t)((const ListParams *)given)->offset.integer, slots = world_body_slots(world);
    uint32_t end = first + (uint32_t)call_affords(call, ISLAND_TIME, MAX_ISLAND_PAGE);
    IndexArray islands = {0};
    msgpack_pack_map(call->out, 5);
    size_t start = open_bin(call, "id");
    for (uint32_t slot = first; slot < end && slot < slots; slot++) {
        BodyId id = 0;
        uint32_t island = 0;
        if (!world_island_of_slot(world, slot, &id, &island)) continue;
        msgpack_pack_bin_body(call->out, &id, sizeof id);
        array_push(&islands, island);
    }
    close_bin(call, start);
    pack_string(call->out, "island");
    msgpack_pack_bin_with_body(call->out, islands.items, islands.count * sizeof(uint32_t));
    put_integer(call->out, "tick", world_counts(world).tick);
    put_integer(call->out, "count", islands.count);
    put_id(call->out, "next", end < slots ? end : 0);
    array_free(&islands);
    return true;
}

const Command debug_commands[] = {
    {"debug.lines", get_lines, SLICED},
    {"debug.draw", draw, CONFINED},
    {"world.islands", get_islands, CONFINED},
    {0},
};

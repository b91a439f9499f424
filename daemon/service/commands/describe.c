// What a renderer needs: the ring, the objects in it, and their shapes.
#include "daemon/service/command.h"

#include <inttypes.h>
#include <stdio.h>

// A page ends once it has this many bytes, at about this many for each collider.
enum { PAGE_SIZE = 1 << 20, COLLIDER_SIZE = 160 };

static bool attach(Call *call, const void *given) {
    (void)given;
    static const char *const types[] = {[RING_U32] = "u32", [RING_U64] = "u64", [RING_F32] = "f32", [RING_F64] = "f64"};
    if (call->realm->unpublished) realm_publish(call->realm);
    RingWriter *ring = call->realm->publisher.ring;
    const RingHeader *header = ring_writer_header(ring);
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 7);
    put_integer(out, "version", header->version);
    put_integer(out, "size", header->file_size);
    put_integer(out, "capacity", header->capacity);
    put_integer(out, "slot_count", header->slot_count);
    put_integer(out, "slots_offset", header->slots_offset);
    put_integer(out, "slot_size", header->slot_size);
    put_list(out, "columns", header->column_count);
    for (uint32_t i = 0; i < header->column_count; i++) {
        const RingColumn *column = &ring_writer_columns(ring)[i];
        msgpack_pack_map(out, 4);
        put_string(out, "name", column->name);
        put_string(out, "type", types[column->type]);
        put_integer(out, "width", column->width);
        put_integer(out, "offset", column->offset);
    }
    call->descriptor = ring_writer_descriptor(ring);
    return true;
}

// A reader's place in a listing. All but the first are revisions.
typedef struct {
    uint64_t epoch;
    uint64_t since;
    uint64_t removals_after; // a full listing needs only the removals since it began
    uint64_t reached;
} Cursor;

static bool parse_cursor(Text text, Cursor *cursor) {
    char copy[80] = "", *next = copy;
    if (text.size >= sizeof copy) return false;
    memcpy(copy, text.data, text.size);
    uint64_t *parts[] = {&cursor->epoch, &cursor->since, &cursor->removals_after, &cursor->reached};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i] = strtoull(next, &next, 16);
        if (*next++ != (i + 1 < COUNT_OF(parts) ? '.' : '\0')) return false;
    }
    return true;
}

static bool find_place(const Realm *realm, const DescribeParams *params, Cursor *cursor, Refusal *refusal) {
    const History *history = &realm->history;
    const char *field = params->cursor.given ? "cursor" : "since";
    uint64_t since = params->since.integer;
    *cursor = (Cursor){realm->epoch, since, since ? since : history->revision, since};
    if (params->cursor.given && !parse_cursor(params->cursor.text, cursor))
        return refuse(refusal, REFUSED_INVALID, field, "is not one that `world.describe` gave");
    if (cursor->epoch != realm->epoch || cursor->reached > history->revision)
        return refuse(refusal, REFUSED_STALE, field, "is from another world or epoch; start again without it");
    if (history->forgotten > cursor->removals_after && history->forgotten > cursor->reached)
        return refuse(refusal, REFUSED_STALE, field,
                      "is too old, as only the last %d removals are remembered; start again without it",
                      MAX_REMEMBERED_REMOVALS);
    return true;
}

// The entries [first, end) of the history, and how many of each kind and state concern the reader.
typedef struct {
    Cursor cursor;
    uint32_t first, end;
    uint32_t counts[OBJECT_KINDS][2];
} Page;

static bool concerns_reader(const HistoryEntry *entry, const Cursor *cursor) {
    if (entry->state != ENTRY_REMOVAL) return entry->state == ENTRY_CURRENT;
    return entry->revision > cursor->removals_after && entry->created <= cursor->reached;
}

static void fill_page(const Realm *realm, Page *page, uint64_t limit) {
    const History *history = &realm->history;
    size_t size = 0;
    page->first = history_after(history, page->cursor.reached);
    for (page->end = page->first; page->end < history->entries.count; page->end++) {
        const HistoryEntry *entry = &history->entries.items[page->end];
        if (!concerns_reader(entry, &page->cursor)) continue;
        if (limit-- == 0 || size >= PAGE_SIZE) return;
        page->counts[entry->kind][entry->state]++;
        if (entry->kind == OBJECT_BODY && entry->state == ENTRY_CURRENT)
            size += (size_t)body_properties(realm->world, entry->id).collider_count * COLLIDER_SIZE +
                    realm_body(realm, entry->id)->user_data_size;
    }
}

static void put_entries(msgpack_packer *out, const Realm *realm, const Page *page, EntryState state) {
    static const char *const keys[OBJECT_KINDS] = {"bodies", "joints", "rigs"};
    static void (*const reports[OBJECT_KINDS])(msgpack_packer *, const Realm *, uint64_t,
                                               uint32_t) = {report_body, report_joint, report_rig};
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) {
        put_list(out, keys[kind], page->counts[kind][state]);
        for (uint32_t i = page->first; i < page->end && page->counts[kind][state] > 0; i++) {
            const HistoryEntry *entry = &realm->history.entries.items[i];
            if (entry->kind != kind || entry->state != state || !concerns_reader(entry, &page->cursor)) continue;
            if (state == ENTRY_REMOVAL) {
                msgpack_pack_uint64(out, entry->id);
                continue;
            }
            reports[kind](out, realm, entry->id, 1);
            put_flag(out, "added", entry->created > page->cursor.since);
        }
    }
}

static bool describe(Call *call, const void *given) {
    const DescribeParams *params = given;
    const Realm *realm = call->realm;
    Page page = {0};
    if (!find_place(realm, params, &page.cursor, call->refusal)) return false;
    fill_page(realm, &page, params->limit.integer);

    char next[80];
    bool more = page.end < realm->history.entries.count;
    if (more)
        snprintf(next, sizeof next, "%" PRIx64 ".%" PRIx64 ".%" PRIx64 ".%" PRIx64, page.cursor.epoch,
                 page.cursor.since, page.cursor.removals_after, realm->history.entries.items[page.end].revision - 1);
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, OBJECT_KINDS + 5);
    put_entries(out, realm, &page, ENTRY_CURRENT);
    put_map(out, "removed", OBJECT_KINDS);
    put_entries(out, realm, &page, ENTRY_REMOVAL);
    put_string(out, "cursor", more ? next : NULL);
    put_integer(out, "revision", realm->history.revision);
    put_integer(out, "epoch", realm->epoch);
    put_integer(out, "tick", world_counts(realm->world).tick);
    return true;
}

// How many of `count` triples are in the chunk that starts at `offset`.
static uint32_t chunk_length(uint32_t count, uint32_t offset) {
    uint32_t left = offset < count ? count - offset : 0;
    return left < MAX_SHAPE_CHUNK ? left : MAX_SHAPE_CHUNK;
}

static void put_packed(msgpack_packer *out, const char *key, const void *triples, uint32_t offset, uint32_t length) {
    pack_string(out, key);
    msgpack_pack_bin(out, length * sizeof(Vec3));
    if (length > 0) msgpack_pack_bin_body(out, (const char *)triples + offset * sizeof(Vec3), length * sizeof(Vec3));
}

static void put_surface(msgpack_packer *out, const Shape *shape, uint32_t offset, bool packed) {
    ShapeSurface surface = shape_surface(shape);
    const char *points = shape->type == SHAPE_HULL ? "points" : "vertices";
    uint32_t vertices = chunk_length(surface.vertex_count, offset);
    uint32_t triangles = chunk_length(surface.triangle_count, offset), next = offset + MAX_SHAPE_CHUNK;
    put_integer(out, "vertex_count", surface.vertex_count);
    put_integer(out, "triangle_count", surface.triangle_count);
    put_id(out, "next", next < surface.vertex_count || next < surface.triangle_count ? next : 0);
    if (packed) {
        put_packed(out, points, surface.vertices, offset, vertices);
        put_packed(out, "triangles", surface.corners, offset, triangles);
        return;
    }
    put_list(out, points, vertices);
    for (uint32_t i = offset; i < offset + vertices; i++) pack_vec(out, surface.vertices[i]);
    put_list(out, "triangles", triangles);
    for (size_t i = offset; i < offset + triangles; i++) {
        msgpack_pack_array(out, 3);
        for (size_t k = 0; k < 3; k++) msgpack_pack_uint32(out, surface.corners[3 * i + k]);
    }
}

static bool get_shape(Call *call, const void *given) {
    static const uint32_t own_fields[] = {
        [SHAPE_SPHERE] = 1, [SHAPE_CAPSULE] = 2, [SHAPE_BOX] = 1, [SHAPE_HULL] = 5, [SHAPE_MESH] = 5};
    const ShapeGetParams *params = given;
    const Catalog *catalog = &call->realm->catalog;
    Reference wanted = params->shape.reference;
    const Shape *shape =
        wanted.name.data ? catalog_shape(catalog, wanted.name) : library_find(&catalog->shapes, wanted.id);
    if (!shape && wanted.name.data)
        return directory_refuse(&catalog->shape_names, NULL, "shape", wanted.name, "shape", call->refusal);
    if (!shape)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "shape", "there is no shape with id %" PRIu64, wanted.id);

    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 3 + own_fields[shape->type]);
    put_integer(out, "id", shape->id);
    put_string(out, "type", schema_shape_type.choices[shape->type]);
    put_list(out, "bounds", 2);
    pack_vec(out, shape->bounds.low);
    pack_vec(out, shape->bounds.high);
    if (shape->type == SHAPE_SPHERE || shape->type == SHAPE_CAPSULE) put_float(out, "radius", shape->radius);
    if (shape->type == SHAPE_CAPSULE) put_float(out, "half_height", shape->half_height);
    if (shape->type == SHAPE_BOX) put_vec(out, "half_extents", shape->half_extents);
    if (shape->type == SHAPE_HULL || shape->type == SHAPE_MESH)
        put_surface(out, shape, (uint32_t)params->offset.integer, params->packed.flag);
    return true;
}

const Command describe_commands[] = {
    {"state.attach", attach, ON_LOOP},
    {"world.describe", describe, CONFINED},
    {"shape.get", get_shape, CONFINED},
    {0},
};

// A batch's result.
#include "daemon/service/commands/query_batch.h"
#include "daemon/service/output.h"
#include "daemon/service/realm/public_id.h"

#include <inttypes.h>

#define BIT(column) (1U << (column))
#define FROM(column) (BIT(COLUMN_COUNT) - BIT(column))

enum { LIQUID_COLUMNS = BIT(COLUMN_LIQUID_BODY) | BIT(COLUMN_LIQUID_SURFACE) | BIT(COLUMN_LIQUID_DISTANCE) };

// Bytes an item.
static const uint8_t SIZES[COLUMN_COUNT] = {
    [COLUMN_HIT] = 1,      [COLUMN_VISIBLE] = 1,        [COLUMN_HITS] = 4,           [COLUMN_MORE] = 1,
    [COLUMN_TICK] = 8,     [COLUMN_LIQUID_BODY] = 8,    [COLUMN_LIQUID_SURFACE] = 4, [COLUMN_LIQUID_DISTANCE] = 4,
    [COLUMN_BODY] = 8,     [COLUMN_USER_ID] = 8,        [COLUMN_COLLIDER] = 4,       [COLUMN_COLLIDER_USER_ID] = 8,
    [COLUMN_RIG] = 8,      [COLUMN_IN_PARENT] = 1,      [COLUMN_SURFACE] = 4,        [COLUMN_TRIANGLE] = 4,
    [COLUMN_DISTANCE] = 4, [COLUMN_STARTED_INSIDE] = 1, [COLUMN_POINT] = 24,         [COLUMN_NORMAL] = 12,
    [COLUMN_DEPTH] = 4,
};

static uint32_t columns_offered(BatchKind kind, bool details) {
    uint32_t common = FROM(COLUMN_TICK);
    if (kind == BATCH_SWEEPS) return common | BIT(COLUMN_HIT);
    if (kind != BATCH_OVERLAPS)
        return (common & ~BIT(COLUMN_DEPTH)) | BIT(kind == BATCH_RAYS ? COLUMN_HIT : COLUMN_VISIBLE);
    uint32_t lacking = BIT(COLUMN_DISTANCE) | BIT(COLUMN_STARTED_INSIDE) | (details ? 0 : FROM(COLUMN_POINT));
    return (common & ~lacking) | BIT(COLUMN_HITS) | BIT(COLUMN_MORE);
}

static size_t column_size(const BatchColumns *columns, QueryColumn column, uint32_t entries) {
    if (!(columns->wanted & BIT(column))) return 0;
    return (size_t)SIZES[column] * entries * (column < COLUMN_BODY ? 1 : columns->width);
}

// The memory is not touched, so that its pages come in slice by slice. It is all reserved first, since a buffer that
// grew column by column would be copied.
static void lay_out(BatchColumns *columns, uint32_t entries, msgpack_packer *out) {
    enum { SPARE = 4096 }; // for the keys, and for what follows
    msgpack_sbuffer *buffer = out->data;
    size_t total = SPARE;
    for (QueryColumn column = 0; column < COLUMN_COUNT; column++) total += column_size(columns, column, entries);
    output_reserve(buffer, total);
    for (QueryColumn column = 0; column < COLUMN_COUNT; column++) {
        if (!(columns->wanted & BIT(column))) continue;
        size_t size = column_size(columns, column, entries);
        pack_string(out, schema_query_column.choices[column]);
        msgpack_pack_bin(out, size);
        columns->offsets[column] = buffer->size;
        buffer->size += size;
    }
}

bool batch_columns_open(BatchColumns *columns, const BatchEntries *entries, const QueryParams *params, Call *call) {
    const char *const *names = schema_query_column.choices;
    uint32_t offered = columns_offered(entries->kind, params->details.flag);
    columns->wanted = params->columns.given ? value_choices(&params->columns, &schema_query_column) : offered;
    columns->width = entries->kind == BATCH_OVERLAPS ? (uint32_t)params->max_hits.integer : 1;
    uint32_t unknown = columns->wanted & ~offered;
    if (unknown)
        return refuse(call->refusal, REFUSED_INVALID, "columns", "this batch has no \"%s\"%s",
                      names[__builtin_ctz(unknown)],
                      unknown & ~columns_offered(entries->kind, true) ? "" : " without `details`");
    uint64_t places = (uint64_t)entries->count * columns->width;
    if (places > MAX_QUERY_BATCH)
        return refuse(call->refusal, REFUSED_LIMIT, "max_hits", "times the entries may be at most %d, not %" PRIu64,
                      MAX_QUERY_BATCH, places);

    msgpack_pack_map(call->out, (uint32_t)__builtin_popcount(columns->wanted) + 2);
    put_integer(call->out, "count", entries->count);
    lay_out(columns, entries->count, call->out);
    return true;
}

QueryAnswer batch_columns_room(const BatchColumns *columns, BatchKind kind) {
    uint32_t room = columns->wanted & ~(BIT(COLUMN_HIT) | BIT(COLUMN_VISIBLE) | BIT(COLUMN_TICK)) ? 1 : 0;
    // One more than an overlap has places for shows that there are more.
    if (kind == BATCH_OVERLAPS) room = columns->width + 1;
    return (QueryAnswer){.hits.room = room, .liquids.room = columns->wanted & LIQUID_COLUMNS ? 1 : 0};
}

// One place in each of the columns.
typedef struct {
    BatchColumns *columns;
    char *reply;
    size_t index;
} Row;

__attribute__((always_inline)) static inline void put(const Row *row, QueryColumn column, const void *item) {
    if (row->columns->wanted & BIT(column))
        memcpy(row->reply + row->columns->offsets[column] + row->index * SIZES[column], item, SIZES[column]);
}

// The pool's barrier orders these before the names are read. Looking first keeps the cache line shared.
static void note_surface(BatchColumns *columns, uint32_t surface) {
    atomic_uint_fast64_t *word = &columns->surfaces[surface / 64];
    uint64_t bit = UINT64_C(1) << surface % 64;
    if (!(atomic_load_explicit(word, memory_order_relaxed) & bit))
        atomic_fetch_or_explicit(word, bit, memory_order_relaxed);
}

static const QueryHit MISS = {0};

static void put_hit(const Row *row, const Realm *realm, const QueryHit *hit) {
    static const BodyExtras nobody = {0};
    bool needs_extras = hit->body && (realm->cosmetic || rigs_count(&realm->rigs));
    const BodyExtras *extras = needs_extras ? realm_extras(realm, hit->body) : &nobody;
    if (hit->body) note_surface(row->columns, hit->surface);
    put(row, COLUMN_BODY, extras->stands_in_for ? &extras->stands_in_for : &hit->body);
    put(row, COLUMN_USER_ID, &hit->user_id);
    put(row, COLUMN_COLLIDER, &hit->collider);
    put(row, COLUMN_COLLIDER_USER_ID, &hit->collider_user_id);
    put(row, COLUMN_RIG, &extras->rig);
    put(row, COLUMN_IN_PARENT, &(uint8_t){extras->stands_in_for != 0});
    put(row, COLUMN_SURFACE, &hit->surface);
    put(row, COLUMN_TRIANGLE, &hit->triangle);
    put(row, COLUMN_DISTANCE, &hit->distance);
    put(row, COLUMN_STARTED_INSIDE, &(uint8_t){hit->started_inside});
    put(row, COLUMN_POINT, &hit->point);
    put(row, COLUMN_NORMAL, &hit->normal);
    put(row, COLUMN_DEPTH, &hit->depth);
}

void batch_columns_write(BatchColumns *columns, const Call *call, uint32_t index, bool found,
                         const QueryAnswer *answer) {
    const QueryHit *liquid = answer->liquids.count ? answer->liquids.items : &MISS;
    uint32_t width = columns->width, hits = answer->hits.count < width ? answer->hits.count : width;
    Row row = {columns, ((msgpack_sbuffer *)call->out->data)->data, index};
    if (liquid->body) note_surface(columns, liquid->surface);
    put(&row, COLUMN_HIT, &(uint8_t){found});
    put(&row, COLUMN_VISIBLE, &(uint8_t){!found});
    put(&row, COLUMN_HITS, &hits);
    put(&row, COLUMN_MORE, &(uint8_t){answer->hits.count > width});
    put(&row, COLUMN_TICK, &columns->tick);
    put(&row, COLUMN_LIQUID_BODY, &(BodyId){public_id(call->realm, liquid->body)});
    put(&row, COLUMN_LIQUID_SURFACE, &liquid->surface);
    put(&row, COLUMN_LIQUID_DISTANCE, &liquid->distance);
    for (uint32_t i = 0; i < width; i++) {
        row.index = (size_t)index * width + i;
        put_hit(&row, call->realm, i < hits ? &answer->hits.items[i] : &MISS);
    }
}

static bool was_hit(const BatchColumns *columns, uint32_t surface) {
    return atomic_load_explicit(&columns->surfaces[surface / 64], memory_order_relaxed) >> surface % 64 & 1;
}

void batch_columns_close(const BatchColumns *columns, Call *call) {
    const Directory *surfaces = &call->realm->catalog.surfaces;
    uint32_t count = surfaces->entries.count;
    while (count > 0 && !was_hit(columns, count - 1)) count--;
    put_list(call->out, "surface_names", count);
    for (uint32_t i = 0; i < count; i++)
        pack_text(call->out, was_hit(columns, i) ? directory_name(surfaces, i) : text_of(""));
}

#include "daemon/service/snapshot/snapshot_file.h"

#include "daemon/base/checksum.h"
#include "daemon/geometry/mesh.h"
#include "daemon/service/image/parts.h"
#include "daemon/service/output.h"
#include "daemon/service/realm/realm_copy.h"
#include "daemon/service/values.h"
#include "daemon/service/zone.h"
#include "ipc/message.h"
#include "schemas/params_snapshot_file.h"

// A list of four, and its first item.
static const char MAGIC[] = "\x94\xae"
                            "atoll-snapshot";

enum {
    CHECKSUM_SIZE = 5,     // it is always a uint32, whatever its value
    MOST_VALUES = 1 << 16, // in a file: a column is a few, however long it is
    HEADING_ROOM = 80,     // what a table or a column takes, apart from its data
};

// Bytes of memory, beside those of its cells.
enum { STATE_ROW_COST = 640, CACHE_ROW_COST = 96 };

// Writing

static void put_tables(msgpack_packer *out, const char *key, const Image *image, bool cache) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < image->tables.count; i++) count += image->tables.items[i].cache == cache;
    put_map(out, key, count);
    for (const ImageTable *table = image->tables.items; table < array_end(&image->tables); table++) {
        if (table->cache != cache) continue;
        put_map(out, table->name, 2);
        put_integer(out, "rows", table->rows);
        put_map(out, "columns", table->column_count);
        for (uint32_t i = 0; i < table->column_count; i++) {
            const ImageColumn *column = &image->columns.items[table->first_column + i];
            put_list(out, column->name, 2);
            pack_string(out, cell_names[column->cell]);
            msgpack_pack_bin(out, column->size);
            msgpack_pack_bin_body(out, column->data, column->size);
        }
    }
}

static void write_file(const Realm *realm, const Image *image, msgpack_sbuffer *file) {
    size_t start = file->size;
    msgpack_packer out = output_packer(file);
    out.callback(out.data, MAGIC, strlen(MAGIC));
    msgpack_pack_uint32(&out, SNAPSHOT_FORMAT);
    msgpack_pack_map(&out, 5);
    put_string(&out, "engine", ATOLL_VERSION);
    put_integer(&out, "tick", world_counts(realm->world).tick);
    put_integer(&out, "hash", realm_hash(realm));
    put_tables(&out, "state", image, false);
    put_tables(&out, "caches", image, true);
    msgpack_pack_fix_uint32(&out, checksum_of(file->data + start, file->size - start));
}

bool snapshot_file_encode(const Realm *realm, msgpack_sbuffer *file, Refusal *refusal) {
    Image image = {0};
    realm_export(realm, &image);
    size_t size = (size_t)HEADING_ROOM * (2 + image.tables.count + image.columns.count);
    for (uint32_t i = 0; i < image.columns.count; i++) size += image.columns.items[i].size;
    bool fits = size <= MAX_SNAPSHOT_FILE_SIZE;
    if (fits) {
        output_reserve(file, size);
        write_file(realm, &image, file);
    }
    image_free(&image);
    return fits || refuse(refusal, REFUSED_LIMIT, NULL, "a snapshot file has at most %d bytes, and this one needs %zu",
                          MAX_SNAPSHOT_FILE_SIZE, size);
}

uint64_t snapshot_file_cost(const Realm *realm) {
    uint64_t cost = 3 * realm_bytes(realm);
    const Library *library = &realm->catalog.shapes;
    for (uint32_t i = 0; i < library->entries.count; i++) {
        const Shape *shape = library->entries.items[i].shape;
        const HeightSamples *samples = shape->mesh ? mesh_samples(shape->mesh) : NULL;
        ShapeSurface surface = shape_surface(shape);
        cost += 2 * (samples ? (uint64_t)samples->rows * samples->columns * (sizeof(float) + 2)
                             : ((uint64_t)surface.vertex_count + surface.triangle_count) * sizeof(Vec3));
    }
    return cost;
}

// Reading

static bool check_envelope(const char *bytes, size_t size, Refusal *refusal) {
    if (size < strlen(MAGIC) + 1 + CHECKSUM_SIZE || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        return refuse(refusal, REFUSED_INVALID, NULL, "this is not a snapshot file");
    const uint8_t *end = (const uint8_t *)bytes + size - CHECKSUM_SIZE;
    uint32_t checksum = (uint32_t)end[1] << 24 | (uint32_t)end[2] << 16 | (uint32_t)end[3] << 8 | end[4];
    if (end[0] != 0xce || checksum != checksum_of(bytes, size - CHECKSUM_SIZE))
        return refuse(refusal, REFUSED_INVALID, NULL,
                      "the snapshot file is damaged or cut short: its checksum is wrong");
    uint8_t format = (uint8_t)bytes[strlen(MAGIC)];
    return (format >= 1 && format <= SNAPSHOT_FORMAT) ||
           refuse(refusal, REFUSED_INVALID, NULL,
                  "the snapshot file has format %u, and this release reads up to format %d: it needs a later one",
                  format, SNAPSHOT_FORMAT);
}

static bool malformed(Refusal *refusal, const char *part) {
    return refuse(refusal, REFUSED_INVALID, NULL, "the snapshot file is unsound: %s is malformed", part);
}

static bool read_name(const msgpack_object *key, char name[IMAGE_NAME_ROOM]) {
    return object_is_text(key) && object_text(key).size < IMAGE_NAME_ROOM && name_is_printable(object_text(key)) &&
           message_copy_text(key, name, IMAGE_NAME_ROOM);
}

static bool read_column(Image *image, const msgpack_object_kv *entry) {
    const msgpack_object *pair = &entry->val;
    ImageColumn column = {0};
    if (!read_name(&entry->key, column.name) || pair->type != MSGPACK_OBJECT_ARRAY || pair->via.array.size != 2 ||
        pair->via.array.ptr[1].type != MSGPACK_OBJECT_BIN)
        return false;
    while (column.cell < CELL_TYPES && !message_equals(pair->via.array.ptr, cell_names[column.cell])) column.cell++;
    column.data = pair->via.array.ptr[1].via.bin.ptr;
    column.size = pair->via.array.ptr[1].via.bin.size;
    array_push(&image->columns, column);
    return true;
}

static bool read_tables(Image *image, const msgpack_object *contents, bool cache, Refusal *refusal) {
    const char *key = cache ? "caches" : "state";
    const msgpack_object *tables = object_find(contents, key);
    if (!tables) return true;
    if (tables->type != MSGPACK_OBJECT_MAP) return malformed(refusal, key);
    for (uint32_t i = 0; i < object_count(tables); i++) {
        const msgpack_object_kv *entry = &tables->via.map.ptr[i];
        const msgpack_object *columns = object_find(&entry->val, "columns");
        ImageTable table = {.cache = cache, .first_column = image->columns.count};
        uint64_t rows = 0;
        bool sound = read_name(&entry->key, table.name) && message_unsigned(object_find(&entry->val, "rows"), &rows) &&
                     rows < NONE && columns && columns->type == MSGPACK_OBJECT_MAP;
        for (uint32_t k = 0; sound && k < object_count(columns); k++)
            sound = read_column(image, &columns->via.map.ptr[k]);
        if (!sound) {
            char part[2 * IMAGE_NAME_ROOM];
            snprintf(part, sizeof part, "%s.%s", key, table.name);
            return malformed(refusal, part);
        }
        table.rows = (uint32_t)rows;
        table.column_count = object_count(columns);
        array_push(&image->tables, table);
    }
    return true;
}

// The bytes of memory that importing it takes, roughly and on the high side.
static uint64_t cost_of(const Image *image) {
    uint64_t cost = 0;
    for (uint32_t i = 0; i < image->tables.count; i++) {
        const ImageTable *table = &image->tables.items[i];
        uint64_t size = 0;
        for (uint32_t k = 0; k < table->column_count; k++) size += image->columns.items[table->first_column + k].size;
        // A row takes at least a byte, or the import refuses the table unread.
        uint64_t rows = table->rows < size ? table->rows : size;
        bool is_built = strcmp(table->name, "shapes") == 0 || strcmp(table->name, "fabrics") == 0;
        cost += rows * (table->cache ? CACHE_ROW_COST : STATE_ROW_COST) + size * (is_built ? BUILD_COST : 2);
    }
    return cost;
}

static Realm *read_contents(const msgpack_object *contents, Budget *budget, SnapshotOrigin *origin, Refusal *refusal) {
    const msgpack_object *engine = object_find(contents, "engine");
    if (!engine || !object_is_text(engine) || !name_is_printable(object_text(engine))) {
        malformed(refusal, "engine");
        return NULL;
    }
    message_copy_text(engine, origin->engine, sizeof origin->engine);
    bool same_engine = message_equals(engine, ATOLL_VERSION);
    Image image = {0};
    Hold hold = {0};
    Realm *realm = NULL;
    if (read_tables(&image, contents, false, refusal) &&
        (!same_engine || read_tables(&image, contents, true, refusal)) &&
        (!budget || budget_hold(budget, &hold, cost_of(&image), refusal))) {
        realm = realm_import(&image);
        if (!realm) refuse(refusal, REFUSED_INVALID, NULL, "the snapshot file is unsound: %s", image.fault);
    }
    image_free(&image);
    if (budget) budget_release(budget, &hold);
    uint64_t hash = 0;
    origin->exact =
        realm && same_engine && message_unsigned(object_find(contents, "hash"), &hash) && hash == realm_hash(realm);
    return realm;
}

Realm *snapshot_file_decode(const char *bytes, size_t size, Budget *budget, SnapshotOrigin *origin, Refusal *refusal) {
    if (!check_envelope(bytes, size, refusal)) return NULL;
    Framing framing = {0};
    FramingLimits limits = {.bytes = MAX_SNAPSHOT_FILE_SIZE, .elements = MOST_VALUES, .depth = FRAMING_MAX_DEPTH};
    msgpack_zone *zone = zone_create();
    msgpack_object file;
    Realm *realm = NULL;
    if (framing_scan(&framing, &limits, bytes, size) == FRAMING_COMPLETE && framing.size == size &&
        msgpack_unpack(bytes, size, NULL, zone, &file) == MSGPACK_UNPACK_SUCCESS)
        realm = read_contents(&file.via.array.ptr[2], budget, origin, refusal);
    else
        malformed(refusal, "its MessagePack");
    msgpack_zone_free(zone);
    return realm;
}

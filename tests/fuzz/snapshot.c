// A snapshot file, whose checksum is mended so that it gets further. One that opens is stepped, read and saved again.
#include "daemon/base/checksum.h"
#include "ipc/message.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/sandbox.h"

#include <endian.h>
#include <math.h>

enum { CONTENTS = 2, PARTS = 4 };

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    seeds_add_files(seeds, "tests/service/saved/*.atoll");
    seeds_add_files(seeds, "tests/releases/*/world.atoll");
    seeds_add_files(seeds, "tests/fuzz/seeds/*.atoll");
    const char *const scenes[] = {"tests/fuzz/seeds/pen.json", "tests/fuzz/seeds/park.json",
                                  "tests/fuzz/seeds/laundry.json", "examples/crane.json", "examples/crank.json"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Sandbox sandbox;
        sandbox_open(&sandbox, zone);
        sandbox_load(&sandbox, node_read(zone, scenes[i]));
        sandbox_ask(&sandbox, "body.force", "{'body': 1, 'force': [1, 2, 3], 'seconds': 5}");
        sandbox_ask(&sandbox, "body.impulse", "{'body': 'crate', 'impulse': [1, 2, 3], 'at_tick': 12}");
        sandbox_require(&sandbox, "world.step", "{'ticks': 10}");
        Node file = sandbox_save(&sandbox);
        seeds_add(seeds, file.via.bin.ptr, file.via.bin.size);
        sandbox_close(&sandbox);
    }
}

static Node *random_value(Random *random, const Node *map) {
    if (!map || map->type != MSGPACK_OBJECT_MAP || object_count(map) == 0) return NULL;
    return &map->via.map.ptr[random_below(random, object_count(map))].val;
}

// A column is [cell type, bytes].
static msgpack_object_bin *cells_of(const Node *column) {
    bool sound = column && column->type == MSGPACK_OBJECT_ARRAY && object_count(column) == 2 &&
                 column->via.array.ptr[1].type == MSGPACK_OBJECT_BIN;
    return sound ? &column->via.array.ptr[1].via.bin : NULL;
}

static void change_cell(Random *random, const char *type, char *cells, size_t size) {
    static const double numbers[] = {0, -1, 1, 0.5, 1e-40, 1e-20, 1e-4, 30, 1e4, 1e6, -1e11, 1e17, 3e38, INFINITY};
    size_t width = strstr(type, "64") ? 8 : strstr(type, "32") ? 4 : strstr(type, "16") ? 2 : 1;
    if (size < width) return;
    char *cell = cells + width * random_below(random, (uint32_t)(size / width));
    char *other = cells + width * random_below(random, (uint32_t)(size / width)), kept[8];
    double wide = numbers[random_below(random, COUNT_OF(numbers))];
    float narrow = (float)wide;
    uint64_t whole =
        one_in(random, 8) ? UINT64_MAX >> random_below(random, 64) : random_below(random, one_in(random, 2) ? 4 : 70);
    memcpy(kept, cell, width);
    if (one_in(random, 3)) {
        memmove(cell, other, width);
        if (one_in(random, 2)) memcpy(other, kept, width);
    } else {
        memcpy(cell, type[0] != 'f' ? (void *)&whole : width == 4 ? (void *)&narrow : (void *)&wide, width);
    }
}

static void change_column(Random *random, msgpack_zone *zone, Node *column) {
    enum { GROWTH = 16 };
    msgpack_object_bin *cells = cells_of(column);
    if (!cells) return;
    char type[8], *copy = memcpy(zone_allocate(zone, cells->size + GROWTH, 1), cells->ptr, cells->size);
    message_copy_text(column->via.array.ptr, type, sizeof type);
    cells->ptr = copy;
    if (one_in(random, 6))
        cells->size = (uint32_t)LLVMFuzzerMutate((uint8_t *)copy, cells->size, cells->size + GROWTH);
    else
        change_cell(random, type, copy, cells->size);
}

// Drops the last row, or repeats it.
static void change_rows(Random *random, msgpack_zone *zone, Node *table, const Node *columns) {
    uint64_t rows = 0;
    if (!message_unsigned(object_find(table, "rows"), &rows) || rows == 0) return;
    bool grows = one_in(random, 2);
    for (uint32_t i = 0; i < object_count(columns); i++) {
        msgpack_object_bin *cells = cells_of(&columns->via.map.ptr[i].val);
        if (!cells) continue;
        uint32_t width = (uint32_t)(cells->size / rows);
        char *copy = memcpy(zone_allocate(zone, cells->size + width, 1), cells->ptr, cells->size);
        memcpy(copy + cells->size, copy + cells->size - width, width);
        *cells = (msgpack_object_bin){grows ? cells->size + width : cells->size - width, copy};
    }
    map_put(zone, table, "rows", node_integer(grows ? rows + 1 : rows - 1));
}

static void change_tables(Random *random, msgpack_zone *zone, Node *tables) {
    Node *table = random_value(random, tables), *columns = table ? (Node *)object_find(table, "columns") : NULL;
    Node *column = random_value(random, columns);
    if (!column) return;
    switch (random_below(random, 24)) {
    case 0: node_remove(tables, random_below(random, object_count(tables))); break;
    case 1: node_remove(columns, random_below(random, object_count(columns))); break;
    case 2: change_rows(random, zone, table, columns); break;
    default: change_column(random, zone, column);
    }
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    Node file = node_decode(zone, bytes, size);
    if (one_in(random, 16) || file.type != MSGPACK_OBJECT_ARRAY || object_count(&file) != PARTS) return false;
    Node *contents = &file.via.array.ptr[CONTENTS];
    if (contents->type != MSGPACK_OBJECT_MAP) return false;
    // Another engine's caches are passed over, and so cannot contradict the state.
    if (one_in(random, 16)) map_put(zone, contents, "engine", node_string(one_in(random, 2) ? "0" : ATOLL_VERSION));
    change_tables(random, zone, (Node *)object_find(contents, one_in(random, 3) ? "caches" : "state"));
    file.via.array.ptr[PARTS - 1] = node_integer(UINT32_MAX);
    node_encode(out, file);
    return true;
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    enum { CHECKSUM_SIZE = 5 };
    if (size < CHECKSUM_SIZE) return;
    char *file = memcpy(zone_allocate(zone, size, 1), bytes, size);
    uint32_t checksum = htobe32(checksum_of(file, size - CHECKSUM_SIZE));
    memcpy(file + size - sizeof checksum, &checksum, sizeof checksum);
    Sandbox sandbox;
    sandbox_open(&sandbox, zone);
    sandbox.lenient = true; // a file can describe a world that no command could make
    if (sandbox_restore(&sandbox, node_bytes(file, size))) {
        sandbox_exercise(&sandbox);
        sandbox_check_saving(&sandbox);
        for (uint64_t id = size % 3; id < 24; id += 3) {
            Node params = NODE_MAP;
            map_put(zone, &params, "body", node_integer(id));
            sandbox_send(&sandbox, 0, text_of("body.destroy"), params);
        }
        sandbox_require(&sandbox, "world.step", "{}");
    }
    sandbox_close(&sandbox);
}

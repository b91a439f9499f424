// Batches of queries, from a file with a line of numbers for each.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"
#include "clients/ctl/values.h"
#include "schemas/params_query.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum { FLAG, ID, SURFACE, FLOATS, DOUBLES } Packing;

// One of the packed arrays of a call or of its result. They are little-endian, as every machine that Atoll runs on is.
typedef struct {
    const char *name;
    Packing packing;
    uint32_t numbers; // in an item
} Packed;

typedef struct {
    const char *method;
    const char *line; // as the help writes it
    Packed vectors[2];
    const char *hit_count; // the column that says how many hits each entry has
    Packed columns[8];     // that describe a hit
} Batch;

// clang-format off
#define HIT {"body", ID, 1}, {"surface", SURFACE, 1}, {"point", DOUBLES, 3}, {"normal", FLOATS, 3}
#define CAST_HIT HIT, {"distance", FLOATS, 1}, {"started_inside", FLAG, 1}
#define CAST "X Y Z DX DY DZ", {{"origins", DOUBLES, 3}, {"directions", FLOATS, 3}}, "hit", {CAST_HIT}

static const Batch RAYS = {"query.rays", CAST};
static const Batch SWEEPS = {"query.sweeps", CAST};
static const Batch SIGHTS = {"query.sights", "X Y Z X Y Z", {{"from_points", DOUBLES, 3}, {"to_points", DOUBLES, 3}},
                             "visible", {CAST_HIT}};
static const Batch OVERLAPS = {"query.overlaps", "X Y Z", {{"positions", DOUBLES, 3}}, "hits",
                               {HIT, {"depth", FLOATS, 1}}};
// clang-format on

static size_t number_size(Packing packing) {
    return packing == FLAG ? 1 : packing == ID || packing == DOUBLES ? 8 : 4;
}

// Returns how many numbers the line has, or -1 if it has too many, or a word that is none.
static int read_line(char *line, double numbers[6]) {
    static const char mark[] = "\xef\xbb\xbf";
    if (strncmp(line, mark, strlen(mark)) == 0) line += strlen(mark);
    line[strcspn(line, "#")] = '\0';
    int count = 0;
    for (const char *word; (word = strtok_r(NULL, " ,\t\r\n", &line)); count++)
        if (count == 6 || !word_to_number(word, &numbers[count])) return -1;
    return count;
}

// All of the file's numbers, in order.
static Datum read_file(Session *session, const char *path, int per_line, const char *layout) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "re");
    if (!file) session_fail(session, "io", NULL, "%s: %s", path, strerror(errno));
    if (piped) path = "standard input";
    Datum all = DATUM_LIST;
    char *line = NULL;
    size_t room = 0, line_number = 0;
    int count = 0;
    while ((count == 0 || count == per_line) && datum_count(all) <= (uint32_t)per_line * MAX_QUERY_BATCH &&
           getline(&line, &room, file) >= 0) {
        double numbers[6];
        count = read_line(line, numbers);
        line_number++;
        for (int i = 0; i < count; i++) datum_append(session->zone, &all, datum_number(numbers[i]));
    }
    int error = ferror(file) ? errno : 0;
    free(line);
    if (!piped) fclose(file);
    if (error) session_fail(session, "io", NULL, "%s: %s", path, strerror(error));
    if (count != 0 && count != per_line)
        session_fail(session, "invalid", NULL, "%s: line %zu: must be %d numbers, %s", path, line_number, per_line,
                     layout);
    if (datum_count(all) == 0) session_fail(session, "invalid", NULL, "%s: it has no line of %s", path, layout);
    if (datum_count(all) > (uint32_t)per_line * MAX_QUERY_BATCH)
        session_fail(session, "limit", NULL, "%s: a batch has at most %d entries", path, MAX_QUERY_BATCH);
    return all;
}

// The vectors that start at `first` in each line.
static Datum pack_vectors(msgpack_zone *zone, Datum numbers, uint32_t first, uint32_t per_line, Packing packing) {
    size_t count = (size_t)datum_count(numbers) / per_line * 3;
    void *bytes = zone_allocate(zone, count * number_size(packing));
    for (uint32_t i = 0; i < count; i++) {
        double number = datum_as_number(datum_at(numbers, i / 3 * per_line + first + i % 3));
        if (packing == DOUBLES) {
            ((double *)bytes)[i] = number;
        } else {
            ((float *)bytes)[i] = (float)number;
        }
    }
    return (Datum){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)(count * number_size(packing)), bytes}};
}

static uint64_t bits_at(Datum column, size_t index, size_t size) {
    uint64_t bits = 0;
    if (column.type == MSGPACK_OBJECT_BIN && (index + 1) * size <= column.via.bin.size)
        memcpy(&bits, column.via.bin.ptr + index * size, size);
    return bits;
}

static Datum unpack_number(Datum result, const Packed *column, size_t index) {
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {bits_at(datum_get(result, column->name), index, number_size(column->packing))};
    switch (column->packing) {
    case FLAG: return datum_flag(number.bits != 0);
    case ID: return datum_integer(number.bits);
    case SURFACE: return datum_at(datum_get(result, "surface_names"), (uint32_t)number.bits);
    case FLOATS: return (Datum){MSGPACK_OBJECT_FLOAT32, .via.f64 = number.single};
    default: return datum_number(number.twice);
    }
}

// `place` is the hit's index in the columns.
static Datum unpack_hit(msgpack_zone *zone, const Batch *batch, Datum result, uint32_t entry, size_t place) {
    msgpack_object_kv *members = zone_allocate(zone, sizeof batch->columns / sizeof(Packed) * sizeof *members);
    uint32_t count = 0;
    members[count++] = (msgpack_object_kv){datum_text("entry"), datum_integer(entry)};
    for (const Packed *column = batch->columns; column->name; column++) {
        Datum value = column->numbers == 1 ? unpack_number(result, column, place) : DATUM_LIST;
        for (uint32_t i = 0; column->numbers > 1 && i < column->numbers; i++)
            datum_append(zone, &value, unpack_number(result, column, place * column->numbers + i));
        members[count++] = (msgpack_object_kv){datum_text(column->name), value};
    }
    return (Datum){MSGPACK_OBJECT_MAP, .via.map = {count, members}};
}

static Datum unpack_result(msgpack_zone *zone, const Batch *batch, Datum result) {
    uint32_t count = (uint32_t)datum_as_integer(datum_get(result, "count"));
    size_t places = datum_get(result, "body").via.bin.size / number_size(ID) / count;
    Datum hits = DATUM_LIST, hit_counts = datum_get(result, batch->hit_count);
    bool more = false;
    for (uint32_t entry = 0; entry < count; entry++) {
        uint64_t found = bits_at(hit_counts, entry, hit_counts.via.bin.size / count);
        if (batch == &SIGHTS) found = !found;
        for (uint32_t i = 0; i < found; i++)
            datum_append(zone, &hits, unpack_hit(zone, batch, result, entry, entry * places + i));
        more |= bits_at(datum_get(result, "more"), entry, 1) != 0;
    }
    Datum unpacked = datum_pair(zone, "count", datum_integer(count));
    datum_put(zone, &unpacked, "hits", hits);
    if (batch == &OVERLAPS) datum_put(zone, &unpacked, "more", datum_flag(more));
    return unpacked;
}

static Datum perform(Session *session, const Batch *batch, Datum params) {
    msgpack_zone *zone = session->zone;
    shape_from_words(session, &params, (double[3]){0});
    session_client(session); // before the user types a batch, not after
    uint32_t per_line = batch->vectors[1].name ? 6 : 3;
    Datum numbers =
        read_file(session, datum_as_text(zone, datum_take(zone, &params, "file")), (int)per_line, batch->line);
    for (uint32_t i = 0; i < per_line / 3; i++)
        datum_put(zone, &params, batch->vectors[i].name,
                  pack_vectors(zone, numbers, 3 * i, per_line, batch->vectors[i].packing));
    Datum columns = DATUM_LIST;
    datum_append(zone, &columns, datum_text(batch->hit_count));
    if (batch == &OVERLAPS) datum_append(zone, &columns, datum_text("more"));
    for (const Packed *column = batch->columns; column->name; column++)
        datum_append(zone, &columns, datum_text(column->name));
    datum_put(zone, &params, "columns", columns);
    return unpack_result(zone, batch, session_call(session, batch->method, params));
}

Datum rays_run(Session *session, Datum arguments) {
    return perform(session, &RAYS, arguments);
}

Datum sweeps_run(Session *session, Datum arguments) {
    return perform(session, &SWEEPS, arguments);
}

Datum sights_run(Session *session, Datum arguments) {
    return perform(session, &SIGHTS, arguments);
}

Datum overlaps_run(Session *session, Datum arguments) {
    datum_put(session->zone, &arguments, "details", datum_flag(true));
    return perform(session, &OVERLAPS, arguments);
}

void batch_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum hits = datum_get(result, "hits");
    bool cast = datum_is_nil(datum_get(datum_at(hits, 0), "depth"));
    const Column columns[] = {{"ENTRY", "entry", 'r', NULL},
                              {cast ? "DISTANCE" : "DEPTH", "distance", 'm', "depth"},
                              {"BODY", "body", 'r', NULL},
                              {"SURFACE", "surface", 'l', NULL},
                              {"POINT", "point", 'm', NULL},
                              {"NORMAL", "normal", 'm', NULL},
                              {0}};
    show_rows(zone, hits, columns);
    printf("%s for %s.\n", show_count(zone, datum_count(hits), "hit", "hits"),
           show_count(zone, datum_as_integer(datum_get(result, "count")), "entry", "entries"));
    if (datum_is_true(datum_get(result, "more"))) puts("There are more; raise --max-hits to see them.");
}

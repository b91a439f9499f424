// What joints bear, now or at their worst.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "clients/ctl/wait.h"
#include "schemas/params.h"

#include <stdio.h>

// One entry of the result's columns, as a map.
static Datum entry_of(msgpack_zone *zone, Datum page, uint32_t index, Datum joint) {
    Datum entry = datum_pair(zone, "name", datum_get(joint, "name"));
    for (const char *const *key = schema_load_column.choices; *key; key++)
        datum_put(zone, &entry, *key, datum_at(datum_get(page, *key), index));
    return entry;
}

static Datum read_loads(Session *session, Datum joints) {
    msgpack_zone *zone = session->zone;
    Datum loads = DATUM_LIST;
    for (uint32_t first = 0; first < datum_count(joints); first = datum_count(loads)) {
        Datum ids = DATUM_LIST;
        for (uint32_t i = first; i < datum_count(joints) && i < first + MAX_PAGE_ITEMS; i++)
            datum_append(zone, &ids, datum_get(datum_at(joints, i), "id"));
        Datum page = session_call(session, "joint.loads", datum_pair(zone, "joints", ids));
        for (uint32_t i = 0; i < datum_as_integer(datum_get(page, "count")); i++)
            datum_append(zone, &loads, entry_of(zone, page, i, datum_at(joints, first + i)));
    }
    return datum_pair(zone, "loads", loads);
}

// A watch lasts only as long as its connection, so this one starts it and waits.
Datum loads_run(Session *session, Datum arguments) {
    double seconds = datum_as_number(datum_take(session->zone, &arguments, "seconds"));
    Datum joints = datum_get(session_call_pages(session, "joint.list", arguments, "joints"), "joints");
    Datum last_tick = read_loads(session, joints);
    if (seconds == 0 || datum_count(joints) == 0) return last_tick;
    wait_until(wait_end_after(seconds));
    return read_loads(session, joints);
}

static const Column NOW[] = {{"AXIAL (N)", "axial", 'r', NULL},
                             {"SHEAR (N)", "shear", 'r', NULL},
                             {"BENDING (N·m)", "bending", 'r', NULL},
                             {"TORSION (N·m)", "torsion", 'r', NULL},
                             {0}};

static const Column PEAKS[] = {
    {"TENSION (N)", "peak_tension", 'r', NULL},   {"COMPRESSION (N)", "peak_compression", 'r', NULL},
    {"SHEAR (N)", "peak_shear", 'r', NULL},       {"BENDING (N·m)", "peak_bending", 'r', NULL},
    {"TORSION (N·m)", "peak_torsion", 'r', NULL}, {0}};

static void add_load_row(Table *table, Datum load, const Column *columns) {
    msgpack_zone *zone = table->zone;
    bool exists = datum_is_true(datum_get(load, "exists"));
    double share = datum_as_number(datum_get(load, columns == NOW ? "break_share" : "peak_break_share"));
    table_cell(table, show_member(zone, load, "joint"));
    table_cell(table, show_member(zone, load, "name"));
    for (const Column *column = columns; column->heading; column++)
        table_cell(table, exists ? zone_format(zone, "%.1f", show_tenths(datum_as_number(datum_get(load, column->key))))
                                 : "-");
    table_cell(table, !exists ? "gone" : share > 0 ? zone_format(zone, "%.0f%%", 100 * share) : "-");
}

void loads_show(Session *session, Datum arguments, Datum result) {
    Datum loads = datum_get(result, "loads");
    if (datum_count(loads) == 0) {
        puts("No joints.");
        return;
    }
    const Column *columns = datum_is_nil(datum_get(arguments, "seconds")) ? NOW : PEAKS;
    Table table = table_begin(session->zone, columns == NOW ? "rlrrrrr" : "rlrrrrrr");
    table_cell(&table, "ID");
    table_cell(&table, "JOINT");
    for (const Column *column = columns; column->heading; column++) table_cell(&table, column->heading);
    table_cell(&table, "OF BREAKING");
    for (uint32_t i = 0; i < datum_count(loads); i++) add_load_row(&table, datum_at(loads, i), columns);
    table_print(&table, 0);
}

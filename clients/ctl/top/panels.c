#include "clients/ctl/top/panels.h"

#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "clients/ctl/top/report.h"

#include <math.h>

static GridRow *new_rows(const Canvas *canvas, int count) {
    return zone_allocate(canvas->zone, ((size_t)count + 1) * sizeof(GridRow));
}

// How many of a list's items, from `first` on, a grid has room for.
static int rows_in(Box box, Datum list, int first) {
    return (int)fmax(0, fmin(box.height - 1, (int)datum_count(list) - first));
}

static Datum chosen_world(Datum report) {
    return report_find(datum_get(report, "worlds"), "name", datum_get(report, "world"));
}

// Left out if it does not fit whole.
static void write_figure(Canvas *canvas, Box *line, const char *label, Style style, const char *figure) {
    const char *lead = zone_format(canvas->zone, "  %s ", label);
    if (table_width(lead) + table_width(figure) > line->width) return;
    canvas_write(canvas, line, STYLE_FAINT, lead);
    canvas_write(canvas, line, style, figure);
}

void panel_daemon(Canvas *canvas, Box box, Datum report) {
    msgpack_zone *zone = canvas->zone;
    Datum daemon = datum_get(report, "daemon"), state = datum_get(daemon, "state_dir");
    canvas_write(canvas, &box, STYLE_STRONG, "atolld");
    if (!datum_is_nil(state) && !datum_is_true(datum_get(state, "writable")))
        write_figure(canvas, &box, "journal", STYLE_BAD, show_member(zone, state, "trouble"));
    write_figure(canvas, &box, "worlds", STYLE_PLAIN, show_member(zone, daemon, "worlds"));
    write_figure(canvas, &box, "clients", STYLE_PLAIN, show_member(zone, daemon, "connections"));
    write_figure(canvas, &box, "threads", STYLE_PLAIN, show_member(zone, daemon, "threads"));
    write_figure(canvas, &box, "memory", STYLE_PLAIN, show_amount(zone, datum_number_at(daemon, "memory")));
    write_figure(canvas, &box, "up", STYLE_PLAIN, show_time(zone, datum_number_at(daemon, "uptime")));
    write_figure(canvas, &box, "pid", STYLE_PLAIN, show_member(zone, daemon, "pid"));
    write_figure(canvas, &box, "simd", STYLE_PLAIN, show_member(zone, daemon, "simd"));
    write_figure(canvas, &box, "version", STYLE_PLAIN, show_member(zone, daemon, "version"));
}

void panel_world(Canvas *canvas, Box box, Datum report) {
    msgpack_zone *zone = canvas->zone;
    Datum world = chosen_world(report), cost = datum_get(report, "cost");
    Box name = {box.top, box.left, box.height, box.width / 3};
    canvas_write(canvas, &name, STYLE_STRONG, show_member(zone, report, "world"));
    Box line = {box.top, name.left, box.height, box.left + box.width - name.left};
    if (datum_is_nil(world) || datum_is_nil(cost)) {
        canvas_write(canvas, &line, STYLE_BAD, "  has gone");
        return;
    }
    double step = datum_number_at(cost, "step_time"), period = 1 / datum_number_at(world, "tick_rate");
    double dropped = datum_number_at(world, "dropped_time"), tick = step + datum_number_at(cost, "publish_time");
    write_figure(canvas, &line, datum_number_at(cost, "steps") > 0 ? "step" : "last step",
                 tick > period ? STYLE_BAD : STYLE_STRONG, show_time(zone, step));
    write_figure(canvas, &line, "of", STYLE_PLAIN, show_time(zone, period));
    write_figure(canvas, &line, datum_is_true(datum_get(world, "paused")) ? "paused at" : "tick", STYLE_PLAIN,
                 show_member(zone, world, "tick"));
    if (dropped > 0) write_figure(canvas, &line, "dropped", STYLE_BAD, show_time(zone, dropped));
    write_figure(canvas, &line, "late p99", STYLE_PLAIN, show_time(zone, datum_number_at(world, "lateness")));
    write_figure(canvas, &line, "publish", STYLE_PLAIN, show_time(zone, datum_number_at(cost, "publish_time")));
}

// A column for each step, the newest at the right, or the slowest of a few. One that outlasts its tick stands out.
void panel_graph(Canvas *canvas, Box box, Datum report) {
    enum { LABEL = 8 };
    Datum recent = datum_get(datum_get(report, "cost"), "recent");
    int count = (int)datum_count(recent), width = box.width - LABEL;
    if (width <= 0 || box.height <= 0 || count == 0) return;
    int per_column = count / width > 1 ? count / width : 1;
    double *times = zone_allocate(canvas->zone, (size_t)width * sizeof *times), slowest = 0;
    for (int age = 0; age < count && age / per_column < width; age++) {
        double *time = &times[width - 1 - age / per_column];
        *time = fmax(*time, datum_as_number(datum_at(recent, (uint32_t)(count - 1 - age))));
        slowest = fmax(slowest, *time);
    }
    double rate = datum_number_at(chosen_world(report), "tick_rate");
    for (int level = box.height - 1, top = level; level >= 0 && slowest > 0; level--) {
        Box line = box_take(&box, 1);
        const char *label = level == top ? show_time(canvas->zone, slowest) : level == 0 ? "0" : "";
        canvas_write(canvas, &line, STYLE_FAINT, zone_format(canvas->zone, "%*s ", LABEL - 1, label));
        for (int column = 0; column < width; column++)
            canvas_write(canvas, &line, times[column] * rate > 1 ? STYLE_BAD : STYLE_GOOD,
                         canvas_level(canvas, times[column] / slowest * (top + 1) - level));
    }
}

// Where there is no room for all, the cheapest are left out.
void panel_stages(Canvas *canvas, Box box, Datum report) {
    static const GridColumn columns[] = {{"STAGE", ALIGN_LEFT, 0},  {"TIME", ALIGN_RIGHT, 0}, {"PAR", ALIGN_RIGHT, 3},
                                         {"SHARE", ALIGN_RIGHT, 1}, {"", ALIGN_BAR, 2},       {0}};
    msgpack_zone *zone = canvas->zone;
    Datum cost = datum_get(report, "cost"), stages = datum_get(cost, "stages");
    double step = datum_number_at(cost, "step_time");
    GridRow *rows = new_rows(canvas, (int)datum_count(stages));
    int count = 0;
    for (uint32_t i = 0; i < datum_count(stages); i++) {
        Datum stage = datum_at(stages, i);
        double time = datum_number_at(stage, "time");
        int dearer = 0;
        for (uint32_t k = 0; k < datum_count(stages); k++)
            dearer += datum_number_at(datum_at(stages, k), "time") > time;
        if (dearer >= box.height - 1) continue;
        rows[count++] =
            (GridRow){{show_member(zone, stage, "name"), show_time(zone, time),
                       show_share(zone, datum_number_at(stage, "shared_time"), time), show_share(zone, time, step)},
                      .bar = step > 0 ? time / step : 0};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

// Where there is no room for all, a row is the mean of several.
void panel_workers(Canvas *canvas, Box box, Datum report) {
    static const GridColumn columns[] = {
        {"WORKER", ALIGN_LEFT, 0}, {"TIME", ALIGN_RIGHT, 1}, {"BUSY", ALIGN_RIGHT, 0}, {"", ALIGN_BAR, 2}, {0}};
    msgpack_zone *zone = canvas->zone;
    Datum cost = datum_get(report, "cost"), workers = datum_get(cost, "workers");
    double step = datum_number_at(cost, "step_time");
    int all = (int)datum_count(workers), count = rows_in(box, workers, 0);
    GridRow *rows = new_rows(canvas, count);
    for (int row = 0; row < count; row++) {
        int first = row * all / count, end = (row + 1) * all / count;
        double time = 0;
        for (int i = first; i < end; i++) time += datum_as_number(datum_at(workers, (uint32_t)i)) / (end - first);
        const char *name =
            end - first > 1 ? zone_format(zone, "%d-%d", first, end - 1) : zone_format(zone, "%d", first);
        rows[row] =
            (GridRow){{name, show_time(zone, time), show_share(zone, time, step)}, .bar = step > 0 ? time / step : 0};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

void panel_islands(Canvas *canvas, Box box, Datum report) {
    static const GridColumn columns[] = {{"ISLAND OF", ALIGN_NAME, 0}, {"BODIES", ALIGN_RIGHT, 0},
                                         {"CONTACTS", ALIGN_RIGHT, 1}, {"JOINTS", ALIGN_RIGHT, 2},
                                         {"SUBSTEPS", ALIGN_RIGHT, 3}, {0}};
    msgpack_zone *zone = canvas->zone;
    Datum islands = datum_get(report, "islands");
    int count = rows_in(box, islands, 0);
    GridRow *rows = new_rows(canvas, count);
    for (int row = 0; row < count; row++) {
        Datum island = datum_at(islands, (uint32_t)row);
        bool asleep = datum_is_true(datum_get(island, "asleep"));
        rows[row] =
            (GridRow){{show_body(zone, datum_get(island, "name"), datum_get(island, "body")),
                       show_member(zone, island, "bodies"), show_member(zone, island, "contacts"),
                       show_member(zone, island, "joints"), asleep ? "asleep" : show_member(zone, island, "substeps")},
                      .style = asleep ? STYLE_FAINT : STYLE_PLAIN};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

// Says which part of a list is shown, unless that is all of it.
static const char *list_heading(msgpack_zone *zone, const char *noun, Datum list, int first, int count) {
    if (count == (int)datum_count(list) || count == 0) return noun;
    return zone_format(zone, "%s %d-%d/%u", noun, first + 1, first + count, datum_count(list));
}

void panel_worlds(Canvas *canvas, Box box, Datum worlds, int first, int chosen) {
    msgpack_zone *zone = canvas->zone;
    int count = rows_in(box, worlds, first);
    bool any_soft = false;
    for (uint32_t i = 0; i < datum_count(worlds); i++)
        any_soft |= datum_number_at(datum_at(worlds, i), "soft_bodies") > 0;
    const GridColumn columns[] = {{list_heading(zone, "WORLD", worlds, first, count), ALIGN_NAME, 0},
                                  {"KIND", ALIGN_LEFT, 5},
                                  {"LOAD", ALIGN_RIGHT, 0},
                                  {"TICK", ALIGN_RIGHT, 1},
                                  {"TICKS/S", ALIGN_RIGHT, 2},
                                  {"BODIES", ALIGN_RIGHT, 3},
                                  {"AWAKE", ALIGN_RIGHT, 4},
                                  {"ISLANDS", ALIGN_RIGHT, 8},
                                  {"CONTACTS", ALIGN_RIGHT, 6},
                                  {"JOINTS", ALIGN_RIGHT, 9},
                                  {"LATE P99", ALIGN_RIGHT, 10},
                                  {"DROPPED", ALIGN_RIGHT, 7},
                                  {any_soft ? "SOFT" : NULL, ALIGN_RIGHT, 4},
                                  {"PARTICLES", ALIGN_RIGHT, 4},
                                  {0}};
    GridRow *rows = new_rows(canvas, count);
    for (int row = 0; row < count; row++) {
        Datum world = datum_at(worlds, (uint32_t)(first + row));
        double pace = datum_number_at(world, "steps_per_second"), time = datum_number_at(world, "tick_time");
        bool paused = datum_is_true(datum_get(world, "paused")), still = paused && pace == 0;
        bool slow = !paused && time * datum_number_at(world, "tick_rate") > 1;
        rows[row] = (GridRow){{show_member(zone, world, "name"), show_member(zone, world, "kind"),
                               zone_format(zone, "%.1f%%", 100 * datum_number_at(world, "load")),
                               pace > 0 ? show_time(zone, time) : "-", still ? "paused" : show_amount(zone, pace),
                               show_member(zone, world, "bodies"), show_member(zone, world, "awake"),
                               show_member(zone, world, "islands"), show_member(zone, world, "contacts"),
                               show_member(zone, world, "joints"), show_time(zone, datum_number_at(world, "lateness")),
                               show_time(zone, datum_number_at(world, "dropped_time")),
                               show_member(zone, world, "soft_bodies"), show_member(zone, world, "particles")},
                              .style = first + row == chosen ? STYLE_CHOSEN
                                       : slow                ? STYLE_BAD
                                       : still               ? STYLE_FAINT
                                                             : STYLE_PLAIN};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

void panel_clones(Canvas *canvas, Box box, Datum sets) {
    msgpack_zone *zone = canvas->zone;
    int count = rows_in(box, sets, 0);
    const GridColumn columns[] = {{list_heading(zone, "SET", sets, 0, count), ALIGN_NAME, 0},
                                  {"OF WORLD", ALIGN_NAME, 4},
                                  {"LOAD", ALIGN_RIGHT, 0},
                                  {"CLONES", ALIGN_RIGHT, 1},
                                  {"TICKS/S", ALIGN_RIGHT, 2},
                                  {"RESETS/S", ALIGN_RIGHT, 3},
                                  {0}};
    GridRow *rows = new_rows(canvas, count);
    for (int row = 0; row < count; row++) {
        Datum set = datum_at(sets, (uint32_t)row);
        double load = datum_number_at(set, "load");
        rows[row] = (GridRow){{show_member(zone, set, "name"), show_member(zone, set, "world"),
                               zone_format(zone, "%.1f%%", 100 * load), show_member(zone, set, "count"),
                               show_amount(zone, datum_number_at(set, "ticks_per_second")),
                               show_amount(zone, datum_number_at(set, "resets_per_second"))},
                              .style = load > 0 ? STYLE_PLAIN : STYLE_FAINT};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

void panel_clients(Canvas *canvas, Box box, Datum connections, int first) {
    msgpack_zone *zone = canvas->zone;
    int count = rows_in(box, connections, first);
    const GridColumn columns[] = {{list_heading(zone, "CLIENT", connections, first, count), ALIGN_NAME, 0},
                                  {"PID", ALIGN_RIGHT, 1},
                                  {"ROLE", ALIGN_LEFT, 2},
                                  {"CALLS/S", ALIGN_RIGHT, 0},
                                  {"IN B/S", ALIGN_RIGHT, 6},
                                  {"OUT B/S", ALIGN_RIGHT, 5},
                                  {"BACKLOG", ALIGN_RIGHT, 3},
                                  {"REFUSED", ALIGN_RIGHT, 8},
                                  {"LAST CALL", ALIGN_NAME, 7},
                                  {"HOLDS", ALIGN_NAME, 4},
                                  {0}};
    GridRow *rows = new_rows(canvas, count);
    for (int row = 0; row < count; row++) {
        Datum one = datum_at(connections, (uint32_t)(first + row));
        bool named = !datum_is_nil(datum_get(one, "name"));
        rows[row] = (GridRow){
            {named ? show_member(zone, one, "name") : zone_format(zone, "#%s", show_member(zone, one, "connection")),
             show_member(zone, one, "pid"), show_member(zone, one, "role"),
             show_amount(zone, datum_number_at(one, "calls_per_second")),
             show_amount(zone, datum_number_at(one, "bytes_in_per_second")),
             show_amount(zone, datum_number_at(one, "bytes_out_per_second")),
             show_amount(zone, datum_number_at(one, "backlog")), show_amount(zone, datum_number_at(one, "refused")),
             show_member(zone, one, "method"), show_holds(zone, datum_get(one, "holds"))},
            .style = datum_number_at(one, "backlog") > 0 ? STYLE_BAD : STYLE_PLAIN};
    }
    canvas_grid(canvas, box, columns, rows, count);
}

#include "clients/ctl/top/view.h"

#include "clients/ctl/profile.h"
#include "clients/ctl/top/panels.h"

#include <stdio.h>

enum {
    SIDE_BY_SIDE = 78, // the width from which stages stand beside workers and islands
    GUTTER = 2,
    GRAPH_ROWS = 6,
    STACKED_ISLANDS = 5,
};

#define LOAD_GRAIN 0.005

// From the top. Where there is room, a blank row follows each.
typedef enum {
    PART_HEAD,
    PART_GRAPH,
    PART_STAGES,
    PART_WORKERS,
    PART_ISLANDS,
    PART_WORLDS,
    PART_CLONES,
    PART_CLIENTS,
    PARTS
} Part;

static int least(int a, int b) {
    return a < b ? a : b;
}

static int clamp(int value, int low, int high) {
    return least(value, high) > low ? least(value, high) : low;
}

// With its heading.
static int rows_for(Datum map, const char *key) {
    return 1 + (int)datum_count(datum_get(map, key));
}

typedef struct {
    double figure;
    uint32_t index;
} Ranking;

static int compare_rankings(const void *first, const void *second) {
    const Ranking *a = first, *b = second;
    if (a->figure != b->figure) return a->figure > b->figure ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

// Figures count only in steps of `grain`, so that idle rows do not trade places.
static Datum in_order(const View *view, msgpack_zone *zone, Datum list, const char *key, double grain) {
    uint32_t count = datum_count(list);
    if (view->oldest_first || count == 0) return list;
    Ranking *rankings = zone_allocate(zone, count * sizeof *rankings);
    for (uint32_t i = 0; i < count; i++)
        rankings[i] = (Ranking){(double)(int64_t)(datum_number_at(datum_at(list, i), key) / grain), i};
    qsort(rankings, count, sizeof *rankings, compare_rankings);
    Datum ordered = DATUM_LIST;
    for (uint32_t i = 0; i < count; i++) datum_append(zone, &ordered, datum_at(list, rankings[i].index));
    return ordered;
}

static Datum worlds_in_order(const View *view, msgpack_zone *zone, Datum report) {
    return in_order(view, zone, datum_get(report, "worlds"), "load", LOAD_GRAIN);
}

// Or -1.
static int chosen_row(const View *view, Datum worlds) {
    for (uint32_t i = 0; i < datum_count(worlds); i++)
        if (msgpack_object_equal(datum_get(datum_at(worlds, i), "name"), datum_text(view->world))) return (int)i;
    return -1;
}

void view_move(View *view, msgpack_zone *zone, Datum report, int rows) {
    if (view->page == PAGE_CLIENTS) {
        view->first_client = clamp(view->first_client + rows, 0, rows_for(report, "connections"));
        return;
    }
    Datum worlds = worlds_in_order(view, zone, report);
    if (datum_count(worlds) == 0) return;
    Datum world = datum_at(worlds, (uint32_t)clamp(chosen_row(view, worlds) + rows, 0, (int)datum_count(worlds) - 1));
    snprintf(view->world, sizeof view->world, "%s", datum_as_text(zone, datum_get(world, "name")));
}

static void draw_worlds(View *view, Canvas *canvas, Box box, Datum report) {
    Datum worlds = worlds_in_order(view, canvas->zone, report);
    int chosen = chosen_row(view, worlds), room = box.height > 1 ? box.height - 1 : 1;
    if (chosen >= 0) view->first_world = clamp(view->first_world, chosen - room + 1, chosen);
    view->first_world = clamp(view->first_world, 0, (int)datum_count(worlds) - room);
    panel_worlds(canvas, box, worlds, view->first_world, chosen);
}

static void draw_clients(View *view, Canvas *canvas, Box box, Datum report) {
    Datum clients = in_order(view, canvas->zone, datum_get(report, "connections"), "calls_per_second", 2);
    view->first_client = clamp(view->first_client, 0, (int)datum_count(clients) - (box.height - 1));
    panel_clients(canvas, box, clients, view->page == PAGE_CLIENTS ? view->first_client : 0);
}

// Side by side, the stages' rows are also those of the workers and the islands.
static void wanted_rows(Datum report, int width, int rows[PARTS]) {
    Datum cost = datum_get(report, "cost");
    int stages = rows_for(cost, "stages"), workers = rows_for(cost, "workers");
    int islands = least(rows_for(report, "islands"), 1 + STACKED_ISLANDS);
    bool beside = width >= SIDE_BY_SIDE;
    rows[PART_HEAD] = 2;
    rows[PART_GRAPH] = datum_count(datum_get(cost, "recent")) > 0 ? GRAPH_ROWS : 0;
    rows[PART_STAGES] = beside && workers + 1 + islands > stages ? workers + 1 + islands : stages;
    rows[PART_WORKERS] = beside ? 0 : workers;
    rows[PART_ISLANDS] = beside ? 0 : islands;
    rows[PART_WORLDS] = rows_for(report, "worlds");
    rows[PART_CLONES] = datum_count(datum_get(report, "clones")) > 0 ? rows_for(report, "clones") : 0;
    rows[PART_CLIENTS] = rows_for(report, "connections");
}

int view_height(Datum report, int width) {
    int rows[PARTS], height = 0;
    wanted_rows(report, width, rows);
    for (Part part = 0; part < PARTS; part++) height += rows[part] + 1;
    return height;
}

// Gives out the rows in the order of need: each entry raises a part to so many, if there are enough. Returns whether
// there are also the rows to go between the parts.
static bool share_rows(const int wanted[PARTS], int left, int rows[PARTS]) {
    static const struct {
        Part part;
        int rows;
    } needs[] = {{PART_HEAD, 1},    {PART_HEAD, 2},   {PART_STAGES, 2},  {PART_STAGES, 4},  {PART_WORLDS, 2},
                 {PART_CLIENTS, 2}, {PART_CLONES, 2}, {PART_GRAPH, 1},   {PART_STAGES, 6},  {PART_WORKERS, 3},
                 {PART_ISLANDS, 3}, {PART_WORLDS, 4}, {PART_CLIENTS, 4}, {PART_STAGES, 10}, {PART_GRAPH, 3}};
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++) {
        int more = least(needs[i].rows, wanted[needs[i].part]) - rows[needs[i].part];
        if (more > left) continue;
        rows[needs[i].part] += more;
        left -= more;
    }
    int gaps = -1;
    for (Part part = PART_GRAPH; part < PARTS; part++) gaps += rows[part] > 0;
    bool spaced = left >= gaps;
    if (spaced && gaps > 0) left -= gaps;
    for (int round = left; round > 0; round--)
        for (Part part = 0; part < PARTS && left > 0; part++)
            if (rows[part] > 0 && rows[part] < wanted[part]) rows[part]++, left--;
    return spaced;
}

static void draw_beside(Canvas *canvas, Box box, Datum report) {
    Box right = box;
    box.width = (box.width - GUTTER) / 2;
    right.left += box.width + GUTTER;
    right.width -= box.width + GUTTER;
    panel_stages(canvas, box, report);
    int workers = rows_for(datum_get(report, "cost"), "workers"),
        islands = least(rows_for(report, "islands"), box.height / 2);
    panel_workers(canvas, box_take(&right, box.height < 4 ? workers : least(workers, box.height - islands)), report);
    if (right.height > islands) box_take(&right, 1);
    if (right.height > 1) panel_islands(canvas, right, report);
}

static void draw_all(View *view, Canvas *canvas, Box box, Datum report) {
    int wanted[PARTS], rows[PARTS] = {0};
    wanted_rows(report, box.width, wanted);
    bool spaced = share_rows(wanted, box.height, rows);
    Box boxes[PARTS];
    for (Part part = 0; part < PARTS; part++) {
        boxes[part] = box_take(&box, rows[part]);
        if (spaced && part != PART_HEAD && rows[part] > 0) box_take(&box, 1);
    }
    if (rows[PART_HEAD] > 1) panel_daemon(canvas, box_take(&boxes[PART_HEAD], 1), report);
    panel_world(canvas, boxes[PART_HEAD], report);
    panel_graph(canvas, boxes[PART_GRAPH], report);
    if (box.width >= SIDE_BY_SIDE)
        draw_beside(canvas, boxes[PART_STAGES], report);
    else
        panel_stages(canvas, boxes[PART_STAGES], report);
    panel_workers(canvas, boxes[PART_WORKERS], report);
    panel_islands(canvas, boxes[PART_ISLANDS], report);
    draw_worlds(view, canvas, boxes[PART_WORLDS], report);
    panel_clones(canvas, boxes[PART_CLONES],
                 in_order(view, canvas->zone, datum_get(report, "clones"), "load", LOAD_GRAIN));
    draw_clients(view, canvas, boxes[PART_CLIENTS], report);
}

void view_draw(View *view, Canvas *canvas, Box box, Datum report) {
    if (view->page == PAGE_ALL) {
        draw_all(view, canvas, box, report);
        return;
    }
    panel_daemon(canvas, box_take(&box, 1), report);
    if (view->page == PAGE_WORLDS)
        draw_worlds(view, canvas, box, report);
    else
        draw_clients(view, canvas, box, report);
}

#include "clients/ctl/top/canvas.h"

#include "clients/ctl/table.h"
#include "ipc/text.h"

#include <math.h>
#include <stdio.h>

enum { GAP = 2, NARROWEST_NAME = 14, WIDEST_NAME = 40, NARROWEST_BAR = 5, EIGHTHS = 8 };

Box box_take(Box *box, int rows) {
    Box taken = *box;
    if (rows < taken.height) taken.height = rows;
    if (taken.height < 0) taken.height = 0;
    box->top += taken.height;
    box->height -= taken.height;
    return taken;
}

// Text that is wider is cut between characters, and ends in a tilde.
static const char *fit(msgpack_zone *zone, const char *text, int width) {
    if (table_width(text) <= width) return text;
    size_t size = 0, length = strlen(text);
    for (int used = 0; size < length;) {
        char letter[5] = "";
        size_t step = text_decode(text + size, length - size, &(uint32_t){0});
        memcpy(letter, text + size, step ? step : 1);
        used += table_width(letter);
        if (used >= width) break;
        size += strlen(letter);
    }
    return zone_format(zone, "%.*s~", (int)size, text);
}

void canvas_write(Canvas *canvas, Box *line, Style style, const char *text) {
    if (line->height <= 0 || line->width <= 0) return;
    Stroke *stroke = zone_allocate(canvas->zone, sizeof *stroke);
    *stroke = (Stroke){line->top, line->left, style, fit(canvas->zone, text, line->width), canvas->strokes};
    canvas->strokes = stroke;
    line->left += table_width(stroke->text);
    line->width -= table_width(stroke->text);
}

const char *canvas_bar(const Canvas *canvas, double fraction, int width) {
    static const char *const parts[EIGHTHS + 1] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    char *bar = zone_allocate(canvas->zone, (size_t)width * strlen(parts[EIGHTHS]) + 1), *end = bar;
    for (long left = lround(fmin(fraction, 1) * width * EIGHTHS); left > 0; left -= EIGHTHS)
        end = stpcpy(end, canvas->blocks ? parts[left < EIGHTHS ? left : EIGHTHS] : left >= EIGHTHS / 2 ? "#" : "");
    return bar;
}

const char *canvas_level(const Canvas *canvas, double fraction) {
    static const char *const blocks[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[EIGHTHS + 1] = {" ", "_", "_", ".", ".", ":", ":", "#", "#"};
    return (canvas->blocks ? blocks : letters)[(int)ceil(fmax(0, fmin(fraction, 1)) * EIGHTHS)];
}

typedef struct {
    const GridColumn *columns;
    int count;
    int widths[GRID_MAX_COLUMNS]; // 0 for one that is left out
} Grid;

static int grid_width(const Grid *grid) {
    int width = -GAP;
    for (int i = 0; i < grid->count; i++) width += grid->widths[i] > 0 ? grid->widths[i] + GAP : 0;
    return width;
}

static void drop_columns(Grid *grid, int width) {
    while (grid_width(grid) > width) {
        int least = -1;
        for (int i = 0; i < grid->count; i++)
            if (grid->widths[i] > 0 && (least < 0 || grid->columns[i].rank >= grid->columns[least].rank)) least = i;
        if (least < 0 || grid->columns[least].rank == 0) return;
        grid->widths[least] = 0;
    }
}

static Grid grid_plan(const GridColumn *columns, const GridRow *rows, int count, int width) {
    Grid grid = {.columns = columns};
    int wanted[GRID_MAX_COLUMNS];
    for (; columns[grid.count].heading; grid.count++) {
        int i = grid.count, widest = table_width(columns[i].heading);
        Alignment alignment = columns[i].alignment;
        for (int row = 0; row < count && alignment != ALIGN_BAR; row++)
            if (table_width(rows[row].cells[i]) > widest) widest = table_width(rows[row].cells[i]);
        wanted[i] = alignment == ALIGN_BAR ? width : widest < WIDEST_NAME ? widest : WIDEST_NAME;
        int narrowest = (int)fmax(NARROWEST_NAME, table_width(columns[i].heading));
        grid.widths[i] = alignment == ALIGN_NAME && wanted[i] > narrowest ? narrowest : wanted[i];
        if (alignment == ALIGN_BAR) grid.widths[i] = NARROWEST_BAR;
    }
    drop_columns(&grid, width);
    // The room that is left is dealt out, a column at a time.
    for (int round = 0; round < width; round++)
        for (int i = 0; i < grid.count && grid_width(&grid) < width; i++)
            grid.widths[i] += grid.widths[i] > 0 && grid.widths[i] < wanted[i];
    return grid;
}

// A row is padded to the box's width, for the sake of styles that have a background.
static void grid_write(Canvas *canvas, Box line, const Grid *grid, const GridRow *row) {
    const char *gap = "";
    for (int i = 0; i < grid->count; i++) {
        int width = grid->widths[i];
        if (width == 0) continue;
        bool is_bar = !row->cells[i];
        const char *cell = is_bar ? canvas_bar(canvas, row->bar, width) : fit(canvas->zone, row->cells[i], width);
        int padding = width - table_width(cell), before = grid->columns[i].alignment == ALIGN_RIGHT ? padding : 0;
        canvas_write(canvas, &line, is_bar ? STYLE_GOOD : row->style,
                     zone_format(canvas->zone, "%s%*s%s%*s", gap, before, "", cell, padding - before, ""));
        gap = zone_format(canvas->zone, "%*s", GAP, "");
    }
    canvas_write(canvas, &line, row->style, zone_format(canvas->zone, "%*s", line.width, ""));
}

void canvas_grid(Canvas *canvas, Box box, const GridColumn *columns, const GridRow *rows, int count) {
    if (box.height <= 0 || box.width <= 0) return;
    if (count > box.height - 1) count = box.height - 1;
    Grid grid = grid_plan(columns, rows, count, box.width);
    GridRow heading = {.style = STYLE_HEADING};
    for (int i = 0; i < grid.count; i++) heading.cells[i] = columns[i].heading;
    grid_write(canvas, box_take(&box, 1), &grid, &heading);
    for (int row = 0; row < count; row++) grid_write(canvas, box_take(&box, 1), &grid, &rows[row]);
}

static int compare_places(const void *first, const void *second) {
    const Stroke *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

void canvas_print(const Canvas *canvas) {
    size_t count = 0;
    for (const Stroke *stroke = canvas->strokes; stroke; stroke = stroke->next) count++;
    Stroke *sorted = zone_allocate(canvas->zone, (count + 1) * sizeof *sorted), *end = sorted;
    for (const Stroke *stroke = canvas->strokes; stroke; stroke = stroke->next) *end++ = *stroke;
    qsort(sorted, count, sizeof *sorted, compare_places);
    int row = 0, column = 0;
    for (const Stroke *stroke = sorted; stroke < end; stroke++) {
        int size = (int)strlen(stroke->text);
        while (size > 0 && stroke->text[size - 1] == ' ') size--;
        if (size == 0) continue;
        for (; row < stroke->row; row++, column = 0) putchar('\n');
        const char *text = zone_format(canvas->zone, "%.*s", size, stroke->text);
        printf("%*s%s", stroke->column - column, "", text);
        column = stroke->column + table_width(text);
    }
    putchar('\n');
}

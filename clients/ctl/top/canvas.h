// Text at places, for a screen or for standard output. Nothing is ever put outside the box that it is given.
#pragma once

#include "clients/ctl/datum.h"

typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_HEADING, STYLE_CHOSEN, STYLE_GOOD, STYLE_BAD } Style;

// Its width or its height may be 0 or less, and it then holds nothing.
typedef struct {
    int top, left, height, width;
} Box;

typedef struct Stroke {
    int row, column;
    Style style;
    const char *text;
    struct Stroke *next;
} Stroke;

typedef struct {
    msgpack_zone *zone;
    bool blocks;     // whether the terminal has Unicode's block elements
    Stroke *strokes; // none overlap
} Canvas;

// Cuts up to so many rows off the top of a box, and returns them.
Box box_take(Box *box, int rows);

// Writes text that is safe for a terminal in a box's first row, and takes its columns off the box's left.
void canvas_write(Canvas *canvas, Box *line, Style style, const char *text);

// A bar that fills a fraction, from 0 to 1, of so many columns.
const char *canvas_bar(const Canvas *canvas, double fraction, int width);
// One cell of an upright bar, which fills a fraction of it.
const char *canvas_level(const Canvas *canvas, double fraction);

typedef enum { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_NAME, ALIGN_BAR } Alignment;

typedef struct {
    const char *heading;
    Alignment alignment; // a name gives way, and a bar takes the room that is left
    int rank;            // where there is no room for all, the highest go first
} GridColumn;

enum { GRID_MAX_COLUMNS = 14 };

typedef struct {
    const char *cells[GRID_MAX_COLUMNS];
    double bar; // the fraction for the column of bars
    Style style;
} GridRow;

// A heading, and as many of the rows as fit. The columns end with one that has no heading.
void canvas_grid(Canvas *canvas, Box box, const GridColumn *columns, const GridRow *rows, int count);

void canvas_print(const Canvas *canvas);

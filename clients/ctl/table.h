// Text in aligned columns.
#pragma once

#include "clients/ctl/datum.h"

enum { TABLE_MAX_COLUMNS = 16 };

typedef struct {
    msgpack_zone *zone;
    const char *alignment; // a letter for each column: l or r
    Datum cells;
} Table;

Table table_begin(msgpack_zone *zone, const char *alignment);

// Adds a row, with tabs between its cells. The text must be safe for a terminal.
__attribute__((format(printf, 2, 3))) void table_row(Table *table, const char *format, ...);

// Adds to a row, which is whole when it has a cell for each column. The text is lent.
void table_cell(Table *table, const char *text);

void table_print(const Table *table, int indent);

// The columns that UTF-8 text takes on a terminal.
int table_width(const char *text);

#include "clients/ctl/table.h"

#include "ipc/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

Table table_begin(msgpack_zone *zone, const char *alignment) {
    return (Table){zone, alignment, DATUM_LIST};
}

void table_row(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *rest = zone_allocate(table->zone, size);
    va_start(arguments, format);
    vsnprintf(rest, size, format, arguments);
    va_end(arguments);
    for (size_t column = 0; table->alignment[column]; column++) {
        const char *cell = strsep(&rest, "\t");
        table_cell(table, cell ? cell : "");
    }
}

void table_cell(Table *table, const char *text) {
    datum_append(table->zone, &table->cells, datum_text(text));
}

int table_width(const char *text) {
    int width = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character = 0;
        size_t size = text_decode(text, left, &character);
        int columns = size ? wcwidth((wchar_t)character) : -1;
        width += columns < 0 ? 1 : columns;
        text += size ? size : 1;
        left -= size ? size : 1;
    }
    return width;
}

void table_print(const Table *table, int indent) {
    uint32_t column_count = (uint32_t)strlen(table->alignment);
    int widths[TABLE_MAX_COLUMNS] = {0};
    for (uint32_t i = 0; i < datum_count(table->cells); i++) {
        int width = table_width(datum_at(table->cells, i).via.str.ptr);
        if (width > widths[i % column_count]) widths[i % column_count] = width;
    }
    int owed = indent; // spaces wait for the next cell, so that no line ends in them
    for (uint32_t i = 0; i < datum_count(table->cells); i++) {
        const char *cell = datum_at(table->cells, i).via.str.ptr;
        uint32_t column = i % column_count;
        int padding = widths[column] - table_width(cell), before = table->alignment[column] == 'r' ? padding : 0;
        owed += before;
        if (cell[0]) printf("%*s%s", owed, "", cell);
        owed = (cell[0] ? 0 : owed) + padding - before + 2;
        if (column + 1 < column_count) continue;
        putchar('\n');
        owed = indent;
    }
}

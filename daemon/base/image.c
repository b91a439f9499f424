#include "daemon/base/image.h"

#include "daemon/base/map.h"
#include "daemon/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cells are copied as they lie in memory");

const char *const cell_names[CELL_TYPES] = {"bool", "u8", "u16", "u32", "u64", "f32", "f64", "bytes"};
static const uint8_t cell_sizes[CELL_TYPES] = {1, 1, 2, 4, 8, 4, 8, sizeof(Bytes)};

void *image_allocate(Image *image, size_t count, size_t size) {
    void *block = memory_allocate(count ? count : 1, size);
    array_push(&image->blocks, block);
    return block;
}

void image_free(Image *image) {
    for (uint32_t i = 0; i < image->blocks.count; i++) free(image->blocks.items[i]);
    array_free(&image->blocks);
    array_free(&image->tables);
    array_free(&image->columns);
}

bool image_refuse(Image *image, const TableForm *form, uint32_t row, const char *format, ...) {
    if (!image_is_sound(image)) return false;
    const char *section = form->cache ? "caches" : "state";
    int used = row == NONE ? snprintf(image->fault, sizeof image->fault, "%s.%s: ", section, form->name)
                           : snprintf(image->fault, sizeof image->fault, "%s.%s[%u]: ", section, form->name, row);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(image->fault + used, sizeof image->fault - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

uint64_t image_digest_form(uint64_t hash, const TableForm *form) {
    hash = hash_bytes(hash, form->name, strlen(form->name));
    for (const ColumnForm *column = form->columns; column < form->columns + form->column_count; column++)
        hash =
            hash_bytes(hash + (uint64_t)column->size * CELL_TYPES + column->cell, column->name, strlen(column->name));
    return hash;
}

// Writing

static Bytes bytes_at(const char *member) {
    Bytes bytes;
    memcpy(&bytes, member, sizeof bytes);
    return bytes;
}

static bool is_default(const TableForm *form, const ColumnForm *column, const char *member) {
    if (column->cell == CELL_BYTES) return bytes_at(member).size == 0;
    if (form->defaults) return memcmp(member, (const char *)form->defaults + column->offset, column->size) == 0;
    return member[0] == 0 && memcmp(member, member + 1, column->size - 1) == 0;
}

static void put_column(Image *image, const TableForm *form, const ColumnForm *column, const char *rows,
                       uint32_t count) {
    const char *first = rows + column->offset;
    size_t stride = form->row_size, plain = 0, size = 0;
    while (plain < count && is_default(form, column, first + plain * stride)) plain++;
    if (plain == count && column != form->columns) return;
    bool varies = column->cell == CELL_BYTES;
    for (size_t i = 0; i < count; i++)
        size += varies ? sizeof(uint32_t) + bytes_at(first + i * stride).size : column->size;
    char *next = image_allocate(image, size, 1);
    ImageColumn added = {.cell = column->cell, .data = next, .size = size};
    snprintf(added.name, sizeof added.name, "%s", column->name);
    array_push(&image->columns, added);
    for (size_t i = 0; i < count; i++) {
        Bytes bytes = varies ? bytes_at(first + i * stride) : (Bytes){first + i * stride, column->size};
        if (varies) next = mempcpy(next, &bytes.size, sizeof bytes.size);
        if (bytes.size) next = mempcpy(next, bytes.data, bytes.size);
    }
}

void image_put(Image *image, const TableForm *form, const void *rows, uint32_t count) {
    if (count == 0) return;
    ImageTable table = {.cache = form->cache, .rows = count, .first_column = image->columns.count};
    snprintf(table.name, sizeof table.name, "%s", form->name);
    for (uint32_t i = 0; i < form->column_count; i++) put_column(image, form, &form->columns[i], rows, count);
    table.column_count = image->columns.count - table.first_column;
    array_push(&image->tables, table);
}

// Reading

static const ImageTable *find_table(const Image *image, const TableForm *form) {
    for (uint32_t i = 0; i < image->tables.count; i++) {
        const ImageTable *table = &image->tables.items[i];
        if (table->cache == form->cache && strcmp(table->name, form->name) == 0) return table;
    }
    return NULL;
}

static const ImageColumn *find_column(const Image *image, const ImageTable *table, const ColumnForm *form) {
    for (uint32_t i = table->first_column; i < table->first_column + table->column_count; i++)
        if (strcmp(image->columns.items[i].name, form->name) == 0) return &image->columns.items[i];
    return NULL;
}

static bool fits(const ImageColumn *column, const ColumnForm *form, uint32_t rows) {
    if (column->cell != form->cell) return false;
    if (form->cell != CELL_BYTES) return column->size == (size_t)rows * form->size;
    size_t used = 0;
    for (uint32_t i = 0, size = 0; i < rows; i++, used += sizeof size + size) {
        if (used + sizeof size > column->size) return false;
        memcpy(&size, column->data + used, sizeof size);
    }
    return used == column->size;
}

static bool check_sizes(Image *image, const TableForm *form, const ImageTable *table) {
    if (table->rows > form->most_rows)
        return image_refuse(image, form, NONE, "has %u rows, and may have at most %u", table->rows, form->most_rows);
    for (const ColumnForm *wanted = form->columns; wanted < form->columns + form->column_count; wanted++) {
        const ImageColumn *column = find_column(image, table, wanted);
        if (column ? !fits(column, wanted, table->rows) : wanted == form->columns)
            return image_refuse(image, form, NONE, "`%s` must have %u %s for each of the %u rows", wanted->name,
                                wanted->size / cell_sizes[wanted->cell], cell_names[wanted->cell], table->rows);
    }
    return true;
}

static double number_at(CellType cell, const char *place) {
    union {
        uint64_t whole;
        float single;
        double wide;
    } value = {0};
    if (cell == CELL_BYTES) return bytes_at(place).size;
    if (cell == CELL_F32) {
        memcpy(&value.single, place, sizeof value.single);
        return value.single;
    }
    memcpy(&value, place, cell_sizes[cell]);
    return cell == CELL_F64 ? value.wide : (double)value.whole;
}

static bool check_member(Image *image, const TableForm *form, const ColumnForm *column, uint32_t row,
                         const char *member) {
    // A number that was in range may have been rounded out of it, as 1e-13 is.
    bool rounded = column->cell == CELL_F32;
    double low = rounded ? (float)column->low : column->low, high = rounded ? (float)column->high : column->high;
    double squared = 0;
    for (uint32_t at = 0; at < column->size; at += cell_sizes[column->cell]) {
        double number = number_at(column->cell, member + at);
        if (!(number >= low && number <= high))
            return image_refuse(image, form, row, "%s`%s` must be from %g to %g, not %g",
                                column->cell == CELL_BYTES ? "the size of " : "", column->name, column->low,
                                column->high, number);
        squared += number * number;
    }
    return !column->unit || fabs(squared - 1) < UNIT_TOLERANCE ||
           image_refuse(image, form, row, "`%s` must have a length of 1, not %g", column->name, sqrt(squared));
}

// Without `column`, the rows all have the default, and the first answers for them.
static bool read_column(Image *image, const TableForm *form, const ColumnForm *wanted, const ImageColumn *column,
                        char *rows, uint32_t count) {
    if (!column) return check_member(image, form, wanted, 0, rows + wanted->offset);
    const char *next = column->data;
    for (uint32_t i = 0; i < count; i++) {
        char *member = rows + (size_t)i * form->row_size + wanted->offset;
        if (wanted->cell == CELL_BYTES) {
            Bytes bytes = {.data = next + sizeof bytes.size};
            memcpy(&bytes.size, next, sizeof bytes.size);
            memcpy(member, &bytes, sizeof bytes);
            next += sizeof bytes.size + bytes.size;
        } else {
            memcpy(member, next, wanted->size);
            next += wanted->size;
        }
        if (!check_member(image, form, wanted, i, member)) return false;
    }
    return true;
}

void *image_get(Image *image, const TableForm *form, uint32_t *count) {
    const ImageTable *table = find_table(image, form);
    bool wanted = table && table->rows > 0 && image_is_sound(image) && check_sizes(image, form, table);
    *count = wanted ? table->rows : 0;
    char *rows = image_allocate(image, *count, form->row_size);
    for (size_t i = 0; form->defaults && i < *count; i++)
        memcpy(rows + i * form->row_size, form->defaults, form->row_size);
    for (uint32_t i = 0; *count > 0 && i < form->column_count; i++) {
        const ColumnForm *column = &form->columns[i];
        if (!read_column(image, form, column, find_column(image, table, column), rows, *count)) *count = 0;
    }
    return rows;
}

void *image_get_exactly(Image *image, const TableForm *form, uint32_t count) {
    uint32_t found = 0;
    void *rows = image_get(image, form, &found);
    if (found != count) image_refuse(image, form, NONE, "must have %u rows, not %u", count, found);
    return image_is_sound(image) ? rows : NULL;
}

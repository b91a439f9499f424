// Tables as compact bytes, for states and exported rigs. Both ends know their forms and their order, so nothing is
// named. Each has its count of rows, a bit for each column, and the columns that are not all zeros.
#pragma once

#include "daemon/base/image.h"
#include "schemas/schema.h"

typedef enum { TABLES_STATE = 1, TABLES_EXPORT } TablesKind;

typedef struct {
    Image image;           // it has the first fault, and the rows that have been read
    msgpack_sbuffer bytes; // that have been put, or are to be read
    size_t next;
} Tables;

Tables tables_begin(TablesKind kind, uint32_t rig_type);
// `rows` are at most 65,535, and the form has at most 64 columns.
void tables_put(Tables *tables, const TableForm *form, const void *rows, uint32_t count);

// Takes any bytes at all, as `bin` or base64. Free the tables in any case.
bool tables_open(Tables *tables, const msgpack_object *packed, Refusal *refusal);
// Starts to read at the beginning, which must say that they are of this kind.
void tables_rewind(Tables *tables, TablesKind kind, uint32_t rig_type);
// Returns rows that last as long as the tables, with every cell in its range. After a fault there are none.
const void *tables_get(Tables *tables, const TableForm *form, uint32_t *count);
// For a table of one row. After a fault it gives zeros.
void tables_get_row(Tables *tables, const TableForm *form, void *row);
// Notes a fault, unless there is one.
void tables_require(Tables *tables, bool condition, const char *fault);
// Refuses tables that have a fault, or have not been read to their end.
bool tables_check(Tables *tables, Refusal *refusal);

// As `bin`, or nil for zeroed tables.
void put_tables(msgpack_packer *out, const char *key, const Tables *tables);
void tables_free(Tables *tables);

// A form with only the columns before the one that is named, or only those from there on.
TableForm columns_before(const TableForm *form, const char *name);
TableForm columns_from(const TableForm *form, const char *name);

// Answers with a page of rows as a column for each quantity: a list, or a packed `bin`.
#pragma once

#include "daemon/service/command.h"

typedef enum {
    COLUMN_ID,
    COLUMN_FLAG,
    COLUMN_SIGN,
    COLUMN_FLOAT,
    COLUMN_VECTOR,
    COLUMN_POSITION,
    COLUMN_ROTATION,
    COLUMN_INDEX
} ColumnType;

typedef struct {
    ColumnType type;
    uint32_t offset; // in a row
} Column;

typedef struct {
    const void *rows;
    uint32_t count, row_size;
    uint32_t next; // 0 on the last page
} RowPage;

// `columns` has one for each choice of `names`. `wanted` is the list of those that the caller asked for, if it did.
void columns_pack(const Call *call, RowPage page, const SchemaType *names, const Column *columns, const Value *wanted,
                  bool packed);

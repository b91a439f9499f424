// An image is state apart from its layout in memory: named tables of named columns, as a snapshot file holds them.
//
// A form says where a table's columns are in a struct, and what they may hold. It serves both directions. A column is
// left out if all of it is the default, so a form's names, cells and defaults must never change.
#pragma once

#include "daemon/base/array.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef enum { CELL_BOOL, CELL_U8, CELL_U16, CELL_U32, CELL_U64, CELL_F32, CELL_F64, CELL_BYTES, CELL_TYPES } CellType;

// Such as "f32".
extern const char *const cell_names[CELL_TYPES];

// The member for a CELL_BYTES. It is lent, and has no alignment. In a column, each is a 32-bit size and the bytes.
typedef struct {
    const void *data;
    uint32_t size;
} Bytes;

typedef struct {
    const char *name;
    uint32_t offset, size; // of a member, which may be several cells
    CellType cell;
    double low, high; // for each number, or for the size of bytes
    bool unit;        // its floats are a vector of length 1
} ColumnForm;

// How far from 1 the squared length of a unit vector may be.
#define UNIT_TOLERANCE 0.01

#define COLUMN(Row, title, member, type, ...)                                                                          \
    { title, offsetof(Row, member), sizeof(((Row *)0)->member), CELL_##type, __VA_ARGS__ }
#define RANGE(least, most) .low = (least), .high = (most)
#define WITHIN(reach) RANGE(-(reach), reach)
#define ANY_NUMBER WITHIN(INFINITY)
#define ANY_FINITE WITHIN(FLT_MAX)
#define ANY_FLAG RANGE(0, 1)
#define ANY_ID RANGE(0, 0x1p53 - 1)
#define UNIT_LENGTH WITHIN(2), .unit = true

typedef struct {
    const char *name;
    const ColumnForm *columns; // the first is never left out
    uint32_t column_count, row_size, most_rows;
    const void *defaults; // a row; NULL for zeros
    bool cache;           // only the engine that wrote it can use it, and any can do without
} TableForm;

#define TABLE(Row, title, forms, most)                                                                                 \
    .name = (title), .columns = (forms), .column_count = COUNT_OF(forms), .row_size = sizeof(Row), .most_rows = (most)

enum { IMAGE_NAME_ROOM = 48 };

typedef struct {
    char name[IMAGE_NAME_ROOM];
    CellType cell;
    const char *data; // little-endian, row after row
    size_t size;
} ImageColumn;

typedef struct {
    char name[IMAGE_NAME_ROOM];
    bool cache;
    uint32_t rows, first_column, column_count;
} ImageTable;

// A zeroed Image is empty.
typedef struct {
    Array(ImageTable) tables;
    Array(ImageColumn) columns;
    Array(void *) blocks; // that it owns
    char fault[256];      // the first thing that was found wrong with it, or empty
} Image;

// Zeroed memory that lasts as long as the image.
void *image_allocate(Image *image, size_t count, size_t size);
void image_free(Image *image);

void image_put(Image *image, const TableForm *form, const void *rows, uint32_t count);
// The same for an Array, which it frees.
#define image_put_array(image, form, array) (image_put(image, form, (array)->items, (array)->count), array_free(array))

// Returns rows that last as long as the image, with every cell in its range. There are none if it lacks the table, or
// has a fault.
void *image_get(Image *image, const TableForm *form, uint32_t *count);
// For a table that must have just so many rows. Returns NULL if the image has a fault.
void *image_get_exactly(Image *image, const TableForm *form, uint32_t count);

static inline bool image_is_sound(const Image *image) {
    return image->fault[0] == 0;
}

// Notes a fault, unless it has one, and returns false. `row` may be NONE.
__attribute__((format(printf, 4, 5))) bool image_refuse(Image *image, const TableForm *form, uint32_t row,
                                                        const char *format, ...);

// Folds all that decides how a table is stored into a running hash.
uint64_t image_digest_form(uint64_t hash, const TableForm *form);

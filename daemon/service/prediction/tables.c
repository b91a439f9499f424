#include "daemon/service/prediction/tables.h"

#include "daemon/base/memory.h"
#include "schemas/pack.h"
#include "schemas/packed.h"
#include "schemas/params_prediction.h"

#include <stdio.h>
#include <string.h>

// One more with each change to a form that states or exported rigs have.
enum { TABLES_FORMAT = 1 };

static size_t mask_size(const TableForm *form) {
    return (form->column_count + 7) / 8;
}

// Writing

static void put_bytes(Tables *tables, const void *bytes, size_t size) {
    if (size > 0 && msgpack_sbuffer_write(&tables->bytes, bytes, size) != 0) memory_run_out(1, size);
}

Tables tables_begin(TablesKind kind, uint32_t rig_type) {
    Tables tables = {0};
    put_bytes(&tables, (uint8_t[]){TABLES_FORMAT, (uint8_t)kind, (uint8_t)rig_type}, 3);
    return tables;
}

void tables_put(Tables *tables, const TableForm *form, const void *rows, uint32_t count) {
    put_bytes(tables, &(uint16_t){(uint16_t)count}, sizeof(uint16_t));
    if (count == 0) return;
    Image *image = &tables->image;
    image->tables.count = image->columns.count = 0;
    image_put(image, form, rows, count);
    uint64_t mask = 0;
    for (uint32_t i = 0, kept = 0; i < form->column_count && kept < image->columns.count; i++) {
        if (strcmp(form->columns[i].name, image->columns.items[kept].name) != 0) continue;
        mask |= UINT64_C(1) << i;
        kept++;
    }
    put_bytes(tables, &mask, mask_size(form));
    for (uint32_t i = 0; i < image->columns.count; i++)
        put_bytes(tables, image->columns.items[i].data, image->columns.items[i].size);
}

void put_tables(msgpack_packer *out, const char *key, const Tables *tables) {
    pack_string(out, key);
    if (tables->bytes.size > 0)
        msgpack_pack_bin_with_body(out, tables->bytes.data, tables->bytes.size);
    else
        msgpack_pack_nil(out);
}

// Reading

void tables_require(Tables *tables, bool condition, const char *fault) {
    if (!condition && image_is_sound(&tables->image))
        snprintf(tables->image.fault, sizeof tables->image.fault, "%s", fault);
}

// Returns NULL after a fault.
static const char *take(Tables *tables, size_t size) {
    tables_require(tables, size <= tables->bytes.size - tables->next, "it ends too soon");
    if (!image_is_sound(&tables->image)) return NULL;
    tables->next += size;
    return tables->bytes.data + tables->next - size;
}

static uint64_t take_number(Tables *tables, size_t size) {
    uint64_t number = 0;
    const char *bytes = take(tables, size);
    if (bytes) memcpy(&number, bytes, size);
    return number;
}

bool tables_open(Tables *tables, const msgpack_object *packed, Refusal *refusal) {
    size_t size = packed_count(&schema_rig_bytes, packed);
    *tables = (Tables){.bytes = {size, memory_resize(NULL, size + 1, 1), size + 1}};
    return packed_read(&schema_rig_bytes, packed, tables->bytes.data, refusal);
}

void tables_rewind(Tables *tables, TablesKind kind, uint32_t rig_type) {
    tables->next = 0;
    tables_require(tables, take_number(tables, 1) == TABLES_FORMAT, "it is not in this version's format");
    tables_require(tables, take_number(tables, 1) == kind,
                   kind == TABLES_STATE ? "it is not what `state` gives" : "it is not what `export` gives");
    tables_require(tables, take_number(tables, 1) == rig_type, "it is of another type of rig");
}

static void take_column(Tables *tables, const ColumnForm *form, uint32_t rows) {
    size_t start = tables->next;
    for (uint32_t i = 0; i < rows; i++)
        take(tables, form->cell == CELL_BYTES ? take_number(tables, sizeof(uint32_t)) : form->size);
    ImageColumn column = {.cell = form->cell, .data = tables->bytes.data + start, .size = tables->next - start};
    snprintf(column.name, sizeof column.name, "%s", form->name);
    array_push(&tables->image.columns, column);
}

const void *tables_get(Tables *tables, const TableForm *form, uint32_t *count) {
    Image *image = &tables->image;
    image->tables.count = image->columns.count = 0;
    ImageTable table = {.rows = (uint32_t)take_number(tables, sizeof(uint16_t))};
    snprintf(table.name, sizeof table.name, "%s", form->name);
    uint64_t mask = table.rows > 0 ? take_number(tables, mask_size(form)) : 0;
    for (uint32_t i = 0; i < form->column_count; i++)
        if (mask >> i & 1) take_column(tables, &form->columns[i], table.rows);
    table.column_count = image->columns.count;
    array_push(&image->tables, table);
    return image_get(image, form, count);
}

void tables_get_row(Tables *tables, const TableForm *form, void *row) {
    TableForm single = *form;
    single.most_rows = 1;
    uint32_t count = 0;
    const void *rows = tables_get(tables, &single, &count);
    tables_require(tables, count == 1, "a table is missing");
    if (count == 1)
        memcpy(row, rows, form->row_size);
    else
        memset(row, 0, form->row_size);
}

bool tables_check(Tables *tables, Refusal *refusal) {
    tables_require(tables, tables->next == tables->bytes.size, "it goes on past its end");
    return image_is_sound(&tables->image) || refuse(refusal, REFUSED_INVALID, NULL, "%s", tables->image.fault);
}

void tables_free(Tables *tables) {
    image_free(&tables->image);
    msgpack_sbuffer_destroy(&tables->bytes);
}

// Forms

TableForm columns_before(const TableForm *form, const char *name) {
    TableForm part = *form;
    for (part.column_count = 0; strcmp(form->columns[part.column_count].name, name) != 0;) part.column_count++;
    return part;
}

TableForm columns_from(const TableForm *form, const char *name) {
    TableForm part = *form;
    uint32_t skipped = columns_before(form, name).column_count;
    part.columns += skipped;
    part.column_count -= skipped;
    return part;
}

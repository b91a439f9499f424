#include "schemas/explain.h"
#include "schemas/pack.h"

static const char *const kind_names[] = {
    "boolean", "integer",   "number",    "name",     "text",   "choice", "reference",
    "vector",  "direction", "rotation",  "interval", "pair",   "points", "indices",
    "floats",  "bytes",     "user_data", "any",      "record", "list",   "table",
};
_Static_assert(sizeof kind_names / sizeof *kind_names == KIND_TABLE + 1, "every kind has a name");

static void put_default(msgpack_packer *out, const SchemaType *type, const Value *value) {
    switch (type->kind) {
    case KIND_BOOLEAN: put_flag(out, "default", value->flag); break;
    case KIND_INTEGER: put_integer(out, "default", value->integer); break;
    case KIND_NUMBER: put_number(out, "default", value->number); break;
    case KIND_CHOICE: put_string(out, "default", type->choices[value->integer]); break;
    case KIND_PAIR: put_numbers(out, "default", value->numbers, 2); break;
    case KIND_VECTOR: put_numbers(out, "default", value->numbers, 3); break;
    case KIND_ROTATION: put_numbers(out, "default", value->numbers, 4); break;
    default: put_text(out, "default", value->text); break;
    }
}

static void put_choices(msgpack_packer *out, const char *key, const char *const *choices, uint32_t mask) {
    uint32_t count = 0;
    for (uint32_t i = 0; choices[i]; i++) count += mask >> i & 1;
    put_list(out, key, count);
    for (uint32_t i = 0; choices[i]; i++)
        if (mask >> i & 1) pack_string(out, choices[i]);
}

static void pack_type(msgpack_packer *out, const SchemaType *type, uint32_t more_entries);

static void pack_field(msgpack_packer *out, const SchemaType *record, const SchemaField *field) {
    bool has_default = field->fallback && !record->partial;
    pack_text(out, field->name);
    pack_type(out, field->type, 2 + has_default + (field->variants != 0));
    put_string(out, "doc", field->doc);
    put_flag(out, "required", field->required);
    if (has_default) put_default(out, field->type, field->fallback);
    if (field->variants) put_choices(out, "only_for", record->fields[0].type->choices, field->variants);
}

static void put_fields(msgpack_packer *out, const char *key, const SchemaType *record, uint32_t extras) {
    put_map(out, key, record->field_count + extras);
    for (uint32_t i = 0; i < record->field_count; i++) pack_field(out, record, &record->fields[i]);
    for (uint32_t i = 0; i < extras; i++)
        pack_field(out, &(SchemaType){.fields = schema_extra_fields[i]}, schema_extra_fields[i]);
}

// Begins a map that the caller ends with `more_entries` of its own.
static void pack_type(msgpack_packer *out, const SchemaType *type, uint32_t more_entries) {
    bool ranged = type->low != 0 || type->high != 0, spelled_out = type->kind == KIND_RECORD && !type->name;
    msgpack_pack_map(out, 1 + more_entries + 2 * ranged + spelled_out + (type->unit != NULL) + (type->choices != NULL) +
                              (type->item != NULL) + (type->most != 0) + type->or_name + type->or_number +
                              type->or_free + type->or_nil + 2 * (type->cell != NULL));
    put_string(out, "type", type->name ? type->name : kind_names[type->kind]);
    if (ranged) put_number(out, "min", type->low);
    if (ranged) put_number(out, "max", type->high);
    if (spelled_out) put_fields(out, "fields", type, 0);
    if (type->unit) put_string(out, "unit", type->unit);
    if (type->choices) put_choices(out, "choices", type->choices, UINT32_MAX);
    if (type->item) pack_string(out, "item");
    if (type->item) pack_type(out, type->item, 0);
    if (type->most) put_integer(out, "max_items", type->most);
    if (type->cell) put_string(out, "cell", type->cell);
    if (type->cell) put_integer(out, "width", type->width);
    if (type->or_name) put_flag(out, "or_name", true);
    if (type->or_number) put_flag(out, "or_number", true);
    if (type->or_free) put_choices(out, "or_words", (const char *const[]){"free", "locked", NULL}, UINT32_MAX);
    if (type->or_nil) put_flag(out, "or_nil", true);
}

static void put_method(msgpack_packer *out, const SchemaMethod *method) {
    put_map(out, method->name.data, 6);
    put_string(out, "summary", method->summary);
    put_string(out, "details", method->details);
    put_string(out, "access", access_name(method->access));
    put_flag(out, "batchable", !method->alone);
    put_fields(out, "params", method->params, method_extra_fields(method));
    pack_string(out, "result");
    if (method->result)
        pack_type(out, method->result, 0);
    else
        msgpack_pack_nil(out);
}

void schema_pack_api(msgpack_packer *out) {
    uint32_t method_count = schema_method_count(), type_count = 0;
    while (schema_named_types[type_count]) type_count++;
    msgpack_pack_map(out, 4);
    put_integer(out, "protocol", PROTOCOL_VERSION);
    put_string(out, "version", ATOLL_VERSION);
    put_map(out, "methods", method_count);
    for (uint32_t i = 0; i < method_count; i++) put_method(out, schema_method(i));
    put_map(out, "types", type_count);
    for (uint32_t i = 0; i < type_count; i++) {
        put_map(out, schema_named_types[i]->name, 2);
        put_string(out, "doc", schema_named_types[i]->doc);
        put_fields(out, "fields", schema_named_types[i], 0);
    }
}

#include "clients/ctl/show.h"

#include "clients/ctl/table.h"
#include "ipc/json.h"
#include "ipc/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Below this, a number that is shown is taken for the noise of rounding.
static const double NEGLIGIBLE = 5e-7;

static const char *format_number(msgpack_zone *zone, double number) {
    if (fabs(number) < NEGLIGIBLE) return "0";
    if (fabs(number) < 1e-3 || !(fabs(number) < 1e15)) return zone_format(zone, "%.2g", number);
    char *text = zone_format(zone, "%.4f", number), *end = strchr(text, '\0');
    while (end[-1] == '0') *--end = '\0';
    if (end[-1] == '.') end[-1] = '\0';
    return text;
}

static const char *format_json(msgpack_zone *zone, Datum value) {
    char *text = json_from_msgpack(&value, JSON_STYLE_LINE);
    const char *copy = zone_format(zone, "%s", text ? text : "?");
    free(text);
    return copy;
}

static const char *format_list(msgpack_zone *zone, Datum list) {
    enum { MAX_ITEMS = 64 };
    if (datum_count(list) == 0 || datum_count(list) > MAX_ITEMS) return format_json(zone, list);
    const char *text = show_value(zone, datum_at(list, 0));
    for (uint32_t i = 1; i < datum_count(list); i++) {
        Datum item = datum_at(list, i);
        bool needs_comma = item.type == MSGPACK_OBJECT_ARRAY || item.type == MSGPACK_OBJECT_STR;
        text = zone_format(zone, "%s%s %s", text, needs_comma ? "," : "", show_value(zone, item));
    }
    return text;
}

const char *show_value(msgpack_zone *zone, Datum value) {
    switch (value.type) {
    case MSGPACK_OBJECT_NIL: return "-";
    case MSGPACK_OBJECT_BOOLEAN: return value.via.boolean ? "yes" : "no";
    case MSGPACK_OBJECT_POSITIVE_INTEGER: return zone_format(zone, "%" PRIu64, value.via.u64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return format_number(zone, value.via.f64);
    case MSGPACK_OBJECT_ARRAY: return format_list(zone, value);
    case MSGPACK_OBJECT_STR: {
        size_t room = 6 * (size_t)value.via.str.size + 8;
        return text_escape(value.via.str.ptr, value.via.str.size, zone_allocate(zone, room), room);
    }
    default: return format_json(zone, value);
    }
}

const char *show_member(msgpack_zone *zone, Datum map, const char *key) {
    return show_value(zone, datum_get(map, key));
}

double show_fixed(double number) {
    return fabs(number) < 0.0005 ? 0 : number;
}

const char *show_count(msgpack_zone *zone, uint64_t count, const char *one, const char *many) {
    return zone_format(zone, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

void show_json(Session *session, Datum value) {
    char *text = json_from_msgpack(&value, JSON_STYLE_INDENTED);
    if (!text) session_fail(session, "io", NULL, "out of memory");
    puts(text);
    free(text);
}

static void show_records(msgpack_zone *zone, const SchemaType *record, Datum list) {
    uint32_t count = record->field_count < TABLE_MAX_COLUMNS ? record->field_count : TABLE_MAX_COLUMNS;
    Table table = table_begin(zone, memset(zone_allocate(zone, count + 1), 'l', count));
    char *heading = "";
    for (uint32_t i = 0; i < count; i++) heading = zone_format(zone, "%s%s\t", heading, record->fields[i].name.data);
    for (char *letter = heading; *letter; letter++) *letter = (char)toupper(*letter);
    table_row(&table, "%s", heading);
    for (uint32_t item = 0; item < datum_count(list); item++) {
        const char *row = "";
        for (uint32_t i = 0; i < count; i++)
            row =
                zone_format(zone, "%s%s\t", row, show_member(zone, datum_at(list, item), record->fields[i].name.data));
        table_row(&table, "%s", row);
    }
    table_print(&table, 2);
}

static bool is_list_of_records(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind == KIND_RECORD;
}

void show_result(Session *session, const char *method, Datum result) {
    msgpack_zone *zone = session->zone;
    Refusal unused;
    const SchemaType *record = schema_find_method(text_of(method), &unused)->result;
    Table table = table_begin(zone, "ll");
    for (const SchemaField *field = record->fields; field < record->fields + record->field_count; field++) {
        Datum value = datum_get(result, field->name.data);
        if (datum_is_nil(value) || is_list_of_records(field->type)) continue;
        const char *unit = field->type->item ? field->type->item->unit : field->type->unit;
        const char *text = field->type->kind == KIND_USER_DATA ? format_json(zone, value) : show_value(zone, value);
        table_row(&table, "%s\t%s%s%s", field->name.data, text, unit ? " " : "", unit ? unit : "");
    }
    table_print(&table, 0);
    for (const SchemaField *field = record->fields; field < record->fields + record->field_count; field++) {
        Datum value = datum_get(result, field->name.data);
        if (!is_list_of_records(field->type) || datum_count(value) == 0) continue;
        puts(field->name.data);
        show_records(zone, field->type->item, value);
    }
}

// A sentence has no use for a solver's last digits.
static Datum rounded(msgpack_zone *zone, Datum value) {
    if (datum_count(value) != 3 || datum_at(value, 0).type != MSGPACK_OBJECT_FLOAT32) return value;
    double numbers[3];
    for (uint32_t i = 0; i < 3; i++) numbers[i] = round(datum_as_number(datum_at(value, i)) * 1000) / 1000;
    return datum_numbers(zone, numbers, 3);
}

void show_sentence(Session *session, const char *template, const Datum *maps, int map_count) {
    char *rest = zone_format(session->zone, "%s", template);
    while (fputs(strsep(&rest, "{"), stdout), rest) {
        char *choices = strsep(&rest, "}");
        const char *key = strsep(&choices, "?"), *if_true = strsep(&choices, "|");
        Datum value = DATUM_NIL;
        for (int i = 0; i < map_count && datum_is_nil(value); i++) value = datum_get(maps[i], key);
        fputs(!choices               ? show_value(session->zone, rounded(session->zone, value))
              : datum_is_true(value) ? if_true
                                     : choices,
              stdout);
    }
    putchar('\n');
}

#include "clients/ctl/show.h"

#include "clients/ctl/table.h"
#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/text.h"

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

static bool is_fraction(Datum value) {
    return value.type == MSGPACK_OBJECT_FLOAT32 || value.type == MSGPACK_OBJECT_FLOAT64;
}

// A vector's number is taken for zero where its largest dwarfs it, and 4 decimals would not show it.
static Datum item_without_noise(Datum list, uint32_t index) {
    Datum item = datum_at(list, index);
    if (!is_fraction(item) || fabs(item.via.f64) >= 5e-5) return item;
    for (uint32_t i = 0; i < datum_count(list); i++)
        if (fabs(datum_as_number(datum_at(list, i))) > 1e3 * fabs(item.via.f64)) return datum_number(0);
    return item;
}

static const char *format_list(msgpack_zone *zone, Datum list) {
    enum { MAX_ITEMS = 256 };
    if (datum_count(list) == 0) return "none";
    if (datum_count(list) > MAX_ITEMS) return format_json(zone, list);
    const char *text = show_value(zone, item_without_noise(list, 0));
    for (uint32_t i = 1; i < datum_count(list); i++) {
        Datum item = item_without_noise(list, i);
        bool needs_comma = item.type == MSGPACK_OBJECT_ARRAY || item.type == MSGPACK_OBJECT_STR;
        text = zone_format(zone, "%s%s %s", text, needs_comma ? "," : "", show_value(zone, item));
    }
    return text;
}

static const char *format_map(msgpack_zone *zone, Datum map) {
    const char *text = "";
    for (uint32_t i = 0; i < map.via.map.size; i++) {
        const msgpack_object_kv *entry = &map.via.map.ptr[i];
        if (datum_is_nil(entry->val)) continue;
        text = zone_format(zone, "%s%s%s %s", text, text[0] ? ", " : "", show_value(zone, entry->key),
                           show_value(zone, entry->val));
    }
    return text;
}

const char *show_record(msgpack_zone *zone, Datum value) {
    return value.type == MSGPACK_OBJECT_MAP ? format_map(zone, value) : show_value(zone, value);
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

double show_tenths(double number) {
    return fabs(number) < 0.05 ? 0 : number;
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

static bool is_list_of_records(const SchemaType *type) {
    return type->kind == KIND_LIST && type->item->kind == KIND_RECORD;
}

void show_result(Session *session, const char *method, Datum result) {
    Refusal unused;
    show_fields(session, schema_find_method(text_of(method), &unused)->result, result);
}

void show_fields(Session *session, const SchemaType *record, Datum result) {
    msgpack_zone *zone = session->zone;
    Table table = table_begin(zone, "ll");
    for (const SchemaField *field = record->fields; field < record->fields + record->field_count; field++) {
        Datum value = datum_get(result, field->name.data);
        bool empty = value.type == MSGPACK_OBJECT_ARRAY && datum_count(value) == 0;
        if (datum_is_nil(value) || is_list_of_records(field->type) || (empty && field->type->kind == KIND_LIST))
            continue;
        const char *unit = field->type->item ? field->type->item->unit : field->type->unit;
        const char *text = field->type->kind == KIND_USER_DATA ? format_json(zone, value)
                           : field->type->kind == KIND_RECORD  ? show_record(zone, value)
                                                               : show_value(zone, value);
        table_row(&table, "%s\t%s%s%s", field->name.data, text, unit ? " " : "", unit ? unit : "");
    }
    table_print(&table, 0);
}

const char *show_rounded(msgpack_zone *zone, Datum value) {
    if (value.type == MSGPACK_OBJECT_FLOAT32 && fabs(value.via.f64) >= 1)
        value.via.f64 = round(value.via.f64 * 1000) / 1000;
    if (datum_count(value) != 3 || !is_fraction(datum_at(value, 0))) return show_value(zone, value);
    double numbers[3];
    for (uint32_t i = 0; i < 3; i++) numbers[i] = round(datum_as_number(datum_at(value, i)) * 1000) / 1000;
    return show_value(zone, datum_numbers(zone, numbers, 3));
}

void show_sentence(Session *session, const char *template, const Datum *maps, int map_count) {
    char *rest = zone_format(session->zone, "%s", template);
    while (fputs(strsep(&rest, "{"), stdout), rest) {
        char *choices = strsep(&rest, "}");
        const char *key = strsep(&choices, "?"), *if_true = strsep(&choices, "|");
        Datum value = DATUM_NIL;
        for (int i = 0; i < map_count && datum_is_nil(value); i++) value = datum_get(maps[i], key);
        fputs(!choices ? show_rounded(session->zone, value) : datum_is_true(value) ? if_true : choices, stdout);
    }
    putchar('\n');
}

const char *show_body(msgpack_zone *zone, Datum name, Datum id) {
    return show_value(zone, datum_is_nil(name) ? id : name);
}

// A number, or each of a vector's, to 3 decimals, so that a column of them lines up.
static const char *show_measure(msgpack_zone *zone, Datum value) {
    if (datum_is_nil(value)) return "-";
    if (datum_count(value) == 0) return zone_format(zone, "%.3f", show_fixed(datum_as_number(value)));
    const char *text = show_measure(zone, datum_at(value, 0));
    for (uint32_t i = 1; i < datum_count(value); i++)
        text = zone_format(zone, "%s %6s", text, show_measure(zone, datum_at(value, i)));
    return text;
}

static const char *show_cell(msgpack_zone *zone, Datum map, const Column *column) {
    Datum value = datum_get(map, column->key);
    if (datum_is_nil(value) && column->or_key) value = datum_get(map, column->or_key);
    return column->alignment == 'm' ? show_measure(zone, value) : show_value(zone, value);
}

bool show_rows(msgpack_zone *zone, Datum list, const Column *columns) {
    if (datum_count(list) == 0) return false;
    char alignment[TABLE_MAX_COLUMNS + 1] = "";
    for (size_t i = 0; columns[i].heading; i++) alignment[i] = columns[i].alignment == 'l' ? 'l' : 'r';
    Table table = table_begin(zone, alignment);
    for (const Column *column = columns; column->heading; column++) table_cell(&table, column->heading);
    for (uint32_t i = 0; i < datum_count(list); i++) {
        for (const Column *column = columns; column->heading; column++)
            table_cell(&table, show_cell(zone, datum_at(list, i), column));
    }
    table_print(&table, 0);
    return true;
}

void show_remainder(uint64_t count, Datum list) {
    if (count > datum_count(list)) printf("And %" PRIu64 " more.\n", count - datum_count(list));
}

Datum show_pick(Session *session, Datum report, Datum name) {
    if (datum_is_nil(name)) return report;
    char *field = zone_format(session->zone, "%s", datum_as_text(session->zone, name));
    for (char *letter = field; (letter = strchr(letter, '-'));) *letter = '_'; // as its flag is spelled
    Nearest nearest = nearest_begin(text_of(field));
    for (uint32_t i = 0; i < object_count(&report); i++) {
        const msgpack_object_kv *entry = &report.via.map.ptr[i];
        if (message_equals(&entry->key, field)) return entry->val;
        nearest_offer(&nearest, object_text(&entry->key));
    }
    session_fail(session, WRONG_USAGE, "Without a field, it shows them all.", "no field \"%s\"%s", field,
                 nearest_suggestion(&nearest).string);
}

bool show_picked(Session *session, Datum arguments, Datum result) {
    bool picked = !datum_is_nil(datum_get(arguments, "field"));
    if (picked) puts(show_value(session->zone, result));
    return picked;
}

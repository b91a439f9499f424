// Listing, adding and changing a body's colliders.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "schemas/params.h"

#include <inttypes.h>
#include <stdio.h>

Datum colliders_run(Session *session, Datum arguments) {
    return datum_pair(session->zone, "colliders", datum_get(session_call(session, "body.get", arguments), "colliders"));
}

static const char *describe_shape(Session *session, Datum collider) {
    msgpack_zone *zone = session->zone;
    const char *type = show_member(zone, collider, "shape_type");
    Datum shape, params = datum_pair(zone, "shape", datum_get(collider, "shape"));
    datum_put(zone, &params, "packed", datum_flag(true));
    if (!session_try(session, "shape.get", params, &shape)) return type;
    double size[3];
    shape_measure(shape, size);
    return zone_format(zone, "%s %.4g x %.4g x %.4g", type, size[0], size[1], size[2]);
}

static const char *describe_surfaces(msgpack_zone *zone, Datum collider) {
    enum { MAX_SHOWN = 4 };
    Datum surfaces = datum_get(collider, "surfaces");
    uint32_t count = datum_count(surfaces);
    if (count <= MAX_SHOWN) return show_member(zone, collider, count ? "surfaces" : "surface");
    surfaces.via.array.size = MAX_SHOWN - 1;
    return zone_format(zone, "%s and %u more", show_value(zone, surfaces), count - datum_count(surfaces));
}

static bool is_usual(const SchemaField *field, Datum value) {
    const Value *usual = field->fallback ? field->fallback : &(const Value){.numbers = {0}};
    switch (field->type->kind) {
    case KIND_BOOLEAN: return datum_is_true(value) == usual->flag;
    case KIND_INTEGER: return datum_as_integer(value) == usual->integer;
    case KIND_NUMBER: return datum_as_number(value) == usual->number;
    case KIND_NAME: return text_equal(object_text(&value), usual->text);
    case KIND_LIST: return datum_count(value) == field->type->most;
    default:
        for (uint32_t i = 0; i < datum_count(value); i++)
            if (datum_as_number(datum_at(value, i)) != usual->numbers[i]) return false;
        return true;
    }
}

// The fields that have no column, and are not at their defaults.
static const char *describe_rest(msgpack_zone *zone, Datum collider) {
    static const char *const columns[] = {"shape", "position", "surface", "surfaces", "layer"};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) datum_put(zone, &collider, columns[i], DATUM_NIL);
    const char *text = "";
    for (uint32_t i = 0; i < schema_collider.field_count; i++) {
        const SchemaField *field = &schema_collider.fields[i];
        Datum value = datum_get(collider, field->name.data);
        if (datum_is_nil(value) || is_usual(field, value)) continue;
        const char *shown = field->type->kind == KIND_INTEGER && field->type->high == UINT32_MAX
                                ? zone_format(zone, "0x%" PRIx64, datum_as_integer(value))
                                : show_value(zone, value);
        text = zone_format(zone, "%s%s%s %s", text, text[0] ? "; " : "", field->name.data, shown);
    }
    return text;
}

void colliders_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    Datum colliders = datum_get(result, "colliders");
    if (datum_count(colliders) == 0) {
        show_sentence(session, "{body} has no collider.", &arguments, 1);
        return;
    }
    Table table = table_begin(zone, "rlllll");
    table_row(&table, "COLLIDER\tSHAPE\tPOSITION\tSURFACE\tLAYER\tOTHER");
    for (uint32_t i = 0; i < datum_count(colliders); i++) {
        Datum collider = datum_at(colliders, i);
        table_row(&table, "%u\t%s\t%s\t%s\t%s\t%s", i, describe_shape(session, collider),
                  show_member(zone, collider, "position"), describe_surfaces(zone, collider),
                  show_member(zone, collider, "layer"), describe_rest(zone, collider));
    }
    table_print(&table, 0);
}

Datum collider_create_run(Session *session, Datum arguments) {
    shape_from_words(session, &arguments, (double[3]){0});
    return session_call(session, "collider.create", arguments);
}

Datum collider_set_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    if (shape_is_sized(arguments) && datum_is_nil(datum_get(arguments, "shape"))) {
        Datum target = datum_pair(zone, "body", datum_get(arguments, "body"));
        datum_put(zone, &target, "collider", datum_get(arguments, "collider"));
        Datum shape = datum_pair(zone, "shape", datum_get(session_call(session, "collider.get", target), "shape"));
        shape_keep_rest(session, &arguments, session_call(session, "shape.get", shape));
    }
    shape_from_words(session, &arguments, (double[3]){0});
    return session_call(session, "collider.set", arguments);
}

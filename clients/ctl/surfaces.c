// Listing surfaces.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"

Datum surfaces_run(Session *session, Datum arguments) {
    return session_call_pages(session, "surface.list", arguments, "surfaces");
}

static const char *describe_properties(msgpack_zone *zone, Datum properties) {
    const char *text = "";
    for (uint32_t i = 0; i < object_count(&properties); i++) {
        const msgpack_object_kv *entry = &properties.via.map.ptr[i];
        text = zone_format(zone, "%s%s%s=%s", text, i ? ", " : "", show_value(zone, entry->key),
                           show_value(zone, entry->val));
    }
    return text;
}

void surfaces_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum surfaces = datum_get(result, "surfaces");
    Table table = table_begin(zone, "lrrrrrlll");
    table_row(&table, "SURFACE\tFRICTION\tSTATIC\tRESTITUTION\tROLLING\tSPINNING\tLIQUID\tTAGS\tPROPERTIES");
    for (uint32_t i = 0; i < datum_count(surfaces); i++) {
        Datum surface = datum_at(surfaces, i), tags = datum_get(surface, "tags");
        bool sticks =
            datum_as_number(datum_get(surface, "static_friction")) > datum_as_number(datum_get(surface, "friction"));
        table_row(&table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", show_member(zone, surface, "name"),
                  show_member(zone, surface, "friction"), sticks ? show_member(zone, surface, "static_friction") : "-",
                  show_member(zone, surface, "restitution"), show_member(zone, surface, "rolling_resistance"),
                  show_member(zone, surface, "spinning_resistance"), show_member(zone, surface, "liquid"),
                  datum_count(tags) ? show_value(zone, tags) : "",
                  describe_properties(zone, datum_get(surface, "properties")));
    }
    table_print(&table, 0);
}

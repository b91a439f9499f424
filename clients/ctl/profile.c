#include "clients/ctl/profile.h"

#include "clients/ctl/show.h"
#include "clients/ctl/table.h"

#include <stdio.h>

// To three figures.
static const char *show_scaled(msgpack_zone *zone, double number, const char *unit) {
    return zone_format(zone, "%.*f%s", number < 9.995 ? 2 : number < 99.95 ? 1 : 0, number, unit);
}

const char *show_time(msgpack_zone *zone, double seconds) {
    if (seconds <= 0) return "0";
    if (seconds < 999.5e-6) return show_scaled(zone, seconds * 1e6, " us");
    if (seconds < 999.5e-3) return show_scaled(zone, seconds * 1e3, " ms");
    if (seconds < 120) return show_scaled(zone, seconds, " s");
    return seconds < 7200 ? zone_format(zone, "%.0f min", seconds / 60) : zone_format(zone, "%.0f h", seconds / 3600);
}

const char *show_amount(msgpack_zone *zone, double amount) {
    if (amount < 999.5) return zone_format(zone, "%.0f", amount);
    if (amount < 999.5e3) return show_scaled(zone, amount / 1e3, "k");
    return amount < 999.5e6 ? show_scaled(zone, amount / 1e6, "M") : show_scaled(zone, amount / 1e9, "G");
}

const char *show_share(msgpack_zone *zone, double part, double whole) {
    return whole > 0 ? zone_format(zone, "%.0f%%", 100 * part / whole) : "-";
}

const char *show_holds(msgpack_zone *zone, Datum holds) {
    const char *text = "";
    for (uint32_t i = 0; i < datum_count(holds); i++) {
        Datum hold = datum_at(holds, i);
        const char *item = show_member(zone, hold, "kind");
        if (datum_number_at(hold, "count") > 1)
            item = zone_format(zone, "%s %ss", show_member(zone, hold, "count"), item);
        else if (!datum_is_nil(datum_get(hold, "world")))
            item = zone_format(zone, "%s %s", item, show_member(zone, hold, "world"));
        text = zone_format(zone, "%s%s%s", text, i > 0 ? ", " : "", item);
    }
    return text;
}

Datum observer_hello(msgpack_zone *zone, const char *name) {
    Datum params = datum_pair(zone, "role", datum_text("observer"));
    datum_put(zone, &params, "name", datum_text(name));
    return params;
}

static void print_stages(msgpack_zone *zone, Datum last, Datum total) {
    double steps = datum_number_at(total, "steps");
    Table table = table_begin(zone, "lrrrr");
    table_row(&table, "STAGE\tTIME\tSHARE\tPARALLEL\tMEAN");
    for (uint32_t i = 0; i < datum_count(datum_get(last, "stages")); i++) {
        Datum stage = datum_at(datum_get(last, "stages"), i);
        double time = datum_number_at(stage, "time");
        table_row(&table, "%s\t%s\t%s\t%s\t%s", show_member(zone, stage, "name"), show_time(zone, time),
                  show_share(zone, time, datum_number_at(last, "step_time")),
                  show_share(zone, datum_number_at(stage, "shared_time"), time),
                  show_time(zone, datum_number_at(datum_at(datum_get(total, "stages"), i), "time") / steps));
    }
    table_print(&table, 0);
}

static void print_workers(msgpack_zone *zone, Datum last, Datum total) {
    Table table = table_begin(zone, "lrrr");
    table_row(&table, "WORKER\tTIME\tBUSY\tMEAN");
    for (uint32_t i = 0; i < datum_count(datum_get(last, "workers")); i++) {
        double time = datum_as_number(datum_at(datum_get(last, "workers"), i));
        double sum = datum_as_number(datum_at(datum_get(total, "workers"), i));
        table_row(&table, "%u\t%s\t%s\t%s", i, show_time(zone, time),
                  show_share(zone, time, datum_number_at(last, "step_time")),
                  show_time(zone, sum / datum_number_at(total, "steps")));
    }
    table_print(&table, 0);
}

void cost_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    if (datum_is_nil(datum_get(result, "tick"))) {
        printf("The world has taken no step yet. `%s` takes one.\n", session_command(session, "step"));
        return;
    }
    printf("Tick %s took %s to step, and %s to publish.\n\n", show_member(zone, result, "tick"),
           show_time(zone, datum_number_at(result, "step_time")),
           show_time(zone, datum_number_at(result, "publish_time")));
    print_stages(zone, result, datum_get(result, "total"));
    putchar('\n');
    print_workers(zone, result, datum_get(result, "total"));
}

Datum clients_run(Session *session, Datum arguments) {
    session_call(session, "hello", observer_hello(session->zone, "atollctl clients"));
    return session_call_pages(session, "connection.list", arguments, "connections");
}

void clients_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Datum connections = datum_get(result, "connections");
    Table table = table_begin(zone, "rlrlrrrrrrl");
    table_row(&table, "ID\tNAME\tPID\tROLE\tAGE\tCALLS\tREFUSED\tIN\tOUT\tBACKLOG\tHOLDS");
    for (uint32_t i = 0; i < datum_count(connections); i++) {
        Datum one = datum_at(connections, i);
        table_row(&table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", show_member(zone, one, "connection"),
                  show_member(zone, one, "name"), show_member(zone, one, "pid"), show_member(zone, one, "role"),
                  show_time(zone, datum_number_at(one, "age")), show_member(zone, one, "calls"),
                  show_member(zone, one, "refused"), show_amount(zone, datum_number_at(one, "bytes_in")),
                  show_amount(zone, datum_number_at(one, "bytes_out")),
                  show_amount(zone, datum_number_at(one, "backlog")), show_holds(zone, datum_get(one, "holds")));
    }
    table_print(&table, 0);
}

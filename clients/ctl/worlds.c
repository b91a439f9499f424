// Worlds as a whole, and bare calls.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"

#include <stdio.h>
#include <stdlib.h>

Datum worlds_run(Session *session, Datum arguments) {
    Datum worlds = datum_get(session_call(session, "world.list", arguments), "worlds"), states = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(worlds); i++) {
        Datum state, world = datum_pair(session->zone, "world", datum_get(datum_at(worlds, i), "name"));
        if (session_try(session, "world.state", world, &state)) {
            datum_append(session->zone, &states, state);
        } else if (strcmp(session->error.code, "not_found") != 0) { // unless it was destroyed just now
            session_give_up(session);
        }
    }
    return datum_pair(session->zone, "worlds", states);
}

static const char *show_lateness(msgpack_zone *zone, Datum lateness) {
    if (datum_as_integer(datum_get(lateness, "ticks")) == 0) return "-";
    return zone_format(zone, "%.1f/%.1f/%.1f ms", 1000 * datum_as_number(datum_get(lateness, "median")),
                       1000 * datum_as_number(datum_get(lateness, "p99")),
                       1000 * datum_as_number(datum_get(lateness, "worst")));
}

void worlds_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    msgpack_zone *zone = session->zone;
    Table table = table_begin(zone, "lllrrrrrrr");
    table_row(&table, "WORLD\tKIND\tCLOCK\tTICK\tBODIES\tAWAKE\tJOINTS\tCONTACTS\tSTEP\tLATE (P50/P99/MAX)");
    Datum worlds = datum_get(result, "worlds");
    for (uint32_t i = 0; i < datum_count(worlds); i++) {
        Datum world = datum_at(worlds, i);
        const char *kind = show_member(zone, world, "kind");
        if (!datum_is_nil(datum_get(world, "parent")))
            kind = zone_format(zone, "%s, of %s", kind, show_member(zone, world, "parent"));
        const char *rate = zone_format(zone, "%s Hz", show_member(zone, world, "tick_rate"));
        table_row(&table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%.2f ms\t%s", show_member(zone, world, "name"), kind,
                  datum_is_true(datum_get(world, "paused")) ? "paused" : rate, show_member(zone, world, "tick"),
                  show_member(zone, world, "bodies"), show_member(zone, world, "awake"),
                  show_member(zone, world, "joints"), show_member(zone, world, "contacts"),
                  1000 * datum_as_number(datum_get(world, "step_time")),
                  show_lateness(zone, datum_get(world, "lateness")));
    }
    table_print(&table, 0);
}

void settings_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_result(session, "world.settings", result);
}

Datum step_run(Session *session, Datum arguments) {
    if (!datum_is_true(datum_get(session_call(session, "world.state", DATUM_MAP), "paused"))) {
        session_fail(session, "invalid",
                     zone_format(session->zone, "Pause it first, with `%s`.", session_command(session, "pause")),
                     "%s is running, and only a paused world can be stepped", session->world);
    }
    return session_call(session, "world.step", arguments);
}

static Datum read_standard_input(Session *session) {
    char *text = NULL;
    size_t room = 0;
    ssize_t size = getdelim(&text, &room, '\0', stdin);
    const char *copy = zone_format(session->zone, "%s", size > 0 ? text : "");
    free(text);
    return session_read_json(session, "standard input", copy, size > 0 ? (size_t)size : 0);
}

Datum call_run(Session *session, Datum arguments) {
    const char *method = datum_as_text(session->zone, datum_get(arguments, "method"));
    const char *text = datum_as_text(session->zone, datum_get(arguments, "params"));
    Datum params = !text[0]                 ? DATUM_MAP
                   : strcmp(text, "-") == 0 ? read_standard_input(session)
                                            : session_read_json(session, "params", text, strlen(text));
    if (params.type != MSGPACK_OBJECT_MAP)
        session_fail(session, WRONG_USAGE, NULL, "the params must be one JSON object, such as {\"body\": \"crate\"}");
    Datum result;
    if (!session_try(session, method, params, &result)) {
        if (session->json || session->error.status != ATOLL_REFUSED) session_give_up(session);
        // Whoever calls methods by name wants the protocol's code too.
        const char *message = zone_format(session->zone, "%s: %s", session->error.code, session->error.message);
        snprintf(session->error.message, sizeof session->error.message, "%s", message);
        if (strcmp(session->error.code, "invalid") != 0) session_give_up(session);
        session_fail(session, "invalid",
                     zone_format(session->zone, "`atollctl help %s` lists its params.", session_quote(session, method)),
                     "%s", message);
    }
    show_json(session, result);
    return result;
}

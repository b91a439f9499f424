// The verbs for skateboards.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>

Datum skateboards_run(Session *session, Datum arguments) {
    return session_call_pages(session, "skateboard.list", arguments, "skateboards");
}

void skateboards_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "id", 'r', NULL},         {"NAME", "name", 'l', NULL},
                                     {"DECK", "deck", 'r', NULL},     {"CONTROLLER", "controller_mode", 'l', NULL},
                                     {"OWNER", "owner", 'l', NULL},   {"RIDER", "rider", 'r', NULL},
                                     {"RIDING", "riding", 'l', NULL}, {0}};
    (void)arguments;
    if (!show_rows(session->zone, datum_get(result, "skateboards"), columns))
        printf("There are no skateboards. `%s` makes one.\n", session_command(session, "spawn skateboard NAME"));
}

Datum skateboard_jump_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum board =
        session_call(session, "skateboard.get", datum_pair(zone, "skateboard", datum_get(arguments, "skateboard")));
    uint64_t last = datum_as_integer(datum_get(datum_get(board, "input"), "jump_sequence"));
    if (datum_is_nil(datum_get(arguments, "jump_sequence")))
        datum_put(zone, &arguments, "jump_sequence", datum_integer((last + 1) & UINT32_MAX));
    return session_call(session, "skateboard.input", arguments);
}

// Of a record, the members that these keys name.
static Datum excerpt(msgpack_zone *zone, Datum record, const char *const *keys) {
    Datum part = datum_is_nil(record) ? DATUM_NIL : DATUM_MAP;
    for (; *keys && !datum_is_nil(record); keys++) datum_put(zone, &part, *keys, datum_get(record, *keys));
    return part;
}

// `--json`, or a field's name, gives the rest.
void skateboard_show(Session *session, Datum board) {
    static const Column columns[] = {{"WHEEL", "name", 'l', NULL},
                                     {"DOWN", "down", 'l', NULL},
                                     {"SURFACE", "surface", 'l', NULL},
                                     {"GAP", "gap", 'm', NULL},
                                     {"LOAD", "load", 'm', NULL},
                                     {"NORMAL", "normal", 'm', NULL},
                                     {0}};
    static const char *const of_feedback[] = {"wheels_down", "surface", "normal", "time_without_contact", NULL};
    static const char *const of_controller[] = {"state", "cause", "move", "fakie", NULL};
    msgpack_zone *zone = session->zone;
    Datum feedback = datum_get(board, "feedback");
    datum_take(zone, &board, "settings");
    datum_take(zone, &board, "posture");
    datum_put(zone, &board, "feedback", excerpt(zone, feedback, of_feedback));
    datum_put(zone, &board, "controller", excerpt(zone, datum_get(board, "controller"), of_controller));
    show_result(session, "skateboard.get", board);
    putchar('\n');
    show_rows(zone, datum_get(feedback, "wheels"), columns);
}

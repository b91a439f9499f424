// The verbs for characters.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>

Datum characters_run(Session *session, Datum arguments) {
    return session_call_pages(session, "character.list", arguments, "characters");
}

void characters_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "id", 'r', NULL},         {"NAME", "name", 'l', NULL},
                                     {"BODY", "body", 'r', NULL},     {"RADIUS", "radius", 'r', NULL},
                                     {"HEIGHT", "height", 'r', NULL}, {0}};
    (void)arguments;
    if (!show_rows(session->zone, datum_get(result, "characters"), columns))
        printf("There are no characters. `%s` makes one.\n", session_command(session, "spawn character NAME"));
}

Datum character_get_up_run(Session *session, Datum arguments) {
    return get_up_or_fail(session, "character", arguments);
}

void test_place_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_result(session, "character.test_place", result);
}

void test_move_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_result(session, "character.test_move", result);
}

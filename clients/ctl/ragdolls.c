// The verbs for ragdolls.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <math.h>
#include <stdio.h>

void ragdoll_made_show(Session *session, Datum arguments, Datum result) {
    static const char *const states[][2] = {{"animated", "off, and holds its pose"},
                                            {"limp", "on, and falls"},
                                            {"powered", "powered, and follows its pose"},
                                            {"simple", "one rigid body, and falls"}};
    (void)result;
    msgpack_zone *zone = session->zone;
    const char *mode = datum_as_text(zone, datum_get(arguments, "mode"));
    bool has_source =
        !datum_is_nil(datum_get(arguments, "from_body")) || !datum_is_nil(datum_get(arguments, "from_ragdoll"));
    size_t state = has_source || datum_is_true(datum_get(arguments, "enabled"));
    for (size_t i = 0; i < sizeof states / sizeof *states; i++)
        if (strcmp(mode, states[i][0]) == 0) state = i;
    printf("Spawned the ragdoll %s, which is %s.\n", show_member(zone, arguments, "name"), states[state][1]);
}

Datum ragdolls_run(Session *session, Datum arguments) {
    return session_call_pages(session, "ragdoll.list", arguments, "ragdolls");
}

void ragdolls_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "id", 'r', NULL},
                                     {"NAME", "name", 'l', NULL},
                                     {"DEFINITION", "definition", 'l', NULL},
                                     {"MODE", "mode", 'l', NULL},
                                     {0}};
    (void)arguments;
    if (!show_rows(session->zone, datum_get(result, "ragdolls"), columns))
        printf("There are no ragdolls. `%s` makes one.\n", session_command(session, "spawn ragdoll NAME"));
}

void bones_show(Session *session, Datum ragdoll) {
    static const Column columns[] = {{"BONE", "name", 'l', NULL},
                                     {"BODY", "body", 'r', NULL},
                                     {"STRENGTH", "strength", 'r', NULL},
                                     {"POSITION", "position", 'm', NULL},
                                     {0}};
    putchar('\n');
    show_rows(session->zone, datum_get(ragdoll, "bones"), columns);
}

// The daemon lets a fallen ragdoll's poses pass, since a stream cannot stop on the very tick. A person should be told.
Datum ragdoll_pose_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum name = datum_get(arguments, "ragdoll");
    Datum ragdoll = session_call(session, "ragdoll.get", datum_pair(zone, "ragdoll", name));
    const char *mode = datum_as_text(zone, datum_get(ragdoll, "mode"));
    if ((strcmp(mode, "limp") == 0 || strcmp(mode, "simple") == 0) && !datum_is_true(datum_get(arguments, "teleport")))
        session_fail(
            session, "invalid",
            zone_format(zone, "`%s` makes it follow them.", session_command(session, "ragdoll set NAME powered")),
            "a %s ragdoll follows no poses", mode);
    return session_call(session, "ragdoll.pose", arguments);
}

static Datum list_of(msgpack_zone *zone, Datum item) {
    Datum list = DATUM_LIST;
    datum_append(zone, &list, item);
    return list;
}

Datum ragdoll_bend_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum turn = datum_take(zone, &arguments, "turn"), bone = datum_take(zone, &arguments, "bone");
    double rotation[4] = {0};
    for (uint32_t i = 0; i < 3; i++) rotation[i] = datum_as_number(datum_at(turn, i));
    double angle = hypot(rotation[0], hypot(rotation[1], rotation[2]));
    for (uint32_t i = 0; i < 3 && angle > 0; i++) rotation[i] *= sin(angle / 2) / angle;
    rotation[3] = cos(angle / 2);
    datum_put(zone, &arguments, "space", datum_text("parent"));
    datum_put(zone, &arguments, "bones", list_of(zone, bone));
    datum_put(zone, &arguments, "rotations", list_of(zone, datum_numbers(zone, rotation, 4)));
    return ragdoll_pose_run(session, arguments);
}

Datum get_up_or_fail(Session *session, const char *noun, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum result = session_call(session, zone_format(zone, "%s.get_up", noun), arguments);
    if (datum_is_true(datum_get(result, "allowed"))) return result;
    session_fail(session, datum_as_text(zone, datum_get(result, "reason")), NULL, "the %s cannot get up. %s", noun,
                 datum_as_text(zone, datum_get(result, "detail")));
}

Datum get_up_run(Session *session, Datum arguments) {
    return get_up_or_fail(session, "ragdoll", arguments);
}

Datum definitions_run(Session *session, Datum arguments) {
    bool one = !datum_is_nil(datum_get(arguments, "name"));
    return session_call(session, one ? "ragdoll.definition" : "ragdoll.definitions", arguments);
}

void definitions_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {
        {"NAME", "name", 'l', NULL}, {"BONES", "bones", 'r', NULL}, {"BUNDLED", "bundled", 'l', NULL}, {0}};
    if (datum_is_nil(datum_get(arguments, "name")))
        show_rows(session->zone, datum_get(result, "definitions"), columns);
    else
        show_json(session, result);
}

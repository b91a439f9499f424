// Explanations, and what the solver holds.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "schemas/params_diagnosis.h"

#include <stdio.h>

static void print_reason(msgpack_zone *zone, const char *lead, Datum answer) {
    Datum reason = datum_get(answer, "reason");
    if (!datum_is_nil(reason)) printf("%s%s: ", lead, show_value(zone, reason));
    puts(show_member(zone, answer, "detail"));
}

void why_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    print_reason(session->zone, "", result);
    Datum also = datum_get(result, "also");
    for (uint32_t i = 0; i < datum_count(also); i++) print_reason(session->zone, "  also ", datum_at(also, i));
}

static bool world_has(Session *session, Datum world, Datum body) {
    Datum params = datum_pair(session->zone, "body", body), unused;
    datum_put(session->zone, &params, "world", world);
    return session_try(session, "body.get", params, &unused);
}

// The session's world, unless only another has a body of that name.
static Datum world_of(Session *session, Datum worlds, Datum body) {
    Datum own = datum_text(session->world);
    if (body.type != MSGPACK_OBJECT_STR || world_has(session, own, body)) return own;
    for (uint32_t i = 0; i < datum_count(worlds); i++)
        if (world_has(session, datum_get(datum_at(worlds, i), "name"), body))
            return datum_get(datum_at(worlds, i), "name");
    return own;
}

Datum why_not_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    Datum result;
    if (session_try(session, "pair.why_not", arguments, &result)) return result;
    bool lost = strcmp(session->error.code, "not_found") == 0 && strlen(session->error.field) == 1;
    if (!lost || !datum_is_nil(datum_get(arguments, "world_b"))) session_give_up(session);
    Datum worlds = datum_get(session_call(session, "world.list", DATUM_MAP), "worlds");
    datum_put(zone, &arguments, "world", world_of(session, worlds, datum_get(arguments, "a")));
    datum_put(zone, &arguments, "world_b", world_of(session, worlds, datum_get(arguments, "b")));
    return session_call(session, "pair.why_not", arguments);
}

void reasons_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_rows(session->zone, datum_get(result, "why_still"),
              (Column[]){{"WHY", "reason", 'l', NULL}, {"MEANING", "meaning", 'l', NULL}, {0}});
    putchar('\n');
    show_rows(session->zone, datum_get(result, "why_not"),
              (Column[]){{"WHY-NOT", "reason", 'l', NULL}, {"MEANING", "meaning", 'l', NULL}, {0}});
}

Datum state_run(Session *session, Datum arguments) {
    return show_pick(session, session_call(session, "world.state", DATUM_MAP), datum_get(arguments, "field"));
}

void state_show(Session *session, Datum arguments, Datum result) {
    if (!show_picked(session, arguments, result)) show_result(session, "world.state", result);
}

Datum draw_run(Session *session, Datum arguments) {
    static const char *const own[] = {"from", "to", "position", "radius"};
    msgpack_zone *zone = session->zone;
    Datum mark = DATUM_MAP, marks = DATUM_LIST;
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        datum_put(zone, &mark, own[i], datum_take(zone, &arguments, own[i]));
    datum_append(zone, &marks, mark);
    datum_put(zone, &arguments, datum_is_nil(datum_get(mark, "from")) ? "spheres" : "lines", marks);
    return session_call(session, "debug.draw", arguments);
}

static void show_links(msgpack_zone *zone, Datum links, const Column *columns) {
    if (datum_count(links) > 0) putchar('\n');
    show_rows(zone, links, columns);
}

// Gives each contact the count of its points, and the least of their separations.
static Datum sum_up_contacts(msgpack_zone *zone, Datum contacts) {
    Datum rows = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(contacts); i++) {
        Datum row = datum_at(contacts, i), points = datum_get(row, "points"), gap = DATUM_NIL;
        for (uint32_t k = 0; k < datum_count(points); k++) {
            Datum separation = datum_get(datum_at(points, k), "separation");
            if (k == 0 || datum_as_number(separation) < datum_as_number(gap)) gap = separation;
        }
        datum_put(zone, &row, "points", datum_integer(datum_count(points)));
        datum_put(zone, &row, "gap", gap);
        datum_append(zone, &rows, row);
    }
    return rows;
}

void detail_show(Session *session, Datum detail) {
    static const Column joints[] = {{"JOINT", "name", 'l', "joint"},
                                    {"TO", "other_name", 'l', "other"},
                                    {"COLOUR", "color", 'r', NULL},
                                    {"EXACT", "exact", 'l', NULL},
                                    {"FORCE (N)", "force", 'm', NULL},
                                    {"TORQUE (N·m)", "torque", 'm', NULL},
                                    {0}};
    static const Column contacts[] = {{"CONTACT", "other_name", 'l', "other"}, {"COLOUR", "color", 'r', NULL},
                                      {"POINTS", "points", 'r', NULL},         {"GAP", "gap", 'r', NULL},
                                      {"NORMAL", "normal", 'm', NULL},         {"IMPULSE (N·s)", "impulse", 'm', NULL},
                                      {"FRICTION", "friction", 'r', NULL},     {0}};
    msgpack_zone *zone = session->zone;
    bool more = datum_is_true(datum_take(zone, &detail, "more"));
    show_fields(session, &schema_body_detail, detail);
    show_links(zone, datum_get(detail, "joints"), joints);
    show_links(zone, sum_up_contacts(zone, datum_get(detail, "contacts")), contacts);
    if (more) puts("It has more links than one answer holds.");
}

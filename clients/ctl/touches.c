// What a body touches, stands on and senses.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/wait.h"

// Calls a method that gives the `count` of a list, and as much of the list as one reply holds.
static Datum read_whole(Session *session, const char *method, Datum params, const char *key) {
    Datum all = DATUM_LIST, page;
    do {
        datum_put(session->zone, &params, "offset", datum_integer(datum_count(all)));
        page = session_call(session, method, params);
        datum_extend(session->zone, &all, datum_get(page, key));
    } while (datum_count(datum_get(page, key)) > 0 && datum_count(all) < datum_as_integer(datum_get(page, "count")));
    datum_put(session->zone, &page, key, all);
    return page;
}

Datum contacts_run(Session *session, Datum arguments) {
    return read_whole(session, "body.contacts", arguments, "contacts");
}

void contacts_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"TOUCHES", "name_b", 'l', "b"},
                                     {"SURFACE", "surface_b", 'l', NULL},
                                     {"POINT", "point", 'm', NULL},
                                     {"NORMAL", "normal", 'm', NULL},
                                     {"DEPTH", "depth", 'm', NULL},
                                     {"IMPULSE (N·s)", "impulse", 'm', NULL},
                                     {0}};
    if (!show_rows(session->zone, datum_get(result, "contacts"), columns))
        show_sentence(session, "{body} touches nothing.", &arguments, 1);
}

// A watch lasts only as long as its connection, so this one starts it and waits.
Datum peak_run(Session *session, Datum arguments) {
    double seconds = datum_as_number(datum_take(session->zone, &arguments, "seconds"));
    Datum last_tick = session_call(session, "body.peak_impulse", arguments);
    if (seconds == 0) return last_tick;
    wait_until(wait_end_after(seconds));
    return session_call(session, "body.peak_impulse", arguments);
}

void peak_show(Session *session, Datum arguments, Datum result) {
    Datum contact = datum_get(result, "contact");
    Datum other = datum_get(contact, datum_is_nil(datum_get(contact, "name_b")) ? "b" : "name_b");
    show_sentence(session,
                  datum_is_nil(contact) ? "Nothing struck {body} after tick {since}, up to tick {tick}."
                                        : "{body} took {impulse} N·s from {other} in tick {peak_tick}, at {point}.",
                  (Datum[]){arguments, result, contact, datum_pair(session->zone, "other", other)}, 4);
}

void support_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    Datum names = datum_pair(zone, "standing", datum_get(arguments, "body"));
    datum_put(zone, &names, "support", datum_get(result, datum_is_nil(datum_get(result, "name")) ? "body" : "name"));
    show_sentence(session,
                  datum_is_nil(result) ? "{standing} stands on nothing."
                                       : "{standing} stands on {support}{in_parent? of the parent world|}: "
                                         "point {point}, normal {normal}, surface {surface}.",
                  (Datum[]){names, result}, 2);
}

Datum sensed_run(Session *session, Datum arguments) {
    return read_whole(session, "body.sensed", arguments, "bodies");
}

void sensed_show(Session *session, Datum arguments, Datum result) {
    static const Column columns[] = {{"ID", "body", 'r', NULL}, {"NAME", "name", 'l', NULL}, {0}};
    if (!show_rows(session->zone, datum_get(result, "bodies"), columns))
        show_sentence(session, "{body} senses nothing.", &arguments, 1);
}

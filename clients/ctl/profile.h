// What the verbs of verbs/profile.c do, and how they write figures.
#pragma once

#include "clients/ctl/session.h"

// profile.c
void cost_show(Session *session, Datum arguments, Datum result);
Datum clients_run(Session *session, Datum arguments);
void clients_show(Session *session, Datum arguments, Datum result);

// "12.3 us", "4.56 ms", "1.20 s", "3 min".
const char *show_time(msgpack_zone *zone, double seconds);
// "999", "1.20k", "34.5M".
const char *show_amount(msgpack_zone *zone, double amount);
// "42%", or "-" of nothing.
const char *show_share(msgpack_zone *zone, double part, double whole);
// A connection's `holds`, as "claim main, 3 grants".
const char *show_holds(msgpack_zone *zone, Datum holds);

static inline double datum_number_at(Datum map, const char *key) {
    return datum_as_number(datum_get(map, key));
}

// The params of a `hello` that lowers the connection to an observer, of this name.
Datum observer_hello(msgpack_zone *zone, const char *name);

// trace.c
Datum trace_run(Session *session, Datum arguments);

// top/top.c
Datum top_run(Session *session, Datum arguments);

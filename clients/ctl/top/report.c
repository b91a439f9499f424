#include "clients/ctl/top/report.h"

#include "jobs/clock.h"

#include <math.h>

enum { ISLANDS = 16 };

static bool take_list(Session *session, const char *method, const char *key, Datum *list) {
    *list = DATUM_LIST;
    Datum params = DATUM_MAP, page;
    do {
        if (!session_try(session, method, params, &page)) return false;
        datum_extend(session->zone, list, datum_get(page, key));
        datum_put(session->zone, &params, "offset", datum_get(page, "next"));
    } while (!datum_is_nil(datum_get(page, "next")));
    return true;
}

bool reading_take_world(Session *session, Reading *reading) {
    reading->world = datum_text(zone_format(session->zone, "%s", session->world));
    Datum result = DATUM_NIL, count = datum_pair(session->zone, "count", datum_integer(ISLANDS));
    bool whole = session_try(session, "world.cost", DATUM_MAP, &reading->cost) &&
                 session_try(session, "world.largest_islands", count, &result);
    reading->islands = datum_get(result, "islands");
    return whole || strcmp(session->error.code, "not_found") == 0 || strcmp(session->error.code, "stale") == 0;
}

bool reading_take(Session *session, Reading *reading) {
    if (!take_list(session, "world.costs", "worlds", &reading->worlds)) return false;
    reading->time = clock_now();
    return take_list(session, "connection.list", "connections", &reading->connections) &&
           take_list(session, "clones.list", "sets", &reading->clones) &&
           session_try(session, "daemon.status", DATUM_MAP, &reading->status) && reading_take_world(session, reading);
}

Datum report_find(Datum list, const char *key, Datum value) {
    for (uint32_t i = 0; i < datum_count(list); i++)
        if (msgpack_object_equal(datum_get(datum_at(list, i), key), value)) return datum_at(list, i);
    return DATUM_NIL;
}

// A counter that has gone back is a new one's of the same name.
static double growth(Datum before, Datum now) {
    double earlier_value = datum_as_number(before), value = datum_as_number(now);
    return value >= earlier_value ? value - earlier_value : value;
}

static double growth_at(Datum before, Datum now, const char *key) {
    return growth(datum_get(before, key), datum_get(now, key));
}

static Datum ratio(double part, double whole) {
    return datum_number(whole > 0 ? part / whole : 0);
}

static Datum rate_worlds(msgpack_zone *zone, Datum before, Datum now, double seconds) {
    Datum worlds = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(now); i++) {
        Datum world = datum_at(now, i), old = report_find(before, "name", datum_get(world, "name"));
        double steps = growth_at(old, world, "steps"), busy = growth_at(old, world, "busy_time");
        datum_put(zone, &world, "steps_per_second", ratio(steps, seconds));
        datum_put(zone, &world, "tick_time", ratio(busy, steps));
        datum_put(zone, &world, "load", ratio(busy, seconds));
        datum_append(zone, &worlds, world);
    }
    return worlds;
}

static Datum rate_clones(msgpack_zone *zone, Datum before, Datum now, double seconds) {
    Datum sets = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(now); i++) {
        Datum set = datum_at(now, i), old = report_find(before, "name", datum_get(set, "name"));
        datum_put(zone, &set, "ticks_per_second", ratio(growth_at(old, set, "ticks"), seconds));
        datum_put(zone, &set, "resets_per_second", ratio(growth_at(old, set, "resets"), seconds));
        datum_put(zone, &set, "load", ratio(growth_at(old, set, "busy_time"), seconds));
        datum_append(zone, &sets, set);
    }
    return sets;
}

// Both lists are in the order of their ids.
static Datum rate_connections(msgpack_zone *zone, Datum before, Datum now, double seconds) {
    Datum connections = DATUM_LIST;
    for (uint32_t i = 0, at = 0; i < datum_count(now); i++) {
        Datum one = datum_at(now, i);
        double id = datum_number_at(one, "connection");
        while (at < datum_count(before) && datum_number_at(datum_at(before, at), "connection") < id) at++;
        Datum old = datum_number_at(datum_at(before, at), "connection") == id ? datum_at(before, at) : DATUM_NIL;
        datum_put(zone, &one, "calls_per_second", ratio(growth_at(old, one, "calls"), seconds));
        datum_put(zone, &one, "bytes_in_per_second", ratio(growth_at(old, one, "bytes_in"), seconds));
        datum_put(zone, &one, "bytes_out_per_second", ratio(growth_at(old, one, "bytes_out"), seconds));
        datum_append(zone, &connections, one);
    }
    return connections;
}

// The mean step between two totals. With no `before` and one step, that is `now` itself.
static Datum mean_cost(msgpack_zone *zone, Datum before, Datum now, double steps) {
    Datum stages = DATUM_LIST, workers = DATUM_LIST;
    for (uint32_t i = 0; i < datum_count(datum_get(now, "stages")); i++) {
        Datum stage = datum_at(datum_get(now, "stages"), i), old = datum_at(datum_get(before, "stages"), i);
        datum_put(zone, &stage, "time", ratio(growth_at(old, stage, "time"), steps));
        datum_put(zone, &stage, "shared_time", ratio(growth_at(old, stage, "shared_time"), steps));
        datum_append(zone, &stages, stage);
    }
    for (uint32_t i = 0; i < datum_count(datum_get(now, "workers")); i++) {
        double time = growth(datum_at(datum_get(before, "workers"), i), datum_at(datum_get(now, "workers"), i));
        datum_append(zone, &workers, ratio(time, steps));
    }
    Datum cost = datum_pair(zone, "step_time", ratio(growth_at(before, now, "step_time"), steps));
    datum_put(zone, &cost, "publish_time", ratio(growth_at(before, now, "publish_time"), steps));
    datum_put(zone, &cost, "stages", stages);
    datum_put(zone, &cost, "workers", workers);
    return cost;
}

static Datum report_cost(msgpack_zone *zone, const Reading *before, const Reading *now) {
    if (datum_is_nil(now->cost)) return DATUM_NIL;
    Datum old = datum_get(before->cost, "total"), total = datum_get(now->cost, "total");
    bool comparable = !datum_is_nil(old) && msgpack_object_equal(before->world, now->world);
    double steps = comparable ? fmax(0, datum_number_at(total, "steps") - datum_number_at(old, "steps")) : 0;
    Datum cost = steps > 0 ? mean_cost(zone, old, total, steps) : mean_cost(zone, DATUM_NIL, now->cost, 1);
    datum_put(zone, &cost, "steps", datum_integer((uint64_t)steps));
    datum_put(zone, &cost, "recent", datum_get(now->cost, "recent"));
    return cost;
}

Datum report_make(msgpack_zone *zone, const Reading *before, const Reading *now) {
    double seconds = before->time ? (double)(now->time - before->time) / CLOCK_SECOND : 0;
    Datum report = datum_pair(zone, "seconds", datum_number(seconds));
    datum_put(zone, &report, "daemon", now->status);
    datum_put(zone, &report, "world", now->world);
    datum_put(zone, &report, "cost", report_cost(zone, before, now));
    datum_put(zone, &report, "islands", now->islands);
    datum_put(zone, &report, "worlds", rate_worlds(zone, before->worlds, now->worlds, seconds));
    datum_put(zone, &report, "clones", rate_clones(zone, before->clones, now->clones, seconds));
    datum_put(zone, &report, "connections", rate_connections(zone, before->connections, now->connections, seconds));
    return report;
}

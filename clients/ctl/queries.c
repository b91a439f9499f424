// Rays, sweeps, overlaps, closest points and lines of sight.
#include "clients/ctl/actions.h"
#include "clients/ctl/shapes.h"
#include "clients/ctl/show.h"

#include <stdio.h>
#include <stdlib.h>

static const char SIGHT_HINT[] = "Give two ends, each a body or a point: `sight guard 3,1.5,0`.";

// `lead` is the sentence's verb.
static void show_hit(Session *session, const char *lead, Datum hit) {
    const char *template =
        zone_format(session->zone, "%s %s{in_parent? of the parent world|} {started_inside?from inside, |}at %s", lead,
                    datum_is_nil(datum_get(hit, "name")) ? "body {body}" : "{name}, id {body},",
                    "{distance} m: point {point}, normal {normal}, surface {surface}.");
    show_sentence(session, template, &hit, 1);
}

static void show_liquids(Session *session, Datum result) {
    Datum liquids = datum_get(result, "liquids");
    for (uint32_t i = 0; i < datum_count(liquids); i++) show_hit(session, "Met the liquid", datum_at(liquids, i));
}

static void show_hits(Session *session, Datum result, const char *heading, const char *key) {
    const Column columns[] = {{heading, key, 'm', NULL},
                              {"BODY", "name", 'l', "body"},
                              {"COLLIDER", "collider", 'r', NULL},
                              {"SURFACE", "surface", 'l', NULL},
                              {"POINT", "point", 'm', NULL},
                              {"NORMAL", "normal", 'm', NULL},
                              {0}};
    if (!show_rows(session->zone, datum_get(result, "hits"), columns)) puts("No hit.");
    if (datum_is_true(datum_get(result, "more"))) puts("There are more; raise --max-hits to see them.");
    show_liquids(session, result);
}

static bool wants_all(Datum arguments) {
    return datum_is_true(datum_get(arguments, "all")) || !datum_is_nil(datum_get(arguments, "max_hits"));
}

Datum ray_run(Session *session, Datum arguments) {
    bool all = wants_all(arguments), any = datum_is_true(datum_take(session->zone, &arguments, "any"));
    datum_take(session->zone, &arguments, "all");
    if (all && any) session_fail(session, WRONG_USAGE, NULL, "--any goes with neither --all nor --max-hits");
    return session_call(session, all ? "query.ray_all" : any ? "query.ray_any" : "query.ray", arguments);
}

void hit_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_liquids(session, result);
    if (datum_is_nil(result)) {
        puts("No hit.");
    } else {
        show_hit(session, "Hit", result);
    }
}

void ray_show(Session *session, Datum arguments, Datum result) {
    if (wants_all(arguments)) {
        show_hits(session, result, "DISTANCE", "distance");
    } else if (datum_is_true(datum_get(arguments, "any"))) {
        show_sentence(session, "{hit?It hits something|No hit}.", &result, 1);
    } else {
        hit_show(session, arguments, result);
    }
}

Datum sweep_run(Session *session, Datum arguments) {
    shape_from_words(session, &arguments, (double[3]){0});
    return session_call(session, "query.sweep", arguments);
}

Datum overlap_run(Session *session, Datum arguments) {
    shape_from_words(session, &arguments, (double[3]){0});
    if (!session->json) datum_put(session->zone, &arguments, "details", datum_flag(true));
    return session_call(session, "query.overlap", arguments);
}

void overlap_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_hits(session, result, "DEPTH", "depth");
}

void closest_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    if (datum_is_nil(result)) {
        puts("Nothing is in reach.");
    } else {
        show_hit(session, "Closest is", result);
    }
}

// Three numbers with commas between them, or nil.
static Datum read_point(msgpack_zone *zone, Datum word) {
    double numbers[3];
    char *rest = zone_format(zone, "%s", datum_as_text(zone, word));
    for (int i = 0; i < 3; i++) {
        const char *start = rest + (i > 0);
        numbers[i] = strtod(start, &rest);
        if (rest == start || *rest != (i < 2 ? ',' : '\0')) return DATUM_NIL;
    }
    return datum_numbers(zone, numbers, 3);
}

static Datum join_three(msgpack_zone *zone, Datum words, uint32_t first) {
    return datum_text(zone_format(zone, "%s,%s,%s", show_value(zone, datum_at(words, first)),
                                  show_value(zone, datum_at(words, first + 1)),
                                  show_value(zone, datum_at(words, first + 2))));
}

// A body, or a point as one word or three.
static Datum take_end(msgpack_zone *zone, Datum words, uint32_t *at) {
    uint32_t first = *at;
    Datum joined = join_three(zone, words, first);
    bool spread = !datum_is_nil(read_point(zone, joined));
    *at += spread ? 3 : 1;
    return spread ? joined : datum_at(words, first);
}

Datum sight_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    static const char *const keys[2][2] = {{"a", "from"}, {"b", "to"}};
    Datum words = datum_take(zone, &arguments, "ends"), ends[2];
    uint32_t used = 0;
    for (uint32_t i = 0; i < 2; i++) ends[i] = take_end(zone, words, &used);
    if (used != datum_count(words)) session_fail(session, WRONG_USAGE, SIGHT_HINT, "a line of sight has two ends");
    if (used == 4 && !datum_is_nil(read_point(zone, join_three(zone, words, 0))) &&
        !datum_is_nil(read_point(zone, join_three(zone, words, 1))))
        session_fail(session, WRONG_USAGE, SIGHT_HINT, "of four numbers, either the first or the last may be the id");
    for (uint32_t i = 0; i < 2; i++) {
        Datum end = ends[i], point = read_point(zone, end);
        const char *key = keys[i][!datum_is_nil(point)];
        if (!datum_is_nil(datum_get(arguments, key)))
            session_fail(session, WRONG_USAGE, NULL, "--%s is given twice", key);
        datum_put(zone, &arguments, key, datum_is_nil(point) ? end : point);
    }
    return session_call(session, "query.sight", arguments);
}

void sight_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    show_liquids(session, result);
    if (datum_is_true(datum_get(result, "visible"))) {
        show_sentence(session, "In sight, {distance} m away.", &result, 1);
    } else {
        show_hit(session, "Hidden by", datum_get(result, "hit"));
    }
}

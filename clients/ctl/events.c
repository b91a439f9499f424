// Reading a world's events, and following them.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/wait.h"
#include "ipc/json.h"

#include <stdio.h>
#include <stdlib.h>

static void print_heading(void) {
    printf("%8s %8s  %-14s %s\n", "NUMBER", "TICK", "TYPE", "WHAT");
}

// What follows the place, in an event of a skateboard. It is empty for any other.
static const char *describe_ride(msgpack_zone *zone, const char *type, Datum event) {
    const char *cause = show_member(zone, event, "cause"), *speed = show_rounded(zone, datum_get(event, "speed"));
    if (strcmp(type, "ride_state") == 0)
        return zone_format(zone, ": %s to %s (%s)", show_member(zone, event, "state_before"),
                           show_member(zone, event, "state"), cause);
    if (strcmp(type, "ride_jump") == 0)
        return zone_format(zone, ": %s m/s%s", speed,
                           datum_is_true(datum_get(event, "off_wall")) ? ", off a wall" : "");
    if (strcmp(type, "ride_land") == 0)
        return zone_format(zone, ": %s m/s, after %s s (%s)", speed, show_rounded(zone, datum_get(event, "air_time")),
                           cause);
    return strcmp(type, "rider_thrown") == 0 ? zone_format(zone, ": %s m/s (%s)", speed, cause) : "";
}

static const char *describe_event(msgpack_zone *zone, Datum event) {
    const char *type = datum_as_text(zone, datum_get(event, "type"));
    if (!datum_is_nil(datum_get(event, "body")))
        return zone_format(zone, "%s at %s%s", show_body(zone, datum_get(event, "name"), datum_get(event, "body")),
                           show_rounded(zone, datum_get(event, "position")), describe_ride(zone, type, event));
    const char *a = show_body(zone, datum_get(event, "name_a"), datum_get(event, "a"));
    const char *b = show_body(zone, datum_get(event, "name_b"), datum_get(event, "b"));
    if (strcmp(type, "joint_break") == 0)
        return zone_format(zone, "%s between %s and %s at %s: %.1f N, %.1f N·m",
                           show_body(zone, datum_get(event, "joint_name"), datum_get(event, "joint")), a,
                           datum_is_nil(datum_get(event, "b")) ? "the world" : b,
                           show_rounded(zone, datum_get(event, "point")), datum_length(datum_get(event, "force")),
                           datum_length(datum_get(event, "torque")));
    if (strcmp(type, "landed") == 0)
        return zone_format(
            zone, "%s on %s from %s m: health %s, shock %s, legs %s", a, b,
            show_rounded(zone, datum_get(event, "height")), show_rounded(zone, datum_get(event, "health_damage")),
            show_rounded(zone, datum_get(event, "shock_damage")), show_rounded(zone, datum_get(event, "leg_damage")));
    if (strcmp(type, "hit") == 0)
        return zone_format(zone, "%s by %s at %s: %s m/s, %s N·s", a, b, show_rounded(zone, datum_get(event, "point")),
                           show_rounded(zone, datum_get(event, "speed")),
                           show_rounded(zone, datum_get(event, "impulse")));
    if (strcmp(type, "sensor_enter") == 0) return zone_format(zone, "%s into %s", b, a);
    if (strcmp(type, "sensor_leave") == 0) return zone_format(zone, "%s out of %s", b, a);
    if (strcmp(type, "contact_begin") != 0) return zone_format(zone, "%s and %s", a, b);
    return zone_format(zone, "%s and %s at %s: %s m/s, %s N·s, %s on %s", a, b,
                       show_rounded(zone, datum_get(event, "point")), show_rounded(zone, datum_get(event, "speed")),
                       show_rounded(zone, datum_get(event, "impulse")), show_member(zone, event, "surface_a"),
                       show_member(zone, event, "surface_b"));
}

static void print_json_line(Session *session, Datum value) {
    char *text = json_from_msgpack(&value, JSON_STYLE_LINE);
    if (!text) session_fail(session, "io", NULL, "out of memory");
    puts(text);
    free(text);
}

// `epoch` is that of the event before, or 0. A restore raises no event, so the first one after it is what shows it.
static void print_event(Session *session, Datum event, uint64_t *epoch) {
    msgpack_zone *zone = session->zone;
    uint64_t last = *epoch;
    *epoch = datum_as_integer(datum_get(event, "epoch"));
    if (session->json) {
        print_json_line(session, event);
    } else {
        if (last && last != *epoch)
            printf("%17s  restored: epoch %s begins, and ids may now mean other things\n", "...",
                   show_member(zone, event, "epoch"));
        printf("%8s %8s  %-14s %s\n", show_member(zone, event, "number"), show_member(zone, event, "tick"),
               show_member(zone, event, "type"), describe_event(zone, event));
    }
}

static void print_lost(Session *session, uint64_t lost) {
    if (lost == 0) return;
    if (session->json) {
        print_json_line(session, datum_pair(session->zone, "lost", datum_integer(lost)));
    } else {
        printf("%17s  %s no longer kept\n", "...", show_count(session->zone, lost, "event is", "events are"));
    }
}

// All of the pages, as one.
static Datum read_events(Session *session, Datum params, uint64_t limit) {
    msgpack_zone *zone = session->zone;
    Datum events = DATUM_LIST, page;
    uint64_t lost = 0;
    do {
        uint64_t left = limit - datum_count(events);
        datum_put(zone, &params, "limit", datum_integer(left < MAX_PAGE_ITEMS ? left : MAX_PAGE_ITEMS));
        page = session_call(session, "events.read", params);
        datum_extend(zone, &events, datum_get(page, "events"));
        lost += datum_as_integer(datum_get(page, "lost"));
        datum_put(zone, &params, "since", datum_get(page, "next"));
    } while (datum_is_true(datum_get(page, "more")) && datum_count(events) < limit);
    datum_put(zone, &page, "lost", datum_integer(lost));
    datum_put(zone, &page, "events", events);
    return page;
}

static void print_read(Session *session, Datum result) {
    Datum events = datum_get(result, "events");
    if (datum_count(events) > 0) print_heading();
    print_lost(session, datum_as_integer(datum_get(result, "lost")));
    uint64_t epoch = 0;
    for (uint32_t i = 0; i < datum_count(events); i++) print_event(session, datum_at(events, i), &epoch);
    if (datum_is_true(datum_get(result, "more"))) show_sentence(session, "There are more: --since {next}.", &result, 1);
    if (datum_count(events) == 0) puts("No events. A body reports its contacts once it has --contact-events.");
}

// Returns how many of `wanted` are still to come.
static uint64_t print_notification(Session *session, AtollBytes bytes, uint64_t wanted, uint64_t *epoch) {
    Datum news = session_decode(session, bytes.data, bytes.size), events = datum_get(news, "events");
    print_lost(session, datum_as_integer(datum_get(news, "lost")));
    for (uint32_t i = 0; i < datum_count(events) && wanted > 0; i++, wanted--)
        print_event(session, datum_at(events, i), epoch);
    if (wanted == 0 || !datum_is_true(datum_get(news, "ended"))) return wanted;
    session_call(session, "hello", DATUM_MAP); // a daemon that stops ends its worlds too, and this then says so
    session_fail(session, "world_gone", NULL, "the world %s was destroyed", session->world);
}

static void follow(Session *session, Datum params, uint64_t limit, double seconds) {
    bool from_now = datum_is_nil(datum_get(params, "since"));
    uint64_t epoch =
        from_now ? datum_as_integer(datum_get(session_call(session, "world.state", DATUM_MAP), "epoch")) : 0;
    session_call(session, "events.subscribe", params);
    if (!session->json) print_heading();
    int64_t end = wait_end_after(seconds);
    // What each notification needs is let go after it, since there may be no end to them.
    msgpack_zone *lasting = session->zone;
    session->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    for (double slice; fflush(stdout) == 0 && limit > 0 && (slice = wait_slice(end)) > 0;) {
        const char *method;
        AtollBytes bytes;
        AtollStatus status = atoll_notification(session->client, slice, &method, &bytes, &session->error);
        if (status == ATOLL_TIMEOUT) continue;
        if (status != ATOLL_OK) session_give_up(session);
        if (strcmp(method, "events") == 0) limit = print_notification(session, bytes, limit, &epoch);
        msgpack_zone_clear(session->zone);
    }
    msgpack_zone_free(session->zone);
    session->zone = lasting;
}

Datum events_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    bool follows = datum_is_true(datum_take(zone, &arguments, "follow"));
    double seconds = datum_as_number(datum_take(zone, &arguments, "seconds"));
    uint64_t count = datum_as_integer(datum_take(zone, &arguments, "count")), limit = count ? count : UINT64_MAX;
    if (follows || seconds > 0) {
        follow(session, arguments, limit, seconds);
    } else if (session->json) {
        show_json(session, read_events(session, arguments, limit));
    } else {
        print_read(session, read_events(session, arguments, limit));
    }
    return DATUM_NIL;
}

// Takes a trace, and writes it in Chrome's Trace Event Format.
#include "clients/ctl/profile.h"
#include "clients/ctl/show.h"
#include "clients/import/output.h"
#include "ipc/json.h"
#include "jobs/background.h"
#include "jobs/clock.h"
#include "schemas/params_profile.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define POLL_TIME (50 * CLOCK_MILLISECOND)

typedef struct {
    double start, duration; // the start is -1 for a name
    size_t order;
    char *json;
} Event;

typedef struct {
    Event *items;
    size_t count, room;
} Events;

// By start, with a span ahead of those within it. Of two that are alike, the outer ended later.
static int compare_events(const void *first, const void *second) {
    const Event *a = first, *b = second;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (a->duration != b->duration) return a->duration > b->duration ? -1 : 1;
    return a->order > b->order ? -1 : 1;
}

static void keep_events(Session *session, Events *events, Datum page) {
    for (uint32_t i = 0; i < datum_count(page); i++) {
        if (events->count == events->room) {
            events->room = events->room ? 2 * events->room : 1024;
            Event *larger = zone_allocate(session->zone, events->room * sizeof(Event));
            events->items = events->count ? memcpy(larger, events->items, events->count * sizeof(Event)) : larger;
        }
        Datum event = datum_at(page, i), start = datum_get(event, "ts");
        char *json = json_from_msgpack(&event, JSON_STYLE_LINE);
        if (!json) session_fail(session, "io", NULL, "out of memory");
        events->items[events->count] =
            (Event){datum_is_nil(start) ? -1 : datum_as_number(start), datum_number_at(event, "dur"), events->count,
                    zone_format(session->zone, "%s", json)};
        events->count++;
        free(json);
    }
}

// Waits a while. SIGINT meanwhile stops the trace, and not the program.
static void await_end(Session *session) {
    sigset_t interrupt, before;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    struct timespec pause = clock_timespec(POLL_TIME);
    sigprocmask(SIG_BLOCK, &interrupt, &before);
    bool interrupted = sigtimedwait(&interrupt, NULL, &pause) == SIGINT;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (interrupted) session_call(session, "trace.stop", DATUM_MAP);
}

// Returns the rest of the last page. Decoded, a page is several times the size of its text, so they share a zone.
static Datum read_all(Session *session, Events *events, msgpack_zone *pages) {
    Session reading = *session;
    reading.zone = pages;
    for (;; msgpack_zone_clear(pages)) {
        Datum page = session_call(&reading, "trace.read", DATUM_MAP), list = datum_take(pages, &page, "events");
        keep_events(session, events, list);
        if (datum_is_true(datum_take(pages, &page, "done"))) return page;
        if (datum_count(list) == 0) await_end(&reading);
    }
}

static bool print_trace(FILE *stream, const Events *events, Datum summary) {
    char *about = json_from_msgpack(&summary, JSON_STYLE_LINE);
    fputs("{\"traceEvents\": [", stream);
    for (size_t i = 0; i < events->count; i++) fprintf(stream, "%s\n%s", i > 0 ? "," : "", events->items[i].json);
    fprintf(stream, "\n], \"otherData\": %s}\n", about ? about : "{}");
    free(about);
    return fflush(stream) == 0 && !ferror(stream);
}

static void tell(Session *session, const char *path, Datum summary) {
    msgpack_zone *zone = session->zone;
    if (session->json) {
        datum_put(zone, &summary, "file", datum_text(path));
        show_json(session, summary);
        return;
    }
    printf("Wrote %s over %s to %s. Open it at ui.perfetto.dev or chrome://tracing.\n",
           show_count(zone, datum_as_integer(datum_get(summary, "spans")), "span", "spans"),
           show_time(zone, datum_number_at(summary, "seconds")), session_quote(session, path));
}

// A trace can take minutes, so a file that cannot be written is found out first.
static void check_writable(Session *session, const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode)) return; // whose reader would take the trial for the trace
    Output output;
    if (!output_open(&output, path)) session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    output_close(&output, false);
}

Datum trace_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_take(zone, &arguments, "file"));
    bool to_file = strcmp(path, "-") != 0, by_ticks = !datum_is_nil(datum_get(arguments, "ticks"));
    if (datum_is_nil(datum_get(arguments, "seconds")))
        datum_put(zone, &arguments, "seconds", datum_number(by_ticks ? MAX_TRACE_SECONDS : 1));
    session_call(session, "hello", datum_pair(zone, "name", datum_text("atollctl trace")));
    if (to_file) check_writable(session, path);
    if (by_ticks && !session->json &&
        datum_is_true(datum_get(session_call(session, "world.state", DATUM_MAP), "paused")))
        fputs("The world is paused, so this waits for its steps. Ctrl-C ends the trace.\n", stderr);
    session_call(session, "trace.start", arguments);
    // From here on it gives way to the ticks, in the daemon and for a core.
    priority_lower(PRIORITY_LOW);
    session_call(session, "hello", observer_hello(zone, "atollctl trace"));

    Events events = {0};
    msgpack_zone *pages = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    Datum summary = read_all(session, &events, pages);
    if (events.count > 0) qsort(events.items, events.count, sizeof(Event), compare_events);
    Output output;
    bool written =
        to_file ? output_open(&output, path) && output_close(&output, print_trace(output.stream, &events, summary))
                : print_trace(stdout, &events, summary);
    if (!written) session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    if (to_file) tell(session, path, summary);
    if (datum_number_at(summary, "dropped") > 0 && !session->json)
        fprintf(stderr, "atollctl: the trace was full after %s, and dropped %s; --spans gives it more room\n",
                show_time(zone, datum_number_at(summary, "seconds")),
                show_count(zone, datum_as_integer(datum_get(summary, "dropped")), "span", "spans"));
    msgpack_zone_free(pages);
    return DATUM_NIL;
}

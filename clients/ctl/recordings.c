// Recording a world to a file, and replaying one.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/transfer.h"
#include "clients/ctl/wait.h"
#include "jobs/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#define BETWEEN_READS (10 * CLOCK_MILLISECOND)

// For the call that is made over and over, so that only its last result takes memory.
static Datum call_again(Session *session, msgpack_zone *scratch, const char *method, Datum params) {
    msgpack_zone *zone = session->zone;
    msgpack_zone_clear(scratch);
    session->zone = scratch;
    Datum result;
    bool done = session_try(session, method, params, &result);
    session->zone = zone;
    return done ? result : DATUM_NIL;
}

static void free_zone(void *zone) {
    msgpack_zone_free(zone);
}

// It lasts as long as the session's.
static msgpack_zone *scratch_zone(Session *session) {
    msgpack_zone *scratch = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!scratch || !msgpack_zone_push_finalizer(session->zone, free_zone, scratch))
        session_fail(session, "io", NULL, "out of memory");
    return scratch;
}

static sigset_t hold_ending_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

// Returns the last page.
static Datum write_pages(Session *session, FILE *file, const char *path, const sigset_t *signals, int64_t end) {
    msgpack_zone *scratch = scratch_zone(session);
    for (bool stopped = false;;) {
        Datum page = call_again(session, scratch, "record.read", DATUM_MAP), data = datum_get(page, "data");
        if (datum_is_nil(page))
            session_fail(session, session->error.code, "The file can be replayed as far as it goes.",
                         "the recording is cut off: %s", session->error.message);
        Text bytes = object_text(&data);
        if (fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fflush(file) != 0)
            session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
        bool more = datum_is_true(datum_get(page, "more"));
        if (!more && strcmp(datum_as_text(scratch, datum_get(page, "state")), "running") != 0) return page;
        struct timespec nap = clock_timespec(more ? 0 : BETWEEN_READS);
        if (stopped || (sigtimedwait(signals, NULL, &nap) < 0 && clock_now() < end)) continue;
        // It is refused only if the recording has ended by itself, which the next page says.
        session_try(session, "record.stop", DATUM_MAP, &(Datum){0});
        stopped = true;
    }
}

Datum record_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_take(zone, &arguments, "file"));
    double seconds = datum_as_number(datum_take(zone, &arguments, "seconds"));
    Datum result = session_call(session, "record.start", arguments);
    FILE *file = fopen(path, "wbe");
    if (!file) session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    sigset_t signals = hold_ending_signals();
    if (!session->json) fprintf(stderr, "Recording from tick %s. Ctrl-C ends it.\n", show_member(zone, result, "tick"));
    Datum last = write_pages(session, file, path, &signals, wait_end_after(seconds));
    if (fclose(file) != 0) session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    if (strcmp(datum_as_text(zone, datum_get(last, "state")), "full") == 0)
        session_fail(session, "limit", "The file can be replayed as far as it goes.",
                     "the recording ended at tick %s, at the limit on its size or on the daemon's memory",
                     show_member(zone, last, "tick"));
    datum_put(zone, &result, "last_tick", datum_get(last, "tick"));
    datum_put(zone, &result, "state", datum_get(last, "state"));
    return result;
}

void record_show(Session *session, Datum arguments, Datum result) {
    Datum world = datum_pair(session->zone, "world", datum_text(session->world));
    show_sentence(session, "Recorded {world} to {file}, from tick {tick} to tick {last_tick}.",
                  (Datum[]){result, arguments, world}, 3);
    if (strcmp(datum_as_text(session->zone, datum_get(result, "state")), "destroyed") == 0)
        puts("The world was destroyed there.");
}

static Datum play(Session *session, const char *path, Datum params) {
    msgpack_zone *scratch = scratch_zone(session);
    for (;;) {
        Datum result = call_again(session, scratch, "replay.run", params);
        if (datum_is_nil(result))
            session_fail(session, session->error.code, NULL, "%s: %s", path, session->error.message);
        if (datum_is_true(datum_get(result, "done")) || datum_is_true(datum_get(result, "arrived"))) return result;
    }
}

static void keep_state(Session *session, Datum arguments) {
    Datum save = datum_get(arguments, "save");
    if (!datum_is_nil(save)) {
        session_call(session, "replay.export", DATUM_MAP);
        transfer_download(session, datum_as_text(session->zone, save));
    }
    if (!datum_is_true(datum_get(arguments, "restore"))) return;
    session_call(session, "replay.export", DATUM_MAP);
    session_call(session, "snapshot.import", passing_snapshot(session));
    restore_and_drop(session, passing_snapshot(session));
}

static _Noreturn void report_difference(Session *session, const char *path, Datum opened, Datum result) {
    msgpack_zone *zone = session->zone;
    Datum difference = datum_get(result, "difference");
    uint64_t tick = datum_as_integer(datum_get(result, "tick")),
             agreed = datum_as_integer(datum_get(difference, "agreed"));
    const char *hint = NULL;
    if (!datum_is_true(datum_get(opened, "exact")))
        hint = zone_format(zone, "It was recorded by version %s, and only that replays it bit for bit.",
                           show_member(zone, opened, "engine"));
    else if (agreed + 1 < tick)
        hint = zone_format(zone, "The last hash that agreed is of tick %" PRIu64 ". `--hash-every 1` records them all.",
                           agreed);
    session_fail(session, "stale", hint, "%s: the replay first differs at tick %" PRIu64 ": %s", path, tick,
                 datum_as_text(zone, datum_get(difference, "reason")));
}

Datum replay_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_get(arguments, "file"));
    Datum until = datum_get(arguments, "until"), params = DATUM_MAP;
    datum_put(zone, &params, "until", until);
    session->progress = progress_begin("Replaying");
    transfer_upload(session, path);
    Datum opened = transfer_open(session, path, "replay.open", DATUM_MAP), result = play(session, path, params);
    progress_end(&session->progress);
    bool differs = !datum_is_nil(datum_get(result, "difference"));
    if (!differs && !datum_is_nil(until) && !datum_is_true(datum_get(result, "arrived")))
        session_fail(session, "not_found", NULL, "%s never reaches tick %s: it goes from tick %s to tick %s", path,
                     show_value(zone, until), show_member(zone, opened, "tick"), show_member(zone, result, "tick"));
    keep_state(session, arguments);
    if (differs) report_difference(session, path, opened, result);
    datum_put(zone, &result, "engine", datum_get(opened, "engine"));
    datum_put(zone, &result, "exact", datum_get(opened, "exact"));
    datum_put(zone, &result, "first_tick", datum_get(opened, "tick"));
    return result;
}

void replay_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    printf("Replayed %s from tick %s to tick %s: %s", show_member(zone, arguments, "file"),
           show_member(zone, result, "first_tick"), show_member(zone, result, "tick"),
           show_count(zone, datum_as_integer(datum_get(result, "commands")), "command", "commands"));
    if (datum_is_true(datum_get(result, "exact")))
        printf(", and %s, all the same.\n",
               show_count(zone, datum_as_integer(datum_get(result, "hashes")), "hash", "hashes"));
    else
        show_sentence(session,
                      ".\nNo hash was compared: version {engine} recorded it, and only that replays it bit for bit.",
                      &result, 1);
    if (datum_is_true(datum_get(result, "done")) && !datum_is_true(datum_get(result, "whole")))
        puts("The recording is cut off there.");
    if (!datum_is_nil(datum_get(arguments, "save")))
        show_sentence(session, "Saved that state to {save}.", &arguments, 1);
    if (datum_is_true(datum_get(arguments, "restore")))
        printf("Restored %s to that state.\n", show_value(zone, datum_text(session->world)));
}

// Writing a world's delta to a file or a pipe, and applying one to a replica.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/import/output.h"
#include "schemas/params_replica.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool write_bytes(FILE *stream, Text bytes) {
    return fwrite(bytes.data, 1, bytes.size, stream) == bytes.size && fflush(stream) == 0;
}

static bool write_file(const char *path, Text bytes) {
    if (is_standard(path)) return write_bytes(stdout, bytes);
    Output output;
    return output_open(&output, path) && output_close(&output, write_bytes(output.stream, bytes));
}

// A cursor is never all digits.
static Datum tick_or_cursor(msgpack_zone *zone, Datum since) {
    const char *word = datum_as_text(zone, since);
    return word[0] && !word[strspn(word, "0123456789")] ? datum_integer(strtoull(word, NULL, 10)) : since;
}

void check_bytes_output(Session *session, const char *path, const char *what, const char *hint) {
    if (is_standard(path) && (session->json || isatty(STDOUT_FILENO)))
        session_fail(session, WRONG_USAGE, hint, "%s is bytes, which %s", what,
                     session->json ? "are not JSON" : "a terminal cannot show");
}

void write_bytes_file(Session *session, const char *path, Datum bytes, Datum *result) {
    Text text = object_text(&bytes);
    if (!write_file(path, text)) session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    datum_put(session->zone, result, "size", datum_integer(text.size));
}

Datum delta_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_take(zone, &arguments, "file"));
    check_bytes_output(session, path, "a delta", "Name a file, or pipe it into `atollctl apply -`.");
    datum_put(zone, &arguments, "since", tick_or_cursor(zone, datum_get(arguments, "since")));
    Datum result = session_call(session, "world.delta", arguments), delta = datum_take(zone, &result, "delta");
    write_bytes_file(session, path, delta, &result);
    return result;
}

void delta_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    if (is_standard(datum_as_text(zone, datum_get(arguments, "file")))) return;
    printf("Wrote %s %s to %s: %s in %s, at tick %s.\nCursor: %s\n",
           datum_is_true(datum_get(result, "whole")) ? "all of" : "the changes in",
           show_value(zone, datum_text(session->world)), show_member(zone, arguments, "file"),
           show_count(zone, datum_as_integer(datum_get(result, "bodies")), "body", "bodies"),
           show_count(zone, datum_as_integer(datum_get(result, "size")), "byte", "bytes"),
           show_member(zone, result, "tick"), show_member(zone, result, "cursor"));
}

Datum read_bytes_file(Session *session, const char *path) {
    FILE *file = is_standard(path) ? stdin : fopen(path, "rbe");
    if (!file) session_fail(session, "io", NULL, "cannot read %s: %s", path, strerror(errno));
    // Only the pages that are filled take memory.
    char *bytes = msgpack_zone_malloc_no_align(session->zone, MAX_DELTA_SIZE + 1);
    size_t size = bytes ? fread(bytes, 1, MAX_DELTA_SIZE + 1, file) : 0;
    if (!bytes || ferror(file)) session_fail(session, "io", NULL, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (size == 0 || size > MAX_DELTA_SIZE)
        session_fail(session, "invalid", NULL, "%s is %s", is_standard(path) ? "the standard input" : path,
                     size ? "too long" : "empty");
    return (Datum){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)size, bytes}};
}

Datum apply_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    session_client(session); // before standard input is used up
    Datum delta = read_bytes_file(session, datum_as_text(zone, datum_get(arguments, "file")));
    Datum result = session_call(session, "world.apply", datum_pair(zone, "delta", delta));
    if (strcmp(datum_as_text(zone, datum_get(result, "outcome")), "ahead") == 0)
        session_fail(session, "stale", NULL, "the delta assumes what the replica lacks; make one with --since %s",
                     show_member(zone, result, "cursor"));
    return result;
}

void apply_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    bool is_old = strcmp(datum_as_text(session->zone, datum_get(result, "outcome")), "old") == 0;
    show_sentence(session,
                  is_old ? "The delta is old: {world} is at its source's tick {source_tick} already.\nCursor: {cursor}"
                         : "Brought {world} to its source's tick {source_tick}.\nCursor: {cursor}",
                  (Datum[]){result, datum_pair(session->zone, "world", datum_text(session->world))}, 2);
}

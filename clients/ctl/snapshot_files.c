// Saving a world to a file, and restoring it from one.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/import/output.h"
#include "schemas/params_snapshot_file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// All of it, before the file is touched.
static Datum download(Session *session) {
    Datum chunks = DATUM_LIST, params = DATUM_MAP;
    do {
        Datum chunk = session_call(session, "snapshot.download", params);
        datum_append(session->zone, &chunks, datum_get(chunk, "data"));
        datum_put(session->zone, &params, "offset", datum_get(chunk, "next"));
    } while (!datum_is_nil(datum_get(params, "offset")));
    return chunks;
}

static bool write_chunks(const char *path, Datum chunks) {
    Output output;
    if (!output_open(&output, path)) return false;
    bool whole = true;
    for (uint32_t i = 0; whole && i < datum_count(chunks); i++) {
        Text data = object_text(&chunks.via.array.ptr[i]);
        whole = fwrite(data.data, 1, data.size, output.stream) == data.size;
    }
    return output_close(&output, whole && fflush(output.stream) == 0);
}

Datum save_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_get(arguments, "file"));
    Datum params = DATUM_MAP;
    datum_put(zone, &params, "name", datum_get(arguments, "snapshot"));
    Datum result = session_call(session, "snapshot.export", params);
    if (!write_chunks(path, download(session)))
        session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
    return result;
}

static void upload(Session *session, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file) session_fail(session, "io", NULL, "cannot read %s: %s", path, strerror(errno));
    char *chunk = zone_allocate(session->zone, MAX_SNAPSHOT_CHUNK);
    size_t offset = 0;
    for (size_t size = MAX_SNAPSHOT_CHUNK; size == MAX_SNAPSHOT_CHUNK; offset += size) {
        size = fread(chunk, 1, MAX_SNAPSHOT_CHUNK, file);
        if (ferror(file)) session_fail(session, "io", NULL, "cannot read %s: %s", path, strerror(errno));
        Datum params = datum_pair(session->zone, "offset", datum_integer(offset));
        datum_put(session->zone, &params, "data", (Datum){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)size, chunk}});
        session_call(session, "snapshot.upload", params);
    }
    fclose(file);
    if (offset == 0) session_fail(session, "invalid", NULL, "%s is empty", path);
}

static Datum call_entry(msgpack_zone *zone, const char *method, Datum params) {
    Datum entry = DATUM_LIST;
    datum_append(zone, &entry, datum_text(method));
    datum_append(zone, &entry, params);
    return entry;
}

// In one batch, so that the snapshot is not left behind.
static void restore_and_drop(Session *session, Datum name) {
    msgpack_zone *zone = session->zone;
    Datum calls = DATUM_LIST;
    datum_append(zone, &calls, call_entry(zone, "snapshot.restore", name));
    datum_append(zone, &calls, call_entry(zone, "snapshot.drop", name));
    Datum error = datum_get(datum_at(session_call(session, "batch", datum_pair(zone, "calls", calls)), 0), "error");
    if (!datum_is_nil(error))
        session_fail(session, datum_as_text(zone, datum_get(error, "code")), NULL, "%s",
                     datum_as_text(zone, datum_get(error, "message")));
}

Datum restore_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_get(arguments, "file"));
    Datum kept = datum_get(arguments, "snapshot"), result;
    Datum name =
        datum_pair(zone, "name", datum_is_nil(kept) ? datum_text(zone_format(zone, "atollctl.%d", getpid())) : kept);
    session_client(session); // before standard input is used up
    upload(session, path);
    if (!session_try(session, "snapshot.import", name, &result)) {
        if (session->error.field[0] || strcmp(session->error.code, "invalid") != 0) session_give_up(session);
        session_fail(session, "invalid", NULL, "%s: %s", path, session_reason(session));
    }
    if (datum_is_nil(kept))
        restore_and_drop(session, name);
    else
        session_call(session, "snapshot.restore", name);
    return result;
}

void restore_show(Session *session, Datum arguments, Datum result) {
    msgpack_zone *zone = session->zone;
    printf("Restored %s from %s: %s, at tick %s.\n", show_value(zone, datum_text(session->world)),
           show_value(zone, datum_get(arguments, "file")),
           show_count(zone, datum_as_integer(datum_get(result, "bodies")), "body", "bodies"),
           show_value(zone, datum_get(result, "tick")));
    if (!datum_is_true(datum_get(result, "exact")))
        printf("It may not go on bit for bit as it did in the daemon that saved it (version %s).\n",
               show_value(zone, datum_get(result, "engine")));
}

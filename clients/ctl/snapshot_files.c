// Saving a world to a file, and restoring it from one.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/transfer.h"

#include <stdio.h>
#include <unistd.h>

Datum save_run(Session *session, Datum arguments) {
    msgpack_zone *zone = session->zone;
    const char *path = datum_as_text(zone, datum_get(arguments, "file"));
    Datum params = DATUM_MAP;
    datum_put(zone, &params, "name", datum_get(arguments, "snapshot"));
    Datum result = session_call(session, "snapshot.export", params);
    transfer_download(session, path);
    return result;
}

static Datum call_entry(msgpack_zone *zone, const char *method, Datum params) {
    Datum entry = DATUM_LIST;
    datum_append(zone, &entry, datum_text(method));
    datum_append(zone, &entry, params);
    return entry;
}

Datum passing_snapshot(Session *session) {
    return datum_pair(session->zone, "name", datum_text(zone_format(session->zone, "atollctl.%d", getpid())));
}

// In one batch, so that the snapshot is not left behind.
void restore_and_drop(Session *session, Datum name) {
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
    Datum kept = datum_get(arguments, "snapshot");
    Datum name = datum_is_nil(kept) ? passing_snapshot(session) : datum_pair(zone, "name", kept);
    transfer_upload(session, path);
    Datum result = transfer_open(session, path, "snapshot.import", name);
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

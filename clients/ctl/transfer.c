#include "clients/ctl/transfer.h"

#include "clients/import/output.h"
#include "schemas/params_snapshot_file.h"

#include <errno.h>
#include <stdio.h>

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

void transfer_download(Session *session, const char *path) {
    if (!write_chunks(path, download(session)))
        session_fail(session, "io", NULL, "cannot write %s: %s", path, strerror(errno));
}

void transfer_upload(Session *session, const char *path) {
    session_client(session); // before standard input is used up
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

Datum transfer_open(Session *session, const char *path, const char *method, Datum params) {
    Datum result;
    if (session_try(session, method, params, &result)) return result;
    if (session->error.field[0] || strcmp(session->error.code, "invalid") != 0) session_give_up(session);
    session_fail(session, "invalid", NULL, "%s: %s", path, session_reason(session));
}

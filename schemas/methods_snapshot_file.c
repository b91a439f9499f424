// The methods that carry snapshot files to and from a client.
#include "schemas/params_snapshot_file.h"
#include "schemas/tables.h"

#define OFFSET(doc) FIELD(SnapshotFileParams, offset, INTEGER(0, MAX_SNAPSHOT_FILE_SIZE), doc, DEFAULT(.integer = 0))
#define CHUNK TYPE(KIND_BYTES, .most = MAX_SNAPSHOT_CHUNK)
#define TICK OUT("tick", &type_count, "That the world is at, in the file.", REQUIRED)
#define BODIES OUT("bodies", &type_count, "How many it has there.", REQUIRED)

static const SchemaField export_params[] = {
    FIELD(SnapshotFileParams, name, &type_name, "A snapshot's. Left out, the world as it is now."),
};
static const SchemaField export_result[] = {OUT("size", &type_count, "Of the file, in bytes.", REQUIRED), TICK, BODIES};

static const SchemaField download_params[] = {OFFSET("The `next` of the chunk before.")};
static const SchemaField download_result[] = {
    OUT("data", CHUNK, "The file's bytes, from `offset` on.", REQUIRED),
    OUT("next", &type_count, "The `offset` of the next chunk. Nil on the last."),
};

static const SchemaField upload_params[] = {
    FIELD(SnapshotFileParams, data, CHUNK, "The file's next bytes.", REQUIRED),
    OFFSET("How many have been sent before. 0 begins a new file."),
};

static const SchemaField import_params[] = {
    FIELD(SnapshotFileParams, name, &type_name, "For the snapshot. It replaces any of that name.", REQUIRED),
};
static const SchemaField import_result[] = {
    TICK,
    BODIES,
    OUT("engine", &type_text, "The version that wrote the file.", REQUIRED),
    OUT("exact", &type_boolean, "Whether the world will go on bit for bit as the saved one did.", REQUIRED),
};

const SchemaMethod snapshot_file_methods[] = {
    {LITERAL("snapshot.export"), "Make a snapshot file of a world, for `snapshot.download`.",
     "It changes no world, but needs the authority role. The connection holds one file at a time, which this replaces.",
     PARAMS(SnapshotFileParams, export_params), RESULT(export_result), .heavy = true, .alone = true},
    {LITERAL("snapshot.download"), "Get a chunk of the connection's snapshot file.",
     "The daemon forgets the file once it has sent the last.", PARAMS(SnapshotFileParams, download_params),
     RESULT(download_result), .worldless = true, .alone = true},
    {LITERAL("snapshot.upload"), "Send a chunk of a snapshot file, for `snapshot.import`.",
     "It changes no world, but needs the authority role.", PARAMS(SnapshotFileParams, upload_params), .worldless = true,
     .alone = true},
    {LITERAL("snapshot.import"), "Turn the connection's snapshot file into a named snapshot, for `snapshot.restore`.",
     "The file is checked throughout, and is used up whether it is sound or not.",
     PARAMS(SnapshotFileParams, import_params), RESULT(import_result), .access = ACCESS_AUTHORITY, .alone = true},
    {.summary = NULL},
};

// The methods on snapshots in memory.
#include "schemas/params_snapshot.h"
#include "schemas/tables.h"

static const SchemaField name_params[] = {FIELD(SnapshotParams, name, &type_name, "The snapshot's.", REQUIRED)};

static const SchemaField take_result[] = {OUT("tick", &type_count, "That it was taken at.", REQUIRED)};

static const SchemaField restore_result[] = {
    OUT("tick", &type_count, "That the world is now at.", REQUIRED),
    OUT("epoch", &type_count, "The new one.", REQUIRED),
};

static const SchemaField entry_fields[] = {
    OUT("name", &type_name, "As it was given.", REQUIRED),
    OUT("tick", &type_count, "That it was taken at.", REQUIRED),
    OUT("time", OUT_NUMBER("s"), "Simulated, at that tick.", REQUIRED),
    OUT("bodies", &type_count, "How many it has.", REQUIRED),
    OUT("bytes", &type_count, "About how much memory it takes, without its shapes.", REQUIRED),
};

static const SchemaField list_result[] = {
    OUT("snapshots", LIST(RESULT(entry_fields), MAX_SNAPSHOTS), "In the order in which they were named.", REQUIRED),
};

const SchemaMethod snapshot_methods[] = {
    {LITERAL("snapshot.take"), "Keep a copy of all of a world's state in memory, under a name.",
     "It replaces any snapshot of that name in this world. A cosmetic world has none.",
     PARAMS(SnapshotParams, name_params), RESULT(take_result), .access = ACCESS_AUTHORITY, .heavy = true},
    {LITERAL("snapshot.restore"), "Put a world back exactly as it was in a snapshot, which is kept.",
     "It begins a new epoch. The world stays paused or running, as it is.", PARAMS(SnapshotParams, name_params),
     RESULT(restore_result), .access = ACCESS_AUTHORITY, .heavy = true},
    {LITERAL("snapshot.list"), "List a world's snapshots.", NULL, &type_nothing, RESULT(list_result),
     .access = ACCESS_READ},
    {LITERAL("snapshot.drop"), "Forget a snapshot, and free its memory.", NULL, PARAMS(SnapshotParams, name_params),
     .access = ACCESS_AUTHORITY},
    {.summary = NULL},
};

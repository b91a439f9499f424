// The methods that record a world, and replay a recording.
#include "schemas/params_recording.h"
#include "schemas/tables.h"

const SchemaType schema_recording_state = {CHOICES("running", "stopped", "destroyed", "full")};

static const SchemaField start_params[] = {
    FIELD(RecordingParams, hash_every, INTEGER(1, 1e9),
          "Ticks from one hash to the next. Left out, 1, and one more for each 4,000 bodies."),
};
static const SchemaField start_result[] = {
    OUT("tick", &type_count, "At which the recording begins.", REQUIRED),
    OUT("hash_every", &type_count, "Ticks from one hash to the next.", REQUIRED),
};

static const SchemaField read_result[] = {
    OUT("data", TYPE(KIND_BYTES, .most = MAX_SNAPSHOT_CHUNK), "The file's next bytes, or none.", REQUIRED),
    OUT("more", &type_boolean, "Whether there are more already.", REQUIRED),
    OUT("state", &schema_recording_state,
        "`running`, or why it has ended: `record.stop`, the world's end, or a limit on its size or on memory.",
        REQUIRED),
    OUT("tick", &type_count, "That it has reached.", REQUIRED),
};

static const SchemaField open_result[] = {
    OUT("world", &type_text, "The name of the world that was recorded.", REQUIRED),
    OUT("tick", &type_count, "At which the recording begins.", REQUIRED),
    OUT("engine", &type_text, "The version that recorded it.", REQUIRED),
    OUT("exact", &type_boolean, "Whether that is this version. If not, its hashes are not compared.", REQUIRED),
};

static const SchemaField run_params[] = {
    FIELD(RecordingParams, until, &type_serial, "A tick to stop at, after the commands that were given at it."),
};
static const SchemaField difference[] = {
    OUT("agreed", &type_count, "The tick of the last hash that was the same.", REQUIRED),
    OUT("reason", &type_text, "The two hashes, or the command that is now refused.", REQUIRED),
};
static const SchemaField run_result[] = {
    OUT("tick", &type_count, "That the replay is at.", REQUIRED),
    OUT("ticks", &type_count, "Steps taken so far.", REQUIRED),
    OUT("commands", &type_count, "Done so far.", REQUIRED),
    OUT("hashes", &type_count, "Found to be the same so far.", REQUIRED),
    OUT("arrived", &type_boolean, "Whether it has stopped at `until`.", REQUIRED),
    OUT("done", &type_boolean, "Whether nothing is left to play, or the world differs.", REQUIRED),
    OUT("whole", &type_boolean, "Whether it has met the recording's end, which one that was cut off lacks.", REQUIRED),
    OUT("difference", RESULT(difference), "If the world is not as it was at this `tick`."),
};

static const SchemaField export_result[] = {
    OUT("size", &type_count, "Of the file, in bytes.", REQUIRED),
    OUT("tick", &type_count, "That the replay is at.", REQUIRED),
};

const SchemaMethod recording_methods[] = {
    {LITERAL("record.start"), "Begin to record a world: its state now, then its commands, ticks and hashes.",
     "It changes no world, but needs the authority role. A connection has one recording at a time.",
     PARAMS(RecordingParams, start_params), RESULT(start_result), .heavy = true, .alone = true},
    {LITERAL("record.read"), "Get the next bytes of the connection's recording.",
     "The daemon forgets a recording once it has ended and has no `more`.", &type_nothing, RESULT(read_result),
     .worldless = true, .alone = true},
    {LITERAL("record.stop"), "End the connection's recording of a world, with a last hash.",
     "`record.read` gives the rest.", &type_nothing, .heavy = true, .alone = true},
    {LITERAL("replay.open"), "Begin to replay a recording, which `snapshot.upload` has sent.",
     "A replay is the connection's own, and touches no world. It takes the place of any earlier one.", &type_nothing,
     RESULT(open_result), .worldless = true, .alone = true},
    {LITERAL("replay.run"), "Go on with the connection's replay, for about 50 ms.",
     "Call it until it is `done`, or has `arrived`.", PARAMS(RecordingParams, run_params), RESULT(run_result),
     .worldless = true, .alone = true},
    {LITERAL("replay.export"), "Make a snapshot file of the replay as it stands, as `snapshot.export` does of a world.",
     .params = &type_nothing, .result = RESULT(export_result), .worldless = true, .alone = true},
    {.summary = NULL},
};

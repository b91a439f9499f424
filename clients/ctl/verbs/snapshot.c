// The verbs for snapshots.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb snapshot_verbs[] = {
    {"snapshot take", .group = "Snapshots", .summary = "Keep a copy of the world in the daemon's memory.",
     .examples = "snapshot take start", .places = {{"name", "NAME"}}, .method = "snapshot.take",
     .says = "Took the snapshot {name} of {world}, at tick {tick}."},

    {"snapshot restore", .summary = "Put the world back as it was in a snapshot.", .examples = "snapshot restore start",
     .places = {{"name", "NAME"}}, .method = "snapshot.restore", .says = "Restored {world} to {name}, at tick {tick}."},

    {"snapshots", {"snapshot ls", "snapshot list"}, .summary = "List the world's snapshots.", .examples = "snapshots",
     .method = "snapshot.list", .show = snapshots_show},

    {"snapshot rm", {"snapshot drop"}, .summary = "Forget a snapshot.", .examples = "snapshot rm start",
     .places = {{"name", "NAME"}}, .method = "snapshot.drop", .says = "Dropped the snapshot {name}."},

    {"save", .summary = "Write the world to a snapshot file.", .details = "A file that is there is replaced whole or not at all.",
     .examples = "save yard.atoll", .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "Where to write it."),
         OUT("snapshot", &type_name, "Write this snapshot, and not the world as it is.")),
     .run = save_run, .says = "Saved {world} to {file}, at tick {tick}."},

    {"restore", .summary = "Put the world back as it is in a snapshot file.",
     .details = "All that is in the world is replaced. It stays paused or running, as it is.",
     .examples = "restore yard.atoll\nrestore yard.atoll --snapshot start", .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "What `save` wrote, or - for standard input."),
         OUT("snapshot", &type_name, "Keep it in the daemon's memory too, under this name.")),
     .run = restore_run, .show = restore_show},

    {"record", .summary = "Write the world, and all that then happens to it, to a file.",
     .details = "It goes on until it is interrupted, or the world ends.",
     .examples = "record run.rec\nrecord run.rec --seconds 10 --hash-every 60", .places = {{"file", "FILE"}},
     .method = "record.start", .patient = true,
     OWN(OUT("file", &type_text, "Where to write it."), OUT("seconds", NUMBER(1e-3, 1e9, "s"), "Stop after this long.")),
     .run = record_run, .show = record_show},

    {"replay", .summary = "Play a recording again, and check that every hash is the same.",
     .details = "It names the first tick that differs, and then fails. It touches no world unless it is told to restore one.",
     .examples = "replay run.rec\nreplay run.rec --until 600 --restore", .places = {{"file", "FILE"}},
     .method = "replay.run", .patient = true,
     OWN(OUT("file", &type_text, "What `record` wrote, or - for standard input."),
         OUT("restore", &type_boolean, "Put the world as the replay is when it stops, in place of all that is in it."),
         OUT("save", &type_text, "Write that state to this snapshot file.")),
     .run = replay_run, .show = replay_show},

    {0},
};
// clang-format on

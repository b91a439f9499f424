// The verbs for time, authority and worlds.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb world_verbs[] = {
    {"pause", .group = "Time and worlds", .summary = "Stop the world's clock.", .examples = "pause",
     .method = "world.pause", .then = "world.state", .says = "Paused {world} at tick {tick}."},

    {"resume", .summary = "Start the world's clock.", .examples = "resume",
     .method = "world.resume", .then = "world.state", .says = "Resumed {world} at {tick_rate} Hz."},

    {"step", .summary = "Step a paused world.", .examples = "step\nstep 60",
     .places = {{"ticks", "[TICKS]"}}, .method = "world.step", .patient = true,
     .run = step_run, .says = "Stepped {world} to tick {tick}."},

    {"hash", .summary = "Print a hash of all simulated state.", .examples = "hash",
     .method = "world.hash", .says = "{hash} at tick {tick}"},

    {"settings", .summary = "Show the world's settings, or change them.",
     .examples = "settings\nsettings --gravity 0 -1.62 0 --sleep off",
     .method = "world.settings", .show = settings_show},

    {"authority", .summary = "Show the world's claim, grants and step hooks.", .examples = "authority",
     .method = "authority.get", .show = authority_show},

    {"input stop", .summary = "Stop held forces, moves, motors and poses.",
     .examples = "input stop crate\ninput stop --joints axle --rigs bob",
     .places = {{"bodies", "[BODY...]"}}, .method = "input.stop", .says = "Stopped their inputs."},

    {"queue", {"queue ls", "queue list"}, .summary = "List the commands that wait for their ticks.",
     .details = "--at-tick queues one.", .examples = "queue", .method = "queue.list", .show = queue_show},

    {"queue get", .summary = "Say what has become of a queued command.", .examples = "queue get 1",
     .places = {{"queued", "NUMBER"}}, .method = "queue.get", .show = queued_show},

    {"queue cancel", {"queue rm"}, .summary = "Take a command out of the queue.", .examples = "queue cancel 1",
     .places = {{"queued", "NUMBER"}}, .method = "queue.cancel", .says = "Cancelled command {queued}."},

    {"worlds", {"world ls", "world list"}, .summary = "List the worlds.", .examples = "worlds",
     .run = worlds_run, .show = worlds_show},

    {"world create", .summary = "Make an empty world.",
     .examples = "world create moon\nworld create debris --kind cosmetic --budget 2000\nworld create mirror --kind replica",
     .places = {{"name", "NAME"}}, .method = "world.create",
     .says = "Created the world {name}. Reach it with --world."},

    {"world rm", {"world destroy"}, .summary = "Destroy a world, and its cosmetic worlds.", .examples = "world rm moon",
     .places = {{"world", "NAME"}}, .method = "world.destroy", OWN(OUT("world", &type_text, "Any but main.")),
     .says = "Destroyed the world {world}."},

    {0},
};
// clang-format on

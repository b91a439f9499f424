// The verbs that tell where the time goes.
#include "clients/ctl/profile.h"
#include "clients/ctl/verbs/tables.h"
#include "schemas/params_profile.h"

// clang-format off
const Verb profile_verbs[] = {
    {"top", .group = "Profiling", .summary = "Watch ticks, stages, workers, islands, worlds and clients.",
     .details = "The arrows choose a world, Tab gives the worlds or the clients the whole screen, s changes their "
                "order, and q quits. Without a terminal, or with --json, it prints once.",
     .examples = "top\ntop --world moon --interval 0.25\ntop --json",
     OWN(OUT("interval", NUMBER(0.05, 3600, "s"), "What its figures are means over. Left out, 1."),
         OUT("once", &type_boolean, "Print once, even on a terminal.")),
     .run = top_run, .prints = true},

    {"cost", .summary = "Show the last step's cost, by stage and by worker.", .examples = "cost\ncost --world debris",
     .method = "world.cost", .show = cost_show},

    {"clients", .summary = "List the connections, and what they hold.", .examples = "clients",
     .run = clients_run, .show = clients_show},

    {"trace", .summary = "Write what each thread does, as a Chrome trace.",
     .details = "Open the file at ui.perfetto.dev or chrome://tracing. Ctrl-C ends it early, and still writes the file.",
     .examples = "trace tick.json\ntrace tick.json --ticks 100\ntrace long.json --seconds 60 --spans 2000000",
     .places = {{"file", "FILE"}}, .method = "trace.start",
     OWN(OUT("file", &type_text, "Where to write it, or - for standard output."),
         OUT("seconds", NUMBER(0.001, MAX_TRACE_SECONDS, "s"), "How long to trace. Left out, 1; or with --ticks, 600.")),
     .run = trace_run, .prints = true},

    {0},
};
// clang-format on

// The verbs for the daemon itself.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb daemon_verbs[] = {
    {"start", .group = "The daemon", .summary = "Start it in the background.",
     .details = "It returns once the daemon answers.",
     .examples = "start\nstart --paused --threads 2 --scene examples/yard.json",
     .places = {{"flags", "[FLAG...]"}}, .passes_flags = true, .patient = true,
     OWN(OUT("flags", LIST(&type_text, 0), "For the daemon; `atolld --help` lists them."),
         OUT("log", &type_text, "The file for its messages. Left out, the socket's path with .log added.")),
     .run = start_run, .says = "Started atolld {version}, pid {pid}, at {socket}\nIts log is {log}"},

    {"stop", .summary = "End it, and wait until it has gone.", .examples = "stop",
     .run = stop_run, .says = "Stopped atolld, pid {pid}."},

    {"status", .summary = "Show it and its worlds.", .examples = "status", .run = status_run, .show = status_show},

    {"metrics", .summary = "Print its figures and its worlds', as Prometheus text.", .examples = "metrics",
     .run = status_run, .show = metrics_show},

    {0},
};
// clang-format on

// Every table of verbs, in the order of the help.
#include "clients/ctl/verbs/tables.h"

// clang-format off
static const Verb other_verbs[] = {
    {"delta", .group = "Replicas", .summary = "Write the world, or what has changed in it, for a replica.",
     .examples = "delta all.delta\ndelta next.delta --since 0 --region -50 -50 -50 50 50 50",
     .places = {{"file", "FILE"}}, .method = "world.delta", .patient = true,
     OWN(OUT("file", &type_text, "Where to write it, or - for standard output."),
         OUT("since", &type_text, "The cursor or the tick of a delta that the replica has. Left out, it gives everything.")),
     .run = delta_run, .show = delta_show},

    {"apply", .summary = "Bring a replica up to a delta.", .details = "`world create NAME --kind replica` makes one.",
     .examples = "apply all.delta --world mirror", .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "What `delta` wrote, or - for standard input.")), .run = apply_run, .show = apply_show},

    {"call", .group = "Everything else", .summary = "Call any method, and print its result as JSON.",
     .examples = "call body.get '{\"body\": \"crate\"}'\ncall batch - <calls.json",
     .places = {{"method", "METHOD"}, {"params", "[JSON]"}}, .patient = true,
     OWN(OUT("method", &type_text, "`atollctl help methods` lists them."),
         OUT("params", &type_text, "One object, or - to read it from standard input.")),
     .run = call_run, .prints = true},

    {"help", .summary = "Explain a verb or a method, or list `methods`.",
     .examples = "help spawn\nhelp methods\nhelp body.create", .places = {{"topic", "[VERB|METHOD]"}},
     OWN(OUT("topic", LIST(&type_text, 0), "Left out, it lists the verbs.")), .run = help_run, .prints = true},

    {0},
};

static const Verb *const tables[] = {
    daemon_verbs,
    making_verbs,
    looking_verbs,
    searching_verbs,
    asking_verbs,
    body_verbs,
    joint_verbs,
    ragdoll_verbs,
    character_verbs,
    vehicle_verbs,
    skateboard_verbs,
    soft_verbs,
    prediction_verbs,
    collision_verbs,
    world_verbs,
    snapshot_verbs,
    clones_verbs,
    profile_verbs,
    other_verbs,
    NULL,
};
// clang-format on

const Verb *verb_next(VerbWalk *walk) {
    for (; tables[walk->table]; walk->table++, walk->row = 0)
        if (tables[walk->table][walk->row].name) return &tables[walk->table][walk->row++];
    return NULL;
}

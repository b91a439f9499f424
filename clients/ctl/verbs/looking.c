// The verbs for looking at a world.
#include "clients/ctl/verbs/tables.h"

// clang-format off
#define PARTICLES OUT("particles", &type_boolean, "With --json, add the positions of each soft body's particles.")

const Verb looking_verbs[] = {
    {"ls", {"list"}, .group = "Looking", .summary = "List the bodies.", .examples = "ls\nls bob 'crate*'",
     .places = {{"patterns", "[PATTERN...]"}},
     OWN(OUT("patterns", LIST(&type_text, 0), "Names, with * and ? as in a shell. NAME also lists NAME.*.")),
     .run = ls_run, .show = ls_show},

    {"get", {"show"}, .summary = "Show a body or a rig.", .examples = "get crate\nget crate position\nget crate --detail",
     .places = {{"body", "BODY"}, {"field", "[FIELD]"}},
     OWN(OUT("body", &type_reference, "A body, or the name of a rig."),
         OUT("detail", &type_boolean, "Add what the solver holds for a body: its island, contacts, joints and so on."),
         ONE_FIELD),
     .run = get_run, .show = get_show},

    {"frame", .summary = "Print the newest frame, from shared memory.", .examples = "frame\nframe --json",
     .places = {{"bodies", "[BODY...]"}}, OWN(BODIES("Left out, all."), PARTICLES), .run = frame_run, .prints = true},

    {"watch", .summary = "Follow the frames, until Ctrl-C.",
     .details = "With --json, each line is a frame.",
     .examples = "watch crate\nwatch --seconds 5\nwatch --json --every-frame",
     .places = {{"bodies", "[BODY...]"}},
     OWN(BODIES("Left out, it sums up the world."), PARTICLES,
         OUT("rate", NUMBER(1e-3, 1e4, "Hz"), "The most frames to print in a second. Left out, 10."),
         OUT("every_frame", &type_boolean, "Print as many as it can keep up with."),
         OUT("count", INTEGER(1, 1e15), "End after this many frames."),
         OUT("seconds", NUMBER(1e-3, 1e9, "s"), "End after this long.")),
     .run = watch_run, .prints = true},

    {"events", .summary = "List what has happened, or follow it.",
     .details = "With --follow and --json, each line is an event.",
     .examples = "events\nevents crate --types contact_begin\nevents --follow --types sensor_enter,sensor_leave",
     .places = {{"body", "[BODY]"}}, .method = "events.subscribe",
     OWN(OUT("since", &type_count, "The number of the first. Left out, the oldest kept, or with --follow the next."),
         OUT("follow", &type_boolean, "Print them as they come, until Ctrl-C."),
         OUT("count", INTEGER(1, 1e15), "End after this many."),
         OUT("seconds", NUMBER(1e-3, 1e9, "s"), "Follow them for this long.")),
     .run = events_run, .prints = true},

    {"contacts", .summary = "List what a body touches.", .details = "Each normal points away from the body.",
     .examples = "contacts crate", .places = {{"body", "BODY"}}, OWN(BODY), .run = contacts_run, .show = contacts_show},

    {"touching", .summary = "Find whether two bodies touch.", .examples = "touching crate ground",
     .places = {{"a", "BODY"}, {"b", "BODY"}}, .method = "body.touching",
     .says = "{a} {touching?touches|does not touch} {b}."},

    {"peak", .summary = "Wait for a body's hardest knock.", .examples = "peak crate --seconds 3",
     .places = {{"body", "BODY"}},
     OWN(BODY, OUT("seconds", NUMBER(1e-3, 1e9, "s"), "How long to watch it. Left out, the last tick alone.")),
     .run = peak_run, .show = peak_show},

    {"velocity", .summary = "Find the velocity of a point that moves with a body.", .examples = "velocity gate 6.5 1 -4",
     .places = {{"body", "BODY"}, {"point", "X Y Z"}}, .method = "body.velocity_at",
     .says = "At {point}, {body} moves at {velocity} m/s."},

    {"support", .summary = "Find what a body stands on.", .examples = "support crate",
     .places = {{"body", "BODY"}}, .method = "body.standing_on", .show = support_show},

    {"sensed", .summary = "List the bodies in a body's sensors.", .examples = "sensed finish",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = sensed_run, .show = sensed_show},

    {0},
};
// clang-format on

// The verbs for skateboards.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb skateboard_verbs[] = {
    {"skateboards", {"skateboard ls", "skateboard list"}, .group = "Skateboards", .summary = "List the skateboards.",
     .details = "`spawn skateboard` makes one, and `get` shows its state.", .examples = "skateboards",
     .run = skateboards_run, .show = skateboards_show},

    {"skateboard input", {"skate"}, .summary = "Steer it, push, brake, slide or hold a manual.",
     .details = "Each input holds until it is changed.",
     .examples = "skateboard input board --push 1 --turn 0.3\nskate board --push 0 --brake 1",
     .places = {{"skateboard", "NAME"}}, .method = "skateboard.input", .needs_change = true,
     .says = "Changed the inputs of {skateboard}."},

    {"skateboard jump", .summary = "Have it jump once.", .details = "It gives the next `jump_sequence`.",
     .examples = "skateboard jump board\nskateboard jump board 0.8",
     .places = {{"skateboard", "NAME"}, {"jump_strength", "[STRENGTH]"}}, .method = "skateboard.input",
     .run = skateboard_jump_run, .says = "Told {skateboard} to jump."},

    {"skateboard set", .summary = "Change its definition or its settings.",
     .details = "`get NAME settings` prints them.",
     .examples = "skateboard set board --controller '{\"push_speed\": 9}'\nskateboard set board --controller-mode observe",
     .places = {{"skateboard", "NAME"}}, .method = "skateboard.set", .needs_change = true,
     .says = "Changed the skateboard {skateboard}."},

    {"skateboard reset", .summary = "Stand it on its wheels, with its rider back on.",
     .examples = "skateboard reset board\nskateboard reset board 0 0 -5 --velocity 0 0 4",
     .places = {{"skateboard", "NAME"}, {"position", "[X Y Z]"}}, .method = "skateboard.reset",
     .says = "Reset the skateboard {skateboard}."},

    {"skateboard teleport", .summary = "Carry it somewhere at once, as it is.",
     .examples = "skateboard teleport board 0 1 0 --keep-velocity",
     .places = {{"skateboard", "NAME"}, {"position", "[X Y Z]"}}, .method = "skateboard.teleport", .needs_change = true,
     .says = "Teleported the skateboard {skateboard}."},

    {"skateboard attach", {"skateboard attach_controller"}, .summary = "Give a loose one a controller.",
     .examples = "skateboard attach board --owner ann", .places = {{"skateboard", "NAME"}},
     .method = "skateboard.attach_controller", .says = "Gave {skateboard} a controller."},

    {"skateboard detach", {"skateboard detach_controller"}, .summary = "Take its controller away.",
     .examples = "skateboard detach board", .places = {{"skateboard", "NAME"}},
     .method = "skateboard.detach_controller", .says = "Took the controller from {skateboard}."},

    {"skateboard mount", .summary = "Stand a ragdoll on it, or a new human.",
     .examples = "skateboard mount board\nskateboard mount board bob",
     .places = {{"skateboard", "NAME"}, {"ragdoll", "[RAGDOLL]"}}, .method = "skateboard.mount",
     .says = "Stood a rider on {skateboard}."},

    {"skateboard dismount", .summary = "Part it from its rider.", .examples = "skateboard dismount board",
     .places = {{"skateboard", "NAME"}}, .method = "skateboard.dismount",
     .says = "Parted {skateboard} from its rider."},

    {0},
};
// clang-format on

// The verbs for ragdolls.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb ragdoll_verbs[] = {
    {"ragdolls", {"ragdoll ls", "ragdoll list"}, .group = "Ragdolls", .summary = "List the ragdolls.",
     .details = "`spawn ragdoll` makes one, and `get` shows its bones.", .examples = "ragdolls",
     .run = ragdolls_run, .show = ragdolls_show},

    {"ragdoll", .summary = "Let a ragdoll fall, or hold its pose.",
     .details = "`spawn ragdoll` makes one.", .examples = "ragdoll bob on",
     .places = {{"ragdoll", "NAME"}, {"enabled", "on|off"}}, .method = "ragdoll.toggle",
     .says = "The ragdoll {ragdoll} is {enabled?on, and falls|off, and holds its pose}."},

    {"ragdoll set", .summary = "Change its mode, strengths or settings.",
     .examples = "ragdoll set bob powered\nragdoll set bob --root-strength 0 --bone-strengths head=0.1,chest=2",
     .places = {{"ragdoll", "NAME"}, {"mode", "[MODE]"}}, .method = "ragdoll.set", .needs_change = true,
     .says = "Changed the ragdoll {ragdoll}."},

    {"ragdoll pose", .summary = "Give it a pose, or a place, to follow.",
     .examples = "ragdoll pose bob 0 0 5 --seconds 3\nragdoll pose bob --bones head --rotations '[[0, 0.38, 0, 0.92]]'",
     .places = {{"ragdoll", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.pose", .needs_change = true,
     .run = ragdoll_pose_run, .says = "Posed the ragdoll {ragdoll}."},

    {"ragdoll bend", .summary = "Turn one bone against its parent.",
     .examples = "ragdoll bend bob left_upper_arm 0 0 1.5 --seconds 1",
     .places = {{"ragdoll", "NAME"}, {"bone", "BONE"}, {"turn", "X Y Z"}},
     OWN(OUT("ragdoll", &type_reference, "The ragdoll."), OUT("bone", &type_reference, "A name or an index."),
         OUT("turn", VECTOR(100, "rad"), "A rotation vector, from the parent's frame."),
         OUT("seconds", NUMBER(0, 1e6, "s"), "To get there.")),
     .run = ragdoll_bend_run, .says = "Bent {bone} of {ragdoll}."},

    {"ragdoll impulse", .summary = "Hit it, or one of its bones.",
     .examples = "ragdoll impulse bob 0 60 200\nragdoll impulse bob 0 0 -30 --bone head",
     .places = {{"ragdoll", "NAME"}, {"impulse", "X Y Z"}}, .method = "ragdoll.impulse",
     .says = "Hit the ragdoll {ragdoll}."},

    {"ragdoll teleport", .summary = "Move it, or one of its bones, at once.",
     .examples = "ragdoll teleport bob 0 5 0\nragdoll teleport bob 0 5 0 --bone head --carry",
     .places = {{"ragdoll", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.teleport", .needs_change = true,
     .says = "Teleported the ragdoll {ragdoll}."},

    {"ragdoll get-up", {"ragdoll get_up"}, .summary = "Stand it up, or say why it cannot.",
     .examples = "ragdoll get-up bob\nragdoll get-up bob --dry-run",
     .places = {{"ragdoll", "NAME"}}, .method = "ragdoll.get_up", .run = get_up_run,
     .says = "The ragdoll {ragdoll} {dry_run?could get|gets} up at {position}."},

    {"ragdoll spawn", .summary = "Make one after a body or a ragdoll.",
     .examples = "ragdoll spawn corpse --from-body player\n--world fx ragdoll spawn corpse --from-ragdoll bob",
     .places = {{"name", "NAME"}}, .method = "ragdoll.spawn", .show = ragdoll_made_show},

    {"ragdoll definitions", {"ragdoll definition"}, .summary = "List the definitions, or print one.",
     .details = "`load` adds them from a scene or a .ragdoll file.",
     .examples = "ragdoll definitions\nragdoll definitions human",
     .places = {{"name", "[NAME]"}}, OWN(OUT("name", &type_name, "The one to print, as JSON.")),
     .run = definitions_run, .show = definitions_show},

    {0},
};
// clang-format on

// The verbs for colliders, surfaces, and what collides.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb collision_verbs[] = {
    {"colliders", {"collider ls", "collider list"}, .group = "Colliders and surfaces",
     .summary = "List a body's colliders.", .examples = "colliders crate",
     .places = {{"body", "BODY"}}, OWN(BODY), .run = colliders_run, .show = colliders_show},

    {"collider create", {"collider add"}, .summary = "Add a collider to a body.",
     .examples = "collider create crate sphere 0 1 0 --radius 0.2\ncollider create door box --size 3 2 3 --sensor",
     .places = {{"body", "BODY"}, {"shape", "SHAPE"}, {"position", "[X Y Z]"}}, .method = "collider.create",
     .patient = true, OWN(SHAPE), .run = collider_create_run, .says = "Added collider {collider} to {body}."},

    {"collider set", .summary = "Change any of a collider's fields, or its size.",
     .examples = "collider set belt --surface-velocity 2 0 0\ncollider set crate 1 --radius 0.4 --enabled off\n"
                 "collider set ledge --one-way 0 1 0 --channels physics,view --groups 0x3",
     .places = {{"body", "BODY"}, {"collider", "[INDEX]"}}, .method = "collider.set", .needs_change = true,
     .patient = true, OWN(SHAPE), .run = collider_set_run, .says = "Changed the collider of {body}."},

    {"collider rm", {"collider destroy"}, .summary = "Remove a collider.",
     .details = "The indices of the later ones go down by one.", .examples = "collider rm crate 1",
     .places = {{"body", "BODY"}, {"collider", "[INDEX]"}}, .method = "collider.destroy",
     .says = "Removed the collider from {body}."},

    {"surfaces", {"surface ls", "surface list"}, .summary = "List the surfaces.", .examples = "surfaces",
     .run = surfaces_run, .show = surfaces_show},

    {"surface create", {"surface add"}, .summary = "Define a surface.",
     .details = "`spawn`, `set` and `collider set` give it to a collider, with --surface.",
     .examples = "surface create ice --friction 0.02\nsurface create water --liquid --tags wet --properties drag=0.8",
     .places = {{"name", "NAME"}}, .method = "surface.create", .says = "Created the surface {name}."},

    {"surface set", .summary = "Change a surface, wherever it is.",
     .examples = "surface set grass --friction 0.9 --rolling-resistance 0.1",
     .places = {{"surface", "NAME"}}, .method = "surface.set", .needs_change = true,
     .says = "Changed the surface {surface}."},

    {"surface rm", {"surface destroy"}, .summary = "Remove a surface.",
     .examples = "surface rm ice\nsurface rm ice --replacement default",
     .places = {{"surface", "NAME"}}, .method = "surface.destroy", .says = "Removed the surface {surface}."},

    {"layers", .group = "What collides", .summary = "Show which layers collide.", .examples = "layers",
     .method = "layer.list", .show = layers_show},

    {"layer", .summary = "Say whether two layers collide.",
     .details = "`spawn` and `set` put a body on a layer, with --layer.", .examples = "layer props default off",
     .places = {{"a", "A"}, {"b", "B"}, {"collide", "on|off"}}, .method = "layer.set",
     .run = layer_run, .says = "The layers {a} and {b} {collide?collide|pass through each other}."},

    {"tags", .summary = "List the rules for contact tags.", .examples = "tags", .run = tags_run, .show = tags_show},

    {"tag", .summary = "Say what happens where two contact tags meet.",
     .details = "`collider set` gives a collider its tag, with --contact-tag.", .examples = "tag bullet foliage sensor",
     .places = {{"a", "A"}, {"b", "B"}, {"rule", "solid|sensor|ignore"}}, .method = "contact_tag.set",
     .says = "The rule for the contact tags {a} and {b} is {rule}."},

    {"pairs", .summary = "List the pairs of bodies that are kept from colliding.", .examples = "pairs\npairs crate",
     .places = {{"body", "[BODY]"}}, OWN(OUT("body", &type_reference, "Left out, all.")),
     .run = pairs_run, .show = pairs_show},

    {"pair", .summary = "Say whether two bodies collide.", .examples = "pair crate ground off",
     .places = {{"a", "BODY"}, {"b", "BODY"}, {"collide", "on|off"}}, .method = "pair.set",
     .says = "The bodies {a} and {b} {collide?may collide|pass through each other}."},

    {0},
};
// clang-format on

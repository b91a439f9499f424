// The verbs for asking why a world does what it does.
#include "clients/ctl/verbs/tables.h"

#define COLOR OUT("color", TYPE(KIND_VECTOR, .high = 255), "Red, green and blue. Left out, white.")

// clang-format off
const Verb asking_verbs[] = {
    {"why", .group = "Asking why", .summary = "Say why a body is not moving.", .examples = "why crate",
     .places = {{"body", "BODY"}}, .method = "body.why_still", .show = why_show},

    {"why-not", .summary = "Say why two bodies do not collide, or that they do.",
     .details = "A name that this world does not have is looked for in the others.",
     .examples = "why-not crate ground\nwhy-not crate ground --collider-a 0",
     .places = {{"a", "BODY"}, {"b", "BODY"}}, .method = "pair.why_not", .run = why_not_run, .show = why_show},

    {"reasons", .summary = "List every reason that those two can give.", .examples = "reasons",
     .method = "debug.reasons", .show = reasons_show},

    {"state", .summary = "Count everything in the world.", .examples = "state\nstate asleep",
     .places = {{"field", "[FIELD]"}}, OWN(ONE_FIELD), .run = state_run, .show = state_show},

    {"draw line", .summary = "Draw a line, for viewers to show.", .examples = "draw line 0 0 0 0 5 0 --color 255 0 0",
     .places = {{"from", "X Y Z"}, {"to", "X Y Z"}}, .method = "debug.draw", .supplied = {"lines", "spheres"},
     OWN(OUT("from", &type_position, "One end."), OUT("to", &type_position, "The other."), COLOR),
     .run = draw_run, .says = "Drew a line."},

    {"draw sphere", .summary = "Draw a sphere, for viewers to show.", .examples = "draw sphere 0 5 0 --radius 2 --seconds 60",
     .places = {{"position", "X Y Z"}}, .method = "debug.draw", .supplied = {"lines", "spheres"},
     OWN(OUT("position", &type_position, "Of its centre."), OUT("radius", NUMBER(1e-4, 1e6, "m"), "Left out, 0.1."),
         COLOR),
     .run = draw_run, .says = "Drew a sphere."},

    {0},
};
// clang-format on

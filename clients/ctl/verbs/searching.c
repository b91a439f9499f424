// The verbs for queries.
#include "clients/ctl/verbs/tables.h"

// clang-format off
#define ENTRIES(line) OUT("file", &type_text, "A line for each entry, " line "; or - for standard input.")

const Verb searching_verbs[] = {
    {"ray", {"raycast"}, .group = "Searching", .summary = "Find what a ray hits.",
     .examples = "ray 0 10 0 0 -1 0\nray 0 1 0 1 0 0 --max-distance 20 --exclude crate,bob\n"
                 "ray 0 10 0 0 -1 0 --all --channel fire --types dynamic",
     .places = {{"origin", "X Y Z"}, {"direction", "DX DY DZ"}}, .method = "query.ray_all",
     OWN(OUT("all", &type_boolean, "List every hit in order, as --max-hits does, and not just the first."),
         OUT("any", &type_boolean, "Only say whether there is one.")),
     .run = ray_run, .show = ray_show},

    {"sweep", .summary = "Find the first thing that a moving shape hits.",
     .examples = "sweep sphere 0 10 0 0 -1 0 --radius 0.3\nsweep box 0 1 0 1 0 0 --size 1 2 1 --max-distance 5",
     .places = {{"shape", "SHAPE"}, {"origin", "X Y Z"}, {"direction", "DX DY DZ"}}, .method = "query.sweep",
     OWN(SHAPE), .run = sweep_run, .show = hit_show},

    {"overlap", .summary = "List what a shape overlaps.", .examples = "overlap sphere 0 1 0 --radius 5 --types dynamic",
     .places = {{"shape", "SHAPE"}, {"position", "X Y Z"}}, .method = "query.overlap",
     OWN(SHAPE), .run = overlap_run, .show = overlap_show},

    {"closest", .summary = "Find the nearest point on any body.", .examples = "closest 0 3 0 --exclude ground",
     .places = {{"position", "X Y Z"}}, .method = "query.closest", .show = closest_show},

    {"sight", .summary = "Find whether one body or point can see another.",
     .examples = "sight guard crate\nsight guard 3 1.5 0 --from 0 0.7 0 --channel view\nsight 0 1 0 5 1 0",
     .places = {{"ends", "FROM TO"}}, .method = "query.sight",
     OWN(OUT("ends", LIST(&type_reference, 0), "Each is a BODY or a point, X Y Z.")),
     .run = sight_run, .show = sight_show},

    {"rays", .summary = "Cast a batch of rays.", .examples = "rays scan.txt --max-distance 30 --exclude robot",
     .places = {{"file", "FILE"}}, .method = "query.rays", .supplied = {"origins", "directions", "columns"},
     OWN(ENTRIES("X Y Z DX DY DZ")), .run = rays_run, .show = batch_show},

    {"sweeps", .summary = "Sweep a shape along a batch of ways.", .examples = "sweeps sphere ways.txt --radius 0.3",
     .places = {{"shape", "SHAPE"}, {"file", "FILE"}}, .method = "query.sweeps",
     .supplied = {"origins", "directions", "columns"},
     OWN(SHAPE, ENTRIES("X Y Z DX DY DZ")), .run = sweeps_run, .show = batch_show},

    {"overlaps", .summary = "List what a shape overlaps at a batch of places.", .examples = "overlaps box places.txt",
     .places = {{"shape", "SHAPE"}, {"file", "FILE"}}, .method = "query.overlaps",
     .supplied = {"positions", "details", "columns"},
     OWN(SHAPE, ENTRIES("X Y Z")), .run = overlaps_run, .show = batch_show},

    {"sights", .summary = "List what hides a batch of lines of sight.", .examples = "sights lines.txt --channel view",
     .places = {{"file", "FILE"}}, .method = "query.sights", .supplied = {"from_points", "to_points", "columns"},
     OWN(ENTRIES("X Y Z X Y Z")), .run = sights_run, .show = batch_show},

    {0},
};
// clang-format on

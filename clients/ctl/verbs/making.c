// The verbs for making and removing things.
#include "clients/ctl/verbs/tables.h"

// clang-format off
const Verb making_verbs[] = {
    {"load", .group = "Making things", .summary = "Add a scene, a model, a heightmap, a URDF robot or a .ragdoll file.",
     .details = "It is added whole or not at all. The flags are atoll-import's, and not for a scene.",
     .examples = "load examples/yard.json\nload level.obj --up z --scale 0.01\n"
                 "load chair.glb --as hulls --name chair.1 --position 0 1 0\n"
                 "load island.png --spacing 2 --height-range -10 120\n"
                 "load examples/arm.urdf --name left --position -1 0 0",
     .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "A scene (- for standard input), or any file that atoll-import reads."),
         OUT("as", TYPE(CHOICES("mesh", "hull", "hulls")),
             "Its triangles; or a prop of one hull, or of one for each piece. Left out, mesh."),
         OUT("scale", NUMBER(1e-9, 1e9, NULL), "Metres for each unit of the file."),
         OUT("up", TYPE(CHOICES("y", "z")), "The axis that is up in the file. Left out, y; for a robot, z."),
         OUT("spacing", TYPE(KIND_PAIR, .low = 1e-4, .high = 1e6), "Between a heightmap's pixels. Left out, 1."),
         OUT("height_range", TYPE(KIND_INTERVAL, .low = -1e6, .high = 1e6),
             "The heights of its black and white. Left out, 0 255, or 0 65535 with 16 bits."),
         OUT("name", &type_name, "The body's or the ragdoll's; left out, the file's. A robot's links become NAME.LINK."),
         OUT("type", &schema_body_type, "Left out, hulls and a robot's root with mass are dynamic, and all else is static."),
         OUT("position", &type_position, "Where the file's origin goes."),
         OUT("rotation", &type_rotation, "How it is turned there. With either, a ragdoll is spawned as well as defined."),
         OUT("fixed", TYPE(CHOICES("keep", "merge")),
             "Whether a robot's links with mass on fixed joints stay bodies. Left out, keep.")),
     .run = load_run, .show = load_show},

    {"spawn", .summary = "Make a box, a sphere, a capsule or a cylinder.",
     .examples = "spawn box crate 0 5 0 --mass 10\nspawn box ground 0 -0.5 0 --size 40 1 40 --type static\n"
                 "spawn sphere 0 3 0 --radius 0.1 --count 200\n"
                 "spawn cylinder wheel 0 1 0 --half-height 0.1 --rotation 1 0 0 1 --lifetime 30 --contact-events",
     .places = {{"shape", "SHAPE"}, {"name", "[NAME]"}, {"position", "[X Y Z]"}}, .method = "body.create",
     .patient = true,
     OWN(SHAPE, OUT("count", INTEGER(1, 100000), "Stack this many, named NAME.1, NAME.2 and so on.")),
     .run = spawn_run, .show = spawn_show},

    {"spawn ragdoll", {"ragdoll create"}, .summary = "Make a ragdoll.",
     .examples = "spawn ragdoll bob 2 0 0\nspawn ragdoll ann 0 3 0 --enabled\nspawn ragdoll rex --definition dog --mode powered",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.create",
     .run = spawn_ragdoll_run, .show = ragdoll_made_show},

    {"spawn character", {"character create"}, .summary = "Make a character.",
     .examples = "spawn character ann 2 0 0\nspawn character bob --height 1.6 --velocity 1.4 0 0",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "character.create",
     .run = spawn_character_run, .says = "Spawned the character {name}."},

    {"spawn vehicle", {"vehicle create"}, .summary = "Make a car, or put wheels on a body.",
     .examples = "spawn vehicle car 0 0 5\nspawn vehicle racer --velocity 0 0 20 --throttle 1",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "vehicle.create",
     .says = "Spawned the vehicle {name}."},

    {"spawn skateboard", {"skateboard create"}, .summary = "Make a skateboard, with a rider or without.",
     .examples = "spawn skateboard board 0 0 5\nspawn skateboard tony --rider --push 1",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "skateboard.create",
     .says = "Spawned the skateboard {name}."},

    {"rm", {"remove", "destroy", "delete"}, .summary = "Remove bodies or rigs.",
     .details = "If one of them is not found, none is removed.", .examples = "rm crate\nrm bob 7 8",
     .places = {{"bodies", "BODY..."}}, OWN(BODIES("Bodies, or names of rigs.")),
     .run = rm_run, .says = "Removed {removed}."},

    {0},
};
// clang-format on

// Every verb. Adding one that is a single call takes one entry here.
#include "clients/ctl/actions.h"
#include "clients/ctl/verb.h"
#include "schemas/tables.h"

#define OWN(...) .fields = ((const SchemaField[]){__VA_ARGS__, {.doc = NULL}})
#define BODIES(doc) OUT("bodies", LIST(&type_reference, MAX_BATCH_CALLS), doc)

// clang-format off
const Verb VERBS[] = {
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

    {"load", .group = "Making things", .summary = "Add a scene, an OBJ, STL or glTF model, or a PNG heightmap.",
     .details = "It is added whole or not at all. The flags are atoll-import's, and not for a scene.",
     .examples = "load examples/yard.json\nload level.obj --up z --scale 0.01\n"
                 "load chair.glb --as hulls --name chair.1 --position 0 1 0\n"
                 "load island.png --spacing 2 --height-range -10 120",
     .places = {{"file", "FILE"}}, .patient = true,
     OWN(OUT("file", &type_text, "A scene (- for standard input), or any file that atoll-import reads."),
         OUT("as", TYPE(CHOICES("mesh", "hull", "hulls")),
             "Its triangles; or a prop of one hull, or of one for each piece. Left out, mesh."),
         OUT("scale", NUMBER(1e-9, 1e9, NULL), "Metres for each unit of the file."),
         OUT("up", TYPE(CHOICES("y", "z")), "The axis that is up in the file. Left out, y."),
         OUT("spacing", TYPE(KIND_PAIR, .low = 1e-4, .high = 1e6), "Between a heightmap's pixels. Left out, 1."),
         OUT("height_range", TYPE(KIND_INTERVAL, .low = -1e6, .high = 1e6),
             "The heights of its black and white. Left out, 0 255, or 0 65535 with 16 bits."),
         OUT("name", &type_name, "The body's. Left out, the file's."),
         OUT("type", &schema_body_type, "Left out, hulls are dynamic, and all else is static."),
         OUT("position", &type_position, "Where the file's origin goes.")),
     .run = load_run, .show = load_show},

    {"spawn", .summary = "Make a box, a sphere or a capsule.",
     .examples = "spawn box crate 0 5 0 --mass 10\nspawn box ground 0 -0.5 0 --size 40 1 40 --type static\n"
                 "spawn sphere 0 3 0 --radius 0.1 --count 200",
     .places = {{"shape", "SHAPE"}, {"name", "[NAME]"}, {"position", "[X Y Z]"}}, .method = "body.create",
     .patient = true,
     OWN(OUT("shape", TYPE(KIND_ANY, .or_name = true), "box, sphere, capsule, a name that a scene gave one, or JSON."),
         OUT("size", TYPE(KIND_VECTOR, .low = 2e-4, .high = 2e6, .unit = "m"), "A box's whole size. Left out, 1 1 1."),
         OUT("radius", OUT_NUMBER("m"), "Of a sphere or a capsule. Left out, 0.5."),
         OUT("half_height", OUT_NUMBER("m"), "From a capsule's centre to a cap's. Left out, 0.5."),
         OUT("count", INTEGER(1, 100000), "Stack this many, named NAME.1, NAME.2 and so on.")),
     .run = spawn_run, .show = spawn_show},

    {"spawn ragdoll", {"ragdoll create"}, .summary = "Make a ragdoll.",
     .examples = "spawn ragdoll bob 2 0 0\nspawn ragdoll ann 0 3 0 --enabled",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "ragdoll.create",
     .run = spawn_ragdoll_run,
     .says = "Spawned the ragdoll {name}, which is {enabled?on, and falls|off, and holds its pose}."},

    {"rm", {"remove", "destroy", "delete"}, .summary = "Remove bodies or ragdolls.",
     .details = "If one of them is not found, none is removed.", .examples = "rm crate\nrm bob 7 8",
     .places = {{"bodies", "BODY..."}}, OWN(BODIES("Bodies, or names of ragdolls.")),
     .run = rm_run, .says = "Removed {removed}."},

    {"ls", {"list"}, .group = "Looking", .summary = "List the bodies.", .examples = "ls\nls bob 'crate*'",
     .places = {{"patterns", "[PATTERN...]"}},
     OWN(OUT("patterns", LIST(&type_text, 0), "Names, with * and ? as in a shell. NAME also lists NAME.*.")),
     .run = ls_run, .show = ls_show},

    {"get", {"show"}, .summary = "Show a body or a ragdoll.", .examples = "get crate\nget crate position",
     .places = {{"body", "BODY"}, {"field", "[FIELD]"}},
     OWN(OUT("body", &type_reference, "A body, or the name of a ragdoll."),
         OUT("field", &type_text, "Print only this field's value.")),
     .run = get_run, .show = get_show},

    {"ray", {"raycast"}, .summary = "Find the first thing that a ray hits.",
     .examples = "ray 0 10 0 0 -1 0\nray 0 1 0 1 0 0 --max-distance 20 --exclude crate,bob",
     .places = {{"origin", "X Y Z"}, {"direction", "DX DY DZ"}}, .method = "query.ray", .show = ray_show},

    {"frame", .summary = "Print the newest frame, from shared memory.", .examples = "frame\nframe --json",
     .places = {{"bodies", "[BODY...]"}}, OWN(BODIES("Left out, all.")), .run = frame_run, .prints = true},

    {"watch", .summary = "Follow the frames, until Ctrl-C.",
     .details = "With --json, each line is a frame.",
     .examples = "watch crate\nwatch --seconds 5\nwatch --json --every-frame",
     .places = {{"bodies", "[BODY...]"}},
     OWN(BODIES("Left out, it sums up the world."),
         OUT("rate", NUMBER(1e-3, 1e4, "Hz"), "The most frames to print in a second. Left out, 10."),
         OUT("every_frame", &type_boolean, "Print as many as it can keep up with."),
         OUT("count", INTEGER(1, 1e15), "End after this many frames."),
         OUT("seconds", NUMBER(1e-3, 1e9, "s"), "End after this long.")),
     .run = watch_run, .prints = true},

    {"impulse", .group = "Changing things", .summary = "Strike a body.",
     .examples = "impulse crate 0 50 0\nimpulse crate -20 0 0 --point 0.5 1 0\nimpulse crate --angular 0 5 0",
     .places = {{"body", "BODY"}, {"impulse", "[X Y Z]"}}, .method = "body.impulse", .needs_change = true,
     .then = "body.get", .says = "Struck {body}, of {mass} kg: it moves at {velocity} m/s."},

    {"force", .summary = "Push a body for a time.", .examples = "force crate 100 0 0 --seconds 2",
     .places = {{"body", "BODY"}, {"force", "[X Y Z]"}}, .method = "body.force", .needs_change = true,
     .says = "Pushing {body}."},

    {"teleport", .summary = "Put a body somewhere else at once.",
     .examples = "teleport crate 0 5 0\nteleport crate --rotation 0 1 0 1 --keep-velocity",
     .places = {{"body", "BODY"}, {"position", "[X Y Z]"}}, .method = "body.teleport", .needs_change = true,
     .then = "body.get", .says = "Teleported {body} to {position}."},

    {"move", .summary = "Carry a kinematic body somewhere.", .examples = "move lift 0 5 0 --seconds 2",
     .places = {{"body", "BODY"}, {"position", "[X Y Z]"}}, .method = "body.move_to",
     .says = "Moving {body} for {seconds} s."},

    {"set", .summary = "Change any of a body's fields.", .examples = "set crate --mass 5 --layer props",
     .places = {{"body", "BODY"}}, .method = "body.set", .needs_change = true, .says = "Changed {body}."},

    {"layer", .summary = "Say whether two layers collide.",
     .details = "`spawn` and `set` put a body on a layer, with --layer.", .examples = "layer props default off",
     .places = {{"a", "A"}, {"b", "B"}, {"collide", "on|off"}}, .method = "layer.set",
     .run = layer_run, .says = "The layers {a} and {b} {collide?collide|pass through each other}."},

    {"pair", .summary = "Say whether two bodies collide.", .examples = "pair crate ground off",
     .places = {{"a", "BODY"}, {"b", "BODY"}, {"collide", "on|off"}}, .method = "pair.set",
     .says = "The bodies {a} and {b} {collide?may collide|pass through each other}."},

    {"ragdoll", .summary = "Let a ragdoll fall, or hold its pose.",
     .details = "`spawn ragdoll` makes one.", .examples = "ragdoll bob on",
     .places = {{"ragdoll", "NAME"}, {"enabled", "on|off"}}, .method = "ragdoll.toggle",
     .says = "The ragdoll {ragdoll} is {enabled?on, and falls|off, and holds its pose}."},

    {"pause", .group = "Time and worlds", .summary = "Stop the world's clock.", .examples = "pause",
     .method = "world.pause", .then = "world.state", .says = "Paused {world} at tick {tick}."},

    {"resume", .summary = "Start the world's clock.", .examples = "resume",
     .method = "world.resume", .then = "world.state", .says = "Resumed {world} at {tick_rate} Hz."},

    {"step", .summary = "Step a paused world.", .examples = "step\nstep 60",
     .places = {{"ticks", "[TICKS]"}}, .method = "world.step", .patient = true,
     .run = step_run, .says = "Stepped {world} to tick {tick}."},

    {"hash", .summary = "Print a hash of all simulated state.", .examples = "hash",
     .method = "world.hash", .says = "{hash} at tick {tick}"},

    {"settings", .summary = "Show the world's settings, or change them.",
     .examples = "settings\nsettings --gravity 0 -1.62 0 --sleep off",
     .method = "world.settings", .show = settings_show},

    {"worlds", {"world ls", "world list"}, .summary = "List the worlds.", .examples = "worlds",
     .run = worlds_run, .show = worlds_show},

    {"world create", .summary = "Make an empty world.",
     .examples = "world create moon\nworld create debris --kind cosmetic",
     .places = {{"name", "NAME"}}, .method = "world.create",
     .says = "Created the world {name}. Reach it with --world."},

    {"world rm", {"world destroy"}, .summary = "Destroy a world, and its cosmetic worlds.", .examples = "world rm moon",
     .places = {{"world", "NAME"}}, .method = "world.destroy", OWN(OUT("world", &type_text, "Any but main.")),
     .says = "Destroyed the world {world}."},

    {"call", .group = "Everything else", .summary = "Call any method, and print its result as JSON.",
     .examples = "call body.get '{\"body\": \"crate\"}'\ncall batch - <calls.json",
     .places = {{"method", "METHOD"}, {"params", "[JSON]"}}, .patient = true,
     OWN(OUT("method", &type_text, "`atollctl help methods` lists them."),
         OUT("params", &type_text, "One object, or - to read it from standard input.")),
     .run = call_run, .prints = true},

    {"help", .summary = "Explain a verb or a method, or list `methods`.",
     .examples = "help spawn\nhelp methods\nhelp body.create", .places = {{"topic", "[VERB|METHOD]"}},
     OWN(OUT("topic", LIST(&type_text, 0), "Left out, it lists the verbs.")), .run = help_run, .prints = true},

    {NULL},
};
// clang-format on

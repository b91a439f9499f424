// The verbs for soft bodies.
#include "clients/ctl/verbs/tables.h"

#define CELL_SIZE(doc) OUT("cell_size", NUMBER(1e-4, 1e4, "m"), doc)

// clang-format off
const Verb soft_verbs[] = {
    {"spawn rope", .group = "Soft bodies", .summary = "Make a rope.",
     .examples = "spawn rope cord 0 3 0 --pin start\nspawn rope line -2 3 0 --span 4 0 0 --segments 40 --pin ends",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "soft.create", .supplied = {"form"},
     OWN(OUT("span", VECTOR(1e4, "m"), "From its start to its end. Left out, 1 0 0."),
         OUT("segments", INTEGER(1, 1 << 20), "Left out, 16."), CELL_SIZE("Or about how long each is."),
         OUT("pin", TYPE(CHOICES("start", "ends")), "What is held still.")),
     .run = spawn_rope_run, .show = soft_made_show},

    {"spawn cloth", .summary = "Make a level rectangle of cloth.",
     .examples = "spawn cloth sheet 0 2 0 --size 2 2\nspawn cloth flag 0 3 0 --pin edge --wind 0 0 6\n"
                 "spawn cloth net 0 1 0 --columns 24 --rows 24 --pin corners",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "soft.create", .supplied = {"form"},
     OWN(OUT("size", TYPE(KIND_PAIR, .low = 1e-3, .high = 1e4, .unit = "m"), "Along X and Z. Left out, 1 1."),
         OUT("columns", INTEGER(2, 1 << 19), "Particles along X."), OUT("rows", INTEGER(2, 1 << 19), "Particles along Z."),
         CELL_SIZE("Or about how far apart they are."),
         OUT("pin", TYPE(CHOICES("edge", "corners")), "What is held still: its edge at -Z, or its four corners.")),
     .run = spawn_cloth_run, .show = soft_made_show},

    {"spawn soft", {"soft create"}, .summary = "Make a soft box, sphere or mesh.",
     .details = "A box or a sphere is filled. A mesh is cloth, unless it is given --filled or a --cell-size.",
     .examples = "spawn soft jelly 0 1 0 --size 0.5 0.5 0.5 --solver fem\n"
                 "spawn soft balloon 0 2 0 --radius 0.3 --filled off --pressure 200\n"
                 "spawn soft bunny 0 1 0 --file bunny.obj --cell-size 0.05",
     .places = {{"name", "NAME"}, {"position", "[X Y Z]"}}, .method = "soft.create", .supplied = {"form"},
     .patient = true,
     OWN(OUT("shape", TYPE(KIND_ANY, .or_name = true),
             "box, sphere, or a mesh or a hull: a name from a scene, or JSON. Left out, a box, or with --radius a sphere."),
         OUT("size", TYPE(KIND_VECTOR, .low = 2e-3, .high = 2e4, .unit = "m"), "A box's whole size. Left out, 1 1 1."),
         OUT("radius", NUMBER(1e-3, 1e4, "m"), "A sphere's. Left out, 0.5."),
         OUT("file", &type_text, "Or a model that atoll-import reads."),
         OUT("scale", NUMBER(1e-9, 1e9, NULL), "Metres for each unit of the file."),
         OUT("up", TYPE(CHOICES("y", "z")), "The axis that is up in the file."),
         CELL_SIZE("About how long its edges are."), OUT("filled", &type_boolean, "Whether it is a volume, or else cloth.")),
     .run = spawn_soft_run, .show = soft_made_show},

    {"softs", {"soft ls", "soft list"}, .summary = "List the soft bodies.",
     .details = "`rm`, `teleport`, `impulse` and `set` work on them as on any body.", .examples = "softs",
     .run = softs_run, .show = softs_show},

    {"soft get", .summary = "Show one's status, its material and its readings.",
     .examples = "soft get flag\nsoft get jelly volume", .places = {{"body", "BODY"}, {"field", "[FIELD]"}},
     OWN(BODY, ONE_FIELD), .run = soft_get_run, .show = soft_get_show},

    {"soft set", .summary = "Change its solver or its material.",
     .examples = "soft set flag --bend 0.01 --wind 4 0 0\nsoft set jelly --solver fem --youngs-modulus 2e4",
     .places = {{"body", "BODY"}}, .method = "soft.set", .needs_change = true, .says = "Changed the material of {body}."},

    {"soft particles", .summary = "List its particles.", .examples = "soft particles cord\nsoft particles flag --near 0 3 0",
     .places = {{"body", "BODY"}}, .method = "soft.particles", .supplied = {"columns", "packed", "offset"},
     .run = soft_particles_run, .show = soft_particles_show},

    {"soft pin", .summary = "Hold particles where they are.",
     .examples = "soft pin flag --near 0 3 0 --radius 0.1\nsoft pin cord --particles '[0, 16]'",
     .places = {{"body", "BODY"}}, .method = "soft.pin", .says = "Pinned {particles} of the particles of {body}."},

    {"soft unpin", .summary = "Release pinned particles.", .examples = "soft unpin flag\nsoft unpin cord --near 1 3 0",
     .places = {{"body", "BODY"}}, .method = "soft.unpin", .says = "Left {particles} of the particles of {body} unpinned."},

    {"soft move-pins", {"soft move_pins"}, .summary = "Carry its pins somewhere.",
     .examples = "soft move-pins flag --by 0 1 0 --seconds 2\nsoft move-pins cord --particles '[0]' --to '[[0, 4, 0]]'",
     .places = {{"body", "BODY"}}, .method = "soft.move_pins", .supplied = {"positions"},
     OWN(OUT("by", VECTOR(1e5, "m"), "How far each goes from where it is."),
         OUT("to", TYPE(KIND_POINTS, .most = 1 << 20, .low = -1e7, .high = 1e7, .unit = "m"), "Or where each is to go.")),
     .run = soft_move_pins_run, .says = "The pins of {body} are on their way."},

    {"soft pins", .summary = "List its pins, and what they bear.", .examples = "soft pins flag",
     .places = {{"body", "BODY"}}, .method = "soft.pins", .supplied = {"columns", "packed", "offset"},
     .run = soft_pins_run, .show = soft_pins_show},

    {"soft attach", .summary = "Hold particles to a rigid body.",
     .examples = "soft attach cord crate --near 1 3 0\nsoft attach cape bob.chest --near 0 1.5 0 --radius 0.2 --one-way",
     .places = {{"body", "BODY"}, {"to", "TO"}}, .method = "soft.attach",
     .says = "Attached {particles} of the particles of {body} to {to}."},

    {"soft detach", .summary = "Release attached particles.", .examples = "soft detach cape",
     .places = {{"body", "BODY"}}, .method = "soft.detach", .says = "Left {particles} of the particles of {body} unattached."},

    {"soft attachments", .summary = "List its attachments, and what they bear.", .examples = "soft attachments cape",
     .places = {{"body", "BODY"}}, .method = "soft.attachments", .supplied = {"columns", "packed", "offset"},
     .run = soft_attachments_run, .show = soft_attachments_show},

    {"soft impulse", .summary = "Give some of its particles a knock.",
     .examples = "soft impulse flag 0 0 0.2 --near 0 2.5 0 --radius 0.2",
     .places = {{"body", "BODY"}, {"impulse", "X Y Z"}}, .method = "soft.impulse",
     .says = "Shared the impulse between {particles} of the particles of {body}."},

    {"soft force", .summary = "Push on some of its particles for a while.",
     .examples = "soft force flag 0 0 2 --near 0 2.5 0 --radius 0.2 --seconds 3",
     .places = {{"body", "BODY"}, {"force", "X Y Z"}}, .method = "soft.force",
     .says = "Shared the force between {particles} of the particles of {body}."},

    {"soft set-particles", {"soft set_particles"}, .summary = "Put particles somewhere, or give them velocities.",
     .examples = "soft set-particles cord --particles '[16]' --positions '[[1, 4, 0]]'\n"
                 "soft set-particles flag --velocities '[[0, 0, 0]]'",
     .places = {{"body", "BODY"}}, .method = "soft.set_particles", .says = "Set {particles} of the particles of {body}."},

    {"soft topology", .summary = "Count what joins its particles.", .details = "--json gives the arrays, whole.",
     .examples = "soft topology flag\nsoft topology jelly --json", .places = {{"body", "BODY"}},
     .method = "soft.topology", .supplied = {"packed", "offset"}, .run = soft_topology_run, .show = soft_topology_show},

    {0},
};
// clang-format on

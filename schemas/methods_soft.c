// The methods on soft bodies.
#include "schemas/params_soft.h"
#include "schemas/tables.h"

const SchemaType schema_particle_column = {CHOICES("particle", "position", "velocity", "pinned")};
const SchemaType schema_pin_column = {CHOICES("particle", "position", "target", "seconds", "force")};
const SchemaType schema_attachment_column = {
    CHOICES("particle", "to", "in_parent", "anchor", "stiffness", "damping", "one_way", "force")};

// clang-format off
#define SOFT_BODY PARTICLE(body, &type_reference, "A soft body.", REQUIRED)
#define PAGE_PARAMS \
    PARTICLE(packed, &type_boolean, "Whether arrays come as `bin`, rather than as lists.", DEFAULT(.flag = false)), \
    PARTICLE(offset, INTEGER(0, 1 << 24), "The `next` of the page before.", DEFAULT(.integer = 0))
#define COLUMNS(column) PARTICLE(columns, LIST(column, 16), "The arrays of the result that are wanted. Left out, all.")
#define PAGE_FIELDS \
    PAGE_HEAD, \
    OUT("particle", CELLS(u32, 1), "uint32: its index.")

#define SUMMARY_FIELDS \
    OUT("status", &schema_soft_status, "Only one that is `built` takes part in anything.", REQUIRED), \
    OUT("kind", &schema_soft_kind, "What its form makes it.", REQUIRED), \
    OUT("particles", &type_count, "0 unless it is built.", REQUIRED)
#define NAME_FIELDS OUT("id", &type_count, "Its body's.", REQUIRED), OUT("name", &type_name, "Nil if it has none.")
#define NUMBER_OUT(name, member, low, high, unit, doc) OUT(#name, OUT_NUMBER(unit), doc, REQUIRED),
#define FLAG_OUT(name, member, doc) OUT(#name, &type_boolean, doc, REQUIRED),
// clang-format on

static const SchemaField summary[] = {
    SUMMARY_FIELDS,
    OUT("particle_radius", OUT_NUMBER("m"), "How far its surface stands off its particles.", REQUIRED),
};

const SchemaType schema_soft_summary = {FIELDS(summary)};

static const SchemaField create_result[] = {OUT("id", &type_count, "Its body's.", REQUIRED), SUMMARY_FIELDS};

static const SchemaField target[] = {SOFT_BODY};

static const SchemaField material[] = {
    OUT("solver", &schema_soft_solver, "Its solver.", REQUIRED),
    OUT("surface", &type_name, "Its surface.", REQUIRED),
    SOFT_NUMBERS(NUMBER_OUT) SOFT_FLAGS(FLAG_OUT) OUT("wind", OUT_VECTOR("m/s"), "Nil if it feels the world's."),
};

static const SchemaField elasticity[] = {
    OUT("youngs_modulus", OUT_NUMBER("Pa"), "Its material's, unless that needs more passes than there can be.",
        REQUIRED),
    OUT("poissons_ratio", OUT_NUMBER(NULL), "Likewise.", REQUIRED),
    OUT("passes", &type_count, "Over its cells, in each substep.", REQUIRED),
};

static const SchemaField get_result[] = {
    NAME_FIELDS,
    SUMMARY_FIELDS,
    OUT("waiting_on", &type_text, "While it is pending: what is to be built."),
    OUT("reason", &type_text, "Why it was refused."),
    OUT("position", OUT_VECTOR("m"), "Of its centre of mass; until it is built, of its form.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of its centre of mass.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether it is.", REQUIRED),
    OUT("material", RESULT(material), "All that `soft.set` takes.", REQUIRED),
    OUT("mass", OUT_NUMBER("kg"), "This and all that follow are nil unless it is built."),
    OUT("edges", &type_count, "Between its particles."),
    OUT("triangles", &type_count, "Of cloth, or around a volume's cells."),
    OUT("cells", &type_count, "Tetrahedra."),
    OUT("vertices", &type_count, "Of its form's mesh, or 0."),
    OUT("pins", &type_count, "Particles that are pinned."),
    OUT("pin_force", OUT_VECTOR("N"), "On all its pins, in the last tick that it was awake."),
    OUT("attachments", &type_count, "Particles that are attached."),
    OUT("bounds", LIST(OUT_VECTOR("m"), 2), "The low and high corners of a box around it."),
    OUT("volume", OUT_NUMBER("m³"), "Of its cells, or inside closed cloth; otherwise 0."),
    OUT("rest_volume", OUT_NUMBER("m³"), "The same at rest."),
    OUT("pressure", OUT_NUMBER("Pa"), "Inside closed cloth."),
    OUT("greatest_strain", OUT_NUMBER(NULL), "The greatest share by which an edge is longer or shorter than at rest."),
    OUT("inverted_cells", &type_count, "That are flat or inside out."),
    OUT("greatest_stress", OUT_NUMBER("Pa"), "Under `fem`: von Mises, in any cell."),
    OUT("elasticity", RESULT(elasticity), "Under `fem`: what its material comes to with the world's settings."),
    OUT("self_crossings", &type_count, "How many times an edge goes through a triangle, or a rope through itself."),
    OUT("contacts", &type_count, "As many as `body.contacts` lists."),
    OUT("cost", OUT_NUMBER("s"), "What it took of the last step; 0 while it sleeps."),
    OUT("cost_share", OUT_NUMBER(NULL), "That over the whole step's time. With several threads, shares can pass 1."),
};

static const SchemaField list_params[] = {PAGE_OFFSET};

static const SchemaField listed[] = {
    NAME_FIELDS,
    SUMMARY_FIELDS,
    OUT("solver", &schema_soft_solver, "Its solver.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether it is.", REQUIRED),
    OUT("cost", OUT_NUMBER("s"), "As in `soft.get`.", REQUIRED),
    OUT("cost_share", OUT_NUMBER(NULL), "Likewise.", REQUIRED),
};

static const SchemaField list_result[] = {OUT("soft_bodies", LIST(RESULT(listed), 0), "By slot.", REQUIRED), PAGE_NEXT};

static const SchemaField selection_params[] = {SOFT_BODY, SELECTION_FIELDS};
static const SchemaField count_result[] = {OUT("particles", &type_count, "That were chosen.", REQUIRED)};

static const SchemaField move_params[] = {
    SOFT_BODY,
    PARTICLE(particles, CELLS(u32, 1), "Pinned particles, each once. Left out, all of them, by rising index."),
    PARTICLE(positions, CELLS(f64, 3), "Where each is to go; packed, 3 float64.", REQUIRED),
    PARTICLE(seconds, NUMBER(0, 1e6, "s"), "That the way takes. Left out, one tick. With 0 they jump."),
};

static const SchemaField pins_params[] = {SOFT_BODY, COLUMNS(&schema_pin_column), PAGE_PARAMS};

static const SchemaField pins_result[] = {
    PAGE_FIELDS,
    OUT("position", CELLS(f64, 3), "3 float64."),
    OUT("target", CELLS(f64, 3), "3 float64: where it is going."),
    OUT("seconds", CELLS(f32, 1), "float32: what is left of its way."),
    OUT("force", CELLS(f32, 3), "3 float32: on the pin, in the last tick that the body was awake."),
};

static const SchemaField attach_params[] = {
    SOFT_BODY,
    ATTACHMENT_FIELDS,
    PARTICLE(anchors, CELLS(f64, 3),
             "One for each, in that body's frame; packed, 3 float64. Left out, where they are."),
};

static const SchemaField attachments_params[] = {SOFT_BODY, COLUMNS(&schema_attachment_column), PAGE_PARAMS};

static const SchemaField attachments_result[] = {
    PAGE_FIELDS,
    OUT("to", CELLS(u64, 1), "uint64: the rigid body's id."),
    OUT("in_parent", CELLS(bool, 1), "uint8, or boolean: whether that is an id of the parent world's."),
    OUT("anchor", CELLS(f32, 3), "3 float32, in that body's frame."),
    OUT("stiffness", CELLS(f32, 1), "float32; 0 if it does not give."),
    OUT("damping", CELLS(f32, 1), "float32."),
    OUT("one_way", CELLS(bool, 1), "uint8, or boolean."),
    OUT("force", CELLS(f32, 3), "3 float32: the particle's pull, in the last tick that they were awake."),
};

static const SchemaField impulse_params[] = {
    SOFT_BODY,
    PARTICLE(impulse, VECTOR(1e12, "N·s"), "In all.", REQUIRED),
    SELECTION_FIELDS,
};

static const SchemaField force_params[] = {
    SOFT_BODY,
    PARTICLE(force, VECTOR(1e12, "N"), "In all.", REQUIRED),
    PARTICLE(seconds, NUMBER(0, 1e9, "s"), "How long it is held. Left out, one tick."),
    SELECTION_FIELDS,
};

static const SchemaField particles_params[] = {SOFT_BODY, SELECTION_FIELDS, COLUMNS(&schema_particle_column),
                                               PAGE_PARAMS};

static const SchemaField particles_result[] = {
    PAGE_FIELDS,
    OUT("position", CELLS(f64, 3), "3 float64."),
    OUT("velocity", CELLS(f32, 3), "3 float32."),
    OUT("pinned", CELLS(bool, 1), "uint8, or boolean."),
};

static const SchemaField set_particles_params[] = {
    SOFT_BODY,
    PARTICLE(positions, CELLS(f64, 3), "One for each that is chosen; packed, 3 float64."),
    PARTICLE(velocities, CELLS(f64, 3), "One for each, or one for all; packed, 3 float64."),
    SELECTION_FIELDS,
};

static const SchemaField topology_params[] = {SOFT_BODY, PAGE_PARAMS};

static const SchemaField topology_result[] = {
    OUT("kind", &schema_soft_kind, "Its kind.", REQUIRED),
    OUT("particles", &type_count, "In all.", REQUIRED),
    OUT("vertices", &type_count, "Of its form's mesh in all, or 0.", REQUIRED),
    OUT("rest", CELLS(f32, 3), "3 float32 for each particle: where it lies in the form.", REQUIRED),
    OUT("uvs", CELLS(f32, 2), "2 float32 for each particle of a rope or a grid, from 0 to 1.", REQUIRED),
    OUT("edges", CELLS(u32, 2), "2 uint32 each: particles.", REQUIRED),
    OUT("triangles", CELLS(u32, 3), "3 uint32 each: particles, counter-clockwise seen from outside.", REQUIRED),
    OUT("cells", CELLS(u32, 4), "4 uint32 each: particles.", REQUIRED),
    OUT("vertex_particles", CELLS(u32, 1),
        "uint32 for each vertex: the particle that moves it most, or 2³² - 1 if none does.", REQUIRED),
    OUT("skin_triangles", CELLS(u32, 3), "3 uint32 for each triangle of a filled mesh: vertices.", REQUIRED),
    OUT("bound_particles", CELLS(u32, 4), "4 uint32 for each vertex of a filled mesh.", REQUIRED),
    OUT("bound_weights", CELLS(f32, 4), "4 float32 for each: it is the sum of those particles by these.", REQUIRED),
    PAGE_NEXT,
};

const SchemaMethod soft_methods[] = {
    {LITERAL("soft.create"), "Make a rope, cloth or a volume.",
     "A small form is built at once. Any other is `pending` until it has been built in the background, and then raises "
     "`soft_built` or `soft_refused`. On a paused world, steps and edits wait for that.",
     &schema_soft_body, RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("soft.get"), "Get a soft body's status, its material and its readings.",
     .params = PARAMS(ParticleParams, target), .result = RESULT(get_result), .heavy = true},
    {LITERAL("soft.set"), "Change a soft body's solver or its material.", "`body.set` changes all else.",
     &schema_soft_changes, .access = ACCESS_WRITE},
    {LITERAL("soft.list"), "List the soft bodies.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("soft.destroy"), "Destroy a soft body.", "`body.destroy` does so too.", PARAMS(ParticleParams, target),
     .access = ACCESS_WRITE},
    {LITERAL("soft.pin"), "Hold particles where they are.", NULL, PARAMS(ParticleParams, selection_params),
     RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.unpin"), "Release particles from their pins.", "Those that have none are passed over.",
     PARAMS(ParticleParams, selection_params), RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.move_pins"), "Carry pins to new places at a steady rate.", NULL, PARAMS(ParticleParams, move_params),
     .access = ACCESS_WRITE},
    {LITERAL("soft.pins"), "List a soft body's pins, and what they bear.", NULL, PARAMS(ParticleParams, pins_params),
     .result = RESULT(pins_result)},
    {LITERAL("soft.attach"), "Hold particles to a rigid body.",
     "It replaces any attachment that they had. An attachment ends with either body.",
     PARAMS(ParticleParams, attach_params), RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.detach"), "Release particles from rigid bodies.", "Those that are not attached are passed over.",
     PARAMS(ParticleParams, selection_params), RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.attachments"), "List a soft body's attachments, and what they bear.", NULL,
     PARAMS(ParticleParams, attachments_params), .result = RESULT(attachments_result)},
    {LITERAL("soft.impulse"), "Share an impulse between particles, by their masses.",
     "Those that are pinned lose their share.", PARAMS(ParticleParams, impulse_params), RESULT(count_result),
     .access = ACCESS_WRITE},
    {LITERAL("soft.force"), "Hold a force on particles, shared by their masses.",
     "Each particle counts as one held force. `body.clear_forces` ends them.", PARAMS(ParticleParams, force_params),
     RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.particles"), "Get particles' positions and velocities.",
     "They come in the order given, or else by rising index.", PARAMS(ParticleParams, particles_params),
     .result = RESULT(particles_result)},
    {LITERAL("soft.set_particles"), "Put particles somewhere, or give them velocities.",
     "They are taken in the order given, or else by rising index. A pin goes with its particle.",
     PARAMS(ParticleParams, set_particles_params), RESULT(count_result), .access = ACCESS_WRITE},
    {LITERAL("soft.topology"), "Get what joins a soft body's particles, in order to draw it.",
     "It never changes. A large one comes in chunks: join the pieces of each array. An array that it lacks is empty.",
     PARAMS(ParticleParams, topology_params), .result = RESULT(topology_result)},
    {.summary = NULL},
};

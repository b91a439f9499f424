// Soft bodies, as scenes and methods give them.
#include "schemas/params_soft.h"
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})
#define LENGTHS(of) TYPE(of, .low = 1e-3, .high = 1e4, .unit = "m")

const SchemaType schema_form_type = {CHOICES("rope", "grid", "box", "sphere", "mesh")};
const SchemaType schema_soft_kind = {CHOICES("rope", "cloth", "volume")};
const SchemaType schema_soft_status = {CHOICES("pending", "built", "refused")};
const SchemaType schema_soft_solver = {CHOICES("constraints", "fem")};

#define FORM(...) FIELD(FormParams, __VA_ARGS__)
static const SchemaField form_fields[] = {
    FORM(type, &schema_form_type, "It decides the other fields.", REQUIRED),
    FORM(points, TYPE(KIND_POINTS, .most = MAX_ROPE_POINTS, .low = -1e4, .high = 1e4, .unit = "m"),
         "Two or more that it runs through.", REQUIRED, .variants = 1 << AS_ROPE),
    FORM(segments, INTEGER(1, 1 << 20), "From each point to the next. Left out, enough for 16 in all.",
         .variants = 1 << AS_ROPE),
    FORM(size, LENGTHS(KIND_PAIR), "Along X and Z. It is centred in the plane y = 0, and faces +Y.", REQUIRED,
         .variants = 1 << AS_GRID),
    FORM(columns, INTEGER(2, 1 << 19), "Particles along X. Left out, by `cell_size`.", .variants = 1 << AS_GRID),
    FORM(rows, INTEGER(2, 1 << 19), "Particles along Z. Left out, by `cell_size`.", .variants = 1 << AS_GRID),
    FORM(half_extents, LENGTHS(KIND_VECTOR), "Half its size along each axis.", REQUIRED, .variants = 1 << AS_BOX),
    FORM(divisions, LIST(INTEGER(1, 1 << 18), 3), "Along each axis. Left out, by `cell_size`.",
         .variants = 1 << AS_BOX),
    FORM(radius, LENGTHS(KIND_NUMBER), "Of the ball.", REQUIRED, .variants = 1 << AS_SPHERE),
    FORM(shape, &schema_shape_or_name, "A mesh or a hull, or the name that a scene gave one.", REQUIRED,
         .variants = 1 << AS_MESH),
    FORM(cell_size, NUMBER(1e-4, 1e4, "m"),
         "About how long its edges are. Left out, its longest side has 15 if it is a grid, 8 if a mesh, and else 4."),
    FORM(filled, &type_boolean,
         "Whether it is a volume, rather than cloth. Left out, it is, but for a mesh without a `cell_size`.",
         .variants = 1 << AS_BOX | 1 << AS_SPHERE | 1 << AS_MESH),
};

const SchemaType schema_form = {FIELDS(form_fields), .size = sizeof(FormParams), .name = "form",
                                .doc = "A soft body at rest, in a frame of its own."};

static const SchemaField selection_fields[] = {SELECTION_FIELDS};

const SchemaType schema_selection = {FIELDS(selection_fields), .size = sizeof(ParticleParams), .name = "selection",
                                     .doc = "Some of a soft body's particles."};

static const SchemaField attachment_fields[] = {ATTACHMENT_FIELDS};

const SchemaType schema_attachment = {FIELDS(attachment_fields), .size = sizeof(ParticleParams), .name = "attachment",
                                      .doc = "Particles that are held to a rigid body, where they start."};

// clang-format off
#define HUB(...) FIELD(BodyParams, __VA_ARGS__)
#define SOFT(...) FIELD(SoftParams, __VA_ARGS__)
#define NUMBER_FIELD(name, member, low, high, unit, doc) SOFT(name, NUMBER(low, high, unit), doc),
#define FLAG_FIELD(name, member, doc) SOFT(name, &type_boolean, doc),
#define MATERIAL_FIELDS \
    SOFT(solver, &schema_soft_solver, "A volume starts with `fem`, unless it is given `stretch` or `bulk`. All else has `constraints`."), \
    HUB(surface, &type_name, "A surface that has been defined."), \
    SOFT_NUMBERS(NUMBER_FIELD) \
    SOFT_FLAGS(FLAG_FIELD) \
    SOFT(wind, VECTOR(SOFT_MAX_WIND, "m/s"), "Its own, in place of the world's.")
// clang-format on

static const SchemaField soft_body_fields[] = {
    HUB(name, &type_name, "Unique among the world's bodies."),
    SOFT(form, &schema_form, "What it is at rest.", REQUIRED),
    HUB(position, &type_position, "Of the form's origin.", ZERO),
    HUB(rotation, &type_rotation, "Of the form.", DEFAULT(.numbers = {0, 0, 0, 1})),
    SOFT(pins, LIST(&schema_selection, MAX_SOFT_GRIPS), "The particles that are held where they start."),
    SOFT(attachments, LIST(&schema_attachment, MAX_SOFT_GRIPS), "The particles that rigid bodies hold."),
    MATERIAL_FIELDS,
    HUB(velocity, VECTOR(1e5, "m/s"), "Of its centre of mass.", ZERO),
    HUB(angular_velocity, VECTOR(2e5, "rad/s"), "With which its particles start.", ZERO),
    HUB(mass, NUMBER(1e-6, 1e12, "kg"), "Left out, it comes from `density`."),
    HUB(linear_damping, NUMBER(0, 1e4, "1/s"), "The rate at which it loses speed.", ZERO),
    HUB(gravity_scale, NUMBER(-1000, 1000, NULL), "How much of the world's gravity it feels.", DEFAULT(.number = 1)),
    HUB(asleep, &type_boolean, "As for a rigid body, like all that follow.", ZERO),
    HUB(sleep_speed, NUMBER(0, 100, "m/s"), "In place of the world's."),
    HUB(sleep_delay, NUMBER(0, 3600, "s"), "In place of the world's."),
    HUB(never_sleep, &type_boolean, "It keeps its whole island awake.", ZERO),
    HUB(enabled, &type_boolean, "A disabled body takes no part in anything.", DEFAULT(.flag = true)),
    HUB(ghost, &type_boolean, "It is solid to nothing, though queries find it.", ZERO),
    HUB(contact_events, &type_boolean, "Whether its contacts are reported as events.", ZERO),
    HUB(impact_threshold, NUMBER(0, 1e5, "m/s"), "Contacts that begin more slowly are not reported.", ZERO),
    HUB(lifetime, NUMBER(1e-6, 1e9, "s"), "Simulated time from now until it expires. Left out, it never does."),
    HUB(expiry, &schema_expiry, "What ends its `lifetime`. To freeze is to have every particle pinned.",
        DEFAULT(.integer = THEN_REMOVE)),
    HUB(layer, &type_name, "A layer comes into being when it is first named.", DEFAULT(.text = LITERAL("default"))),
    HUB(user_id, &type_count, "Yours; frames and hits carry it.", ZERO),
    HUB(user_data, &type_user_data, "Yours; `body.get` and `world.describe` give it back."),
};

const SchemaType schema_soft_body = {
    FIELDS(soft_body_fields), .size = sizeof(SoftParams), .name = "soft_body",
    .doc = "A rope, cloth or a volume. What is left out of its material has a default for its kind."};

static const SchemaField change_fields[] = {
    HUB(body, &type_reference, "The soft body to change.", REQUIRED),
    HUB(unset, LIST(TYPE(CHOICES("wind")), 1), "Fields to be as if they had never been given."),
    MATERIAL_FIELDS,
};

const SchemaType schema_soft_changes = {FIELDS(change_fields), .size = sizeof(SoftParams), .partial = true};

// Bodies and their colliders, as scenes and methods give them.
#include "schemas/tables.h"

#define UNTURNED DEFAULT(.numbers = {0, 0, 0, 1})
#define ZERO DEFAULT(.numbers = {0})
#define YES DEFAULT(.flag = true)
#define NAMED_DEFAULT DEFAULT(.text = LITERAL("default"))
#define ALL_GROUPS DEFAULT(.integer = UINT32_MAX)
#define OFFSET VECTOR(1e6, "m")
#define DENSITY NUMBER(1e-3, 1e9, "kg/m³")

const SchemaType schema_body_type = {CHOICES("static", "kinematic", "dynamic")};
const SchemaType schema_channel = {CHOICES("physics", "view", "fire")};
const SchemaType schema_axis = {CHOICES("x", "y", "z")};
const SchemaType schema_expiry = {CHOICES("remove", "freeze")};
const SchemaType schema_unset = {
    CHOICES("mass", "centre_of_mass", "inertia", "sleep_speed", "sleep_delay", "lifetime")};

// All but `shape`, which only a change may leave out.
// clang-format off
#define COLLIDER(...) FIELD(ColliderParams, __VA_ARGS__)
#define COLLIDER_FIELDS \
    COLLIDER(position, OFFSET, "In the body's frame.", ZERO), \
    COLLIDER(rotation, &type_rotation, "In the body's frame.", UNTURNED), \
    COLLIDER(surface, &type_name, "A surface that has been defined.", NAMED_DEFAULT), \
    COLLIDER(surfaces, LIST(&type_name, 256), \
             "For a mesh or a heightfield: the surface of each material, from 0 up. The rest have `surface`."), \
    COLLIDER(density, DENSITY, "It gives the body its mass, centre of mass and inertia.", DEFAULT(.number = 1000)), \
    COLLIDER(sensor, &type_boolean, "It reports the bodies that enter it, and stops none.", ZERO), \
    COLLIDER(enabled, &type_boolean, "Otherwise nothing meets it or finds it.", YES), \
    COLLIDER(layer, &type_name, "Left out, it is on the body's layer."), \
    COLLIDER(groups, INTEGER(0, UINT32_MAX), "A bit for each of the 32 groups that it is in.", ALL_GROUPS), \
    COLLIDER(filter, INTEGER(0, UINT32_MAX), "A bit for each group that it collides with.", ALL_GROUPS), \
    COLLIDER(contact_tag, &type_name, "What `contact_tag.set` knows it by.", NAMED_DEFAULT), \
    COLLIDER(channels, LIST(&schema_channel, 3), \
             "Bodies meet it in `physics`, and a query looks in one channel. Left out, all three."), \
    COLLIDER(surface_velocity, VECTOR(1e4, "m/s"), \
             "In the body's frame. Friction drags what touches it, as a conveyor does.", ZERO), \
    COLLIDER(one_way, TYPE(.kind = KIND_DIRECTION), \
             "In the body's frame: a direction along which bodies pass through it. Zero is none."), \
    COLLIDER(user_id, &type_count, "Yours; hits carry it.", ZERO)
// clang-format on

static const SchemaField collider_fields[] = {
    COLLIDER(shape, &schema_shape_or_name, "A shape, or the name that a scene gave one.", REQUIRED),
    COLLIDER_FIELDS,
};

static const SchemaField new_collider_fields[] = {
    COLLIDER(body, &type_reference, "The body to carry it.", REQUIRED),
    COLLIDER(shape, &schema_shape_or_name, "A shape, or the name that a scene gave one.", REQUIRED),
    COLLIDER_FIELDS,
};

static const SchemaField collider_change_fields[] = {
    COLLIDER(body, &type_reference, "The body.", REQUIRED),
    COLLIDER(collider, &type_count, "Its index within the body. It may be left out if the body has just one."),
    COLLIDER(unset, LIST(TYPE(CHOICES("layer")), 1), "Fields to be as if they had never been given."),
    COLLIDER(shape, &schema_shape_or_name, "A new shape, or a new size."),
    COLLIDER_FIELDS,
};

const SchemaType schema_collider = {FIELDS(collider_fields), .size = sizeof(ColliderParams), .name = "collider",
                                    .doc = "A shape fixed to a body."};
const SchemaType schema_new_collider = {FIELDS(new_collider_fields), .size = sizeof(ColliderParams)};
const SchemaType schema_collider_changes = {FIELDS(collider_change_fields), .size = sizeof(ColliderParams),
                                            .partial = true};

// The first two are for body.set alone.
#define BODY(...) FIELD(BodyParams, __VA_ARGS__)
static const SchemaField body_fields[] = {
    BODY(body, &type_reference, "The body to change.", REQUIRED),
    BODY(unset, LIST(&schema_unset, 6), "Fields to be as if they had never been given."),
    BODY(name, &type_name, "Unique among the world's bodies."),
    BODY(type, &schema_body_type, "A kinematic body moves as told, and nothing pushes it.",
         DEFAULT(.integer = TYPE_DYNAMIC)),
    BODY(position, &type_position, "Of its origin.", ZERO),
    BODY(rotation, &type_rotation, "About its origin.", UNTURNED),
    BODY(velocity, VECTOR(1e5, "m/s"), "Of its centre of mass. A static body has none.", ZERO),
    BODY(angular_velocity, VECTOR(2e5, "rad/s"), "In the world's frame. A static body has none.", ZERO),
    BODY(mass, NUMBER(1e-6, 1e12, "kg"), "Left out, it comes from the densities; with no collider it is 1."),
    BODY(centre_of_mass, OFFSET, "In the body's frame. Left out, it comes from the colliders."),
    BODY(inertia, LIST(VECTOR(1e24, "kg·m²"), 3),
         "Three rows, about the centre of mass and in the body's axes. Left out, it comes from the colliders."),
    BODY(linear_damping, NUMBER(0, 1e4, "1/s"), "The rate at which it loses speed.", ZERO),
    BODY(angular_damping, NUMBER(0, 1e4, "1/s"), "The rate at which it loses spin.", ZERO),
    BODY(gravity_scale, NUMBER(-1000, 1000, NULL), "How much of the world's gravity it feels.", DEFAULT(.number = 1)),
    BODY(translation_locks, LIST(&schema_axis, 3), "The world's axes that it cannot move along while it is dynamic."),
    BODY(rotation_locks, LIST(&schema_axis, 3), "The world's axes that it cannot turn about while it is dynamic."),
    BODY(asleep, &type_boolean, "Only an enabled, dynamic body sleeps, and it then has no velocity.", ZERO),
    BODY(sleep_speed, NUMBER(0, 100, "m/s"), "In place of the world's."),
    BODY(sleep_delay, NUMBER(0, 3600, "s"), "In place of the world's."),
    BODY(never_sleep, &type_boolean, "It keeps its whole island awake.", ZERO),
    BODY(enabled, &type_boolean, "A disabled body keeps its pose and velocity, and takes no part in anything.", YES),
    BODY(ccd, &type_boolean, "It cannot pass through moving bodies. Static ones stop every body.", ZERO),
    BODY(ghost, &type_boolean, "It is solid to nothing, though queries and sensors find it.", ZERO),
    BODY(contact_events, &type_boolean, "Whether its contacts are reported as events.", ZERO),
    BODY(impact_threshold, NUMBER(0, 1e5, "m/s"), "Contacts that begin more slowly are not reported.", ZERO),
    BODY(solver_order, INTEGER(0, UINT32_MAX), "The place of its joints and contacts in the solver's order.", ZERO),
    BODY(lifetime, NUMBER(1e-6, 1e9, "s"), "Simulated time from now until it expires. Left out, it never does."),
    BODY(expiry, &schema_expiry, "What ends its `lifetime`. To freeze is to become static.",
         DEFAULT(.integer = THEN_REMOVE)),
    BODY(layer, &type_name, "A layer comes into being when it is first named.", NAMED_DEFAULT),
    BODY(colliders, LIST(&schema_collider, MAX_BODY_COLLIDERS), "All of its colliders."),
    BODY(shape, &schema_shape_or_name, "In place of `colliders`: one collider, at the body's origin."),
    BODY(surface, &type_name, "In place of `colliders`: that collider's surface.", NAMED_DEFAULT),
    BODY(density, DENSITY, "In place of `colliders`: that collider's density.", DEFAULT(.number = 1000)),
    BODY(sensor, &type_boolean, "In place of `colliders`: whether that collider is a sensor.", ZERO),
    BODY(user_id, &type_count, "Yours; frames and hits carry it.", ZERO),
    BODY(user_data, &type_user_data, "Yours; `body.get` and `world.describe` give it back."),
};

const SchemaType schema_body = {FIELDS_FROM(body_fields, 2), .size = sizeof(BodyParams), .name = "body",
                                .doc = "A rigid body."};
const SchemaType schema_body_changes = {FIELDS(body_fields), .size = sizeof(BodyParams), .partial = true};

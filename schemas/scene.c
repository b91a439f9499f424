// The scene. Its bodies and joints are the params of body.create and joint.create.
#include "schemas/tables.h"

#define UNTURNED DEFAULT(.numbers = {0, 0, 0, 1})
#define ZERO DEFAULT(.numbers = {0})
#define NAMED_DEFAULT DEFAULT(.text = LITERAL("default"))
#define OFFSET VECTOR(1e6, "m")
#define DENSITY NUMBER(1e-3, 1e9, "kg/m³")

const SchemaType schema_body_type = {CHOICES("static", "kinematic", "dynamic")};
const SchemaType schema_channel = {CHOICES("physics", "view", "fire")};
const SchemaType schema_joint_type = {CHOICES("ball", "hinge", "cone_twist")};

#define SETTING(...) FIELD(SettingsParams, __VA_ARGS__)
static const SchemaField settings_fields[] = {
    SETTING(gravity, VECTOR(1e4, "m/s²"), "A new world has [0, -9.81, 0]."),
    SETTING(tick_rate, NUMBER(1, 1e4, "Hz"), "A new world has 60. A cosmetic world keeps its parent's."),
    SETTING(substeps, INTEGER(1, 64), "More makes stacks and joints stiffer, and costs in proportion."),
    SETTING(sleep, &type_boolean, "Whether islands at rest stop being simulated. In a new world they do."),
    SETTING(sleep_speed, NUMBER(0, 100, "m/s"), "A body is at rest while no point of it moves faster."),
    SETTING(sleep_delay, NUMBER(0, 3600, "s"), "How long a whole island rests before it sleeps."),
    SETTING(contact_hertz, NUMBER(1, 1e4, "Hz"), "Stiffness of contacts, capped by the rate of substeps."),
    SETTING(contact_damping_ratio, NUMBER(0.1, 1000, NULL), "Higher parts overlapping bodies more slowly."),
    SETTING(joint_hertz, NUMBER(1, 1e4, "Hz"), "Stiffness of joints, capped by the rate of substeps."),
    SETTING(joint_damping_ratio, NUMBER(0.1, 1000, NULL), "Higher closes a stretched joint more slowly."),
    SETTING(max_push_speed, NUMBER(0, 1000, "m/s"), "The fastest that overlapping bodies are parted."),
    SETTING(bounce_threshold, NUMBER(0, 1000, "m/s"), "Slower impacts do not bounce."),
    SETTING(max_speed, NUMBER(1, 1e5, "m/s"), "Faster dynamic bodies are slowed to it."),
    SETTING(max_spin, NUMBER(1, 1e4, "rad/s"), "The same for turning; a lone sphere may spin 20 times faster."),
    SETTING(recycle_distance, NUMBER(0, 0.02, "m"), "How far touching bodies move before they are collided afresh."),
};

const SchemaType schema_settings = {FIELDS(settings_fields), .size = sizeof(SettingsParams), .name = "settings",
                                    .doc = "How a world is simulated. What is left out stays as it is."};

static const SchemaField surface_fields[] = {
    FIELD(SurfaceParams, friction, NUMBER(0, 1000, NULL), "Coulomb's coefficient.", DEFAULT(.number = 0.6)),
    FIELD(SurfaceParams, restitution, NUMBER(0, 1, NULL), "The share of speed that a bounce keeps.", ZERO),
};

const SchemaType schema_surface = {FIELDS(surface_fields), .size = sizeof(SurfaceParams), .name = "surface",
                                   .doc = "Two surfaces average their friction and their restitution."};

#define COLLIDER(...) FIELD(ColliderParams, __VA_ARGS__)
static const SchemaField collider_fields[] = {
    COLLIDER(shape, &schema_shape_or_name, "A shape, or the name that a scene gave one.", REQUIRED),
    COLLIDER(position, OFFSET, "In the body's frame.", ZERO),
    COLLIDER(rotation, &type_rotation, "In the body's frame.", UNTURNED),
    COLLIDER(surface, &type_name, "A surface that a scene has defined.", NAMED_DEFAULT),
    COLLIDER(density, DENSITY, "It gives the body its mass, centre of mass and inertia.", DEFAULT(.number = 1000)),
    COLLIDER(layer, &type_name, "Left out, it is on the body's layer."),
    COLLIDER(user_id, &type_count, "Yours; hits carry it.", ZERO),
};

const SchemaType schema_collider = {FIELDS(collider_fields), .size = sizeof(ColliderParams), .name = "collider",
                                    .doc = "A shape fixed to a body."};

// The first is for body.set alone.
#define BODY(...) FIELD(BodyParams, __VA_ARGS__)
static const SchemaField body_fields[] = {
    BODY(body, &type_reference, "The body to change.", REQUIRED),
    BODY(name, &type_name, "Unique among the world's bodies."),
    BODY(type, &schema_body_type, "A kinematic body moves as told, and nothing pushes it.",
         DEFAULT(.integer = TYPE_DYNAMIC)),
    BODY(position, &type_position, "Of its origin.", ZERO),
    BODY(rotation, &type_rotation, "About its origin.", UNTURNED),
    BODY(velocity, VECTOR(1e5, "m/s"), "Of its centre of mass. A static body has none.", ZERO),
    BODY(angular_velocity, VECTOR(2e5, "rad/s"), "In the world's frame. A static body has none.", ZERO),
    BODY(mass, NUMBER(1e-6, 1e12, "kg"), "Left out, it comes from the densities; with no collider it is 1."),
    BODY(linear_damping, NUMBER(0, 1e4, "1/s"), "The rate at which it loses speed.", ZERO),
    BODY(angular_damping, NUMBER(0, 1e4, "1/s"), "The rate at which it loses spin.", ZERO),
    BODY(asleep, &type_boolean, "Only a dynamic body sleeps.", ZERO),
    BODY(layer, &type_name, "A layer comes into being when it is first named.", NAMED_DEFAULT),
    BODY(colliders, LIST(&schema_collider, MAX_BODY_COLLIDERS), "All of its colliders."),
    BODY(shape, &schema_shape_or_name, "In place of `colliders`: one collider, at the body's origin."),
    BODY(surface, &type_name, "In place of `colliders`: that collider's surface.", NAMED_DEFAULT),
    BODY(density, DENSITY, "In place of `colliders`: that collider's density.", DEFAULT(.number = 1000)),
    BODY(user_id, &type_count, "Yours; frames and hits carry it.", ZERO),
    BODY(user_data, &type_user_data, "Yours; `body.get` and `world.describe` give it back."),
};

const SchemaType schema_body = {
    .kind = KIND_RECORD,
    .fields = body_fields + 1,
    .field_count = sizeof body_fields / sizeof *body_fields - 1,
    .size = sizeof(BodyParams),
    .name = "body",
    .doc = "A rigid body.",
};

const SchemaType schema_body_changes = {FIELDS(body_fields), .size = sizeof(BodyParams), .partial = true};

#define JOINT(...) FIELD(JointParams, __VA_ARGS__)
static const SchemaField joint_fields[] = {
    JOINT(type, &schema_joint_type, "A hinge turns about +X of its frames; a cone swings and twists.", REQUIRED),
    JOINT(name, &type_name, "Unique among the world's joints."),
    JOINT(a, &type_reference, "A body.", REQUIRED),
    JOINT(b, &type_reference, "Another body.", REQUIRED),
    JOINT(anchor_a, OFFSET, "The pivot, in a's frame.", ZERO),
    JOINT(anchor_b, OFFSET, "The pivot, in b's frame.", ZERO),
    JOINT(frame_a, &type_rotation, "In a's frame. Its +X is the axis of the hinge or the twist.", UNTURNED),
    JOINT(frame_b, &type_rotation, "The same, in b's frame.", UNTURNED),
    JOINT(limit, TYPE(KIND_INTERVAL, .low = -1e4, .high = 1e4, .unit = "rad"),
          "On b's turn about +X, counted through whole turns.", .variants = 1 << TYPE_HINGE | 1 << TYPE_CONE_TWIST),
    JOINT(swing_limit, NUMBER(0, 3.1416, "rad"), "On the angle between the two +X axes.",
          .variants = 1 << TYPE_CONE_TWIST),
    JOINT(collide_connected, &type_boolean, "Whether the two bodies still collide.", ZERO),
    JOINT(user_id, &type_count, "Yours.", ZERO),
};

const SchemaType schema_joint = {FIELDS(joint_fields), .size = sizeof(JointParams), .name = "joint",
                                 .doc = "It holds two bodies together at a pivot."};

#define SCENE(...) FIELD(SceneParams, __VA_ARGS__)
static const SchemaField scene_fields[] = {
    SCENE(format, INTEGER(SCENE_FORMAT, SCENE_FORMAT), "The format's version.", DEFAULT(.integer = SCENE_FORMAT)),
    SCENE(settings, &schema_settings, "Changes to the world's settings."),
    SCENE(surfaces, TYPE(KIND_TABLE, .item = &schema_surface, .most = 1 << 16), "One that exists is changed."),
    SCENE(shapes, TYPE(KIND_TABLE, .item = &schema_shape, .most = 1 << 20),
          "A name that exists is given to the new shape, and bodies keep the old one."),
    SCENE(bodies, LIST(&schema_body, 1 << 23), "Created in order."),
    SCENE(joints, LIST(&schema_joint, 1 << 23), "Between these bodies, or ones already in the world."),
    SCENE(bench, TYPE(.kind = KIND_ANY), "For benchmarks; the daemon ignores it."),
};

const SchemaType schema_scene = {FIELDS(scene_fields), .size = sizeof(SceneParams), .name = "scene",
                                 .doc = "What `world.load` adds to a world, whole or not at all."};

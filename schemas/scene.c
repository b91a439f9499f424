// The scene. Its bodies, joints and rules are the params of the methods that make them.
#include "schemas/params_skateboard.h"
#include "schemas/params_soft.h"
#include "schemas/tables.h"

#define SETTING(...) FIELD(SettingsParams, __VA_ARGS__)
static const SchemaField settings_fields[] = {
    SETTING(gravity, VECTOR(1e4, "m/s²"), "A new world has [0, -9.81, 0]."),
    SETTING(tick_rate, NUMBER(1, 1e4, "Hz"), "A new world has 60. A cosmetic world keeps its parent's."),
    SETTING(time_scale, NUMBER(1e-3, 1e3, NULL),
            "Simulated seconds for each real one. A new world has 1. It and the next two pace the clock: they are not "
            "in the hash, and a cosmetic world keeps its parent's."),
    SETTING(max_catch_up_time, NUMBER(0, 3600, "s"),
            "A world that falls behind catches up on this much real time, and drops the rest. A new world has 0.1."),
    SETTING(max_catch_up_ticks, INTEGER(1, 1e6),
            "It catches up on this many ticks, if that is more. A new world has 4."),
    SETTING(substeps, INTEGER(1, 64), "More makes stacks and joints stiffer, and costs in proportion."),
    SETTING(substep_boost, INTEGER(1, 8),
            "An island that sags under a heavy load has its substeps doubled, up to this many times as many. A new "
            "world has 8."),
    SETTING(max_tree_joints, INTEGER(0, 1024),
            "An assembly with no loops and at most this many joints is solved exactly, if it has a weld, a rigid "
            "motor, a threshold or very unequal masses. A new world has 128."),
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
    SETTING(bounds, LIST(&type_position, 2),
            "The low and high corners of a box, ±1,000 km in a new world. A moving body whose origin leaves it is "
            "disabled."),
    SETTING(
        max_pairs, INTEGER(1, 1 << 23),
        "Of colliders that are near each other. Past it, the newest pass through each other. Eight contacts between "
        "soft bodies count as one. A new world has the most."),
    SETTING(soft_substeps, INTEGER(1, 64),
            "Of soft bodies. More makes them stiffer in motion, and costs in proportion. A new world has 8."),
    SETTING(soft_iterations, INTEGER(1, 16), "Sweeps over a soft body's elements in a substep. A new world has 1."),
    SETTING(wind, VECTOR(SOFT_MAX_WIND, "m/s"), "Only soft bodies feel it. A new world has none."),
    SETTING(wind_gusts, NUMBER(0, 1, NULL), "The share by which the wind varies. A new world has 0.3."),
    SETTING(air_density, NUMBER(0, 2000, "kg/m³"), "For soft bodies' drag and lift. A new world has 1.2."),
};

const SchemaType schema_settings = {FIELDS(settings_fields), .size = sizeof(SettingsParams), .name = "settings",
                                    .doc = "How a world is simulated. What is left out stays as it is."};

#define SCENE(...) FIELD(SceneParams, __VA_ARGS__)
static const SchemaField scene_fields[] = {
    SCENE(format, INTEGER(SCENE_FORMAT, SCENE_FORMAT), "The format's version.", DEFAULT(.integer = SCENE_FORMAT)),
    SCENE(settings, &schema_settings, "Changes to the world's settings."),
    SCENE(surfaces, TYPE(KIND_TABLE, .item = &schema_surface, .most = 1 << 16),
          "Of one that exists, the fields that are given change."),
    SCENE(shapes, TYPE(KIND_TABLE, .item = &schema_shape, .most = 1 << 20),
          "A name that exists is given to the new shape, and bodies keep the old one."),
    SCENE(bodies, LIST(&schema_body, 1 << 23), "Created in order."),
    SCENE(ragdoll_definitions, TYPE(KIND_TABLE, .item = &schema_ragdoll_definition, .most = MAX_RAGDOLL_DEFINITIONS),
          "A name that exists is given to the new definition."),
    SCENE(ragdolls, LIST(&schema_ragdoll, 1 << 16), "Created after the bodies. Joints and rules can name their bones."),
    SCENE(vehicles, LIST(&schema_vehicle, 1 << 16), "Created after the bodies. Joints and rules can name their own."),
    SCENE(characters, LIST(&schema_character, 1 << 16), "Created after the ragdolls, which they can name."),
    SCENE(skateboards, LIST(&schema_skateboard, 1 << 16), "Likewise. Joints and rules can name their parts."),
    SCENE(soft_bodies, LIST(&schema_soft_body, MAX_SOFT_BODIES),
          "Created after the rigs. Rules can name them, and they can name any rigid body."),
    SCENE(joints, LIST(&schema_joint, 1 << 23), "Between these bodies, or ones already in the world."),
    SCENE(drives, LIST(&schema_drive, 1 << 23), "Between these bodies, or ones already in the world."),
    SCENE(follows, LIST(&schema_follow, 1 << 23), "In any order, and at most one for each body."),
    SCENE(layer_rules, LIST(&schema_layer_rule, 1 << 12), "Applied in order."),
    SCENE(contact_tag_rules, LIST(&schema_contact_tag_rule, MAX_CONTACT_TAG_RULES), "Applied in order."),
    SCENE(pair_rules, LIST(&schema_pair_rule, 1 << 23), "For these bodies, or ones already in the world."),
    SCENE(bench, TYPE(.kind = KIND_ANY), "For benchmarks; the daemon ignores it."),
};

const SchemaType schema_scene = {FIELDS(scene_fields), .size = sizeof(SceneParams), .name = "scene",
                                 .doc = "What `world.load` adds to a world, whole or not at all."};

// How the daemon reports surfaces, bodies and rigs.
#include "schemas/params_diagnosis.h"
#include "schemas/params_soft.h"
#include "schemas/rig_fields.h"

#define ADDED OUT("added", &type_boolean, "In `world.describe`: whether it was created after `since`.")

static const SchemaField surface_fields[] = {
    OUT("name", &type_name, "Its name.", REQUIRED),
    OUT("friction", OUT_NUMBER(NULL), "Coulomb's coefficient.", REQUIRED),
    OUT("static_friction", OUT_NUMBER(NULL), "As it was given. One below `friction` counts as `friction`.", REQUIRED),
    OUT("restitution", OUT_NUMBER(NULL), "The share of speed that a bounce keeps.", REQUIRED),
    OUT("rolling_resistance", OUT_NUMBER(NULL), "A body that rolls on level ground slows by so many g.", REQUIRED),
    OUT("spinning_resistance", OUT_NUMBER(NULL), "The same for a spin about the normal.", REQUIRED),
    OUT("liquid", &type_boolean, "Whether bodies and rays pass into it.", REQUIRED),
    OUT("tags", LIST(&type_name, 0), "Yours.", REQUIRED),
    OUT("properties", TYPE(KIND_TABLE, .item = OUT_NUMBER(NULL)), "Yours.", REQUIRED),
};

const SchemaType schema_surface_report = {FIELDS(surface_fields), .name = "surface_report",
                                          .doc = "A surface, as the daemon reports it."};

static const SchemaField collider_fields[] = {
    OUT("shape", &type_count, "Its shape's id, for `shape.get`. Equal shapes have the same one.", REQUIRED),
    OUT("shape_type", &schema_shape_type, "Its shape's type.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "In the body's frame.", REQUIRED),
    OUT("rotation", &type_rotation, "In the body's frame.", REQUIRED),
    OUT("surface", &type_name, "Its surface.", REQUIRED),
    OUT("surfaces", LIST(&type_name, 0), "Of its materials, from 0 up.", REQUIRED),
    OUT("density", OUT_NUMBER("kg/m³"), "Its density.", REQUIRED),
    OUT("sensor", &type_boolean, "Whether it only reports what enters it.", REQUIRED),
    OUT("enabled", &type_boolean, "Otherwise nothing meets it or finds it.", REQUIRED),
    OUT("layer", &type_name, "Its own layer, or else its body's.", REQUIRED),
    OUT("own_layer", &type_boolean, "Whether it was given a layer, rather than follows its body's.", REQUIRED),
    OUT("groups", &type_count, "A bit for each group that it is in.", REQUIRED),
    OUT("filter", &type_count, "A bit for each group that it collides with.", REQUIRED),
    OUT("contact_tag", &type_name, "Its contact tag.", REQUIRED),
    OUT("channels", LIST(&schema_channel, 0), "That it is in.", REQUIRED),
    OUT("surface_velocity", OUT_VECTOR("m/s"), "In the body's frame.", REQUIRED),
    OUT("one_way", OUT_VECTOR(NULL), "Unit, in the body's frame. Nil if it is solid from all sides."),
    OUT("user_id", &type_count, "Yours.", REQUIRED),
};

const SchemaType schema_collider_report = {FIELDS(collider_fields), .name = "collider_report",
                                           .doc = "A collider, as the daemon reports it."};

static const SchemaField body_fields[] = {
    OUT("id", &type_count, "As in frames.", REQUIRED),
    OUT("name", &type_name, "Nil if it has none."),
    OUT("type", &schema_body_type, "Its type.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "Of its origin.", REQUIRED),
    OUT("rotation", &type_rotation, "About its origin.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of its centre of mass.", REQUIRED),
    OUT("angular_velocity", OUT_VECTOR("rad/s"), "In the world's frame.", REQUIRED),
    OUT("kinetic_energy", OUT_NUMBER("J"), "Of its motion and its spin.", REQUIRED),
    OUT("asleep", &type_boolean, "Only an enabled, dynamic body sleeps.", REQUIRED),
    OUT("mass", OUT_NUMBER("kg"), "What it has, or would have if it were dynamic.", REQUIRED),
    OUT("centre_of_mass", OUT_VECTOR("m"), "In the body's frame.", REQUIRED),
    OUT("inertia", LIST(OUT_VECTOR("kg·m²"), 3),
        "About the centre of mass, in the body's axes. What a float32 cannot hold is given as the most that it can.",
        REQUIRED),
    OUT("overrides", LIST(TYPE(CHOICES("mass", "centre_of_mass", "inertia")), 0),
        "Which of those three were given, rather than come from the colliders.", REQUIRED),
    OUT("linear_damping", OUT_NUMBER("1/s"), "The rate at which it loses speed.", REQUIRED),
    OUT("angular_damping", OUT_NUMBER("1/s"), "The rate at which it loses spin.", REQUIRED),
    OUT("gravity_scale", OUT_NUMBER(NULL), "How much of the world's gravity it feels.", REQUIRED),
    OUT("translation_locks", LIST(&schema_axis, 0), "The world's axes that it cannot move along.", REQUIRED),
    OUT("rotation_locks", LIST(&schema_axis, 0), "The world's axes that it cannot turn about.", REQUIRED),
    OUT("sleep_speed", OUT_NUMBER("m/s"), "Nil if it follows the world's."),
    OUT("sleep_delay", OUT_NUMBER("s"), "Nil if it follows the world's."),
    OUT("never_sleep", &type_boolean, "Whether it keeps its island awake.", REQUIRED),
    OUT("enabled", &type_boolean, "A body that leaves the world's bounds is disabled.", REQUIRED),
    OUT("ccd", &type_boolean, "Whether it is swept against moving bodies too.", REQUIRED),
    OUT("ghost", &type_boolean, "Whether it is solid to nothing.", REQUIRED),
    OUT("contact_events", &type_boolean, "Whether its contacts are reported as events.", REQUIRED),
    OUT("impact_threshold", OUT_NUMBER("m/s"), "Contacts that begin more slowly are not reported.", REQUIRED),
    OUT("solver_order", &type_count, "Its place in the solver's order.", REQUIRED),
    OUT("lifetime", OUT_NUMBER("s"), "What is left of it. Nil if it never expires."),
    OUT("expiry", &schema_expiry, "Nil if it never expires."),
    OUT("layer", &type_name, "Its layer.", REQUIRED),
    OUT("colliders", LIST(&schema_collider_report, 0), "In the order that they were given in.", REQUIRED),
    OUT("follow", &schema_follow_report, "Nil if it follows nothing."),
    OUT("rig", &type_count, "The id of the rig that it is part of, or nil."),
    OUT("soft", &schema_soft_summary, "Only of a soft body."),
    OUT("replaces", &type_count, "Only of a twin's body: the parent's body that is not to be drawn."),
    OUT("user_id", &type_count, "Yours.", REQUIRED),
    OUT("user_data", &type_user_data, "Yours, or nil."),
    OUT("detail", &schema_body_detail, "From `body.get`, if it was asked for."),
    ADDED,
};

const SchemaType schema_body_report = {FIELDS(body_fields), .name = "body_report",
                                       .doc = "A body, as the daemon reports it."};

// clang-format off
#define RAGDOLL_FIELDS(of) \
    OUT("definition", &type_name, "The name that its definition had. Nil if that was given inline.", ONLY(of)), \
    OUT("mode", &schema_ragdoll_mode, "Its mode.", REQUIRED, ONLY(of)), \
    OUT("enabled", &type_boolean, "Whether it is in any mode but `animated`.", REQUIRED, ONLY(of)), \
    OUT("bodies", LIST(&type_count, 0), "The ids of the bones that it still has, root first.", REQUIRED, ONLY(of)), \
    OUT("joints", LIST(&type_count, 0), "The ids of the joints that it still has.", REQUIRED, ONLY(of)), \
    OUT("drive", &type_count, "While it is powered, the id of its root's drive.", ONLY(of)), \
    OUT("simple_body", &type_count, "While it is simple, the id of the body that stands for its bones.", ONLY(of)), \
    OUT("blend_time", OUT_NUMBER("s"), "From a pose that it held into the poses that follow.", REQUIRED, ONLY(of)), \
    OUT("get_up_delay", OUT_NUMBER("s"), "It cannot get up for so long after it fell.", REQUIRED, ONLY(of)), \
    OUT("get_up_speed", OUT_NUMBER("m/s"), "It cannot get up while it is faster.", REQUIRED, ONLY(of))
#define VEHICLE_FIELDS(of) \
    OUT("chassis", &type_count, "Its body's id. Nil if that has been destroyed.", ONLY(of)), \
    OUT("wheel_bodies", LIST(&type_count, 0), "The ids of the wheels that are on.", REQUIRED, ONLY(of))

#define CHARACTER_FIELDS(of) \
    OUT("body", &type_count, "The id of its body, as in frames.", REQUIRED, ONLY(of)), \
    OUT("radius", OUT_NUMBER("m"), "Of its capsule.", REQUIRED, ONLY(of)), \
    OUT("height", OUT_NUMBER("m"), "Standing.", REQUIRED, ONLY(of)), \
    OUT("crouch_height", OUT_NUMBER("m"), "Crouched.", REQUIRED, ONLY(of)), \
    OUT("step_height", OUT_NUMBER("m"), "The most that it steps up or down.", REQUIRED, ONLY(of)), \
    OUT("max_slope", OUT_NUMBER("rad"), "The steepest that it stands on.", REQUIRED, ONLY(of)), \
    OUT("acceleration", OUT_NUMBER("m/s²"), "Nil is at once.", ONLY(of)), \
    OUT("air_acceleration", OUT_NUMBER("m/s²"), "Nil is as on a floor.", ONLY(of)), \
    OUT("push_force", OUT_NUMBER("N"), "The most that it keeps up against a body.", REQUIRED, ONLY(of)), \
    OUT("braking", OUT_NUMBER("m/s²"), "At which it recovers from a shove.", REQUIRED, ONLY(of)), \
    OUT("gravity", &type_boolean, "Without it, it flies.", REQUIRED, ONLY(of)), \
    OUT("gravity_scale", OUT_NUMBER(NULL), "How much of the world's gravity it feels.", REQUIRED, ONLY(of)), \
    OUT("max_fall_speed", OUT_NUMBER("m/s"), "Gravity takes it no faster.", REQUIRED, ONLY(of)), \
    OUT("solid", &type_boolean, "Otherwise it passes through everything.", REQUIRED, ONLY(of)), \
    OUT("stick_to_floor", &type_boolean, "Whether it stays on a fast lift that stops dead.", REQUIRED, ONLY(of)), \
    OUT("damage", &schema_damage_curves, "Of its falls.", REQUIRED, ONLY(of)), \
    OUT("hit_mass", OUT_NUMBER("kg"), "A lighter dynamic body raises no `hit`.", REQUIRED, ONLY(of)), \
    OUT("hit_speed", OUT_NUMBER("m/s"), "Nor does a body that comes no faster.", REQUIRED, ONLY(of)), \
    OUT("ragdoll", &type_count, "The id of the ragdoll that it collapses into, or nil.", ONLY(of)), \
    OUT("launch_on_hit", &type_boolean, "Whether a `hit` makes it collapse.", REQUIRED, ONLY(of)), \
    OUT("launch", TYPE(KIND_PAIR, .unit = NULL), "The impulse then, in kg and N·s.", REQUIRED, ONLY(of))
// clang-format on

// A bit for each choice of `type`. A name can appear only once, so a field that two types have takes both bits.
enum { OF_RAGDOLL = 1, OF_VEHICLE = 2, OF_CHARACTER = 4, OF_SKATEBOARD = 8 };

static const SchemaField rig_fields[] = {
    RIG_FIELDS("ragdoll", "vehicle", "character", "skateboard"),
    RAGDOLL_FIELDS(OF_RAGDOLL),
    VEHICLE_FIELDS(OF_VEHICLE),
    CHARACTER_FIELDS(OF_CHARACTER),
    SKATEBOARD_FIELDS(OF_SKATEBOARD),
    ADDED,
};

static const SchemaField bone_fields[] = {
    OUT("index", &type_count, "In the definition.", REQUIRED),
    OUT("name", &type_name, "In the definition.", REQUIRED),
    OUT("body", &type_count, "Its id.", REQUIRED),
    OUT("joint", &type_count, "The id of the joint to its parent, or nil."),
    OUT("strength", OUT_NUMBER(NULL), "When powered. The root's is that of its drive.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "In the world, in the simple mode too.", REQUIRED),
    OUT("rotation", &type_rotation, "Likewise.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "What it would keep on going limp.", REQUIRED),
    OUT("angular_velocity", OUT_VECTOR("rad/s"), "Likewise.", REQUIRED),
};

static const SchemaField ragdoll_reading_fields[] = {
    RIG_FIELDS("ragdoll"),
    RAGDOLL_FIELDS(0),
    OUT("position", OUT_VECTOR("m"),
        "Animated, of the model's frame. Otherwise under its root, level with its lowest point.", REQUIRED),
    OUT("rotation", &type_rotation, "Animated, of the model's frame. Otherwise upright, as it would rise.", REQUIRED),
    OUT("speed", OUT_NUMBER("m/s"), "The greater of its root's and its centre of mass's.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether all of it is.", REQUIRED),
    OUT("bones", LIST(RESULT(bone_fields), 0), "Those that it still has.", REQUIRED),
};

const SchemaType schema_ragdoll_reading = {FIELDS(ragdoll_reading_fields)};

static const SchemaField wheel_fields[] = {
    OUT("name", &type_name, "Within the vehicle.", REQUIRED),
    OUT("body", &type_count, "Its id. Nil if it has been destroyed."),
    OUT("attached", &type_boolean, "One that is off has only a pose and a `torque`, and zeros for the rest.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "Of its centre.", REQUIRED),
    OUT("rotation", &type_rotation, "Steered and rolled. Its axle is along +X.", REQUIRED),
    OUT("contact", &type_boolean, "Whether it pressed on anything in the last tick that it was awake.", REQUIRED),
    OUT("ground", &type_count, "That body's id. This, `surface`, `point` and `normal` are nil without one."),
    OUT("ground_in_parent", &type_boolean, "Whether that id is of a cosmetic world's parent.", REQUIRED),
    OUT("surface", &type_name, "Under it."),
    OUT("point", OUT_VECTOR("m"), "Where it touches."),
    OUT("normal", OUT_VECTOR(NULL), "Of the ground, over the way that it went in the tick."),
    OUT("travel", OUT_NUMBER("m"), "From 0 as it hangs, to `max_travel` on its bump stop.", REQUIRED),
    OUT("load", OUT_NUMBER("N"), "Along the normal. This and the next two are the tick's means.", REQUIRED),
    OUT("traction", OUT_NUMBER("N"), "Forward, along its heading.", REQUIRED),
    OUT("side_force", OUT_NUMBER("N"), "To its left.", REQUIRED),
    OUT("slip_ratio", OUT_NUMBER(NULL), "How much faster it spins than it rolls: going forward, -1 is locked.",
        REQUIRED),
    OUT("slip_angle", OUT_NUMBER("rad"), "Positive if it slides to its left.", REQUIRED),
    OUT("spin", OUT_NUMBER("rad/s"), "Forward, against the chassis.", REQUIRED),
    OUT("steer", OUT_NUMBER("rad"), "To the left.", REQUIRED),
    OUT("torque", OUT_NUMBER("N·m"), "Its input.", REQUIRED),
};

static const SchemaField vehicle_reading_fields[] = {
    RIG_FIELDS("vehicle"),
    VEHICLE_FIELDS(0),
    OUT("position", OUT_VECTOR("m"), "Of its chassis, as are the next three.", REQUIRED),
    OUT("rotation", &type_rotation, "About its origin.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "Of its centre of mass.", REQUIRED),
    OUT("angular_velocity", OUT_VECTOR("rad/s"), "In the world's frame.", REQUIRED),
    OUT("speed", OUT_NUMBER("m/s"), "Forward, over what its wheels are on. Negative in reverse.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether its chassis is.", REQUIRED),
    OUT("throttle", OUT_NUMBER(NULL), "Its input.", REQUIRED),
    OUT("steering", OUT_NUMBER(NULL), "Its input.", REQUIRED),
    OUT("brake", OUT_NUMBER(NULL), "Its input.", REQUIRED),
    OUT("handbrake", OUT_NUMBER(NULL), "Its input.", REQUIRED),
    OUT("gear", OUT_NUMBER(NULL), "That it is in: -1 is reverse, and 0 neutral.", REQUIRED),
    OUT("shifting", &type_boolean, "Whether that gear has yet to bite.", REQUIRED),
    OUT("engine_speed", OUT_NUMBER("rad/s"), "From its idle to its limit.", REQUIRED),
    OUT("wheels", LIST(RESULT(wheel_fields), 0), "All of them, in order.", REQUIRED),
};

const SchemaType schema_vehicle_reading = {FIELDS(vehicle_reading_fields)};

static const SchemaField character_reading_fields[] = {
    RIG_FIELDS("character"),
    OUT("position", OUT_VECTOR("m"), "Of its feet. Collapsed, under its ragdoll's root.", REQUIRED),
    OUT("rotation", &type_rotation, "Of its body, as in frames.", REQUIRED),
    OUT("yaw", OUT_NUMBER("rad"), "From -π to π. Its body takes a new one in the next tick.", REQUIRED),
    OUT("velocity", OUT_VECTOR("m/s"), "In the world, with its platform's. Collapsed, its ragdoll's.", REQUIRED),
    OUT("input_velocity", OUT_VECTOR("m/s"), "That it was last given.", REQUIRED),
    OUT("grounded", &type_boolean, "Whether it has a floor.", REQUIRED),
    OUT("falling", &type_boolean, "Whether it is in the air, and on its way down.", REQUIRED),
    OUT("crouched", &type_boolean, "It stays so until there is room to stand.", REQUIRED),
    OUT("floor", &type_count, "The id of the body that it stands on. This and the next four are nil without one."),
    OUT("floor_name", &type_name, "That body's name, or nil."),
    OUT("floor_collider", &type_count, "The collider's index within it."),
    OUT("floor_surface", &type_name, "The surface under its feet."),
    OUT("floor_normal", OUT_VECTOR(NULL), "Out of the floor. On the edge of a step, that of its top."),
    OUT("floor_in_parent", &type_boolean, "In a cosmetic world: whether `floor` is an id in the parent.", REQUIRED),
    OUT("platform", &type_count, "The body in whose frame it moves: its floor, or what it jumped from. Never static."),
    OUT("seat", &type_count, "The body that it is seated on, or nil."),
    OUT("collapsed", &type_boolean, "Whether its ragdoll stands for it.", REQUIRED),
    OUT("asleep", &type_boolean, "Whether its body is.", REQUIRED),
    OUT("mass", OUT_NUMBER("kg"), "Of its body.", REQUIRED),
    CHARACTER_FIELDS(0),
};

const SchemaType schema_character_reading = {FIELDS(character_reading_fields)};

const SchemaType schema_rig_report = {FIELDS(rig_fields), .name = "rig_report",
                                      .doc = "A rig, as the daemon reports it. Its type says which fields it has."};

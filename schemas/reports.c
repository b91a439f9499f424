// How the daemon reports bodies, joints and rigs.
#include "schemas/tables.h"

#define ADDED OUT("added", &type_boolean, "In `world.describe`: whether it was created after `since`.")

static const SchemaField collider_fields[] = {
    OUT("shape", &type_count, "Its shape's id, for `shape.get`. Equal shapes have the same one.", REQUIRED),
    OUT("shape_type", &schema_shape_type, "Its shape's type.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "In the body's frame.", REQUIRED),
    OUT("rotation", &type_rotation, "In the body's frame.", REQUIRED),
    OUT("surface", &type_name, "Its surface.", REQUIRED),
    OUT("density", OUT_NUMBER("kg/m³"), "Its density.", REQUIRED),
    OUT("layer", &type_name, "Its own layer, or else its body's.", REQUIRED),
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
    OUT("asleep", &type_boolean, "Only a dynamic body sleeps.", REQUIRED),
    OUT("mass", OUT_NUMBER("kg"), "What it has, or would have if it were dynamic.", REQUIRED),
    OUT("centre_of_mass", OUT_VECTOR("m"), "In the body's frame.", REQUIRED),
    OUT("inertia", LIST(OUT_VECTOR("kg·m²"), 3), "About the centre of mass, in the body's axes.", REQUIRED),
    OUT("linear_damping", OUT_NUMBER("1/s"), "The rate at which it loses speed.", REQUIRED),
    OUT("angular_damping", OUT_NUMBER("1/s"), "The rate at which it loses spin.", REQUIRED),
    OUT("layer", &type_name, "Its layer.", REQUIRED),
    OUT("colliders", LIST(&schema_collider_report, 0), "In the order that they were given in.", REQUIRED),
    OUT("rig", &type_count, "The id of the rig that it is part of, or nil."),
    OUT("user_id", &type_count, "Yours.", REQUIRED),
    OUT("user_data", &type_user_data, "Yours, or nil."),
    ADDED,
};

const SchemaType schema_body_report = {FIELDS(body_fields), .name = "body_report",
                                       .doc = "A body, as the daemon reports it."};

static const SchemaField joint_fields[] = {
    OUT("id", &type_count, "Its id.", REQUIRED),
    OUT("name", &type_name, "Nil if it has none."),
    OUT("type", &schema_joint_type, "Its type.", REQUIRED),
    OUT("a", &type_count, "A body's id.", REQUIRED),
    OUT("b", &type_count, "The other body's id.", REQUIRED),
    OUT("anchor_a", OUT_VECTOR("m"), "The pivot, in a's frame.", REQUIRED),
    OUT("anchor_b", OUT_VECTOR("m"), "The pivot, in b's frame.", REQUIRED),
    OUT("frame_a", &type_rotation, "In a's frame.", REQUIRED),
    OUT("frame_b", &type_rotation, "In b's frame.", REQUIRED),
    OUT("limit", TYPE(KIND_INTERVAL, .unit = "rad"), "Nil if it has none."),
    OUT("swing_limit", OUT_NUMBER("rad"), "Nil if it has none."),
    OUT("collide_connected", &type_boolean, "Whether the two bodies still collide.", REQUIRED),
    OUT("user_id", &type_count, "Yours.", REQUIRED),
    ADDED,
};

const SchemaType schema_joint_report = {FIELDS(joint_fields), .name = "joint_report",
                                        .doc = "A joint, as the daemon reports it."};

static const SchemaField rig_fields[] = {
    OUT("id", &type_count, "Its id.", REQUIRED),
    OUT("name", &type_name, "Its name.", REQUIRED),
    OUT("type", TYPE(CHOICES("ragdoll")), "Its type.", REQUIRED),
    OUT("enabled", &type_boolean, "Whether it falls, rather than holds its pose.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "The ids of the bones that it still has, the root first.", REQUIRED),
    OUT("joints", LIST(&type_count, 0), "The ids of the joints that it still has.", REQUIRED),
    OUT("user_id", &type_count, "Yours.", REQUIRED),
    ADDED,
};

const SchemaType schema_rig_report = {FIELDS(rig_fields), .name = "rig_report",
                                      .doc = "A rig, as the daemon reports it."};

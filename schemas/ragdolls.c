// Ragdolls and their definitions, as scenes and methods give them.
#include "schemas/tables.h"

#define UNTURNED DEFAULT(.numbers = {0, 0, 0, 1})
#define ZERO DEFAULT(.numbers = {0})
#define IN_MODEL VECTOR(1000, "m")

const SchemaType schema_ragdoll_mode = {CHOICES("animated", "limp", "powered", "simple")};
const SchemaType schema_bone_strength = {KIND_NUMBER, .low = 0, .high = 100};

enum {
    WITH_SWING = 1 << BONE_BALL | 1 << BONE_CONE_TWIST,
    WITH_MAIN_AXIS = WITH_SWING | 1 << BONE_HINGE,
    WITH_AXES = WITH_MAIN_AXIS | 1 << BONE_GENERIC,
};

#define JOINT(...) FIELD(BoneJointParams, __VA_ARGS__)
static const SchemaField joint_fields[] = {
    JOINT(type, TYPE(CHOICES("ball", "hinge", "cone_twist", "fixed", "generic")), "As a joint's.", REQUIRED),
    JOINT(name, &type_name, "Unique among the definition's joints. Left out, its bone's."),
    JOINT(pivot, IN_MODEL, "In the model's frame. Left out, its bone's position."),
    JOINT(frame, &type_rotation, "In the model's frame. Its +X is the axis of the hinge or the twist.", UNTURNED),
    JOINT(cone, &type_rotation, "The parent's frame, where the range is not centred on the standing pose."),
    JOINT(limit, &schema_limit, "On the turn about +X.", .variants = WITH_MAIN_AXIS),
    JOINT(swing_limit, &schema_swing_limit, "On the angle between the two +X axes: about Y, and about Z.",
          .variants = WITH_SWING),
    JOINT(axes, &schema_joint_axes, "As a joint's, but with no motors.", .variants = WITH_AXES),
    JOINT(friction, &schema_friction, "Of each turn that has none of its own.", .variants = WITH_AXES),
    JOINT(stiffness, NUMBER(0, 1e9, "N·m/rad"), "When powered. Left out, it suits the mass that the joint carries."),
    JOINT(damping, NUMBER(0, 1e9, "N·m·s/rad"), "When powered. Left out, critical."),
    JOINT(strength, NUMBER(0, 1e9, "N·m"), "When powered: the most about each axis. Left out, it suits that mass."),
    JOINT(break_force, NUMBER(1e-6, 1e11, "N"), "It breaks at this force. Left out, at none."),
    JOINT(break_torque, NUMBER(1e-6, 1e11, "N·m"), "It breaks at this torque. Left out, at none."),
    JOINT(collide_connected, &type_boolean, "Whether the bone still collides with its parent.", ZERO),
};

const SchemaType schema_bone_joint = {FIELDS(joint_fields), .size = sizeof(BoneJointParams), .name = "bone_joint",
                                      .doc = "It holds a bone, as side b, to its parent."};

#define BONE(...) FIELD(BoneParams, __VA_ARGS__)
static const SchemaField bone_fields[] = {
    BONE(name, &type_name, "Unique in the definition.", REQUIRED),
    BONE(parent, &type_name, "An earlier bone. Only the first has none."),
    BONE(position, IN_MODEL, "Standing, in the model's frame.", ZERO),
    BONE(rotation, &type_rotation, "Standing, in the model's frame.", UNTURNED),
    BONE(mass, NUMBER(1e-6, 1e9, "kg"), "Left out, it comes from the densities."),
    BONE(colliders, LIST(&schema_collider, MAX_BONE_COLLIDERS), "In the bone's frame."),
    BONE(joint, &schema_bone_joint, "Every bone but the first has one."),
};

const SchemaType schema_bone = {FIELDS(bone_fields), .size = sizeof(BoneParams), .name = "bone",
                                .doc = "A body of a ragdoll's definition."};

static const SchemaField definition_fields[] = {
    FIELD(DefinitionParams, bones, LIST(&schema_bone, MAX_RAGDOLL_BONES), "The root first.", REQUIRED),
};

#define DEFINITION                                                                                                     \
    FIELDS(definition_fields),                                                                                         \
        .size = sizeof(DefinitionParams), .name = "ragdoll_definition",                                                \
        .doc = "A tree of bones in the model's frame: origin between the feet, +Y up, facing +Z."
const SchemaType schema_ragdoll_definition = {DEFINITION};
static const SchemaType definition_or_name = {DEFINITION, .or_name = true};

// clang-format off
#define RAGDOLL(...) FIELD(RagdollParams, __VA_ARGS__)
#define NAME RAGDOLL(name, &type_name, "Unique among the world's rigs.", REQUIRED)
#define LABELS \
    RAGDOLL(layer, &type_name, "Of all its bones.", DEFAULT(.text = LITERAL("default"))), \
    RAGDOLL(user_id, &type_count, "Yours. Its bones and joints start with it too.", ZERO)
#define TUNING \
    RAGDOLL(strength, &schema_bone_strength, "When powered: a factor on every joint's. At first 1."), \
    RAGDOLL(root_strength, &schema_bone_strength, "The same, of the drive that holds the root up. At first 1."), \
    RAGDOLL(bone_strengths, TYPE(KIND_TABLE, .item = &schema_bone_strength, .most = MAX_RAGDOLL_BONES), \
            "By bone, in place of those two."), \
    RAGDOLL(blend_time, NUMBER(0, 3600, "s"), "From a pose that it held into the poses that follow. At first 0.3."), \
    RAGDOLL(get_up_delay, NUMBER(0, 1e6, "s"), "It cannot get up for so long after it fell. At first 2."), \
    RAGDOLL(get_up_speed, NUMBER(0, 1e5, "m/s"), "It cannot get up while it is faster. At first 1.")
// clang-format on

static const SchemaField ragdoll_fields[] = {
    NAME,
    RAGDOLL(position, &type_position, "Between the feet.", REQUIRED),
    RAGDOLL(rotation, &type_rotation, "Unturned, it stands along +Y and faces +Z.", UNTURNED),
    RAGDOLL(definition, &definition_or_name, "Or the name of one. Left out, `human`."),
    RAGDOLL(enabled, &type_boolean, "On, it is limp; off, animated.", ZERO),
    RAGDOLL(mode, &schema_ragdoll_mode, "In place of `enabled`."),
    RAGDOLL(velocity, VECTOR(1e5, "m/s"), "Of its root. An animated ragdoll has none.", ZERO),
    RAGDOLL(angular_velocity, VECTOR(1e4, "rad/s"), "Of the whole, about its root.", ZERO),
    LABELS,
    TUNING,
};

const SchemaType schema_ragdoll = {FIELDS(ragdoll_fields), .size = sizeof(RagdollParams), .name = "ragdoll",
                                   .doc = "A tree of bones that follow poses, fall, or do both at once."};

static const SchemaField spawn_fields[] = {
    NAME,
    RAGDOLL(from_body, &type_reference, "It stands in this body's frame, and moves as the body does."),
    RAGDOLL(from_ragdoll, &type_reference, "Or each bone takes after this ragdoll's bone of the same name."),
    RAGDOLL(position, IN_MODEL, "Of its feet, in the body's frame. Left out, at the bottom of the body's colliders."),
    RAGDOLL(rotation, &type_rotation, "In the body's frame.", UNTURNED),
    RAGDOLL(velocity, VECTOR(1e5, "m/s"), "In place of the body's."),
    RAGDOLL(angular_velocity, VECTOR(1e4, "rad/s"), "In place of the body's."),
    RAGDOLL(definition, &definition_or_name, "Or the name of one. Left out, that of `from_ragdoll`, or `human`."),
    RAGDOLL(mode, &schema_ragdoll_mode, "That it starts in.", DEFAULT(.integer = 1)),
    LABELS,
    TUNING,
};

const SchemaType schema_ragdoll_spawn = {FIELDS(spawn_fields), .size = sizeof(RagdollParams)};

static const SchemaField change_fields[] = {
    RAGDOLL(ragdoll, &type_reference, "The ragdoll.", REQUIRED),
    RAGDOLL(mode, &schema_ragdoll_mode, "It keeps its pose and, unless it becomes animated, its velocity."),
    TUNING,
};

const SchemaType schema_ragdoll_changes = {FIELDS(change_fields), .size = sizeof(RagdollParams), .partial = true};

#define POSE(...) FIELD(PoseParams, __VA_ARGS__)
static const SchemaField pose_fields[] = {
    POSE(ragdoll, &type_reference, "The ragdoll.", REQUIRED),
    POSE(position, &type_position, "Of the model's frame, in the world."),
    POSE(rotation, &type_rotation, "Of the model's frame, in the world."),
    POSE(space, TYPE(CHOICES("model", "world", "parent")),
         "The frame of `positions` and `rotations`. The root's parent is the model.", ZERO),
    POSE(bones, LIST(&type_reference, MAX_RAGDOLL_BONES), "Names or indices. Left out, all in order."),
    POSE(positions, CELLS(f64, 3),
         "One for each of those bones: a list, or packed float64. Left out, each stays on its pivot."),
    POSE(rotations, CELLS(f32, 4), "One for each of those bones: a list, or packed float32."),
    POSE(seconds, NUMBER(0, 1e6, "s"), "To reach it. It takes at least a tick.", ZERO),
    POSE(teleport, &type_boolean, "Put the bones there at once, and stop them. It works on a limp one too.", ZERO),
};

const SchemaType schema_ragdoll_pose = {
    FIELDS(pose_fields), .size = sizeof(PoseParams), .name = "ragdoll_pose",
    .doc = "What an animated or powered ragdoll follows. What it leaves out stays as it was against its parent."};

// The methods of rigs: sets of bodies and joints that are made and driven as one.
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})
#define THE_RAGDOLL(Struct) FIELD(Struct, ragdoll, &type_reference, "The ragdoll.", REQUIRED)

static const SchemaField create_result[] = {
    OUT("id", &type_count, "The new ragdoll.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "Its bones' ids, the root first.", REQUIRED),
};

static const SchemaField toggle_params[] = {
    THE_RAGDOLL(RagdollParams),
    FIELD(RagdollParams, enabled, &type_boolean, "On, it is limp; off, animated, and it holds its pose.", REQUIRED),
};

static const SchemaField target[] = {{LITERAL("ragdoll"), &type_reference, "The ragdoll.", REQUIRED}};

static const SchemaField list_params[] = {PAGE_OFFSET};
static const SchemaField list_result[] = {
    OUT("ragdolls", LIST(&schema_rig_report, 0), "In no fixed order.", REQUIRED),
    PAGE_NEXT,
};

static const SchemaField poses_params[] = {
    FIELD(PosesParams, poses, LIST(&schema_ragdoll_pose, 1 << 12), "Applied in order, all or none.", REQUIRED),
};

static const SchemaField release_params[] = {
    THE_RAGDOLL(PoseParams),
    FIELD(PoseParams, bones, LIST(&type_reference, 256), "Names or indices. Left out, all."),
};

#define IMPULSE(...) FIELD(RagdollImpulseParams, __VA_ARGS__)
static const SchemaField impulse_params[] = {
    THE_RAGDOLL(RagdollImpulseParams),
    IMPULSE(bone, &type_reference, "A name or an index. Left out, the whole takes it as one rigid body would."),
    IMPULSE(impulse, VECTOR(1e12, "N·s"), "Through `point`.", ZERO),
    IMPULSE(point, &type_position, "Left out, the centre of mass of the bone, or of the whole."),
    IMPULSE(angular, VECTOR(1e12, "N·m·s"), "An angular impulse as well.", ZERO),
};

#define TELEPORT(...) FIELD(RagdollTeleportParams, __VA_ARGS__)
static const SchemaField teleport_params[] = {
    THE_RAGDOLL(RagdollTeleportParams),
    TELEPORT(bone, &type_reference, "A name or an index. Left out, the whole moves, in the pose that it has."),
    TELEPORT(carry, &type_boolean, "The rest of the ragdoll goes with `bone`.", ZERO),
    TELEPORT(position, &type_position, "Of the bone; or of the whole, as `ragdoll.get` gives it."),
    TELEPORT(rotation, &type_rotation, "Likewise."),
    TELEPORT(keep_velocity, &type_boolean, "Otherwise it stops. The whole's velocities turn with it.", ZERO),
};

#define GET_UP(...) FIELD(GetUpParams, __VA_ARGS__)
static const SchemaField get_up_params[] = {
    THE_RAGDOLL(GetUpParams),
    GET_UP(dry_run, &type_boolean, "Only answer, and leave it lying.", ZERO),
    GET_UP(mode, TYPE(CHOICES("animated", "powered")), "That it gets up in.", ZERO),
    GET_UP(seconds, NUMBER(0, 1e6, "s"), "To reach its standing pose, if no other pose comes.", DEFAULT(.number = 1)),
    GET_UP(radius, NUMBER(0.01, 1000, "m"), "Of the capsule that must fit. Left out, half its standing width."),
    GET_UP(height, NUMBER(0.02, 2000, "m"), "Of that capsule. Left out, its standing height."),
    GET_UP(max_slope, NUMBER(0, 1.5, "rad"), "The steepest ground to stand on.", DEFAULT(.number = 0.87)),
    GET_UP(reach, NUMBER(0, 1000, "m"), "How far to the side it looks.", DEFAULT(.number = 2)),
};

const SchemaType schema_get_up_reason = {CHOICES("too_soon", "too_fast", "no_ground", "no_room")};

static const SchemaField get_up_result[] = {
    OUT("allowed", &type_boolean, "If not, nothing has changed.", REQUIRED),
    OUT("reason", &schema_get_up_reason, "Nil if it is allowed."),
    OUT("detail", &type_text, "The reason, as a sentence."),
    OUT("wait", OUT_NUMBER("s"), "What is left of `get_up_delay`.", REQUIRED),
    OUT("speed", OUT_NUMBER("m/s"), "The greater of its root's and its centre of mass's.", REQUIRED),
    OUT("face_up", &type_boolean, "Whether it lies on its back.", REQUIRED),
    OUT("position", OUT_VECTOR("m"), "Between the feet. Nil unless it is allowed."),
    OUT("rotation", &type_rotation, "Upright, facing the way that it rises. Nil unless it is allowed."),
};

const SchemaType schema_get_up_result = {FIELDS(get_up_result)};

static const SchemaField define_params[] = {
    FIELD(DefineParams, name, &type_name, "One that exists is replaced, and its ragdolls stay as they are.", REQUIRED),
    FIELD(DefineParams, definition, &schema_ragdoll_definition, "The definition.", REQUIRED),
};

static const SchemaField definition_name[] = {FIELD(DefineParams, name, &type_name, "The definition.", REQUIRED)};

static const SchemaField definition_summary[] = {
    OUT("name", &type_name, "Its name.", REQUIRED),
    OUT("bones", &type_count, "How many it has.", REQUIRED),
    OUT("bundled", &type_boolean, "Whether it comes with the daemon.", REQUIRED),
};

static const SchemaField definitions_result[] = {
    OUT("definitions", LIST(RESULT(definition_summary), 0), "A cosmetic world has its parent's too.", REQUIRED),
};

const SchemaMethod rig_methods[] = {
    {LITERAL("ragdoll.create"), "Make a ragdoll.",
     "Its bones and joints are ordinary ones, with names such as `NAME.pelvis` and `NAME.left_elbow`.", &schema_ragdoll,
     RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.spawn"), "Make a ragdoll with the pose and velocity of a body, or of another ragdoll.",
     "In a cosmetic world the source is the parent's. The new ragdoll does not collide with its source.",
     &schema_ragdoll_spawn, RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.get"), "Get a ragdoll's mode, place and bones.", .params = PARAMS(TargetParams, target),
     .result = &schema_ragdoll_reading},
    {LITERAL("ragdoll.list"), "List the ragdolls.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("ragdoll.toggle"), "Let a ragdoll fall, or hold it where it is.",
     .params = PARAMS(RagdollParams, toggle_params), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.set"), "Change a ragdoll's mode, strengths or settings.", .params = &schema_ragdoll_changes,
     .access = ACCESS_WRITE},
    {LITERAL("ragdoll.pose"), "Give a ragdoll a pose to follow.",
     "A limp or simple one takes no notice. On a skateboard, each bone that it turns is streamed until "
     "`ragdoll.release`.",
     &schema_ragdoll_pose, .access = ACCESS_WRITE},
    {LITERAL("ragdoll.set_poses"), "Give many ragdolls their poses.", .params = PARAMS(PosesParams, poses_params),
     .access = ACCESS_WRITE},
    {LITERAL("ragdoll.release"), "Give a rider's streamed bones back to its skateboard.",
     "They return to the built-in poses over its `blend_time`.", PARAMS(PoseParams, release_params),
     .access = ACCESS_WRITE},
    {LITERAL("ragdoll.impulse"), "Hit one bone, or a whole ragdoll.", "It must not be animated.",
     PARAMS(RagdollImpulseParams, impulse_params), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.teleport"), "Move one bone, or a whole ragdoll, at once.",
     .params = PARAMS(RagdollTeleportParams, teleport_params), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.get_up"), "Stand a ragdoll up at a free place on the ground, or say why it cannot.",
     .params = PARAMS(GetUpParams, get_up_params), .result = &schema_get_up_result, .access = ACCESS_WRITE},
    {LITERAL("ragdoll.destroy"), "Destroy a ragdoll, with its bones and joints.",
     .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.define"), "Name a ragdoll definition.", .params = PARAMS(DefineParams, define_params),
     .access = ACCESS_WRITE},
    {LITERAL("ragdoll.undefine"), "Forget a ragdoll definition.", "Its ragdolls stay as they are.",
     PARAMS(DefineParams, definition_name), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.definition"), "Get a ragdoll definition, as it was given.",
     .params = PARAMS(DefineParams, definition_name), .result = &schema_ragdoll_definition},
    {LITERAL("ragdoll.definitions"), "List the ragdoll definitions.", .params = &type_nothing,
     .result = RESULT(definitions_result), .heavy = true},
    {.summary = NULL},
};

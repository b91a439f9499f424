// The methods that say why a world does what it does.
#include "schemas/params_diagnosis.h"
#include "schemas/tables.h"

// clang-format off
#define STILL(REASON) \
    REASON("no_such_body", "The world has no such body, or no longer has it.") \
    REASON("expired", "Its lifetime ended, and it was removed or frozen.") \
    REASON("disabled", "It takes no part in anything: by request, for leaving the bounds, as a simple ragdoll's bone, or as a soft body that is not built.") \
    REASON("static", "It is static.") \
    REASON("replica", "It is in a replica, where only deltas move it.") \
    REASON("following", "It follows a body that is not moving it.") \
    REASON("animated", "It is a bone of an animated ragdoll, which only poses move.") \
    REASON("kinematic", "It is kinematic, with no velocity and no target to go to.") \
    REASON("character", "It is a character's, which has nowhere to go or cannot get there.") \
    REASON("controller", "It is a skateboard's, whose controller brakes, or is asked to push and cannot.") \
    REASON("locked", "Its locks take up all that pulls on it.") \
    REASON("asleep", "Its island is asleep.") \
    REASON("held", "A joint, a drive, a pin or an attachment bears it.") \
    REASON("resting", "A contact bears it.") \
    REASON("no_force", "It feels no gravity and no force, or they cancel.") \
    REASON("paused", "Its world is paused, or that world's parent is, and no `world.step` is moving it.")

#define PARTING(REASON) \
    REASON("no_colliders", "One has no colliders.") \
    REASON("other_world", "They are in different worlds.") \
    REASON("disabled", "A body or a collider is disabled.") \
    REASON("channel", "A collider is not in the `physics` channel.") \
    REASON("both_static", "Both are static.") \
    REASON("both_meshes", "Both shapes are meshes or heightfields.") \
    REASON("layers", "Their layers do not collide.") \
    REASON("groups", "One's `filter` has none of the other's `groups`.") \
    REASON("joint", "They are joined without `collide_connected`.") \
    REASON("pair_block", "`pair.set` has blocked them.") \
    REASON("tag", "The rule for their contact tags is `ignore` or `sensor`.") \
    REASON("sensor", "A collider is a sensor, or has a liquid surface.") \
    REASON("follower", "One follows the other's position.") \
    REASON("not_dynamic", "Neither is dynamic.") \
    REASON("ghost", "One is a ghost.") \
    REASON("character", "One is a character, which keeps out of all but dynamic bodies without any contact.") \
    REASON("apart", "They are solid to each other, but do not touch.") \
    REASON("mesh_back", "One is at the back of the other's mesh, which is solid only from the front.") \
    REASON("liquid", "They meet only at a mesh's liquid triangles.") \
    REASON("one_way", "A one-way collider lets the other pass.") \
    REASON("asleep", "They touch, but neither has been awake since they met.") \
    REASON("max_pairs", "They met when the world had all the pairs that `max_pairs` allows.")

#define NAME(name, meaning) name,
#define MEANING(name, meaning) meaning,
const SchemaType schema_still_reason = {KIND_CHOICE, .choices = (const char *const[]){STILL(NAME) NULL}};
const SchemaType schema_parting_reason = {KIND_CHOICE, .choices = (const char *const[]){PARTING(NAME) NULL}};
const char *const still_meanings[] = {STILL(MEANING)}, *const parting_meanings[] = {PARTING(MEANING)};
// clang-format on

_Static_assert(sizeof still_meanings == STILL_REASONS * sizeof *still_meanings, "the choices are StillReason");

static const SchemaField still_params[] = {
    {LITERAL("body"), &type_reference, "A body, or the name of a ragdoll for its root.", REQUIRED}};

static const SchemaField further_reason[] = {
    OUT("reason", &schema_still_reason, "Another that holds.", REQUIRED),
    OUT("detail", &type_text, "In words.", REQUIRED),
};

static const SchemaField still_result[] = {
    OUT("reason", &schema_still_reason, "The first that holds. Nil for a moving body."),
    OUT("detail", &type_text, "The same in words, with the particulars.", REQUIRED),
    OUT("other", &type_count, "The id of the body that it rests on, is joined to or follows; or nil."),
    OUT("in_parent", &type_boolean, "In a cosmetic world: whether `other` is an id in the parent.", REQUIRED),
    OUT("joint", &type_count, "The id of the joint or the drive that bears it, or nil."),
    OUT("also", LIST(RESULT(further_reason), 0), "The other reasons that hold.", REQUIRED),
    OUT("tick", &type_count, "That the answer is from.", REQUIRED),
};

static const SchemaField why_not_params[] = {
    FIELD(WhyNotParams, a, &type_reference, "A body.", REQUIRED),
    FIELD(WhyNotParams, b, &type_reference, "Another body.", REQUIRED),
    FIELD(WhyNotParams, collider_a, INTEGER(0, MAX_BODY_COLLIDERS - 1), "Only this one of a's. Left out, all."),
    FIELD(WhyNotParams, collider_b, INTEGER(0, MAX_BODY_COLLIDERS - 1), "The same for b."),
    FIELD(WhyNotParams, world_b, &type_name, "The world that `b` is in, if another: a cosmetic world's parent, say."),
};

static const SchemaField why_not_result[] = {
    OUT("reason", &schema_parting_reason, "Nil if they do collide."),
    OUT("detail", &type_text, "The same in words, with the particulars.", REQUIRED),
    OUT("collider_a", &type_count, "The index of a's collider that this is about, or nil."),
    OUT("collider_b", &type_count, "The same for b."),
    OUT("distance", OUT_NUMBER("m"), "Between those two; 0 if they overlap. Nil for two meshes."),
    OUT("joint", &type_count, "The id of the joint that keeps them apart, or nil."),
    OUT("tick", &type_count, "That the answer is from.", REQUIRED),
};

static const SchemaField meaning[] = {
    OUT("reason", &type_name, "As a result gives it.", REQUIRED),
    OUT("meaning", &type_text, "In words.", REQUIRED),
};

static const SchemaField reasons_result[] = {
    OUT("why_still", LIST(RESULT(meaning), 0), "Those of `body.why_still`, in the order of precedence.", REQUIRED),
    OUT("why_not", LIST(RESULT(meaning), 0), "Those of `pair.why_not`.", REQUIRED),
};

static const SchemaField point[] = {
    OUT("position", OUT_VECTOR("m"), "In the world.", REQUIRED),
    OUT("separation", OUT_NUMBER("m"), "Negative in an overlap.", REQUIRED),
    OUT("impulse", OUT_NUMBER("N·s"), "Its share of the contact's.", REQUIRED),
};

// clang-format off
#define LINK_FIELDS \
    OUT("other", &type_count, "The other body's id, or nil for the world."), \
    OUT("other_name", &type_name, "Its name, or nil."), \
    OUT("in_parent", &type_boolean, "In a cosmetic world: whether `other` is an id in the parent.", REQUIRED), \
    OUT("color", &type_count, "Links are solved in the order of their colours, 0 to 63. Nil for one that found none.")
// clang-format on

static const SchemaField contact[] = {
    LINK_FIELDS,
    OUT("normal", OUT_VECTOR(NULL), "From this body toward the other.", REQUIRED),
    OUT("impulse", OUT_NUMBER("N·s"), "Along the normal, in the last tick that it was awake.", REQUIRED),
    OUT("friction_impulse", OUT_VECTOR("N·s"), "On this body, in the last substep.", REQUIRED),
    OUT("friction", OUT_NUMBER(NULL), "Of the two surfaces together.", REQUIRED),
    OUT("restitution", OUT_NUMBER(NULL), "Likewise.", REQUIRED),
    OUT("points", LIST(RESULT(point), 0), "Up to four, those that are yet to touch too.", REQUIRED),
};

static const SchemaField joint[] = {
    LINK_FIELDS,
    OUT("joint", &type_count, "The id of the joint or the drive.", REQUIRED),
    OUT("name", &type_name, "Its name, or nil."),
    OUT("force", OUT_VECTOR("N"), "On this body.", REQUIRED),
    OUT("torque", OUT_VECTOR("N·m"), "On this body, about the point that `joint.get` takes.", REQUIRED),
    OUT("exact", &type_boolean, "Whether it is solved at once with the rest of its assembly.", REQUIRED),
};

static const SchemaField detail[] = {
    OUT("island", &type_count,
        "As in `world.islands`. This and the next three are nil unless it is enabled and dynamic."),
    OUT("island_bodies", &type_count, "That sleep and wake with it, itself included."),
    OUT("island_links", &type_count, "The island's contacts and joints."),
    OUT("boost", &type_count, "What the island's substeps are multiplied by, because it sags."),
    OUT("rest_time", OUT_NUMBER("s"), "Its sleep timer: how long it has been slower than `sleep_speed`.", REQUIRED),
    OUT("restless", &type_boolean, "Whether it keeps its island awake.", REQUIRED),
    OUT("point_speed", OUT_NUMBER("m/s"), "The most that any point of it can have.", REQUIRED),
    OUT("inverse_mass", OUT_NUMBER("1/kg"), "0 if nothing can push it.", REQUIRED),
    OUT("inverse_inertia", LIST(OUT_VECTOR("1/(kg·m²)"), 3), "In the world's axes, with its locks.", REQUIRED),
    OUT("centre", OUT_VECTOR("m"), "Of its mass, in the world.", REQUIRED),
    OUT("force", OUT_VECTOR("N"), "The sum of its held forces.", REQUIRED),
    OUT("torque", OUT_VECTOR("N·m"), "Their torque about its centre.", REQUIRED),
    OUT("bounds", LIST(OUT_VECTOR("m"), 2), "The loose box within which it finds pairs. Nil if it finds none."),
    OUT("reach", OUT_NUMBER("m"), "From its centre to its farthest point.", REQUIRED),
    OUT("thickness", OUT_NUMBER("m"), "Its least inner radius: a move of half this is swept. Nil without colliders."),
    OUT("odometer", OUT_NUMBER("m"), "How far any point of it can have travelled.", REQUIRED),
    OUT("target", OUT_VECTOR("m"), "Of its `body.move_to`, or nil."),
    OUT("target_seconds", OUT_NUMBER("s"), "Until it is there, or nil."),
    OUT("joints", LIST(RESULT(joint), 0), "And drives: those that the solver has.", REQUIRED),
    OUT("contacts", LIST(RESULT(contact), 0), "Its manifolds, those that are yet to touch too.", REQUIRED),
    OUT("more", &type_boolean, "Whether those two lists were cut short. Together they hold up to 256.", REQUIRED),
};

const SchemaType schema_body_detail = {FIELDS(detail), .name = "body_detail",
                                       .doc = "What the solver holds for a body. It may differ between versions."};

const SchemaMethod diagnosis_methods[] = {
    {LITERAL("body.why_still"), "Say why a body is not moving.",
     "A body that does not exist is an answer, not an error.", PARAMS(TargetParams, still_params), RESULT(still_result),
     .heavy = true},
    {LITERAL("pair.why_not"), "Say why two bodies do not collide, or that they do.",
     "It is refused if it needs more work than a query may take; naming a collider then helps.",
     PARAMS(WhyNotParams, why_not_params), RESULT(why_not_result), .heavy = true},
    {LITERAL("debug.reasons"), "List every reason that `body.why_still` and `pair.why_not` can give.",
     .params = &type_nothing, .result = RESULT(reasons_result), .worldless = true},
    {.summary = NULL},
};

// The methods of rigs: sets of bodies and joints that are made and driven as one.
#include "schemas/tables.h"

#define RAGDOLL(...) FIELD(RagdollParams, __VA_ARGS__)
static const SchemaField create_params[] = {
    RAGDOLL(name, &type_name, "Unique among the world's rigs.", REQUIRED),
    RAGDOLL(position, &type_position, "Between the feet.", REQUIRED),
    RAGDOLL(rotation, &type_rotation, "Unturned, it stands along +Y and faces +Z.", DEFAULT(.numbers = {0, 0, 0, 1})),
    RAGDOLL(definition, TYPE(CHOICES("human")), "The human has 11 bones and 73.9 kg.", DEFAULT(.integer = 0)),
    RAGDOLL(enabled, &type_boolean, "On, it falls; off, it holds its pose.", DEFAULT(.flag = false)),
    RAGDOLL(layer, &type_name, "Of all its bones.", DEFAULT(.text = LITERAL("default"))),
    RAGDOLL(user_id, &type_count, "Yours. Its bones start with it too.", DEFAULT(.integer = 0)),
};

static const SchemaField create_result[] = {
    OUT("id", &type_count, "The new ragdoll.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "Its bones' ids, the root first.", REQUIRED),
};

static const SchemaField toggle_params[] = {
    FIELD(ToggleParams, ragdoll, &type_reference, "The ragdoll.", REQUIRED),
    FIELD(ToggleParams, enabled, &type_boolean, "On, its bones are dynamic; off, kinematic and still.", REQUIRED),
};

static const SchemaField target[] = {{LITERAL("ragdoll"), &type_reference, "The ragdoll.", REQUIRED}};

const SchemaMethod rig_methods[] = {
    {LITERAL("ragdoll.create"), "Make a ragdoll.",
     "Its bones and joints are ordinary ones, with names such as `NAME.pelvis` and `NAME.left_elbow`.",
     PARAMS(RagdollParams, create_params), RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.get"), "Get a ragdoll's bones, joints and switch.", .params = PARAMS(TargetParams, target),
     .result = &schema_rig_report},
    {LITERAL("ragdoll.toggle"), "Let a ragdoll fall, or hold it where it is.",
     .params = PARAMS(ToggleParams, toggle_params), .access = ACCESS_WRITE},
    {LITERAL("ragdoll.destroy"), "Destroy a ragdoll, with its bones and joints.",
     .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};

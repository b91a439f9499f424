// The methods that search a world.
#include "schemas/tables.h"

static const SchemaField ray_params[] = {
    FIELD(RayParams, origin, &type_position, "Where it starts.", REQUIRED),
    FIELD(RayParams, direction, TYPE(.kind = KIND_DIRECTION), "Of any length. A zero one hits nothing.", REQUIRED),
    FIELD(RayParams, max_distance, NUMBER(0, 1e9, "m"), "How far it reaches.", DEFAULT(.number = 1e8)),
    FIELD(RayParams, layers, LIST(&type_name, 1024), "The layers that it can hit. Left out, all."),
    FIELD(RayParams, exclude, LIST(&type_reference, 4096), "Bodies, or names of whole rigs, that it passes through."),
};

static const SchemaField hit[] = {
    OUT("body", &type_count, "The id of the body that was hit.", REQUIRED),
    OUT("name", &type_name, "The body's name, or nil."),
    OUT("user_id", &type_count, "The body's.", REQUIRED),
    OUT("collider", &type_count, "The collider's index within the body.", REQUIRED),
    OUT("collider_user_id", &type_count, "The collider's.", REQUIRED),
    OUT("rig", &type_count, "The id of the body's rig, or nil."),
    OUT("rig_user_id", &type_count, "The rig's, or nil."),
    OUT("in_parent", &type_boolean, "In a cosmetic world: whether `body` is an id in the parent.", REQUIRED),
    OUT("distance", OUT_NUMBER("m"), "From the origin.", REQUIRED),
    OUT("point", OUT_VECTOR("m"), "Where it hit.", REQUIRED),
    OUT("normal", OUT_VECTOR(NULL), "Unit and outward; from inside, that of the shortest way out.", REQUIRED),
    OUT("surface", &type_name, "The collider's surface.", REQUIRED),
    OUT("started_inside", &type_boolean, "Of a solid shape. The distance is then 0.", REQUIRED),
    OUT("tick", &type_count, "That the answer is from.", REQUIRED),
};

const SchemaMethod query_methods[] = {
    {LITERAL("query.ray"), "Find the first thing that a ray hits.", "It hits only the front faces of a mesh.",
     PARAMS(RayParams, ray_params), .result = TYPE(FIELDS(hit), .or_nil = true)},
    {.summary = NULL},
};

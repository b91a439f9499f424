// The methods that join bodies, or keep them from colliding.
#include "schemas/tables.h"

static const SchemaField layer_params[] = {
    FIELD(CollideParams, a, &type_name, "A layer.", REQUIRED),
    FIELD(CollideParams, b, &type_name, "A layer, or the same one.", REQUIRED),
    FIELD(CollideParams, collide, &type_boolean, "Whether they collide.", REQUIRED),
};

static const SchemaField pair_params[] = {
    FIELD(CollideParams, a, &type_reference, "A body.", REQUIRED),
    FIELD(CollideParams, b, &type_reference, "Another body.", REQUIRED),
    FIELD(CollideParams, collide, &type_boolean, "False blocks the pair, and true lifts that block.", REQUIRED),
};

static const SchemaField target[] = {{LITERAL("joint"), &type_reference, "The joint.", REQUIRED}};
static const SchemaField created[] = {OUT("id", &type_count, "The new joint.", REQUIRED)};

const SchemaMethod relation_methods[] = {
    {LITERAL("layer.set"), "Say whether two layers collide.",
     "A layer comes into being when it is first named, up to 64, and collides with every layer until then.",
     PARAMS(CollideParams, layer_params), .access = ACCESS_WRITE},
    {LITERAL("pair.set"), "Say whether two bodies collide.", "Their layers and their joints can still keep them apart.",
     PARAMS(CollideParams, pair_params), .access = ACCESS_WRITE},
    {LITERAL("joint.create"), "Join two bodies.", .params = &schema_joint, .result = RESULT(created),
     .access = ACCESS_WRITE},
    {LITERAL("joint.destroy"), "Destroy a joint.", .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};

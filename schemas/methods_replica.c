// The methods that keep a replica in step with its source.
#include "schemas/params_replica.h"
#include "schemas/tables.h"

const SchemaType schema_delta = {KIND_BYTES, .high = 255, .most = MAX_DELTA_SIZE};
const SchemaType schema_delta_outcome = {CHOICES("applied", "old", "ahead")};

static const SchemaField delta_params[] = {
    FIELD(DeltaParams, since, &type_reference,
          "The `cursor` (a text) or the `tick` (an integer) of a delta that the replica has applied. Left out, or from "
          "another epoch, it gives everything."),
    FIELD(DeltaParams, region, LIST(&type_position, 2),
          "Two corners of a box, which is rounded out to 8 m. Left out, the whole world."),
};

static const SchemaField delta_result[] = {
    OUT("delta", TYPE(.kind = KIND_BYTES), "For `world.apply`.", REQUIRED),
    OUT("cursor", &type_text, "What a replica's will be, once it has applied this.", REQUIRED),
    OUT("tick", &type_count, "That it is of.", REQUIRED),
    OUT("whole", &type_boolean, "Whether it replaces all that a replica has, and so needs nothing before it.",
        REQUIRED),
    OUT("bodies", &type_count, "That it adds, changes or removes.", REQUIRED),
};

static const SchemaField apply_params[] = {FIELD(ApplyParams, delta, &schema_delta, "From `world.delta`.", REQUIRED)};

static const SchemaField apply_result[] = {
    OUT("outcome", &schema_delta_outcome,
        "Nothing changes if it is `old`, being late or repeated, or `ahead`, assuming what the replica does not have.",
        REQUIRED),
    OUT("cursor", &type_text, "What the replica now has, whatever the outcome: the `since` of its next delta.",
        REQUIRED),
    OUT("source_tick", &type_count, "Of the newest delta that it has applied.", REQUIRED),
};

const SchemaMethod replica_methods[] = {
    {LITERAL("world.delta"), "Get what has changed since a cursor or a tick, as bytes for a replica.",
     "The world goes on ticking while a large one is made, unless it is in a batch.", PARAMS(DeltaParams, delta_params),
     RESULT(delta_result), .heavy = true},
    {LITERAL("world.apply"), "Bring a replica up to a delta, whole or not at all.",
     .params = PARAMS(ApplyParams, apply_params), .result = RESULT(apply_result), .access = ACCESS_AUTHORITY},
    {.summary = NULL},
};

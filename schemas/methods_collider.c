// The methods on a body's colliders.
#include "schemas/tables.h"

static const SchemaField target[] = {
    FIELD(ColliderParams, body, &type_reference, "The body.", REQUIRED),
    FIELD(ColliderParams, collider, &type_count,
          "Its index within the body. It may be left out if the body has just one."),
};

static const SchemaField created[] = {OUT("collider", &type_count, "Its index within the body.", REQUIRED)};

const SchemaMethod collider_methods[] = {
    {LITERAL("collider.create"), "Add a collider to a body.", "It comes after those that the body has.",
     &schema_new_collider, .result = RESULT(created), .access = ACCESS_WRITE},
    {LITERAL("collider.get"), "Get one collider.", .params = PARAMS(ColliderParams, target),
     .result = &schema_collider_report},
    {LITERAL("collider.set"), "Change any of a collider's fields.",
     "What is left out stays. A change of `surface_velocity` alone keeps its contacts, and is cheap enough for every "
     "tick.",
     &schema_collider_changes, .access = ACCESS_WRITE},
    {LITERAL("collider.destroy"), "Remove a collider from its body.", "The indices of the later ones go down by one.",
     PARAMS(ColliderParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};

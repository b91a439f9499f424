// The methods on a body's colliders.
#include "schemas/tables.h"

const SchemaMethod collider_methods[] = {
    {.summary = NULL},
};

// The methods on surfaces.
#include "schemas/tables.h"

const SchemaMethod surface_methods[] = {
    {.summary = NULL},
};

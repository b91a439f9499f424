// The methods on events and touches.
#include "schemas/tables.h"

const SchemaMethod event_methods[] = {
    {.summary = NULL},
};

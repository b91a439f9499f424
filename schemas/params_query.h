// What queries are decoded into. The tables in methods_query.c say what each field means.
#pragma once

#include "schemas/schema.h"

typedef struct {
    Value origin, direction, max_distance, layers, exclude;
} RayParams;

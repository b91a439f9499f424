// What shapes are decoded into. The tables in shapes.c and methods_shape.c say what each field means.
#pragma once

#include "schemas/schema.h"

// The order of the choices.
typedef enum { TYPE_SPHERE, TYPE_CAPSULE, TYPE_BOX, TYPE_HULL, TYPE_MESH } ShapeChoice;

extern const SchemaType schema_shape_type, schema_shape, schema_shape_or_name;

typedef struct {
    Value type, radius, half_height, half_extents, points, vertices, triangles;
} ShapeParams;

typedef struct {
    Value shape, offset, packed;
} ShapeGetParams;

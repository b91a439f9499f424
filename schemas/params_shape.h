// What shapes are decoded into. The tables in shapes.c and methods_shape.c say what each field means.
#pragma once

#include "schemas/schema.h"

// In metres.
#define SHAPE_MIN_SIZE 1e-4
#define SHAPE_MAX_SIZE 1e6

// The heights of this many would fill a message.
enum { MAX_SHAPE_SAMPLES = 1 << 26 };

// The order of the choices.
typedef enum { TYPE_SPHERE, TYPE_CAPSULE, TYPE_BOX, TYPE_HULL, TYPE_MESH, TYPE_CYLINDER, TYPE_HEIGHTFIELD } ShapeChoice;

extern const SchemaType schema_shape_type, schema_shape, schema_shape_or_name;

typedef struct {
    Value type, radius, half_height, half_extents, points, vertices, triangles;
    Value rows, columns, spacing, heights, holes, materials;
} ShapeParams;

typedef struct {
    Value shape, offset, packed;
} ShapeGetParams;

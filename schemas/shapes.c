// Shapes, as scenes, colliders and queries give them.
#include "schemas/tables.h"

#define TRIPLES(of, limit) TYPE(of, .most = (limit), .low = -1e6, .high = 1e6, .unit = "m")

const SchemaType schema_shape_type = {CHOICES("sphere", "capsule", "box", "hull", "mesh")};

#define SHAPE(...) FIELD(ShapeParams, __VA_ARGS__, REQUIRED)
static const SchemaField shape_fields[] = {
    SHAPE(type, &schema_shape_type, "It decides the other fields."),
    SHAPE(radius, NUMBER(1e-4, 1e6, "m"), "Of the ball, or of the caps.",
          .variants = 1 << TYPE_SPHERE | 1 << TYPE_CAPSULE),
    SHAPE(half_height, NUMBER(0, 1e6, "m"), "Half the distance between the caps' centres, along Y.",
          .variants = 1 << TYPE_CAPSULE),
    SHAPE(half_extents, TYPE(KIND_VECTOR, .low = 1e-4, .high = 1e6, .unit = "m"), "Half its size along each axis.",
          .variants = 1 << TYPE_BOX),
    SHAPE(points, TRIPLES(KIND_POINTS, 100000), "The shape is their convex hull, with at most 256 corners.",
          .variants = 1 << TYPE_HULL),
    SHAPE(vertices, TRIPLES(KIND_POINTS, 1 << 24), "The triangles' corners.", .variants = 1 << TYPE_MESH),
    SHAPE(triangles, TYPE(KIND_INDICES, .most = 1 << 24), "Indices of vertices, counter-clockwise seen from outside.",
          .variants = 1 << TYPE_MESH),
};

const SchemaType schema_shape = {FIELDS(shape_fields), .size = sizeof(ShapeParams), .name = "shape",
                                 .doc = "Geometry, in a frame of its own. A mesh is for static bodies."};

const SchemaType schema_shape_or_name = {FIELDS(shape_fields), .size = sizeof(ShapeParams), .name = "shape",
                                         .or_name = true};

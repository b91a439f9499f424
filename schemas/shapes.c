// Shapes, as scenes, colliders and queries give them.
#include "schemas/tables.h"

#define COORDINATES(of, limit) TYPE(of, .most = (limit), .low = -SHAPE_MAX_SIZE, .high = SHAPE_MAX_SIZE, .unit = "m")
#define SIZES(of) TYPE(of, .low = SHAPE_MIN_SIZE, .high = SHAPE_MAX_SIZE, .unit = "m")

const SchemaType schema_shape_type = {CHOICES("sphere", "capsule", "box", "hull", "mesh", "cylinder", "heightfield")};

#define SHAPE(...) FIELD(ShapeParams, __VA_ARGS__, REQUIRED)
static const SchemaField shape_fields[] = {
    SHAPE(type, &schema_shape_type, "It decides the other fields."),
    SHAPE(radius, SIZES(KIND_NUMBER), "Of the ball, or of the caps.",
          .variants = 1 << TYPE_SPHERE | 1 << TYPE_CAPSULE | 1 << TYPE_CYLINDER),
    SHAPE(half_height, NUMBER(0, SHAPE_MAX_SIZE, "m"),
          "Half the distance between the caps' centres, along Y. A cylinder's is at least 0.0001.",
          .variants = 1 << TYPE_CAPSULE | 1 << TYPE_CYLINDER),
    SHAPE(half_extents, SIZES(KIND_VECTOR), "Half its size along each axis.", .variants = 1 << TYPE_BOX),
    SHAPE(points, COORDINATES(KIND_POINTS, 100000), "The shape is their convex hull, with at most 256 corners.",
          .variants = 1 << TYPE_HULL),
    SHAPE(vertices, COORDINATES(KIND_POINTS, 1 << 24), "The triangles' corners.", .variants = 1 << TYPE_MESH),
    SHAPE(triangles, TYPE(KIND_INDICES, .most = 1 << 24),
          "Indices of vertices, counter-clockwise seen from outside. Those with no area are dropped.",
          .variants = 1 << TYPE_MESH),
    SHAPE(rows, INTEGER(2, 1 << 16), "Samples along Z.", .variants = 1 << TYPE_HEIGHTFIELD),
    SHAPE(columns, INTEGER(2, 1 << 16), "Samples along X.", .variants = 1 << TYPE_HEIGHTFIELD),
    SHAPE(spacing, SIZES(KIND_PAIR), "[dx, dz]: from one column to the next, and from one row to the next.",
          .variants = 1 << TYPE_HEIGHTFIELD),
    SHAPE(heights, COORDINATES(KIND_FLOATS, MAX_SHAPE_SAMPLES),
          "Row by row. Sample (r, c) is at (c*dx, height, r*dz), and a cell is split from (r, c+1) to (r+1, c).",
          .variants = 1 << TYPE_HEIGHTFIELD),
    FIELD(ShapeParams, holes, TYPE(KIND_BYTES, .high = 1, .most = MAX_SHAPE_SAMPLES),
          "One for each sample. 1, or true, leaves out the cell from (r, c) to (r+1, c+1).",
          .variants = 1 << TYPE_HEIGHTFIELD),
    FIELD(ShapeParams, materials, TYPE(KIND_BYTES, .high = 255, .most = MAX_SHAPE_SAMPLES),
          "An index into the collider's `surfaces` for each triangle, or for each sample and the cell that it begins. "
          "Left out, all are 0.",
          .variants = 1 << TYPE_MESH | 1 << TYPE_HEIGHTFIELD),
};

const SchemaType schema_shape = {
    FIELDS(shape_fields), .size = sizeof(ShapeParams), .name = "shape",
    .doc = "Geometry, in a frame of its own. A dynamic body cannot carry a mesh or a heightfield."};

const SchemaType schema_shape_or_name = {FIELDS(shape_fields), .size = sizeof(ShapeParams), .name = "shape",
                                         .or_name = true};

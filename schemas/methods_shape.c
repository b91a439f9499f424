// The methods on shapes.
#include "schemas/tables.h"

static const SchemaField shape_params[] = {
    FIELD(ShapeGetParams, shape, &type_reference, "A collider's `shape`, or the name that a scene gave one.", REQUIRED),
    FIELD(ShapeGetParams, offset, INTEGER(0, MAX_SHAPE_SAMPLES), "The `next` of the chunk before.",
          DEFAULT(.integer = 0)),
    FIELD(ShapeGetParams, packed, &type_boolean, "Whether long arrays come as `bin`, rather than as lists.",
          DEFAULT(.flag = false)),
};

static const SchemaField shape_result[] = {
    OUT("id", &type_count, "It means this geometry for a whole epoch.", REQUIRED),
    OUT("type", &schema_shape_type, "It decides the other fields.", REQUIRED),
    OUT("bounds", LIST(OUT_VECTOR("m"), 2), "The low and high corners of a box around it.", REQUIRED),
    OUT("radius", OUT_NUMBER("m"), "Of a sphere, a capsule or a cylinder."),
    OUT("half_height", OUT_NUMBER("m"), "Of a capsule or a cylinder."),
    OUT("half_extents", OUT_VECTOR("m"), "Of a box."),
    OUT("points", TYPE(KIND_POINTS, .unit = "m"), "A hull's corners, from `offset` on."),
    OUT("vertices", TYPE(KIND_POINTS, .unit = "m"), "A mesh's vertices, from `offset` on."),
    OUT("triangles", TYPE(.kind = KIND_INDICES), "The surface of a hull or a mesh, from `offset` on."),
    OUT("vertex_count", &type_count, "Of the whole hull or mesh."),
    OUT("triangle_count", &type_count, "Of the whole hull or mesh."),
    OUT("dropped_triangles", &type_count, "How many that had no area were left out when the mesh was first given."),
    OUT("rows", &type_count, "Of a heightfield."),
    OUT("columns", &type_count, "Of a heightfield."),
    OUT("spacing", TYPE(KIND_PAIR, .unit = "m"), "Of a heightfield: [dx, dz]."),
    OUT("heights", TYPE(KIND_FLOATS, .unit = "m"), "One for each sample, from `offset` on."),
    OUT("holes", BIN_CELLS(u8, 1), "One for each sample, from `offset` on. Nil if there are none."),
    OUT("materials", BIN_CELLS(u8, 1), "One for each triangle or sample, from `offset` on. Nil if all are 0."),
    OUT("next", &type_count, "The `offset` of the next chunk. Nil on the last."),
};

const SchemaMethod shape_methods[] = {
    {LITERAL("shape.get"), "Get a shape's geometry.",
     "A big mesh or heightfield comes in chunks: join the pieces of each long array. "
     "A shape lasts while it has a name or a collider.",
     PARAMS(ShapeGetParams, shape_params), .result = RESULT(shape_result)},
    {.summary = NULL},
};

// The methods on shapes.
#include "schemas/tables.h"

static const SchemaField shape_params[] = {
    FIELD(ShapeGetParams, shape, &type_reference, "A collider's `shape`, or the name that a scene gave one.", REQUIRED),
    FIELD(ShapeGetParams, offset, INTEGER(0, 1 << 24), "The `next` of the chunk before.", DEFAULT(.integer = 0)),
    FIELD(ShapeGetParams, packed, &type_boolean, "Whether long arrays come as `bin`, rather than as nested lists.",
          DEFAULT(.flag = false)),
};

static const SchemaField shape_result[] = {
    OUT("id", &type_count, "It means this geometry for a whole epoch.", REQUIRED),
    OUT("type", &schema_shape_type, "It decides the other fields.", REQUIRED),
    OUT("bounds", LIST(OUT_VECTOR("m"), 2), "The low and high corners of a box around it.", REQUIRED),
    OUT("radius", OUT_NUMBER("m"), "Of a sphere or a capsule."),
    OUT("half_height", OUT_NUMBER("m"), "Of a capsule."),
    OUT("half_extents", OUT_VECTOR("m"), "Of a box."),
    OUT("points", TYPE(KIND_POINTS, .unit = "m"), "A hull's corners, from `offset` on."),
    OUT("vertices", TYPE(KIND_POINTS, .unit = "m"), "A mesh's vertices, from `offset` on."),
    OUT("triangles", TYPE(.kind = KIND_INDICES), "The surface of a hull or a mesh, from `offset` on."),
    OUT("vertex_count", &type_count, "Of the whole hull or mesh."),
    OUT("triangle_count", &type_count, "Of the whole hull or mesh."),
    OUT("next", &type_count, "The `offset` of the next chunk. Nil on the last."),
};

const SchemaMethod shape_methods[] = {
    {LITERAL("shape.get"), "Get a shape's geometry.",
     "A big mesh comes in chunks: join their `vertices`, and their `triangles`. "
     "A shape lasts while it has a name or a collider.",
     PARAMS(ShapeGetParams, shape_params), .result = RESULT(shape_result)},
    {.summary = NULL},
};

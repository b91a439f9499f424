#include "daemon/service/draft/build_shape.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/mesh.h"
#include "schemas/packed.h"

#include <inttypes.h>

_Static_assert((int)TYPE_CYLINDER == SHAPE_CYLINDER && (int)TYPE_HEIGHTFIELD == SHAPE_HEIGHTFIELD,
               "the choices are ShapeType");

// One of a shape's long arrays. `value` is NULL if it was left out, and `items` until it has been read.
typedef struct {
    const char *name;
    const SchemaType *type;
    const msgpack_object *value;
    uint32_t count;
    void *items;
} LongArray;

static LongArray long_array(const char *name, const Value *given) {
    const SchemaField *field = schema_shape.fields;
    while (!text_equal(field->name, text_of(name))) field++;
    return (LongArray){name, field->type, given->object, given->given ? packed_count(field->type, given->object) : 0,
                       NULL};
}

static bool read_items(LongArray *array, Refusal *refusal) {
    if (!array->value) return true;
    array->items = memory_resize(NULL, array->count, packed_item_size(array->type));
    return packed_read(array->type, array->value, array->items, refusal) || refusal_within(refusal, array->name);
}

static Shape *or_refuse(Shape *shape, const ShapeError *error, Refusal *refusal) {
    if (!shape)
        refuse(refusal, error->over_limit ? REFUSED_LIMIT : REFUSED_INVALID, error->field, "%s", error->message);
    return shape;
}

static Shape *build_hull(const ShapeParams *params, Refusal *refusal) {
    LongArray points = long_array("points", &params->points);
    ShapeError error;
    Shape *shape = NULL;
    if (read_items(&points, refusal))
        shape = or_refuse(shape_hull(points.items, points.count, &error), &error, refusal);
    free(points.items);
    return shape;
}

static Shape *build_mesh(const ShapeParams *params, Refusal *refusal) {
    LongArray vertices = long_array("vertices", &params->vertices);
    LongArray triangles = long_array("triangles", &params->triangles);
    LongArray materials = long_array("materials", &params->materials);
    Shape *shape = NULL;
    if (materials.value && materials.count != triangles.count) {
        refuse(refusal, REFUSED_INVALID, "materials", "must have one number for each of the %u triangles, not %u",
               triangles.count, materials.count);
    } else if (read_items(&vertices, refusal) && read_items(&triangles, refusal) && read_items(&materials, refusal)) {
        ShapeSurface surface = {vertices.items, triangles.items, vertices.count, triangles.count};
        ShapeError error;
        shape = or_refuse(shape_mesh_with_materials(surface, materials.items, &error), &error, refusal);
    }
    free(vertices.items);
    free(triangles.items);
    free(materials.items);
    return shape;
}

static bool fits_grid(const LongArray *array, uint32_t rows, uint32_t columns, Refusal *refusal) {
    if (!array->value) return true;
    uint32_t row_length = packed_row_length(array->value);
    if (row_length != 0 && row_length != columns)
        return refuse(refusal, REFUSED_INVALID, array->name, "must have rows of %u, which is `columns`, not of %u",
                      columns, row_length);
    return array->count == (uint64_t)rows * columns ||
           refuse(refusal, REFUSED_INVALID, array->name,
                  "must have one number for each sample: %u rows of %u make %" PRIu64 ", not %u", rows, columns,
                  (uint64_t)rows * columns, array->count);
}

static Shape *build_heightfield(const ShapeParams *params, Refusal *refusal) {
    uint32_t rows = (uint32_t)params->rows.integer, columns = (uint32_t)params->columns.integer;
    LongArray heights = long_array("heights", &params->heights), holes = long_array("holes", &params->holes);
    LongArray materials = long_array("materials", &params->materials);
    Shape *shape = NULL;
    if (fits_grid(&heights, rows, columns, refusal) && fits_grid(&materials, rows, columns, refusal) &&
        fits_grid(&holes, rows, columns, refusal) && read_items(&heights, refusal) && read_items(&materials, refusal) &&
        read_items(&holes, refusal)) {
        const double *spacing = params->spacing.numbers;
        HeightSamples samples = {rows,          columns,         (float)spacing[0], (float)spacing[1],
                                 heights.items, materials.items, holes.items};
        ShapeError error;
        shape = or_refuse(shape_heightfield(&samples, &error), &error, refusal);
    }
    free(heights.items);
    free(materials.items);
    free(holes.items);
    return shape;
}

Shape *build_shape(const ShapeParams *params, Refusal *refusal) {
    switch (params->type.integer) {
    case TYPE_HULL: return build_hull(params, refusal);
    case TYPE_MESH: return build_mesh(params, refusal);
    default: return build_heightfield(params, refusal);
    }
}

// Shapes, as what they were made from. Each is built again, and comes out the same.
#include "daemon/geometry/mesh.h"
#include "daemon/physics/image/parts.h"

// m
#define LEAST_SIZE 1e-4F
#define MOST_SIZE 1e6

typedef struct {
    uint64_t id;
    ShapeType type;
    float radius, half_height;
    Vec3 half_extents;
    uint32_t rows, columns;
    float spacing[2];
    Bytes vertices, triangles, heights, materials, holes;
} ShapeRow;

#define SHAPE(member, ...) COLUMN(ShapeRow, #member, member, __VA_ARGS__)
static const ColumnForm shape_columns[] = {
    SHAPE(id, U64, RANGE(0, IMAGE_LAST_SHAPE_ID)),
    SHAPE(type, U32, RANGE(0, SHAPE_HEIGHTFIELD)),
    SHAPE(radius, F32, RANGE(0, MOST_SIZE)),
    SHAPE(half_height, F32, RANGE(0, MOST_SIZE)),
    SHAPE(half_extents, F32, RANGE(0, MOST_SIZE)),
    SHAPE(rows, U32, RANGE(0, HEIGHTFIELD_MAX_SIDE)),
    SHAPE(columns, U32, RANGE(0, HEIGHTFIELD_MAX_SIDE)),
    SHAPE(spacing, F32, RANGE(0, MESH_MAX_COORDINATE)),
    SHAPE(vertices, BYTES, ANY_NUMBER),
    SHAPE(triangles, BYTES, ANY_NUMBER),
    SHAPE(heights, BYTES, ANY_NUMBER),
    SHAPE(materials, BYTES, ANY_NUMBER),
    SHAPE(holes, BYTES, ANY_NUMBER),
};
static const TableForm shape_table = {TABLE(ShapeRow, "shapes", shape_columns, 2 * WORLD_MAX_COLLIDERS)};

uint32_t shape_list_row(ShapeList *list, Shape *shape) {
    uint32_t row = map_get(&list->row_of_address, (uintptr_t)shape);
    if (row != NONE) return row;
    map_set(&list->row_of_address, (uintptr_t)shape, list->shapes.count);
    array_push(&list->shapes, shape_retain(shape));
    return list->shapes.count - 1;
}

void shape_list_free(ShapeList *list) {
    for (uint32_t i = 0; i < list->shapes.count; i++) shape_release(list->shapes.items[i]);
    array_free(&list->shapes);
    map_free(&list->row_of_address);
}

static ShapeRow row_of(const Shape *shape, uint64_t id) {
    ShapeRow row = {.id = id,
                    .type = shape->type,
                    .radius = shape->type == SHAPE_CYLINDER ? shape->cylinder_radius : shape->radius,
                    .half_height = shape->half_height,
                    .half_extents = shape->half_extents};
    ShapeSurface surface = shape_surface(shape);
    if (shape->type == SHAPE_HULL || shape->type == SHAPE_MESH)
        row.vertices = bytes_of(surface.vertices, surface.vertex_count, sizeof(Vec3));
    if (shape->type == SHAPE_MESH) {
        row.triangles = bytes_of(surface.corners, surface.triangle_count, sizeof(uint32_t[3]));
        row.materials = bytes_of(mesh_materials(shape->mesh), surface.triangle_count, 1);
    } else if (shape->type == SHAPE_HEIGHTFIELD) {
        const HeightSamples *samples = mesh_samples(shape->mesh);
        size_t count = (size_t)samples->rows * samples->columns;
        row.rows = samples->rows, row.columns = samples->columns;
        row.spacing[0] = samples->spacing_x, row.spacing[1] = samples->spacing_z;
        row.heights = bytes_of(samples->heights, count, sizeof(float));
        row.materials = bytes_of(samples->materials, count, 1);
        row.holes = bytes_of(samples->holes, count, 1);
    }
    return row;
}

void shapes_export(const ShapeList *list, const uint64_t *ids, Image *image) {
    Array(ShapeRow) rows = {0};
    for (uint32_t i = 0; i < list->shapes.count; i++)
        array_push(&rows, row_of(list->shapes.items[i], ids ? ids[i] : 0));
    image_put_array(image, &shape_table, &rows);
}

static const uint8_t *or_none(Bytes bytes) {
    return bytes.size ? bytes.data : NULL;
}

static bool has_one_each(Bytes bytes, uint64_t count) {
    return bytes.size == 0 || bytes.size == count;
}

static Shape *build_mesh(Image *image, const ShapeRow *row, ShapeError *error) {
    ShapeSurface surface = {image_align(image, row->vertices), image_align(image, row->triangles),
                            row->vertices.size / sizeof(Vec3), row->triangles.size / sizeof(uint32_t[3])};
    if (!has_one_each(row->materials, surface.triangle_count)) return NULL;
    return shape_mesh_with_materials(surface, or_none(row->materials), error);
}

static Shape *build_heightfield(Image *image, const ShapeRow *row, ShapeError *error) {
    uint64_t count = (uint64_t)row->rows * row->columns;
    if (row->heights.size != count * sizeof(float) || !has_one_each(row->materials, count) ||
        !has_one_each(row->holes, count))
        return NULL;
    HeightSamples samples = {row->rows,
                             row->columns,
                             row->spacing[0],
                             row->spacing[1],
                             image_align(image, row->heights),
                             or_none(row->materials),
                             or_none(row->holes)};
    return shape_heightfield(&samples, error);
}

static Shape *build(Image *image, const ShapeRow *row, ShapeError *error) {
    Vec3 half = row->half_extents;
    bool round = row->radius >= LEAST_SIZE;
    switch (row->type) {
    case SHAPE_SPHERE: return round ? shape_sphere(row->radius) : NULL;
    case SHAPE_CAPSULE: return round ? shape_capsule(row->radius, row->half_height) : NULL;
    case SHAPE_CYLINDER:
        return round && row->half_height >= LEAST_SIZE ? shape_cylinder(row->radius, row->half_height) : NULL;
    case SHAPE_BOX: return float_min(half.x, float_min(half.y, half.z)) >= LEAST_SIZE ? shape_box(half) : NULL;
    case SHAPE_HULL: return shape_hull(image_align(image, row->vertices), row->vertices.size / sizeof(Vec3), error);
    case SHAPE_MESH: return build_mesh(image, row, error);
    default: return build_heightfield(image, row, error);
    }
}

bool shapes_import(ShapeList *list, Image *image) {
    uint32_t count = 0;
    const ShapeRow *rows = image_get(image, &shape_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        ShapeError error = {.message = "its sizes do not suit its type"};
        Shape *shape = build(image, &rows[i], &error);
        if (!shape) return image_refuse(image, &shape_table, i, "%s", error.message);
        shape->id = rows[i].id;
        array_push(&list->shapes, shape);
    }
    return image_is_sound(image);
}

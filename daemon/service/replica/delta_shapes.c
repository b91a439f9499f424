// The bytes of a delta's shapes.
#include "daemon/base/memory.h"
#include "daemon/geometry/mesh.h"
#include "daemon/service/replica/delta.h"
#include "schemas/params.h"

static void pass_size(Bytes *bytes, float *size) {
    bytes_float(bytes, size, (float)SHAPE_MIN_SIZE, (float)SHAPE_MAX_SIZE);
}

static bool builds(const Bytes *bytes) {
    return !bytes->out && !bytes->fault;
}

// Reading gives an aligned copy, to be freed. Writing gives NULL.
static void *pass_array(Bytes *bytes, const void *items, size_t size) {
    const void *block = bytes_block(bytes, items, size);
    bytes_require(bytes, size > 0, "a shape is empty");
    return builds(bytes) ? memcpy(memory_resize(NULL, size, 1), block, size) : NULL;
}

static void *pass_coordinates(Bytes *bytes, const void *items, size_t count) {
    float *numbers = pass_array(bytes, items, count * sizeof(float));
    for (size_t i = 0; numbers && i < count; i++)
        bytes_require(bytes, fabsf(numbers[i]) <= (float)SHAPE_MAX_SIZE, "a shape is too large");
    return numbers;
}

static const uint8_t *pass_optional(Bytes *bytes, const uint8_t *items, size_t count) {
    bool present = items != NULL;
    bytes_flags(bytes, (bool *[]){&present, NULL});
    return present ? bytes_block(bytes, items, count) : NULL;
}

static Shape *pass_hull(Bytes *bytes, ShapeSurface surface) {
    bytes_u32(bytes, &surface.vertex_count, HULL_MAX_VERTICES);
    Vec3 *points = pass_coordinates(bytes, surface.vertices, 3 * (size_t)surface.vertex_count);
    Shape *shape = builds(bytes) ? shape_hull(points, surface.vertex_count, &(ShapeError){0}) : NULL;
    free(points);
    return shape;
}

static Shape *pass_mesh(Bytes *bytes, ShapeSurface surface, const uint8_t *materials) {
    bytes_u32(bytes, &surface.vertex_count, MESH_MAX_VERTICES);
    bytes_u32(bytes, &surface.triangle_count, MESH_MAX_TRIANGLES);
    Vec3 *vertices = pass_coordinates(bytes, surface.vertices, 3 * (size_t)surface.vertex_count);
    uint32_t *corners = pass_array(bytes, surface.corners, surface.triangle_count * sizeof(uint32_t[3]));
    materials = pass_optional(bytes, materials, surface.triangle_count);
    surface.vertices = vertices;
    surface.corners = corners;
    Shape *shape = builds(bytes) ? shape_mesh_with_materials(surface, materials, &(ShapeError){0}) : NULL;
    free(vertices);
    free(corners);
    return shape;
}

static Shape *pass_heightfield(Bytes *bytes, HeightSamples samples) {
    bytes_u32(bytes, &samples.rows, HEIGHTFIELD_MAX_SIDE);
    bytes_u32(bytes, &samples.columns, HEIGHTFIELD_MAX_SIDE);
    bytes_require(bytes, samples.rows >= 2 && samples.columns >= 2, "a heightfield has no cells");
    pass_size(bytes, &samples.spacing_x);
    pass_size(bytes, &samples.spacing_z);
    size_t count = (size_t)samples.rows * samples.columns;
    float *heights = pass_coordinates(bytes, samples.heights, count);
    samples.heights = heights;
    samples.materials = pass_optional(bytes, samples.materials, count);
    samples.holes = pass_optional(bytes, samples.holes, count);
    Shape *shape = builds(bytes) ? shape_heightfield(&samples, &(ShapeError){0}) : NULL;
    free(heights);
    return shape;
}

static Shape *pass_primitive(Bytes *bytes, ShapeType type, const Shape *given) {
    Vec3 half = given->half_extents;
    if (type == SHAPE_BOX) {
        pass_size(bytes, &half.x);
        pass_size(bytes, &half.y);
        pass_size(bytes, &half.z);
        return builds(bytes) ? shape_box(half) : NULL;
    }
    float radius = float_max(given->radius, given->cylinder_radius), half_height = given->half_height;
    pass_size(bytes, &radius);
    if (type == SHAPE_CAPSULE) bytes_float(bytes, &half_height, 0, (float)SHAPE_MAX_SIZE);
    if (type == SHAPE_CYLINDER) pass_size(bytes, &half_height);
    if (!builds(bytes)) return NULL;
    if (type == SHAPE_SPHERE) return shape_sphere(radius);
    return type == SHAPE_CAPSULE ? shape_capsule(radius, half_height) : shape_cylinder(radius, half_height);
}

Shape *delta_pass_shape(Bytes *bytes, Shape *shape) {
    const Shape *given = shape ? shape : &(Shape){0};
    uint32_t type = given->type;
    bytes_u32(bytes, &type, SHAPE_HEIGHTFIELD);
    Shape *built = NULL;
    if (type == SHAPE_HULL)
        built = pass_hull(bytes, shape_surface(given));
    else if (type == SHAPE_MESH)
        built = pass_mesh(bytes, shape_surface(given), shape ? mesh_materials(shape->mesh) : NULL);
    else if (type == SHAPE_HEIGHTFIELD)
        built = pass_heightfield(bytes, shape ? *mesh_samples(shape->mesh) : (HeightSamples){0});
    else
        built = pass_primitive(bytes, (ShapeType)type, given);
    bytes_require(bytes, shape || built, "a shape cannot be built");
    return shape ? shape : built;
}

size_t delta_shape_size(const Shape *shape) {
    const HeightSamples *samples = shape->mesh ? mesh_samples(shape->mesh) : NULL;
    if (samples) return (size_t)samples->rows * samples->columns * sizeof(float);
    ShapeSurface surface = shape_surface(shape);
    return surface.vertex_count * sizeof(Vec3) + (shape->mesh ? surface.triangle_count * sizeof(uint32_t[3]) : 0);
}

// What both kinds of mesh share.
#include "daemon/base/memory.h"
#include "daemon/geometry/heightfield/field.h"

#include <stdarg.h>
#include <stdio.h>

bool mesh_refuse(ShapeError *error, bool over_limit, const char *field, const char *format, ...) {
    *error = (ShapeError){.over_limit = over_limit, .field = field};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

Shape *mesh_wrap(Mesh *mesh, ShapeType type, Bounds bounds) {
    Shape *shape = memory_allocate(1, sizeof *shape);
    shape->type = type;
    shape->mesh = mesh;
    shape->bounds = bounds;
    shape->centroid = vec_scale(vec_add(bounds.low, bounds.high), 0.5F);
    atomic_init(&shape->references, 1);
    return shape;
}

void mesh_destroy(Mesh *mesh) {
    if (!mesh) return;
    field_destroy(mesh->field);
    free(mesh->vertices);
    free(mesh->corners);
    free(mesh->materials);
    free(mesh->facets);
    free(mesh->nodes);
    free(mesh);
}

ShapeSurface mesh_surface(const Mesh *mesh) {
    return (ShapeSurface){mesh->vertices, mesh->corners, mesh->vertex_count, mesh->triangle_count};
}

const uint8_t *mesh_materials(const Mesh *mesh) {
    return mesh->materials;
}

uint32_t mesh_dropped_triangles(const Mesh *mesh) {
    return mesh->dropped_count;
}

const HeightSamples *mesh_samples(const Mesh *mesh) {
    return mesh->field ? &mesh->field->samples : NULL;
}

uint8_t mesh_triangle_material(const Mesh *mesh, uint32_t triangle) {
    if (mesh->field) return field_triangle_material(mesh->field, triangle);
    return mesh->materials ? mesh->materials[triangle] : 0;
}

bool mesh_equal(const Mesh *a, const Mesh *b) {
    if (a->field || b->field) return a->field && b->field && field_equal(a->field, b->field);
    return a->vertex_count == b->vertex_count && a->triangle_count == b->triangle_count &&
           bytes_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) &&
           bytes_equal(a->corners, b->corners, a->triangle_count * sizeof(uint32_t[3])) &&
           bytes_equal(a->materials, b->materials, a->triangle_count);
}

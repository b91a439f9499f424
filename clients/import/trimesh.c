#include "clients/import/trimesh.h"

#include "clients/import/polygon.h"
#include "daemon/base/memory.h"
#include "daemon/geometry/precise.h"

#include <math.h>
#include <string.h>

// In square metres. The daemon drops what is smaller too.
static const double LEAST_AREA = 0.5e-18;

typedef struct {
    const Model *model;
    const Options *options;
    Trimesh *mesh;
    Problem *problem;
    uint32_t *vertex_of_point; // NONE until it is used
    uint32_t *slots;           // a hash table of the mesh's vertices, to weld equal ones
    uint32_t slot_mask;
    IndexArray materials; // for each triangle, the model's
    // Room for one polygon.
    Array(Position) outline;
    IndexArray cut;
} Builder;

static uint32_t *list_of_none(size_t count) {
    return memset(memory_resize(NULL, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

static Position place(const Builder *builder, uint32_t point) {
    Position given = precise_scale(builder->model->points.items[point], builder->options->scale);
    return builder->options->z_up ? (Position){given.x, given.z, -given.y} : given;
}

// Adding zero turns -0 into 0, so that equal vertices have equal bits.
static Vec3 place_vertex(const Builder *builder, uint32_t point) {
    return vec_add(precise_round(place(builder, point)), (Vec3){0, 0, 0});
}

static double area_between(Vec3 a, Vec3 b, Vec3 c) {
    Precise first = precise_from(a);
    Precise twice = precise_cross(precise_sub(precise_from(b), first), precise_sub(precise_from(c), first));
    return sqrt(precise_dot(twice, twice)) / 2;
}

static uint32_t weld(Builder *builder, Vec3 vertex) {
    Trimesh *mesh = builder->mesh;
    uint32_t slot = (uint32_t)hash_bytes(0, &vertex, sizeof vertex) & builder->slot_mask;
    for (; builder->slots[slot] != NONE; slot = (slot + 1) & builder->slot_mask)
        if (vec_is_zero(vec_sub(mesh->vertices.items[builder->slots[slot]], vertex))) return builder->slots[slot];
    builder->slots[slot] = mesh->vertices.count;
    array_push(&mesh->vertices, vertex);
    return builder->slots[slot];
}

static void add_triangle(Builder *builder, const Face *face, const uint32_t points[3]) {
    Trimesh *mesh = builder->mesh;
    Vec3 vertices[3];
    for (int i = 0; i < 3; i++) vertices[i] = place_vertex(builder, points[i]);
    if (area_between(vertices[0], vertices[1], vertices[2]) < LEAST_AREA) {
        mesh->dropped_triangles++;
        return;
    }
    for (int i = 0; i < 3; i++) {
        uint32_t *vertex = &builder->vertex_of_point[points[i]];
        if (*vertex == NONE) *vertex = weld(builder, vertices[i]);
        array_push(&mesh->corners, *vertex);
    }
    array_push(&mesh->parts, face->part);
    array_push(&builder->materials, face->material);
}

static bool check_corner(const Builder *builder, const Face *face, uint32_t point) {
    Position at = place(builder, point);
    if (fabs(at.x) <= MAX_COORDINATE && fabs(at.y) <= MAX_COORDINATE && fabs(at.z) <= MAX_COORDINATE) return true;
    const char *part = builder->model->parts.list.items[face->part], *in = part[0] ? ", in " : "";
    size_t number = (size_t)(face - builder->model->faces.items) + 1;
    Vec3 rounded = precise_round(at);
    if (!isfinite(rounded.x) || !isfinite(rounded.y) || !isfinite(rounded.z))
        return problem_set(builder->problem, "face %zu%s%s: a vertex is not finite", number, in, part);
    return problem_set(builder->problem,
                       "face %zu%s%s: a vertex is at %g %g %g, over 1,000 km from the origin; is --scale right?",
                       number, in, part, at.x, at.y, at.z);
}

static bool add_face(Builder *builder, const Face *face, const uint32_t *points) {
    uint32_t count = face->corner_count;
    for (uint32_t i = 0; i < count; i++)
        if (!check_corner(builder, face, points[i])) return false;
    if (count == 3) {
        add_triangle(builder, face, points);
        return true;
    }
    array_resize(&builder->outline, count);
    array_resize(&builder->cut, 3 * (count - 2));
    for (uint32_t i = 0; i < count; i++) builder->outline.items[i] = builder->model->points.items[points[i]];
    if (!polygon_triangulate((const double(*)[3])builder->outline.items, count, (uint32_t(*)[3])builder->cut.items))
        return problem_set(builder->problem, "out of memory");
    for (const uint32_t *cut = builder->cut.items; cut < builder->cut.items + builder->cut.count; cut += 3)
        add_triangle(builder, face, (uint32_t[]){points[cut[0]], points[cut[1]], points[cut[2]]});
    return true;
}

// If there are too many materials, the last surface is "default", and takes all that are left.
static void number_materials(Builder *builder) {
    Trimesh *mesh = builder->mesh;
    const Names *names = &builder->model->materials;
    uint32_t *numbers = list_of_none(names->list.count), used = 0;
    for (uint32_t i = 0; i < builder->materials.count; i++)
        if (numbers[builder->materials.items[i]] == NONE) numbers[builder->materials.items[i]] = used++;
    mesh->surface_count = used < MATERIALS ? used : MATERIALS;
    for (uint32_t material = 0; material < names->list.count; material++) {
        if (numbers[material] == NONE) continue;
        bool fits = used <= MATERIALS || numbers[material] < MATERIALS - 1;
        if (!fits) numbers[material] = MATERIALS - 1;
        mesh->dropped_materials += !fits && material != 0;
        mesh->surfaces[numbers[material]] = names->list.items[fits ? material : 0];
    }
    array_resize(&mesh->materials, builder->materials.count);
    for (uint32_t i = 0; i < builder->materials.count; i++)
        mesh->materials.items[i] = (uint8_t)numbers[builder->materials.items[i]];
    free(numbers);
}

static bool add_faces(Builder *builder) {
    const Model *model = builder->model;
    const uint32_t *points = model->corners.items;
    for (uint32_t i = 0; i < model->faces.count; points += model->faces.items[i++].corner_count) {
        if (!add_face(builder, &model->faces.items[i], points)) return false;
        progress_advance(model->progress, i, model->faces.count);
    }
    if (builder->mesh->corners.count == 0)
        return problem_set(builder->problem, "none of its triangles has any area, so it makes no %s",
                           builder->options->form == AS_MESH ? "mesh" : "hull");
    number_materials(builder);
    return true;
}

bool trimesh_from_model(Trimesh *mesh, const Model *model, const Options *options, Problem *problem) {
    *mesh = (Trimesh){0};
    uint32_t slot_count = 2;
    while (slot_count < model->points.count + model->points.count / 2) slot_count *= 2;
    Builder builder = {model,
                       options,
                       mesh,
                       problem,
                       .vertex_of_point = list_of_none(model->points.count),
                       .slots = list_of_none(slot_count),
                       .slot_mask = slot_count - 1};
    bool done = add_faces(&builder);
    free(builder.vertex_of_point);
    free(builder.slots);
    array_free(&builder.materials);
    array_free(&builder.outline);
    array_free(&builder.cut);
    return done;
}

void trimesh_free(Trimesh *mesh) {
    array_free(&mesh->vertices);
    array_free(&mesh->corners);
    array_free(&mesh->parts);
    array_free(&mesh->materials);
}

double trimesh_triangle_area(const Trimesh *mesh, uint32_t triangle) {
    const uint32_t *corners = mesh->corners.items + 3 * (size_t)triangle;
    const Vec3 *vertices = mesh->vertices.items;
    return area_between(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
}

// What can be told of a form without building it.
#include "daemon/geometry/fabric/cage.h"

// Counts that cannot overflow.
typedef struct {
    double particles, edges, bends, cells, triangles, extra_bytes;
} Tally;

static bool check_length(const char *field, float length, float most, ShapeError *error) {
    if (length >= FABRIC_MIN_EDGE && length <= most) return true;
    return mesh_refuse(error, length > most, field, "%g m is not from %g to %g m", length, FABRIC_MIN_EDGE, most);
}

static bool check_side(float size, uint32_t segments, ShapeError *error) {
    if (!check_length("size", size, 2 * FABRIC_MAX_COORDINATE, error)) return false;
    if (segments == 0) return mesh_refuse(error, false, "segments", "there must be at least 1 along each side");
    if (size / (float)segments >= FABRIC_MIN_EDGE) return true;
    return mesh_refuse(error, false, "segments", "%u of them in %g m would be shorter than %g m", segments, size,
                       FABRIC_MIN_EDGE);
}

static bool check_points(const FabricForm *form, const char *field, ShapeError *error) {
    for (uint32_t i = 0; i < form->point_count; i++)
        if (!point_is_in_reach(form->points[i]))
            return mesh_refuse(error, true, field, "number %u is not within %.0f m of the body's origin", i,
                               FABRIC_MAX_COORDINATE);
    return true;
}

static bool tally_rope(const FabricForm *form, Tally *tally, ShapeError *error) {
    if (form->point_count < 2 || form->point_count > FABRIC_MAX_PARTICLES)
        return mesh_refuse(error, form->point_count > 2, "points", "a rope has from 2 to %d points, not %u",
                           FABRIC_MAX_PARTICLES, form->point_count);
    if (form->segments[0] == 0) return mesh_refuse(error, false, "segments", "a rope has at least 1");
    if (!check_points(form, "points", error)) return false;
    for (uint32_t i = 1; i < form->point_count; i++) {
        double length = precise_length(offset_between(form->points[i - 1], form->points[i]));
        if (length / form->segments[0] < FABRIC_MIN_EDGE)
            return mesh_refuse(error, false, length < FABRIC_MIN_EDGE ? "points" : "segments",
                               "points %u and %u are %g m apart, and a segment must be at least %g m long", i - 1, i,
                               length, FABRIC_MIN_EDGE);
    }
    double edges = (form->point_count - 1.0) * form->segments[0];
    *tally = (Tally){edges + 1, edges, edges - 1, .extra_bytes = (edges + 1) * sizeof(FabricUv)};
    return true;
}

static bool tally_grid(const FabricForm *form, Tally *tally, ShapeError *error) {
    double x = form->segments[0], z = form->segments[2], particles = (x + 1) * (z + 1);
    *tally = (Tally){particles, 3 * x * z + x + z, 3 * x * z - x - z, 0, 2 * x * z, particles * sizeof(FabricUv)};
    return check_side(form->size.x, form->segments[0], error) && check_side(form->size.z, form->segments[2], error);
}

// By Euler's formula, for one piece with no holes.
static Tally tally_skin(double triangles) {
    return (Tally){triangles / 2 + 2, 1.5 * triangles, 1.5 * triangles, .triangles = triangles};
}

static Tally tally_solid(double particles, double cells, double triangles) {
    return (Tally){particles, particles + cells + triangles / 2 - 1, .cells = cells, .triangles = triangles};
}

static bool tally_box(const FabricForm *form, Tally *tally, ShapeError *error) {
    double x = form->segments[0], y = form->segments[1], z = form->segments[2], triangles = 4 * (x * y + y * z + z * x);
    *tally = form->filled ? tally_solid((x + 1) * (y + 1) * (z + 1), 6 * x * y * z, triangles) : tally_skin(triangles);
    return check_side(form->size.x, form->segments[0], error) && check_side(form->size.y, form->segments[1], error) &&
           check_side(form->size.z, form->segments[2], error);
}

static bool check_cell_size(const FabricForm *form, ShapeError *error) {
    return check_length("cell_size", form->cell_size, 2 * FABRIC_MAX_COORDINATE, error);
}

static bool tally_sphere(const FabricForm *form, Tally *tally, ShapeError *error) {
    if (!check_length("radius", form->radius, FABRIC_MAX_COORDINATE, error) || !check_cell_size(form, error))
        return false;
    // Shell k has 10 k² + 2 particles.
    double n = sphere_frequency(form), particles = 1 + 2 * n + 10 * n * (n + 1) * (2 * n + 1) / 6;
    *tally = form->filled ? tally_solid(particles, 20 * n * n * n, 20 * n * n) : tally_skin(20 * n * n);
    return true;
}

static bool check_mesh(const FabricForm *form, ShapeError *error) {
    if (form->triangle_count == 0 || form->triangle_count > FABRIC_MAX_TRIANGLES)
        return mesh_refuse(error, form->triangle_count > 0, "triangles", "a soft mesh has from 1 to %d, not %u",
                           FABRIC_MAX_TRIANGLES, form->triangle_count);
    if (form->point_count > FABRIC_MAX_VERTICES)
        return mesh_refuse(error, true, "vertices", "a soft mesh has at most %d, not %u", FABRIC_MAX_VERTICES,
                           form->point_count);
    for (uint32_t i = 0; i < 3 * form->triangle_count; i++)
        if (form->corners[i] >= form->point_count)
            return mesh_refuse(error, false, "triangles",
                               "triangle %u names vertex %u, but there are %u, counted from 0", i / 3, form->corners[i],
                               form->point_count);
    return check_points(form, "vertices", error);
}

// What the size of a mesh's cage follows from.
typedef struct {
    double volume, area, extent;
    double strokes; // the sum of the longest side of each triangle
} Bulk;

static Bulk bulk_of(const FabricForm *form) {
    Bulk bulk = {.volume = fabs(triangles_volume(form->points, form->corners, form->triangle_count)),
                 .extent = bounds_extent(corners_bounds(form->points, form->corners, 3 * form->triangle_count))};
    for (size_t i = 0; i < 3 * (size_t)form->triangle_count; i += 3) {
        Vec3 a = form->points[form->corners[i]], b = form->points[form->corners[i + 1]],
             c = form->points[form->corners[i + 2]];
        bulk.area += precise_length(area_between(a, b, c));
        bulk.strokes +=
            sqrtf(float_max(vec_length_squared(vec_sub(a, b)),
                            float_max(vec_length_squared(vec_sub(b, c)), vec_length_squared(vec_sub(c, a)))));
    }
    bulk.extent = fmax(bulk.extent, FABRIC_MIN_EDGE);
    return bulk;
}

// The lattice has 12 cells in a cube. A thin plate takes about 13 for each square of each of its two sides, a wire
// about 30 for each cube's length, and a cage's outside has about 4.5 triangles in a square.
static Tally tally_cage(const Bulk *bulk, double cell_size) {
    double spacing = cage_spacing(cell_size, bulk->extent), squares = bulk->area / (spacing * spacing);
    double solid = 12 * bulk->volume / (spacing * spacing * spacing), wire = 30 * bulk->extent / spacing;
    double cells = fmax(fmax(solid + 2 * squares, 13 * squares), wire), triangles = fmax(4.5 * squares, wire / 2);
    return tally_solid(floor(cells / 6 + triangles / 3), floor(cells), floor(triangles));
}

static bool cage_is_in_reach(const Bulk *bulk, double cell_size) {
    double spacing = cage_spacing(cell_size, bulk->extent);
    return bulk->extent <= CAGE_MAX_EXTENT * spacing && bulk->strokes <= CAGE_MAX_STROKES * spacing;
}

// It leaves room for the prediction to be out.
static bool cage_would_do(const void *bulk, double cell_size) {
    return cage_is_in_reach(bulk, cell_size) && tally_cage(bulk, cell_size).cells <= 0.6 * FABRIC_MAX_CELLS;
}

// The least of two significant figures.
static double cell_size_that_would_do(bool would_do(const void *, double), const void *subject) {
    double unit = 1e-6;
    uint32_t figures = 10;
    while (!would_do(subject, (float)(figures * unit)) && unit < FABRIC_MAX_COORDINATE)
        if (++figures == 100) figures = 10, unit *= 10;
    return figures * unit;
}

static bool tally_filled_mesh(const FabricForm *form, Tally *tally, ShapeError *error) {
    if (!check_cell_size(form, error)) return false;
    Bulk bulk = bulk_of(form);
    *tally = tally_cage(&bulk, form->cell_size);
    tally->extra_bytes = (double)(form->point_count * (sizeof(FabricBinding) + sizeof(uint32_t)) +
                                  form->triangle_count * sizeof(uint32_t[3]));
    if (tally->cells > FABRIC_MAX_CELLS)
        return mesh_refuse(error, true, "cell_size",
                           "that makes about %.2g cells, and the most is %d: a cell_size of %g would do", tally->cells,
                           FABRIC_MAX_CELLS, cell_size_that_would_do(cage_would_do, &bulk));
    if (cage_is_in_reach(&bulk, form->cell_size)) return true;
    return mesh_refuse(error, true, "cell_size",
                       "the mesh or its triangles are too many cells long: a cell_size of %g would do",
                       cell_size_that_would_do(cage_would_do, &bulk));
}

static bool tally_mesh(const FabricForm *form, Tally *tally, ShapeError *error) {
    if (!check_mesh(form, error)) return false;
    double sides = 3.0 * form->triangle_count, vertices = form->point_count;
    if (form->filled) return tally_filled_mesh(form, tally, error);
    *tally = (Tally){fmin(fmin(vertices, sides), FABRIC_MAX_PARTICLES),
                     sides,
                     sides,
                     0,
                     form->triangle_count,
                     vertices * sizeof(uint32_t)};
    return true;
}

static bool tally_form(const FabricForm *form, Tally *tally, ShapeError *error) {
    switch (form->type) {
    case FORM_ROPE: return tally_rope(form, tally, error);
    case FORM_GRID: return tally_grid(form, tally, error);
    case FORM_BOX: return tally_box(form, tally, error);
    case FORM_SPHERE: return tally_sphere(form, tally, error);
    case FORM_MESH: return tally_mesh(form, tally, error);
    default: return mesh_refuse(error, false, "type", "it is not a rope, a grid, a box, a sphere or a mesh");
    }
}

static bool tally_fits(const Tally *tally) {
    return tally->particles <= FABRIC_MAX_PARTICLES && tally->cells <= FABRIC_MAX_CELLS &&
           tally->triangles <= FABRIC_MAX_TRIANGLES;
}

static bool sphere_would_do(const void *form, double cell_size) {
    FabricForm coarser = *(const FabricForm *)form;
    coarser.cell_size = (float)cell_size;
    Tally tally;
    ShapeError error;
    return tally_sphere(&coarser, &tally, &error) && tally_fits(&tally);
}

static bool refuse_tally(const FabricForm *form, const Tally *tally, ShapeError *error) {
    const char *what = "particles";
    double count = tally->particles;
    int most = FABRIC_MAX_PARTICLES;
    if (tally->cells > FABRIC_MAX_CELLS)
        what = "cells", count = tally->cells, most = FABRIC_MAX_CELLS;
    else if (count <= most)
        what = "triangles", count = tally->triangles, most = FABRIC_MAX_TRIANGLES;
    if (form->type != FORM_SPHERE)
        return mesh_refuse(error, true, "segments", "that makes %.0f %s, and the most is %d", count, what, most);
    return mesh_refuse(error, true, "cell_size", "that makes %.0f %s, and the most is %d: a cell_size of %g would do",
                       count, what, most, cell_size_that_would_do(sphere_would_do, form));
}

bool fabric_predict(const FabricForm *form, FabricSize *size, ShapeError *error) {
    Tally tally = {0};
    if (!tally_form(form, &tally, error)) return false;
    if (!tally_fits(&tally)) return refuse_tally(form, &tally, error);
    *size = (FabricSize){.particles = (uint64_t)tally.particles,
                         .edges = (uint64_t)tally.edges,
                         .bends = (uint64_t)tally.bends,
                         .cells = (uint64_t)tally.cells,
                         .triangles = (uint64_t)tally.triangles};
    size->bytes = fabric_bytes(size) + (uint64_t)tally.extra_bytes;
    return true;
}

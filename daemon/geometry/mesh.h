// Surfaces made of triangles. A Mesh is either a list of them or a heightfield, and all that takes one takes both.
#pragma once

#include "daemon/geometry/cast.h"

enum { MESH_MAX_TRIANGLES = 1 << 24, MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES };
enum { HEIGHTFIELD_MAX_SIDE = 1 << 16, HEIGHTFIELD_MAX_SAMPLES = 1 << 27 };

// In metres, along each axis.
#define MESH_MAX_COORDINATE 1e7F
#define HEIGHTFIELD_MIN_SPACING 1e-4F

// As shape_mesh, with a material for each triangle given. NULL makes them all 0.
Shape *shape_mesh_with_materials(ShapeSurface given, const uint8_t *materials, ShapeError *error);

// Sample (r, c) is item r * columns + c of each array, and lies at (c * spacing_x, height, r * spacing_z).
// Cell (r, c) reaches from it to sample (r + 1, c + 1), and takes its material and its hole, so those of the last row
// and column have no effect. The cell is split from (r, c + 1) to (r + 1, c), and faces up. With
// k = r * (columns - 1) + c, its triangles are numbered 2k, which has sample (r, c) for a corner, and 2k + 1.
typedef struct {
    uint32_t rows, columns; // at least 2 of each
    float spacing_x, spacing_z;
    const float *heights;
    const uint8_t *materials; // NULL if all are 0
    const uint8_t *holes;     // not 0 where the cell is left out; NULL if none is
} HeightSamples;

// Copies the samples. Returns NULL with `error` filled if no shape can be made of them.
Shape *shape_heightfield(const HeightSamples *samples, ShapeError *error);

void mesh_destroy(Mesh *mesh);

// The welded vertices and the triangles that have any area, in the order given. Hits and manifolds number these.
// It is empty for a heightfield.
ShapeSurface mesh_surface(const Mesh *mesh);

// One for each triangle of mesh_surface, or NULL if all are 0.
const uint8_t *mesh_materials(const Mesh *mesh);

// How many of the triangles given had no area.
uint32_t mesh_dropped_triangles(const Mesh *mesh);

// They last as long as the shape, and each hole is 1. NULL unless it is a heightfield.
const HeightSamples *mesh_samples(const Mesh *mesh);

uint8_t mesh_triangle_material(const Mesh *mesh, uint32_t triangle);

// Whether they are of one kind, with the same triangles, materials and holes. Dropped triangles do not count.
bool mesh_equal(const Mesh *a, const Mesh *b);

// Finds the nearest front face. No ray slips between triangles that share an edge or a vertex.
bool mesh_ray_cast(const Mesh *mesh, const Ray *ray, RayHit *hit);

// The same, passing over triangles of a `hidden` material.
bool mesh_ray_cast_past(const Mesh *mesh, const Ray *ray, const MaterialSet *hidden, RayHit *hit);

// Returns how far the ray is still to go: `max_distance`, or less.
typedef float MeshRayVisitor(void *context, const RayHit *hit, uint8_t material, float max_distance);

// Visits each front face that the ray crosses, in a fixed order that is not that of distance. A ray exactly through an
// edge or a vertex crosses each triangle that shares it.
void mesh_ray_visit(const Mesh *mesh, const Ray *ray, MeshRayVisitor *visit, void *context);

// The triangles, for searching by box: see mesh/triangles.h. It borrows `mesh` and `hidden`.
struct TriangleSource mesh_source(const Mesh *mesh, Position origin, const MaterialSet *hidden);

// Meshes for tests to stand things on.
#pragma once

#include "daemon/base/array.h"
#include "daemon/geometry/collide.h"
#include "daemon/geometry/mesh.h"
#include "tests/geometry/solids.h"

// Triangles that share no vertices, as in an STL file.
typedef Array(Vec3) Soup;

// Counter-clockwise seen from the front.
void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d);
void soup_add_box(Soup *soup, Bounds box);
// Empties the soup.
Shape *soup_build(Soup *soup);

// A square of `cells` by `cells` about the origin, each vertex at a random height within `roughness` of zero.
Shape *mesh_terrain(Random *random, uint32_t cells, float cell, float roughness);

// Two slopes that meet along the Z axis and rise from it by `slope`: a valley, or if that is negative a ridge.
Shape *mesh_fold(float slope);

void surface_corners(ShapeSurface surface, size_t triangle, Vec3 corners[3]);

// The least distance from a shape to any triangle, or minus infinity if its core meets one.
float mesh_distance(const Shape *mesh, const Placed *shape, Vec3 *toward_mesh);

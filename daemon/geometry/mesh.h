// What shapes and rays need of a triangle mesh.
#pragma once

#include "daemon/geometry/cast.h"

void mesh_destroy(Mesh *mesh);

// The welded vertices, and the triangles that were not degenerate.
ShapeSurface mesh_surface(const Mesh *mesh);

// Finds the nearest front face. No ray slips between triangles that share an edge or a vertex.
bool mesh_ray_cast(const Mesh *mesh, const Ray *ray, RayHit *hit);

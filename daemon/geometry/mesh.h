// What shapes and rays need of a triangle mesh.
#pragma once

#include "daemon/geometry/cast.h"

enum { MESH_MAX_TRIANGLES = 1 << 24, MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES };

// In metres, along each axis.
#define MESH_MAX_COORDINATE 1e7F

void mesh_destroy(Mesh *mesh);

// The welded vertices and the triangles that have any area, in the order given. Hits and manifolds number these.
ShapeSurface mesh_surface(const Mesh *mesh);

// Finds the nearest front face. No ray slips between triangles that share an edge or a vertex.
bool mesh_ray_cast(const Mesh *mesh, const Ray *ray, RayHit *hit);

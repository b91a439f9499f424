// How a mesh is stored.
#pragma once

#include "daemon/geometry/mesh.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/tree/node.h"

typedef struct {
    uint32_t triangle;
    Bend bends[3];
    bool is_sliver; // thinner than its corners' rounding: it closes the surface to rays, but its normal is noise
    bool ends_leaf;
} Facet;

struct Mesh {
    Vec3 *vertices;
    uint32_t *corners;
    uint32_t vertex_count, triangle_count;
    Facet *facets; // one for each triangle, in the tree's order
    Node *nodes;   // a leaf's label is its first facet
};

static inline void mesh_corners(const Mesh *mesh, uint32_t triangle, Vec3 corners[3]) {
    const uint32_t *index = &mesh->corners[3 * (size_t)triangle];
    corners[0] = mesh->vertices[index[0]], corners[1] = mesh->vertices[index[1]], corners[2] = mesh->vertices[index[2]];
}

// Twice a triangle's area, along its normal.
static inline Precise corners_area(const Vec3 corners[3]) {
    Precise first = precise_from(corners[0]);
    return precise_cross(precise_sub(precise_from(corners[1]), first), precise_sub(precise_from(corners[2]), first));
}

// A facet for each triangle, in the triangles' order. The caller frees them.
Facet *mesh_find_bends(const Mesh *mesh);

// How a mesh is stored.
#pragma once

#include "daemon/geometry/mesh.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/tree/node.h"

enum { LEAF_TRIANGLES = 4 };

typedef struct {
    uint32_t corners[3]; // copied here, since a search waits on each step through memory
    uint32_t triangle;
    Bend bends[3];
    bool is_sliver; // thinner than its corners' rounding: it closes the surface to rays, but its normal is noise
} Facet;

struct Mesh {
    Vec3 *vertices; // with one to spare, so that any can be loaded as a Quad
    uint32_t *corners;
    uint32_t vertex_count, triangle_count;
    Facet *facets; // one for each triangle, in the tree's order
    Node *nodes;
};

// A leaf's label names a run of facets.
static inline uint32_t leaf_label(uint32_t first, uint32_t count) {
    return first * LEAF_TRIANGLES + count - 1;
}

static inline uint32_t leaf_first(uint32_t label) {
    return label / LEAF_TRIANGLES;
}

static inline uint32_t leaf_count(uint32_t label) {
    return label % LEAF_TRIANGLES + 1;
}

static inline void mesh_corners(const Mesh *mesh, const uint32_t index[3], Vec3 corners[3]) {
    corners[0] = mesh->vertices[index[0]], corners[1] = mesh->vertices[index[1]], corners[2] = mesh->vertices[index[2]];
}

// Twice a triangle's area, along its normal.
static inline Precise corners_area(const Vec3 corners[3]) {
    Precise first = precise_from(corners[0]);
    return precise_cross(precise_sub(precise_from(corners[1]), first), precise_sub(precise_from(corners[2]), first));
}

// A facet for each triangle, in the triangles' order. The caller frees them.
Facet *mesh_find_bends(const Mesh *mesh);

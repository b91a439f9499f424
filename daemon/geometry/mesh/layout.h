// How a mesh is stored.
#pragma once

#include "daemon/geometry/mesh.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/tree/node.h"

#include <string.h>

enum { LEAF_TRIANGLES = 4 };

typedef struct {
    uint32_t corners[3]; // copied here, since a search waits on each step through memory
    uint32_t triangle;
    Bend bends[3];
    uint8_t material;
    uint8_t beyond[3]; // the material of the triangle that each bend was measured to
    bool is_sliver;    // thinner than its corners' rounding: it closes the surface to rays, but its normal is noise
} Facet;

typedef struct Field Field;

struct Mesh {
    Field *field;   // of a heightfield, which has none of the rest
    Vec3 *vertices; // with one to spare, so that any can be loaded as a Quad
    uint32_t *corners;
    uint8_t *materials; // NULL if all are 0
    uint32_t vertex_count, triangle_count, dropped_count;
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

// Relative to `origin`.
static inline void facet_corners(const Mesh *mesh, const Facet *facet, Position origin, Precise corners[3]) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) corners[i] = precise_sub(precise_from(mesh->vertices[facet->corners[i]]), origin);
}

// Twice a triangle's area, along its normal.
static inline Precise corners_area(const Vec3 corners[3]) {
    Precise first = precise_from(corners[0]);
    return precise_cross(precise_sub(precise_from(corners[1]), first), precise_sub(precise_from(corners[2]), first));
}

// NULL counts as zeros.
static inline bool bytes_are_zero(const uint8_t *bytes, size_t count) {
    return !bytes || (bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0);
}

// NULL equals only NULL.
static inline bool bytes_equal(const void *a, const void *b, size_t size) {
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

// Fills `error`, and returns false.
__attribute__((format(printf, 4, 5))) bool mesh_refuse(ShapeError *error, bool over_limit, const char *field,
                                                       const char *format, ...);

// Leaves the shape's outer radius and digest to the caller.
Shape *mesh_wrap(Mesh *mesh, ShapeType type, Bounds bounds);

// A facet for each triangle, in the triangles' order. The caller frees them.
Facet *mesh_find_bends(const Mesh *mesh);

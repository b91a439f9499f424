// A closed mesh is filled with cells of the body-centred cubic lattice, which are all alike, nearly regular, and favour
// no direction. After Molino, Bridson, Teran and Fedkiw, "A crystalline, red green strategy for meshing highly
// deformable objects with tetrahedra", some nodes are chosen as cores and each brings all 24 of its cells, so that no
// cell has all its corners on the outside. Then the outside is drawn onto the mesh, as far as the cells' shapes allow.
//
// All of it is worked out in the lattice's frame, whose unit is the side of a cube. A node is named by the key of twice
// its coordinates, which are all even or all odd.
#pragma once

#include "daemon/base/sort.h"
#include "daemon/geometry/fabric/buckets.h"
#include "daemon/geometry/fabric/tuples.h"

// In cubes: the longest side of a mesh's bounds, and the sum of the longest sides of its triangles.
enum { CAGE_MAX_EXTENT = 1 << 13, CAGE_MAX_STROKES = 1 << 24 };

enum { CELLS_AT_NODE = 24 };

// A cube's side, for a mesh whose bounds have this longest side.
static inline double cage_spacing(double cell_size, double extent) {
    return fmin(cell_size, extent / 2);
}

// The mesh in the lattice's frame.
typedef struct {
    PointArray points;
    const uint32_t *corners;
    uint32_t triangle_count;
    KeyArray inside; // the nodes that it winds about, rising
    Buckets samples; // spread evenly over it, but for where it is buried in itself
    IndexArray sample_triangles;
} Survey;

// Fills in all that follows from the triangles.
bool survey_mesh(Survey *survey, const Making *making);
void survey_free(Survey *survey);
void survey_corners(const Survey *survey, uint32_t triangle, Vec3 corners[3]);

// Fills the pattern's positions and corners.
bool cage_choose_cells(const Survey *survey, const Making *making, Pattern *pattern);
bool cage_fit(const Survey *survey, const Making *making, Pattern *pattern);

bool pattern_cage(const FabricForm *form, const Making *making, Pattern *pattern);

// For a cage that turns out to be larger than was predicted.
bool cage_refuse_size(const Making *making);

static inline Vec3 node_place(uint64_t node) {
    return (Vec3){(float)key_coordinate(node, 0) / 2, (float)key_coordinate(node, 1) / 2,
                  (float)key_coordinate(node, 2) / 2};
}

uint64_t node_nearest(Vec3 place);

static inline Tuples pattern_cells(const Pattern *pattern) {
    return (Tuples){pattern->corners.items, pattern->corners.count / 4, 4, 4, pattern->positions.count};
}

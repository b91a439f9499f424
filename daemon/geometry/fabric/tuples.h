// Sorting and colouring lists of tuples of particles. Each takes a time in proportion to the tuples and the particles.
#pragma once

#include "daemon/geometry/fabric/fabric.h"

// Tuple i is the `width` numbers from items[i * stride], each less than `range`.
typedef struct {
    const uint32_t *items;
    uint32_t count, width, stride, range;
} Tuples;

static inline const uint32_t *tuple_at(Tuples tuples, uint32_t index) {
    return &tuples.items[(size_t)index * tuples.stride];
}

void tuple_sort(uint32_t *tuple, uint32_t width);

// Returns their indices, for free(), in the order of a dictionary. Equal tuples keep their order.
uint32_t *tuples_order(Tuples tuples);

// The first place after `place` in that order whose tuple is another.
uint32_t tuples_run_end(Tuples tuples, const uint32_t *order, uint32_t place);

// Returns their indices, for free(), colour by colour. The order that they came in makes no difference, unless two hold
// the same particles.
uint32_t *tuples_colour(Tuples tuples, FabricColours *colours);

// The tuples that hold each number: those of n are items[starts[n]] up to that of n + 1, rising.
typedef struct {
    uint32_t *starts, *items;
} Holders;

Holders tuples_holders(Tuples tuples);
void holders_free(Holders *holders);

// The sides of triangles, each as its lesser corner and its greater, for free(). Side 3t + k leaves corner k of
// triangle t.
uint32_t *triangles_sides(const uint32_t *corners, uint32_t triangle_count);

// The corner that follows one in its triangle, where both are counted through all triangles.
static inline uint32_t corner_after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline bool side_rises(const uint32_t *corners, uint32_t side) {
    return corners[side] < corners[corner_after(side)];
}

// Sorts a triangle's corners, and returns whether that turned it over.
bool triangle_sort(uint32_t corners[3]);

// Returns the triangles that belong to one cell alone, facing out, for free(). If two cells are on the same side of a
// triangle, `overlapping` is one of them; otherwise it is NONE.
FabricTriangle *cells_boundary(Tuples cells, uint32_t *count, uint32_t *overlapping);

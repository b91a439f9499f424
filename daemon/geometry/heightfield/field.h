// How a heightfield is stored: its samples, and a pyramid of bounds over square tiles of cells. Triangles and their
// bends are worked out when they are asked for.
#pragma once

#include "daemon/geometry/mesh/layout.h"
#include "daemon/geometry/mesh/pierce.h"

// Cells along a tile's side. At 8, the pyramid takes two thirds of a byte for each sample.
enum { TILE_CELLS = 8 };

struct Field {
    HeightSamples samples; // with HEIGHTS_TO_SPARE more heights, so that any run can be loaded as Quads
    Bounds bounds;
    double cells_per_x, cells_per_z;
    Node *nodes;
};

enum { HEIGHTS_TO_SPARE = TILE_CELLS };

// From `first` up to, but not including, `end`.
typedef struct {
    uint32_t first, end;
} Run;

typedef struct {
    Run rows, columns;
} Patch;

static inline uint32_t run_length(Run run) {
    return run.end > run.first ? run.end - run.first : 0;
}

// The cells of `within` that reach from `low` to `high`, which are measured in cells. Those that only touch count.
static inline Run run_between(double low, double high, Run within) {
    if (!(low <= within.end && high >= within.first)) return (Run){0, 0};
    uint32_t first = within.first;
    if (low > first) first = (uint32_t)low - ((uint32_t)low == low);
    return (Run){first, high < within.end ? (uint32_t)high + 1 : within.end};
}

static inline Patch field_cells(const Field *field) {
    return (Patch){{0, field->samples.rows - 1}, {0, field->samples.columns - 1}};
}

// It is quicker to look at each cell of such a patch than to go down the pyramid.
static inline bool patch_is_small(Patch patch) {
    return run_length(patch.rows) <= TILE_CELLS && run_length(patch.columns) <= TILE_CELLS;
}

// A leaf's label names a tile by its place among the tiles.
static inline uint32_t tile_label(uint32_t row, uint32_t column) {
    return row << 16 | column;
}

static inline Run tile_run(uint32_t tile, uint32_t cells) {
    uint32_t first = tile * TILE_CELLS;
    return (Run){first, first + TILE_CELLS < cells ? first + TILE_CELLS : cells};
}

static inline Patch tile_cells(const Field *field, uint32_t label) {
    return (Patch){tile_run(label >> 16, field->samples.rows - 1),
                   tile_run(label & 0xffff, field->samples.columns - 1)};
}

// A cell goes by the number of its first sample.
static inline uint8_t cell_material(const HeightSamples *samples, size_t cell) {
    return samples->materials ? samples->materials[cell] : 0;
}

static inline bool cell_is_absent(const HeightSamples *samples, size_t cell, const MaterialSet *hidden) {
    return (samples->holes && samples->holes[cell]) || material_set_has(hidden, cell_material(samples, cell));
}

// The least and the greatest height in each of four cells of a row.
static inline void cells_heights(const HeightSamples *samples, size_t first, Quad *least, Quad *most) {
    const float *near = &samples->heights[first], *far = near + samples->columns;
    Quad a = quad_load(near), b = quad_load(near + 1), c = quad_load(far), d = quad_load(far + 1);
    *least = quad_min(quad_min(a, b), quad_min(c, d));
    *most = quad_max(quad_max(a, b), quad_max(c, d));
}

static inline uint32_t cell_triangle(const HeightSamples *samples, uint32_t row, uint32_t column, uint32_t half) {
    return 2 * (row * (samples->columns - 1) + column) + half;
}

// Relative to `origin`. The products are exact, so a sample is in one place whichever cell asks.
static inline Precise sample_place(const HeightSamples *samples, uint32_t row, uint32_t column, Position origin) {
    return (Precise){column * (double)samples->spacing_x - origin.x,
                     samples->heights[(size_t)row * samples->columns + column] - origin.y,
                     row * (double)samples->spacing_z - origin.z};
}

// The right angle comes first, then its neighbour along Z, then that along X.
static inline void half_corners(const HeightSamples *samples, uint32_t row, uint32_t column, uint32_t half,
                                Position origin, Precise corners[3]) {
    corners[0] = sample_place(samples, row + half, column + half, origin);
    corners[1] = sample_place(samples, row + 1 - half, column + half, origin);
    corners[2] = sample_place(samples, row + half, column + 1 - half, origin);
}

void field_destroy(Field *field);
bool field_equal(const Field *a, const Field *b);
uint8_t field_triangle_material(const Field *field, uint32_t triangle);

// A TriangleSource's search, whose surface is a Field.
void field_search(const TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context);

// Offers each triangle near the ray's way.
void field_pierce(const Field *field, const Ray *ray, Piercing *piercing);

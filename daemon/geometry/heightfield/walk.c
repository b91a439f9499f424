// Finds the cells of a heightfield that a ray could hit. Each step errs toward more, and the triangles' own test
// decides.
#include "daemon/geometry/tree/walk.h"
#include "daemon/geometry/duo.h"
#include "daemon/geometry/heightfield/field.h"

enum { TILE_QUADS = TILE_CELLS / 4 };
_Static_assert(TILE_CELLS == 8, "a tile's cells are the bits of a word");

typedef struct {
    double low, high;
} Interval;

// A ray's progress along one axis: in cells for X and Z, and in metres for Y.
typedef struct {
    double start, rate, inverse;
    double slack; // far more than rounding could move it
} Track;

typedef struct {
    const Field *field;
    Piercing *piercing;
    Track x, y, z;
    Interval way; // the distances at which it is within the field's bounds
} Walk;

static Track track_make(double start, double rate, double extent) {
    return (Track){start, rate, 1 / rate, 1e-12 * (fabs(start) + extent)};
}

// What is left of `way` where the track is from `low` to `high`.
static inline Interval track_clip(const Track *track, double low, double high, Interval way) {
    double to_low = low - track->slack - track->start, to_high = high + track->slack - track->start;
    if (track->rate == 0) return to_low <= 0 && to_high >= 0 ? way : (Interval){1, 0};
    Duo ends = (Duo){to_low, to_high} * track->inverse;
    double enter = duo_min(ends, duo_swap(ends))[0], leave = duo_max(ends, duo_swap(ends))[0];
    return (Interval){enter > way.low ? enter : way.low, leave < way.high ? leave : way.high};
}

static inline Interval track_over(const Track *track, Interval way) {
    Duo ends = track->start + track->rate * (Duo){way.low, way.high};
    return (Interval){duo_min(ends, duo_swap(ends))[0] - track->slack, duo_max(ends, duo_swap(ends))[0] + track->slack};
}

static inline Run track_cells(const Track *track, Interval way, Run within) {
    Interval covered = track_over(track, way);
    return run_between(covered.low, covered.high, within);
}

// A distance counts once it is rounded to a float.
static double farthest(const Piercing *piercing) {
    return piercing->max_distance * (1 + 0x1p-23) + 1e-30;
}

__attribute__((flatten)) static void pierce_cell(const Walk *walk, uint32_t row, uint32_t column) {
    const HeightSamples *samples = &walk->field->samples;
    Piercing *piercing = walk->piercing;
    size_t cell = (size_t)row * samples->columns + column;
    if (cell_is_absent(samples, cell, piercing->hidden)) return;
    Sheared first = piercing_shear(piercing, sample_place(samples, row, column, piercing->origin));
    Sheared beside = piercing_shear(piercing, sample_place(samples, row, column + 1, piercing->origin));
    Sheared ahead = piercing_shear(piercing, sample_place(samples, row + 1, column, piercing->origin));
    Sheared last = piercing_shear(piercing, sample_place(samples, row + 1, column + 1, piercing->origin));
    uint32_t halves = sheared_surround(first, ahead, beside) | sheared_surround(last, beside, ahead) << 1;
    while (halves) {
        uint32_t half = bits_take(&halves);
        Precise corners[3];
        half_corners(samples, row, column, half, piercing->origin, corners);
        float distance = piercing_distance(piercing, corners);
        if (distance < 0) continue;
        half_corners(samples, row, column, half, (Position){0, 0, 0}, corners);
        piercing_report(piercing, distance, corners, cell_triangle(samples, row, column, half),
                        cell_material(samples, cell));
    }
}

// For each of a tile's rows or columns: from where to where the ray is over it, counted from the start of a way.
typedef struct {
    Quad enter[TILE_QUADS], leave[TILE_QUADS];
} Strips;

// The way starts within the run, so all that is rounded to a float is a few cells long. Returns a bit for each strip
// that the way crosses.
static inline uint32_t cross_strips(const Track *track, Interval way, Run run, Strips *strips) {
    float start = (float)(track->start + track->rate * way.low - run.first), slack = (float)track->slack + 1e-5F;
    float inverse = (float)track->inverse, length = (float)((way.high - way.low) * (1 + 0x1p-20));
    uint32_t crossed = 0;
#pragma GCC unroll 2
    for (int i = 0; i < TILE_QUADS; i++) {
        Quad side = (Quad){0, 1, 2, 3} + (float)(4 * i) - start;
        Quad low = (side - slack) * inverse, high = (side + (1 + slack)) * inverse;
        strips->enter[i] = quad_max(quad_min(low, high), quad_all(0));
        strips->leave[i] = quad_min(quad_max(low, high), quad_all(length));
        crossed |= quad_bits(strips->enter[i] <= strips->leave[i]) << 4 * i;
    }
    return crossed & ((1U << run_length(run)) - 1);
}

// A bit for each cell that the way crosses at about the cell's own heights, with TILE_CELLS bits to a row.
static uint64_t cells_in_the_way(const Walk *walk, Patch cells, Interval way) {
    const HeightSamples *samples = &walk->field->samples;
    Strips rows, columns;
    uint32_t crossed_rows = cross_strips(&walk->z, way, cells.rows, &rows);
    uint64_t crossed_columns = cross_strips(&walk->x, way, cells.columns, &columns), found = 0;
    float start = (float)(walk->y.start + walk->y.rate * way.low), rate = (float)walk->y.rate;
    float slack = (float)(walk->y.slack + 0x1p-20 * (fabsf(start) + fabsf(rate) * (way.high - way.low)));
    while (crossed_rows) {
        uint32_t row = bits_take(&crossed_rows), bits = 0;
        size_t first = (size_t)(cells.rows.first + row) * samples->columns + cells.columns.first;
#pragma GCC unroll 2
        for (int i = 0; i < TILE_QUADS; i++, first += 4) {
            Quad enter = quad_max(columns.enter[i], quad_all(rows.enter[row / 4][row % 4]));
            Quad leave = quad_min(columns.leave[i], quad_all(rows.leave[row / 4][row % 4]));
            Quad least, most;
            cells_heights(samples, first, &least, &most);
            Quad from = enter * rate, to = leave * rate;
            QuadInt level =
                (quad_min(from, to) + (start - slack) <= most) & (quad_max(from, to) + (start + slack) >= least);
            bits |= quad_bits(level & (enter <= leave)) << 4 * i;
        }
        found |= (bits & crossed_columns) << TILE_CELLS * row;
    }
    return found;
}

// The patch is no larger than a tile.
static void walk_patch(const Walk *walk, Patch cells) {
    Interval way = track_clip(&walk->x, cells.columns.first, cells.columns.end, walk->way);
    way = track_clip(&walk->z, cells.rows.first, cells.rows.end, way);
    if (!(way.low <= way.high)) return;
    for (uint64_t found = cells_in_the_way(walk, cells, way); found; found &= found - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(found);
        pierce_cell(walk, cells.rows.first + bit / TILE_CELLS, cells.columns.first + bit % TILE_CELLS);
    }
}

static float walk_tile(void *context, uint32_t label, float max_distance) {
    const Walk *walk = context;
    walk_patch(walk, tile_cells(walk->field, label));
    return float_min(max_distance, walk->piercing->max_distance);
}

void field_pierce(const Field *field, const Ray *ray, Piercing *piercing) {
    double per_x = field->cells_per_x, per_z = field->cells_per_z;
    Walk walk = {field,
                 piercing,
                 track_make(ray->origin.x * per_x, ray->direction.x * per_x, HEIGHTFIELD_MAX_SIDE),
                 track_make(ray->origin.y, ray->direction.y, MESH_MAX_COORDINATE),
                 track_make(ray->origin.z * per_z, ray->direction.z * per_z, HEIGHTFIELD_MAX_SIDE),
                 {0, farthest(piercing)}};
    Patch all = field_cells(field);
    walk.way = track_clip(&walk.x, 0, all.columns.end, walk.way);
    walk.way = track_clip(&walk.y, field->bounds.low.y, field->bounds.high.y, walk.way);
    walk.way = track_clip(&walk.z, 0, all.rows.end, walk.way);
    if (!(walk.way.low <= walk.way.high)) return;
    Patch cells = {track_cells(&walk.z, walk.way, all.rows), track_cells(&walk.x, walk.way, all.columns)};
    if (run_length(cells.rows) == 1 && run_length(cells.columns) == 1)
        pierce_cell(&walk, cells.rows.first, cells.columns.first);
    else if (patch_is_small(cells))
        walk_patch(&walk, cells);
    else
        forest_cast(&(Forest){(const Node *[]){field->nodes}, .count = 1}, ray, walk_tile, &walk);
}

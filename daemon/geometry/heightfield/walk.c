// Finds the cells of a heightfield that a ray could hit. Each step errs toward more, and the triangles' own test
// decides.
#include "daemon/geometry/heightfield/field.h"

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
    double enter = (track->rate > 0 ? to_low : to_high) * track->inverse;
    double leave = (track->rate > 0 ? to_high : to_low) * track->inverse;
    return (Interval){enter > way.low ? enter : way.low, leave < way.high ? leave : way.high};
}

static inline Interval track_over(const Track *track, Interval way) {
    double from = track->start + track->rate * way.low, to = track->start + track->rate * way.high;
    return (Interval){(from < to ? from : to) - track->slack, (from < to ? to : from) + track->slack};
}

static inline Run track_cells(const Track *track, Interval way, Run within) {
    Interval covered = track_over(track, way);
    return run_between(covered.low, covered.high, within);
}

// A distance counts once it is rounded to a float.
static double farthest(const Piercing *piercing) {
    return piercing->max_distance * (1 + 0x1p-23) + 1e-30;
}

static void pierce_cell(const Walk *walk, uint32_t row, uint32_t column, Interval heights) {
    const HeightSamples *samples = &walk->field->samples;
    size_t cell = (size_t)row * samples->columns + column;
    const float *near = &samples->heights[cell], *far = near + samples->columns;
    if (float_max(float_max(near[0], near[1]), float_max(far[0], far[1])) < heights.low ||
        float_min(float_min(near[0], near[1]), float_min(far[0], far[1])) > heights.high ||
        cell_is_absent(samples, cell, walk->piercing->hidden))
        return;
    for (uint32_t half = 0; half < 2; half++) {
        Precise corners[3];
        half_corners(samples, row, column, half, walk->piercing->origin, corners);
        float distance = piercing_distance(walk->piercing, corners);
        if (distance < 0) continue;
        half_corners(samples, row, column, half, (Position){0, 0, 0}, corners);
        piercing_report(walk->piercing, distance, corners, cell_triangle(samples, row, column, half),
                        cell_material(samples, cell));
    }
}

// Rows go nearest first, so that a hit spares the rest.
static void walk_patch(const Walk *walk, Patch cells) {
    Interval way = track_clip(&walk->x, cells.columns.first, cells.columns.end, walk->way);
    Run rows = track_cells(&walk->z, way, cells.rows);
    for (uint32_t i = 0; i < run_length(rows); i++) {
        uint32_t row = walk->z.rate < 0 ? rows.end - 1 - i : rows.first + i;
        Interval within = track_clip(&walk->z, row, row + 1, way);
        if (within.low > farthest(walk->piercing)) return;
        Interval heights = track_over(&walk->y, within);
        Run columns = track_cells(&walk->x, within, cells.columns);
        for (uint32_t column = columns.first; column < columns.end; column++) pierce_cell(walk, row, column, heights);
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
    if (patch_is_small(cells))
        walk_patch(&walk, cells);
    else
        nodes_cast(field->nodes, ray, walk_tile, &walk);
}

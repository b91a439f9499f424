// Makes a heightfield shape.
#include "daemon/geometry/heightfield/field.h"

#include "daemon/base/map.h"
#include "daemon/base/memory.h"

#include <string.h>

static size_t sample_count(const HeightSamples *samples) {
    return (size_t)samples->rows * samples->columns;
}

static bool validate_side(const char *name, uint32_t count, float spacing, ShapeError *error) {
    if (count < 2) return mesh_refuse(error, false, name, "a heightfield needs at least 2 %s, not %u", name, count);
    if (count > HEIGHTFIELD_MAX_SIDE)
        return mesh_refuse(error, true, name, "a heightfield has at most %d %s, not %u: divide it among several",
                           HEIGHTFIELD_MAX_SIDE, name, count);
    if (!(spacing >= HEIGHTFIELD_MIN_SPACING))
        return mesh_refuse(error, false, "spacing", "%s must be at least %g m apart, not %g", name,
                           HEIGHTFIELD_MIN_SPACING, spacing);
    if ((count - 1) * (double)spacing > MESH_MAX_COORDINATE)
        return mesh_refuse(error, true, "spacing", "%u %s that are %g m apart span more than %.0f km", count, name,
                           spacing, MESH_MAX_COORDINATE / 1000);
    return true;
}

static bool validate(const HeightSamples *given, ShapeError *error) {
    if (!validate_side("rows", given->rows, given->spacing_z, error) ||
        !validate_side("columns", given->columns, given->spacing_x, error))
        return false;
    size_t count = sample_count(given);
    if (count > HEIGHTFIELD_MAX_SAMPLES)
        return mesh_refuse(error, true, "heights",
                           "a heightfield has at most %d samples, not %zu: divide it among several",
                           HEIGHTFIELD_MAX_SAMPLES, count);
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(given->heights[i]) <= MESH_MAX_COORDINATE))
            return mesh_refuse(error, true, "heights", "the height at row %zu, column %zu is not within %.0f km of 0",
                               i / given->columns, i % given->columns, MESH_MAX_COORDINATE / 1000);
    return true;
}

static float *copy_heights(const float *given, size_t count) {
    float *heights = memory_resize(NULL, count + HEIGHTS_TO_SPARE, sizeof *heights);
    // Adding zero turns -0 into 0.
    for (size_t i = 0; i < count; i++) heights[i] = given[i] + 0.0F;
    memset(heights + count, 0, HEIGHTS_TO_SPARE * sizeof *heights);
    return heights;
}

static uint8_t *copy_unless_zero(const uint8_t *given, size_t count) {
    return bytes_are_zero(given, count) ? NULL : memcpy(memory_resize(NULL, count, 1), given, count);
}

static uint8_t *copy_holes(const uint8_t *given, size_t count) {
    uint8_t *holes = copy_unless_zero(given, count);
    for (size_t i = 0; holes && i < count; i++) holes[i] = holes[i] != 0;
    return holes;
}

// These two round a length, which is not negative, down and up.
static float float_below(double length) {
    float nearest = (float)length;
    return nearest > length ? nearest * (1 - 0x1p-23F) : nearest;
}

static float float_above(double length) {
    float nearest = (float)length;
    return nearest < length ? nearest * (1 + 0x1p-23F) : nearest;
}

static Span measure_cells(const HeightSamples *samples, Patch cells) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t row = cells.rows.first; row <= cells.rows.end; row++) {
        const float *heights = &samples->heights[(size_t)row * samples->columns];
        float row_low = INFINITY, row_high = -INFINITY;
        for (uint32_t column = cells.columns.first; column <= cells.columns.end; column++)
            row_low = float_min(row_low, heights[column]), row_high = float_max(row_high, heights[column]);
        low = float_min(low, row_low), high = float_max(high, row_high);
    }
    return (Span){{float_below(cells.columns.first * (double)samples->spacing_x), low,
                   float_below(cells.rows.first * (double)samples->spacing_z), 0},
                  {float_above(cells.columns.end * (double)samples->spacing_x), high,
                   float_above(cells.rows.end * (double)samples->spacing_z), 0}};
}

typedef struct {
    const Field *field;
    Array(Node) nodes;
} Pyramid;

// The first part is a power of two long, so that nearly all nodes are full.
static Run run_part(Run run, uint32_t part) {
    uint32_t length = 1;
    while (2 * length < run_length(run)) length *= 2;
    return part ? (Run){run.first + length, run.end} : (Run){run.first, run.first + length};
}

// Returns the bounds of the tiles.
static Span add_node(Pyramid *pyramid, Patch tiles) {
    uint32_t index = pyramid->nodes.count;
    array_resize(&pyramid->nodes, index + 1);
    node_clear(&pyramid->nodes.items[index]);
    Span whole = SPAN_EMPTY;
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        Patch part = {run_part(tiles.rows, slot / 2), run_part(tiles.columns, slot % 2)};
        uint32_t count = run_length(part.rows) * run_length(part.columns);
        if (count == 0) continue;
        uint32_t label = tile_label(part.rows.first, part.columns.first);
        pyramid->nodes.items[index].children[slot] = count == 1 ? NODE_LEAF | label : pyramid->nodes.count;
        Span span = count == 1 ? measure_cells(&pyramid->field->samples, tile_cells(pyramid->field, label))
                               : add_node(pyramid, part);
        node_set_span(&pyramid->nodes.items[index], slot, span);
        whole = span_union(whole, span);
    }
    return whole;
}

static void build_pyramid(Field *field) {
    Pyramid pyramid = {.field = field};
    Patch cells = field_cells(field);
    Span span = add_node(&pyramid, (Patch){{0, (cells.rows.end + TILE_CELLS - 1) / TILE_CELLS},
                                           {0, (cells.columns.end + TILE_CELLS - 1) / TILE_CELLS}});
    field->nodes = array_finish(&pyramid.nodes);
    field->bounds = (Bounds){{span.low[0], span.low[1], span.low[2]}, {span.high[0], span.high[1], span.high[2]}};
}

static uint64_t digest_samples(const HeightSamples *samples) {
    size_t count = sample_count(samples);
    const float layout[] = {(float)samples->rows, (float)samples->columns, samples->spacing_x, samples->spacing_z};
    uint64_t digest = hash_bytes(SHAPE_HEIGHTFIELD, layout, sizeof layout);
    digest = hash_bytes(digest, samples->heights, count * sizeof *samples->heights);
    digest = hash_bytes(digest, samples->materials, samples->materials ? count : 0);
    return hash_bytes(digest, samples->holes, samples->holes ? count : 0);
}

Shape *shape_heightfield(const HeightSamples *samples, ShapeError *error) {
    if (!validate(samples, error)) return NULL;
    size_t count = sample_count(samples);
    Field *field = memory_allocate(1, sizeof *field);
    field->samples = *samples;
    field->samples.heights = copy_heights(samples->heights, count);
    field->samples.materials = copy_unless_zero(samples->materials, count);
    field->samples.holes = copy_holes(samples->holes, count);
    field->cells_per_x = 1.0 / samples->spacing_x;
    field->cells_per_z = 1.0 / samples->spacing_z;
    build_pyramid(field);

    Mesh *mesh = memory_allocate(1, sizeof *mesh);
    mesh->field = field;
    Shape *shape = mesh_wrap(mesh, SHAPE_HEIGHTFIELD, field->bounds);
    shape->outer_radius = vec_length(vec_sub(field->bounds.high, field->bounds.low)) / 2;
    shape->digest = digest_samples(&field->samples);
    return shape;
}

void field_destroy(Field *field) {
    if (!field) return;
    free((void *)field->samples.heights);
    free((void *)field->samples.materials);
    free((void *)field->samples.holes);
    free(field->nodes);
    free(field);
}

bool field_equal(const Field *a, const Field *b) {
    const HeightSamples *first = &a->samples, *second = &b->samples;
    size_t count = sample_count(first);
    return first->rows == second->rows && first->columns == second->columns && first->spacing_x == second->spacing_x &&
           first->spacing_z == second->spacing_z &&
           bytes_equal(first->heights, second->heights, count * sizeof(float)) &&
           bytes_equal(first->materials, second->materials, count) && bytes_equal(first->holes, second->holes, count);
}

uint8_t field_triangle_material(const Field *field, uint32_t triangle) {
    uint32_t cell = triangle / 2;
    return cell_material(&field->samples, (size_t)cell + cell / (field->samples.columns - 1));
}

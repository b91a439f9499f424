// A heightfield as a source of triangles.
#include "daemon/geometry/heightfield/field.h"

// A pyramid has fewer than 16 levels, and each leaves three children waiting.
enum { STACK_SIZE = 3 * 16 + NODE_WIDTH };

// Half of a cell.
typedef struct {
    uint32_t row, column, half;
} Half;

// Which of a triangle's sides have no neighbour. Side 1 is the diagonal, which always has.
static QuadInt open_sides(const HeightSamples *samples, Half at, const MaterialSet *hidden) {
    // Stepping back from 0 wraps round, to beyond the last cell.
    uint32_t row = at.row + 2 * at.half - 1, column = at.column + 2 * at.half - 1;
    bool beside = column >= samples->columns - 1, ahead = row >= samples->rows - 1;
    if (samples->holes || hidden) {
        beside = beside || cell_is_absent(samples, (size_t)at.row * samples->columns + column, hidden);
        ahead = ahead || cell_is_absent(samples, (size_t)row * samples->columns + at.column, hidden);
    }
    return (QuadInt){-beside, 0, -ahead, 0};
}

// The unit normals beyond each side, and in the last lane the triangle's own. A triangle's normal comes out the same
// whichever lane it is in, so the two that share an edge agree on its bend.
static Vec3Quad normals_around(const Field *field, Half at, QuadInt open) {
    const HeightSamples *samples = &field->samples;
    ptrdiff_t x = 1 - 2 * (ptrdiff_t)at.half, z = x * samples->columns;
    const float *h = &samples->heights[(size_t)(at.row + at.half) * samples->columns + at.column + at.half];
    float beside = h[z - (x & ~(ptrdiff_t)open[0])], ahead = h[x - (z & ~(ptrdiff_t)open[2])];
    Quad fall_x = (Quad){beside, h[z], h[0], h[0]} - (Quad){h[z], h[z + x], h[x], h[x]};
    Quad fall_z = (Quad){h[0], h[x], ahead, h[0]} - (Quad){h[z], h[z + x], h[x], h[z]};
    fall_x *= (float)x * (float)field->cells_per_x;
    fall_z *= (float)x * (float)field->cells_per_z;
    Quad scale = 1 / quad_sqrt(fall_x * fall_x + fall_z * fall_z + 1);
    return (Vec3Quad){fall_x * scale, scale, fall_z * scale};
}

// The cross product of two normals lies along their edge: forward if it is convex, and backward if it is concave.
static QuadInt find_bends(const Field *field, Half at, const MaterialSet *hidden) {
    QuadInt open = open_sides(&field->samples, at, hidden);
    Vec3Quad m = normals_around(field, at, open);
    Vec3 n = {m.x[3], m.y[3], m.z[3]};
    Vec3Quad cross = {n.y * m.z - n.z * m.y, n.z * m.x - n.x * m.z, n.x * m.y - n.y * m.x};
    Quad forward = (cross.x * (Quad){0, 1, -1, 0} + cross.z * (Quad){1, -1, 0, 0}) * (1 - 2 * (float)at.half);
    Quad sine = quad_sqrt(cross.x * cross.x + cross.y * cross.y + cross.z * cross.z);
    QuadInt bends = bends_from_angles(quad_dot(m, n), quad_select(forward < 0, -sine, sine));
    return (bends & ~open) | (BEND_OPEN & open);
}

static void load_triangle(const TriangleSource *source, Half at, Triangle *triangle) {
    const Field *field = source->surface;
    const HeightSamples *samples = &field->samples;
    Precise p[3];
    half_corners(samples, at.row, at.column, at.half, source->origin, p);
    QuadInt bends = source->without_bends ? (QuadInt){0} : find_bends(field, at, source->hidden);
    *triangle = (Triangle){{precise_round(p[0]), precise_round(p[1]), precise_round(p[2])},
                           triangle_plane(p[0], p[1], p[2]),
                           {(Bend)bends[0], (Bend)bends[1], (Bend)bends[2]},
                           cell_material(samples, (size_t)at.row * samples->columns + at.column),
                           cell_triangle(samples, at.row, at.column, at.half)};
}

// For four cells of a row: a bit for each first half that reaches between two heights, then one for each second half.
static uint32_t halves_between(const float *heights, uint32_t columns, float low, float high) {
    Quad first = quad_load(heights), beside = quad_load(heights + 1);
    Quad ahead = quad_load(heights + columns), last = quad_load(heights + columns + 1);
    Quad least = quad_min(beside, ahead), most = quad_max(beside, ahead);
    return quad_bits((quad_min(least, first) <= high) & (quad_max(most, first) >= low)) |
           quad_bits((quad_min(least, last) <= high) & (quad_max(most, last) >= low)) << 4;
}

static Patch cells_under(const TriangleSource *source, const Bounds *bounds, Patch within) {
    const Field *field = source->surface;
    double x = source->origin.x, z = source->origin.z, per_x = field->cells_per_x, per_z = field->cells_per_z;
    return (Patch){run_between((z + bounds->low.z) * per_z, (z + bounds->high.z) * per_z, within.rows),
                   run_between((x + bounds->low.x) * per_x, (x + bounds->high.x) * per_x, within.columns)};
}

// All its triangles are loaded before any is visited, so that the square roots of several overlap.
static void scan_small_patch(const TriangleSource *source, Patch cells, const Bounds *bounds, TriangleVisitor *visit,
                             void *context) {
    const HeightSamples *samples = &((const Field *)source->surface)->samples;
    float low = (float)(source->origin.y + bounds->low.y), high = (float)(source->origin.y + bounds->high.y);
    Triangle triangles[2 * TILE_CELLS * TILE_CELLS];
    uint32_t count = 0;
    for (uint32_t row = cells.rows.first; row < cells.rows.end; row++) {
        for (uint32_t column = cells.columns.first; column < cells.columns.end; column += 4) {
            size_t cell = (size_t)row * samples->columns + column;
            uint32_t left = cells.columns.end - column, wanted = left < 4 ? ((1U << left) - 1) * 0x11 : 0xff;
            uint32_t halves = wanted & halves_between(&samples->heights[cell], samples->columns, low, high);
            while (halves) {
                uint32_t bit = bits_take(&halves);
                if (cell_is_absent(samples, cell + bit % 4, source->hidden)) continue;
                load_triangle(source, (Half){row, column + bit % 4, bit / 4}, &triangles[count++]);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) visit(context, &triangles[i]);
}

static void scan_pyramid(const TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context) {
    const Field *field = source->surface;
    uint32_t stack[STACK_SIZE], waiting = 1;
    stack[0] = 0;
    while (waiting && bounds->low.x <= bounds->high.x) {
        uint32_t child = stack[--waiting];
        if (child & NODE_LEAF) {
            Patch cells = cells_under(source, bounds, tile_cells(field, child & ~NODE_LEAF));
            scan_small_patch(source, cells, bounds, visit, context);
            continue;
        }
        const Node *node = &field->nodes[child];
        NodeProbe probe = node_probe(bounds_at(*bounds, source->origin));
        for (uint32_t slots = quad_bits(node_overlaps(node, &probe)); slots;)
            stack[waiting++] = node->children[bits_take(&slots)];
    }
}

void field_search(const TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context) {
    Patch cells = cells_under(source, bounds, field_cells(source->surface));
    if (patch_is_small(cells))
        scan_small_patch(source, cells, bounds, visit, context);
    else
        scan_pyramid(source, bounds, visit, context);
}

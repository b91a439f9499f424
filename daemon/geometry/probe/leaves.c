#include "daemon/geometry/probe/leaves.h"

#include "daemon/geometry/heightfield/field.h"

// The work of finding a leaf and fetching it.
enum { LEAF_COST = 8 };

typedef struct {
    const Probe *probe;
    Bounds within;
    LeafVisitor *visit;
    void *context;
} Visit;

static inline void offer(const Visit *visit, LeafTriangle *triangle) {
    const Precise *corners = triangle->corners;
    --*visit->probe->work;
    triangle->bounds =
        triangle_bounds((Vec3[]){precise_round(corners[0]), precise_round(corners[1]), precise_round(corners[2])});
    if (bounds_overlap(triangle->bounds, visit->within)) visit->visit(visit->context, triangle);
}

static void visit_facets(const Mesh *mesh, uint32_t label, const Visit *visit) {
    const Facet *first = &mesh->facets[leaf_first(label)];
    for (const Facet *facet = first; facet < first + leaf_count(label); facet++) {
        if (facet->is_sliver || material_set_has(visit->probe->hidden, facet->material)) continue;
        LeafTriangle triangle = {.index = facet->triangle, .material = facet->material};
        for (int i = 0; i < 3; i++)
            triangle.corners[i] = precise_sub(precise_from(mesh->vertices[facet->corners[i]]), visit->probe->position);
        offer(visit, &triangle);
    }
}

static void visit_cell(const HeightSamples *samples, uint32_t row, uint32_t column, const Visit *visit) {
    size_t cell = (size_t)row * samples->columns + column;
    if (cell_is_absent(samples, cell, visit->probe->hidden)) return;
    for (uint32_t half = 0; half < 2; half++) {
        LeafTriangle triangle;
        triangle.index = cell_triangle(samples, row, column, half);
        triangle.material = cell_material(samples, cell);
        half_corners(samples, row, column, half, visit->probe->position, triangle.corners);
        offer(visit, &triangle);
    }
}

static void visit_tile(const Field *field, uint32_t label, const Visit *visit) {
    Position low = position_add(visit->probe->position, visit->within.low);
    Position high = position_add(visit->probe->position, visit->within.high);
    Patch tile = tile_cells(field, label);
    Run rows = run_between(low.z * field->cells_per_z, high.z * field->cells_per_z, tile.rows);
    Run columns = run_between(low.x * field->cells_per_x, high.x * field->cells_per_x, tile.columns);
    for (uint32_t row = rows.first; row < rows.end; row++)
        for (uint32_t column = columns.first; column < columns.end; column++)
            visit_cell(&field->samples, row, column, visit);
}

Forest leaves_tree(const Mesh *mesh) {
    return (Forest){{mesh->field ? mesh->field->nodes : mesh->nodes}, 1, .keeps_order = true};
}

void leaves_visit(const Mesh *mesh, uint32_t label, const Probe *probe, Bounds within, LeafVisitor *visit,
                  void *context) {
    *probe->work -= LEAF_COST;
    if (mesh->field)
        visit_tile(mesh->field, label, &(Visit){probe, within, visit, context});
    else
        visit_facets(mesh, label, &(Visit){probe, within, visit, context});
}

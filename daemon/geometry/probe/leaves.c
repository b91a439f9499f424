#include "daemon/geometry/probe/leaves.h"

#include "daemon/geometry/heightfield/field.h"
#include "daemon/geometry/tree/walk.h"

// The work of finding a leaf and fetching it, and of bounding four cells.
enum { LEAF_COST = 8, CELLS_COST = 1 };

typedef struct {
    const Mesh *mesh;
    const Probe *probe;
    const LeafRange *range;
    Bounds within; // all that was in range when the leaf in hand was reached
    LeafVisitor *visit;
    void *context;
} Visit;

static void walk(Visit *visit, const Node *const *trees, uint32_t count, ForestVisitor *visit_leaf) {
    const LeafRange *range = visit->range;
    Position start = visit->probe->position;
    Forest forest = {trees, count, .keeps_order = true};
    if (vec_is_zero(range->direction))
        forest_near(&forest, bounds_at(range->around, start), range->reach, visit_leaf, visit);
    else
        forest_sweep(&forest, &(Ray){start, range->direction, range->reach}, range->around, visit_leaf, visit);
}

static void enter_leaf(Visit *visit) {
    Bounds around = visit->range->around;
    float reach = visit->range->reach * (1 + 0x1p-20F);
    *visit->probe->work -= LEAF_COST;
    if (vec_is_zero(visit->range->direction)) {
        visit->within = bounds_grow(around, reach);
    } else {
        Vec3 way = vec_scale(visit->range->direction, reach);
        visit->within = bounds_union(around, (Bounds){vec_add(around.low, way), vec_add(around.high, way)});
    }
}

static float reach_left(const Visit *visit) {
    return *visit->probe->work < 0 ? -1 : visit->range->reach;
}

static inline void offer(const Visit *visit, LeafTriangle *triangle) {
    const Precise *corners = triangle->corners;
    --*visit->probe->work;
    triangle->bounds =
        triangle_bounds((Vec3[]){precise_round(corners[0]), precise_round(corners[1]), precise_round(corners[2])});
    if (bounds_overlap(triangle->bounds, visit->within)) visit->visit(visit->context, triangle);
}

static float visit_facets(void *context, uint32_t label, float reach) {
    (void)reach;
    Visit *visit = context;
    const Mesh *mesh = visit->mesh;
    enter_leaf(visit);
    const Facet *first = &mesh->facets[leaf_first(label)];
    for (const Facet *facet = first; facet < first + leaf_count(label); facet++) {
        if (facet->is_sliver || material_set_has(visit->probe->hidden, facet->material)) continue;
        LeafTriangle triangle = {.index = facet->triangle, .material = facet->material};
        for (int i = 0; i < 3; i++)
            triangle.corners[i] = precise_sub(precise_from(mesh->vertices[facet->corners[i]]), visit->probe->position);
        offer(visit, &triangle);
    }
    return reach_left(visit);
}

// A cell is labelled with the number of its first sample.
static float visit_cell(void *context, uint32_t cell, float reach) {
    const Visit *visit = context;
    const HeightSamples *samples = &visit->mesh->field->samples;
    if (cell_is_absent(samples, cell, visit->probe->hidden)) return reach;
    uint32_t row = cell / samples->columns, column = cell % samples->columns;
    for (uint32_t half = 0; half < 2; half++) {
        LeafTriangle triangle;
        triangle.index = cell_triangle(samples, row, column, half);
        triangle.material = cell_material(samples, cell);
        half_corners(samples, row, column, half, visit->probe->position, triangle.corners);
        offer(visit, &triangle);
    }
    return reach_left(visit);
}

// Makes a node of up to four cells of a row.
static void bound_cells(const HeightSamples *samples, uint32_t row, Run columns, Node *node) {
    const float below = 1 - 0x1p-22F, above = 1 + 0x1p-22F;
    const QuadInt slots = {0, 1, 2, 3};
    uint32_t first = row * samples->columns + columns.first;
    Quad column = __builtin_convertvector(slots + (int32_t)columns.first, Quad);
    node->planes[0] = column * samples->spacing_x * below;
    node->planes[3] = (column + 1) * samples->spacing_x * above;
    cells_heights(samples, first, &node->planes[1], &node->planes[4]);
    node->planes[2] = quad_all((float)row * samples->spacing_z * below);
    node->planes[5] = quad_all((float)(row + 1) * samples->spacing_z * above);
    QuadInt children = (slots + (int32_t)(NODE_LEAF | first)) | (slots >= (int32_t)run_length(columns));
    memcpy(node->children, &children, sizeof children);
}

// The cells go nearest first too, so that a hit spares most of them.
static float visit_tile(void *context, uint32_t label, float reach) {
    (void)reach;
    Visit *visit = context;
    const Field *field = visit->mesh->field;
    enter_leaf(visit);
    Position low = position_add(visit->probe->position, visit->within.low);
    Position high = position_add(visit->probe->position, visit->within.high);
    Patch tile = tile_cells(field, label);
    Run rows = run_between(low.z * field->cells_per_z, high.z * field->cells_per_z, tile.rows);
    Run columns = run_between(low.x * field->cells_per_x, high.x * field->cells_per_x, tile.columns);
    Node nodes[TILE_CELLS * TILE_CELLS / NODE_WIDTH];
    const Node *trees[COUNT_OF(nodes)];
    _Static_assert(COUNT_OF(nodes) <= FOREST_TREES, "one walk takes a whole tile");
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        for (uint32_t column = columns.first; column < columns.end; column += NODE_WIDTH, count++) {
            bound_cells(&field->samples, row, (Run){column, columns.end}, &nodes[count]);
            trees[count] = &nodes[count];
        }
    }
    *visit->probe->work -= (int64_t)count * CELLS_COST;
    walk(visit, trees, count, visit_cell);
    return reach_left(visit);
}

void leaves_visit(const Mesh *mesh, const Probe *probe, const LeafRange *range, LeafVisitor *visit, void *context) {
    const Node *tree = mesh->field ? mesh->field->nodes : mesh->nodes;
    walk(&(Visit){mesh, probe, range, .visit = visit, .context = context}, &tree, 1,
         mesh->field ? visit_tile : visit_facets);
}

#include "daemon/geometry/fabric/elements.h"

#include "daemon/base/memory.h"

// Of a triangle's area to the sum of the squares of its sides. A thinner one has no normal to bend by, and counts as
// having this much, so that no particle is without mass. A regular one has 0.144.
#define LEAST_TRIANGLE_FULLNESS 1e-4

static Precise offset_of(const Fabric *fabric, uint32_t from, uint32_t to) {
    return offset_between(fabric->positions[from], fabric->positions[to]);
}

static double squared_between(const Fabric *fabric, uint32_t a, uint32_t b) {
    Precise offset = offset_of(fabric, a, b);
    return precise_dot(offset, offset);
}

static float distance_between(const Fabric *fabric, uint32_t a, uint32_t b) {
    return (float)sqrt(squared_between(fabric, a, b));
}

void elements_of_rope(Fabric *fabric, double *parts) {
    fabric->edge_count = fabric->particle_count - 1;
    fabric->bend_count = fabric->particle_count - 2;
    fabric->edges = memory_allocate(fabric->edge_count, sizeof *fabric->edges);
    fabric->bends = memory_allocate(fabric->bend_count, sizeof *fabric->bends);
    for (uint32_t i = 0; i < fabric->edge_count; i++) {
        float length = distance_between(fabric, i, i + 1);
        fabric->edges[i] = (FabricEdge){{i, i + 1}, length, 1 / length};
        parts[i] += length / 2;
        parts[i + 1] += length / 2;
    }
    for (uint32_t i = 0; i < fabric->bend_count; i++) {
        Precise in = precise_normalize(offset_of(fabric, i, i + 1));
        Precise out = precise_normalize(offset_of(fabric, i + 1, i + 2));
        fabric->bends[i] = (FabricBend){.tips = {i, i + 2},
                                        .hinge = {i + 1, i + 1},
                                        .span = distance_between(fabric, i, i + 2),
                                        .cosine = (float)precise_dot(in, out),
                                        .sine = (float)precise_length(precise_cross(in, out)),
                                        .weight = (float)(1 / parts[i + 1])};
    }
}

// Makes one edge of each run of equal `sides`. Each element has `per_element` sides, and lends each its weight.
//
// Springs of stiffness k and length L that point every way, with a sum of k L² of C for each unit of area or volume,
// have a modulus of C / 3 in a plane and C / 6 in space. So an element lends 3 A or 6 V over the sum of its L².
static void merge_sides(Fabric *fabric, Tuples sides, const uint32_t *order, const double *weights,
                        uint32_t per_element) {
    Array(FabricEdge) edges = {0};
    for (uint32_t place = 0, end; place < sides.count; place = end) {
        end = tuples_run_end(sides, order, place);
        double weight = 0;
        for (uint32_t i = place; i < end; i++) weight += weights[order[i] / per_element];
        const uint32_t *ends = tuple_at(sides, order[place]);
        array_push(&edges, (FabricEdge){{ends[0], ends[1]}, distance_between(fabric, ends[0], ends[1]), (float)weight});
    }
    fabric->edge_count = edges.count;
    fabric->edges = array_finish(&edges);
}

void elements_of_solid(Fabric *fabric, double *parts) {
    uint32_t(*ends)[2] = memory_allocate(6 * (size_t)fabric->cell_count, sizeof *ends), count = 0;
    double *weights = memory_allocate(fabric->cell_count, sizeof *weights);
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        const FabricCell *cell = &fabric->cells[i];
        double squares = 0;
        for (uint32_t k = 0; k < 4; k++) {
            parts[cell->particles[k]] += cell->volume / 4;
            for (uint32_t j = 0; j < k; j++, count++) {
                ends[count][0] = cell->particles[j];
                ends[count][1] = cell->particles[k];
                tuple_sort(ends[count], 2);
                squares += squared_between(fabric, ends[count][0], ends[count][1]);
            }
        }
        weights[i] = 6 * cell->volume / squares;
    }
    Tuples sides = {(uint32_t *)ends, count, 2, 2, fabric->particle_count};
    uint32_t *order = tuples_order(sides);
    merge_sides(fabric, sides, order, weights, 6);
    free(order);
    free(weights);
    free(ends);
}

// Gives each corner the part of a triangle that is nearest to it, so that the particles of a grid weigh the same. An
// obtuse corner takes half. Returns the weight that it lends its sides.
static double share_triangle(const Fabric *fabric, const uint32_t corners[3], double *parts) {
    double facing[3], squares = 0; // the square of the side that faces each corner
    for (uint32_t k = 0; k < 3; k++) {
        facing[k] = squared_between(fabric, corners[(k + 1) % 3], corners[(k + 2) % 3]);
        squares += facing[k];
    }
    const Vec3 *at = fabric->positions;
    double area = precise_length(area_between(at[corners[0]], at[corners[1]], at[corners[2]]));
    if (area < LEAST_TRIANGLE_FULLNESS * squares) area = LEAST_TRIANGLE_FULLNESS * squares;

    // The circumcentre's barycentric weights, which are those of the triangles between it and each side.
    double centre[3], sum = 0;
    uint32_t obtuse = NONE;
    for (uint32_t k = 0; k < 3; k++) {
        centre[k] = facing[k] * (squares - 2 * facing[k]);
        sum += centre[k];
        if (centre[k] <= 0) obtuse = k;
    }
    for (uint32_t k = 0; k < 3; k++)
        parts[corners[k]] += area * (obtuse == NONE ? (1 - centre[k] / sum) / 2 : obtuse == k ? 0.5 : 0.25);
    return 3 * area / squares;
}

static bool wing_has_normal(const Fabric *fabric, const uint32_t hinge[2], uint32_t tip, double area) {
    double squares = squared_between(fabric, hinge[0], hinge[1]) + squared_between(fabric, hinge[0], tip) +
                     squared_between(fabric, hinge[1], tip);
    return area >= LEAST_TRIANGLE_FULLNESS * squares;
}

// In a grid, folds along the threads see the curvature only at the particles without diagonals, which can sink past the
// others. With weights of T on threads and D on diagonals, a square then has a rigidity of T - T² / 2 (T + D), and is
// alike in all directions if T = D. So both should be 4/3, where they would be 1 and 2.
static double grid_correction(const Fabric *fabric, const uint32_t hinge[2]) {
    if (!is_grid_sheet(fabric)) return 1;
    return is_grid_diagonal(fabric, hinge) ? 2.0 / 3 : 4.0 / 3;
}

// A fold by t spread over the width w = (A0 + A1) / e has a curvature of t / w, and an energy of B t² e / 2w.
static bool measure_bend(const Fabric *fabric, FabricBend *bend) {
    const Vec3 *at = fabric->positions;
    Precise first = area_between(at[bend->hinge[0]], at[bend->hinge[1]], at[bend->tips[0]]);
    Precise second = area_between(at[bend->hinge[1]], at[bend->hinge[0]], at[bend->tips[1]]);
    double areas[2] = {precise_length(first), precise_length(second)};
    if (bend->tips[0] == bend->tips[1] || !wing_has_normal(fabric, bend->hinge, bend->tips[0], areas[0]) ||
        !wing_has_normal(fabric, bend->hinge, bend->tips[1], areas[1]))
        return false;
    Precise hinge = offset_of(fabric, bend->hinge[0], bend->hinge[1]);
    bend->span = distance_between(fabric, bend->tips[0], bend->tips[1]);
    bend->cosine = (float)(precise_dot(first, second) / (areas[0] * areas[1]));
    bend->sine = (float)(precise_dot(precise_cross(first, second), precise_normalize(hinge)) / (areas[0] * areas[1]));
    bend->weight = (float)(grid_correction(fabric, bend->hinge) * precise_dot(hinge, hinge) / (areas[0] + areas[1]));
    return true;
}

// Where more than two triangles meet at an edge, each is hinged to the next.
static void find_bends(Fabric *fabric, Tuples sides, const uint32_t *order) {
    const uint32_t *corners = fabric->corners;
    Array(FabricBend) bends = {0};
    fabric->closed = true;
    for (uint32_t place = 0, end; place < sides.count; place = end) {
        end = tuples_run_end(sides, order, place);
        uint32_t rising = 0;
        for (uint32_t i = place; i < end; i++) rising += side_rises(corners, order[i]);
        if (2 * rising != end - place) fabric->closed = false;
        for (uint32_t i = place + 1; i < end; i++) {
            uint32_t side = order[i - 1], next = corner_after(side);
            FabricBend bend = {.tips = {corners[corner_after(next)], corners[corner_after(corner_after(order[i]))]},
                               .hinge = {corners[side], corners[next]}};
            if (measure_bend(fabric, &bend)) array_push(&bends, bend);
        }
    }
    fabric->bend_count = bends.count;
    fabric->bends = array_finish(&bends);
}

void elements_of_sheet(Fabric *fabric, double *parts) {
    double *weights = memory_allocate(fabric->triangle_count, sizeof *weights);
    for (uint32_t i = 0; i < fabric->triangle_count; i++)
        weights[i] = share_triangle(fabric, fabric->triangles[i].particles, parts);
    uint32_t *ends = triangles_sides(fabric->corners, fabric->triangle_count);
    Tuples sides = {ends, 3 * fabric->triangle_count, 2, 2, fabric->particle_count};
    uint32_t *order = tuples_order(sides);
    merge_sides(fabric, sides, order, weights, 3);
    find_bends(fabric, sides, order);
    free(order);
    free(ends);
    free(weights);
}

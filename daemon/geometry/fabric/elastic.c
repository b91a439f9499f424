#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/pattern.h"
#include "daemon/geometry/fabric/tuples.h"

typedef struct {
    double shear, bulk;
} Stiffness;

static void find_gradients(const Fabric *fabric, const FabricCell *cell, Precise gradients[4]) {
    Precise edges[3];
    for (int k = 0; k < 3; k++)
        edges[k] = offset_between(fabric->positions[cell->particles[0]], fabric->positions[cell->particles[k + 1]]);
    double scale = 1 / precise_dot(edges[0], precise_cross(edges[1], edges[2]));
    gradients[0] = (Precise){0, 0, 0};
    for (int k = 0; k < 3; k++) {
        gradients[k + 1] = precise_scale(precise_cross(edges[(k + 1) % 3], edges[(k + 2) % 3]), scale);
        gradients[0] = precise_sub(gradients[0], gradients[k + 1]);
    }
}

// However a cell is turned, its stiffness is at most V (2 μ |G| + λ tr G), where G has the dot products of its
// gradients. The greatest eigenvalue |G| is at most the fourth root of tr G⁴.
static Stiffness bound_stiffness(const Precise gradients[4], double volume) {
    double products[4][4], trace = 0, fourth = 0;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) products[i][j] = precise_dot(gradients[i], gradients[j]);
        trace += products[i][i];
    }
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            double squared = 0;
            for (int k = 0; k < 4; k++) squared += products[i][k] * products[k][j];
            fourth += squared * squared;
        }
    }
    return (Stiffness){2 * volume * sqrt(sqrt(fourth)), volume * trace};
}

static void place_cell(CellGroup *group, uint32_t lane, const FabricCell *cell, const Precise gradients[4]) {
    for (int k = 0; k < 4; k++) group->particles[k][lane] = cell->particles[k];
    for (int k = 0; k < 3; k++) {
        group->gradients[k][0][lane] = (float)gradients[k + 1].x;
        group->gradients[k][1][lane] = (float)gradients[k + 1].y;
        group->gradients[k][2][lane] = (float)gradients[k + 1].z;
    }
    group->volumes[lane] = cell->volume;
}

void elastic_build(Fabric *fabric) {
    Elastic *elastic = &fabric->elastic;
    elastic->group_count = (fabric->cell_count + GROUP_CELLS - 1) / GROUP_CELLS;
    elastic->groups = memory_allocate(elastic->group_count, sizeof *elastic->groups);
    Stiffness *sums = memory_allocate(fabric->particle_count, sizeof *sums);
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        const FabricCell *cell = &fabric->cells[i];
        Precise gradients[4];
        find_gradients(fabric, cell, gradients);
        place_cell(&elastic->groups[i / GROUP_CELLS], i % GROUP_CELLS, cell, gradients);
        Stiffness stiffness = bound_stiffness(gradients, cell->volume);
        for (int k = 0; k < 4; k++) {
            sums[cell->particles[k]].shear += stiffness.shear;
            sums[cell->particles[k]].bulk += stiffness.bulk;
        }
    }
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        double volume = (double)fabric->shares[i] * fabric->measure;
        elastic->shear_bound = float_max(elastic->shear_bound, (float)(sums[i].shear / volume));
        elastic->bulk_bound = float_max(elastic->bulk_bound, (float)(sums[i].bulk / volume));
    }
    free(sums);

    Holders corners = tuples_holders((Tuples){fabric->corners, 4 * fabric->cell_count, 1, 1, fabric->particle_count});
    elastic->corner_starts = corners.starts;
    elastic->corners = corners.items;
}

void elastic_free(Elastic *elastic) {
    free(elastic->groups);
    free(elastic->corner_starts);
    free(elastic->corners);
}

uint64_t elastic_bytes(uint64_t particles, uint64_t cells) {
    if (cells == 0) return 0;
    return particles * sizeof(uint32_t) + cells * (sizeof(CellGroup) / GROUP_CELLS + sizeof(uint32_t[4]));
}

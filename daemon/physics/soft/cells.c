// Reading cells, with the kernels' own arithmetic in one lane.
#include "daemon/physics/api/cells.h"

#include "daemon/physics/kernels/soft_cell.h"
#include "daemon/physics/soft/fem.h"

static FemLaw law_in(const World *world, const Soft *soft) {
    return fem_law(soft, 1 / (world->settings.tick_rate * (float)world->settings.soft_substeps));
}

// Of the stress in the cell's own turned axes.
static float von_mises(const WideMatrix *deformation, const FemLaw *law) {
    WideQuat rotation = cell_find_rotation(deformation);
    WideMatrix stress;
    for (int step = 0; step < 3; step++) stress = cell_stress(deformation, &rotation, law->lambda / (2 * law->mu));
    WideQuat back = wquat_inverse(rotation);
    WideVec x = wquat_rotate(back, stress.x), y = wquat_rotate(back, stress.y), z = wquat_rotate(back, stress.z);
    Vec3 normal = {x.x - y.y, y.y - z.z, z.z - x.x}, twice_shear = {x.y + y.x, y.z + z.y, z.x + x.z};
    return 2 * law->mu * sqrtf(vec_length_squared(normal) / 2 + 3 * vec_length_squared(twice_shear) / 4);
}

static float greatest_strain(const Soft *soft, const FabricCell *cell) {
    const Particle *now = soft->particles.items;
    const Vec3 *rest = soft->fabric->positions;
    float greatest = 0;
    for (int i = 1; i < 4; i++) {
        for (int j = 0; j < i; j++) {
            uint32_t a = cell->particles[i], b = cell->particles[j];
            float share = vec_length(vec_sub(now[a].position, now[b].position)) / vec_length(vec_sub(rest[a], rest[b]));
            greatest = float_max(greatest, fabsf(share - 1));
        }
    }
    return greatest;
}

CellsReading soft_read_cells(const World *world, BodyId id, CellReading *cells) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    const Fabric *fabric = soft->fabric;
    bool is_fem = soft->material.solver == SOFT_FEM;
    FemLaw law = is_fem ? law_in(world, soft) : (FemLaw){0};
    CellsReading all = {0};
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        WideMatrix deformation = soft_deformation(soft, i);
        CellReading cell = {wmat_determinant(&deformation),
                            is_fem ? von_mises(&deformation, &law) : greatest_strain(soft, &fabric->cells[i])};
        if (cells) cells[i] = cell;
        all.inverted += cell.volume <= 0;
        all.greatest_load = float_max(all.greatest_load, cell.load);
    }
    return all;
}

float soft_read_strain_around(const World *world, BodyId id, const FabricEdge *edge) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    const Elastic *elastic = &soft->fabric->elastic;
    FemLaw law = law_in(world, soft);
    uint32_t from = edge->particles[0], to = edge->particles[1];
    float greatest = 0;
    for (uint32_t i = elastic->corner_starts[from]; i < elastic->corner_starts[from + 1]; i++) {
        uint32_t cell = elastic->corners[i] / 4;
        const uint32_t *corners = soft->fabric->cells[cell].particles;
        if (corners[0] != to && corners[1] != to && corners[2] != to && corners[3] != to) continue;
        WideMatrix deformation = soft_deformation(soft, cell);
        if (wmat_determinant(&deformation) <= 0) return INFINITY;
        greatest = float_max(greatest, von_mises(&deformation, &law));
    }
    return greatest / law.borne.young;
}

Quat soft_mean_rotation(const Soft *soft) {
    const Fabric *fabric = soft->fabric;
    WideMatrix mean = {0};
    for (uint32_t i = 0; i < fabric->cell_count; i++) {
        WideMatrix f = soft_deformation(soft, i);
        float share = fabric->cells[i].volume / fabric->measure;
        mean = (WideMatrix){wvec_add_scaled(mean.x, f.x, share), wvec_add_scaled(mean.y, f.y, share),
                            wvec_add_scaled(mean.z, f.z, share)};
    }
    WideQuat rotation = cell_find_rotation(&mean);
    return (Quat){rotation.v.x, rotation.v.y, rotation.v.z, rotation.w};
}

SoftElasticity soft_elasticity(const World *world, BodyId id) {
    return law_in(world, soft_of(world, slot_of_id(id))).borne;
}

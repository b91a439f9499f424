// A cell writes only what is its own, so cells need no colours. Each span is of groups of them.
#include "daemon/physics/kernels/soft_cell.h"
#include "daemon/physics/kernels/soft_rows.h"
#include "daemon/physics/soft/fem.h"

LANE_FUNCTION void keep_rotation(CellRotations *rotations, uint32_t lane, WideQuat rotation) {
    Wide parts[4] = {rotation.v.x, rotation.v.y, rotation.v.z, rotation.w};
    UNROLLED
    for (int i = 0; i < 4; i++) memcpy(&rotations->parts[i][lane], &parts[i], sizeof(Wide));
}

LANE_FUNCTION WideQuat kept_rotation(const CellRotations *rotations, uint32_t lane) {
    Wide parts[4];
    UNROLLED
    for (int i = 0; i < 4; i++) parts[i] = cell_field(rotations->parts[i], lane);
    return wquat_from(parts);
}

void WITH_LANES(soft_orient_cells)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const CellGroup *groups = seat->soft->fabric->elastic.groups;
    CellRotations *rotations = fem_of(run, seat)->rotations;
    for (uint32_t i = span.begin; i < span.end; i++) {
        rotations[i].inverted = 0;
        for (uint32_t lane = 0; lane < GROUP_CELLS; lane += LANES) {
            WideMatrix deformation = cell_deformation(&groups[i], lane, seat->soft->particles.items, sizeof(Particle));
            keep_rotation(&rotations[i], lane, cell_find_rotation(&deformation));
            Mask is_cell = wide_positive(cell_field(groups[i].volumes, lane));
            Mask inverted = mask_without(is_cell, wide_positive(wmat_determinant(&deformation)));
            rotations[i].inverted += (uint32_t)__builtin_popcount(mask_bits(inverted));
        }
    }
}

// `first` is the first of the two corners in the first lane's cell.
LANE_FUNCTION void write_corners(Quad *first, WideVec a, WideVec b) {
    float *rows[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (float *)(first + 4 * lane);
    wide_store_rows(rows, (Wide[ROW_FLOATS]){a.x, a.y, a.z, wide(0), b.x, b.y, b.z, wide(0)});
}

LANE_FUNCTION WideMatrix stress_in(const FemBody *body, CellRotations *rotations, uint32_t lane, const WideMatrix *f,
                                   Wide bulk) {
    if (body->tangled) {
        const Mat3 *r = &body->rotation;
        return (WideMatrix){wvec_sub(f->x, wvec(r->x)), wvec_sub(f->y, wvec(r->y)), wvec_sub(f->z, wvec(r->z))};
    }
    WideQuat rotation = kept_rotation(rotations, lane);
    WideMatrix stress = cell_stress(f, &rotation, bulk);
    keep_rotation(rotations, lane, rotation);
    return stress;
}

void WITH_LANES(soft_strain_cells)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const CellGroup *groups = seat->soft->fabric->elastic.groups;
    const FemBody *body = fem_of(run, seat);
    Wide bulk = wide(body->law.lambda / (2 * body->law.mu));
    for (uint32_t i = span.begin; i < span.end; i++) {
        for (uint32_t lane = 0; lane < GROUP_CELLS; lane += LANES) {
            WideMatrix deformation = cell_deformation(&groups[i], lane, body->probes, sizeof(Quad));
            WideMatrix stress = stress_in(body, &body->rotations[i], lane, &deformation, bulk);
            Wide volume = cell_field(groups[i].volumes, lane);
            WideVec pulls[3];
            UNROLLED
            for (int k = 0; k < 3; k++)
                pulls[k] = wvec_scale(wmat_apply(&stress, cell_gradient(&groups[i], lane, k)), volume);
            Quad *corners = &body->pulls[4 * ((size_t)i * GROUP_CELLS + lane)];
            write_corners(corners, wvec_sub(wvec_sub(wvec_sub(wvec_zero(), pulls[0]), pulls[1]), pulls[2]), pulls[0]);
            write_corners(corners + 2, pulls[1], pulls[2]);
        }
    }
}

// Particles, one in each lane.
#pragma once

#include "daemon/base/lanes/vectors.h"
#include "daemon/physics/soft/kernels.h"

typedef struct {
    WideVec position;
    Wide inverse_mass;
    WideVec velocity;
    Wide mass;
} WideParticle;

_Static_assert(sizeof(Particle) == ROW_FLOATS * sizeof(float), "a particle is a row");

SoftKernel WITH_LANES(soft_orient_cells), WITH_LANES(soft_strain_cells);
SoftKernel WITH_LANES(soft_meet_air), WITH_LANES(soft_accelerate), WITH_LANES(soft_move);
SiftKernel WITH_LANES(soft_sift);
SoftKernel WITH_LANES(soft_recall), WITH_LANES(soft_stretch), WITH_LANES(soft_fold), WITH_LANES(soft_kink),
    WITH_LANES(soft_swell), WITH_LANES(soft_tether);

LANE_FUNCTION Wide wide_load(const float from[LANES]) {
    Wide all;
    memcpy(&all, from, sizeof all);
    return all;
}

// The first spare particle, for an idle lane.
static inline uint32_t spare_particle(const Soft *soft) {
    return soft->fabric->particle_count;
}

LANE_FUNCTION WideParticle particles_of(const Wide columns[ROW_FLOATS]) {
    return (WideParticle){wvec_from(columns), columns[3], wvec_from(columns + 4), columns[7]};
}

LANE_FUNCTION void particles_to(const WideParticle *p, Wide columns[ROW_FLOATS]) {
    columns[0] = p->position.x, columns[1] = p->position.y, columns[2] = p->position.z, columns[3] = p->inverse_mass;
    columns[4] = p->velocity.x, columns[5] = p->velocity.y, columns[6] = p->velocity.z, columns[7] = p->mass;
}

LANE_FUNCTION WideParticle particles_read(const Soft *soft, uint32_t first) {
    Wide columns[ROW_FLOATS];
    wide_read(&soft->particles.items[first], columns);
    return particles_of(columns);
}

LANE_FUNCTION void particles_write(const Soft *soft, uint32_t first, const WideParticle *particles) {
    Wide columns[ROW_FLOATS];
    particles_to(particles, columns);
    wide_write(&soft->particles.items[first], columns);
}

LANE_FUNCTION WideParticle particles_gather(const Soft *soft, const uint32_t index[LANES]) {
    Wide columns[ROW_FLOATS];
    wide_gather(soft->particles.items, sizeof(Particle), index, columns);
    return particles_of(columns);
}

// The spare particle is never written, since many threads read it.
LANE_FUNCTION void particles_scatter(const Soft *soft, const uint32_t index[LANES], const WideParticle *particles) {
    Wide columns[ROW_FLOATS];
    particles_to(particles, columns);
    float *rows[LANES], discarded[ROW_FLOATS];
    Particle *items = soft->particles.items;
    uint32_t spare = spare_particle(soft);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = index[lane] == spare ? discarded : &items[index[lane]].position.x;
    wide_store_rows(rows, columns);
}

SHARED_LANE_FUNCTION void pins_bear(const Soft *soft, const uint32_t index[LANES], uint32_t bits, WideVec impulse) {
    float parts[3][LANES];
    memcpy(parts, &impulse, sizeof parts);
    for (int lane = 0; lane < LANES; lane++)
        if (bits >> lane & 1) particle_push(soft, index[lane], (Vec3){parts[0][lane], parts[1][lane], parts[2][lane]});
}

// As particle_push, for particles that have been gathered and are now put back. The impulse is finite in every lane.
LANE_FUNCTION void particles_push(const Soft *soft, const uint32_t index[LANES], WideParticle particles,
                                  WideVec impulse) {
    particles.velocity = wvec_add_scaled(particles.velocity, impulse, particles.inverse_mass);
    particles_scatter(soft, index, &particles);
    Mask pinned = mask_without(wide_positive(particles.mass), wide_positive(particles.inverse_mass));
    if (mask_any(pinned)) pins_bear(soft, index, mask_bits(pinned), impulse);
}

// From where one will be when the substep ends to where the other will.
LANE_FUNCTION WideVec particles_span(const WideParticle *from, const WideParticle *to, Wide substep) {
    return wvec_add_scaled(wvec_sub(to->position, from->position), wvec_sub(to->velocity, from->velocity), substep);
}

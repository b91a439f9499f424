// Edges, which keep their lengths.
#include "daemon/physics/kernels/soft_rows.h"

void WITH_LANES(soft_stretch)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    for (uint32_t first = span.begin; first < span.end; first += LANES) {
        uint32_t index[2][LANES];
        float numbers[2][LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            FabricEdge idle = {{spare_particle(soft), spare_particle(soft)}, 0, 0};
            const FabricEdge *edge = first + lane < span.end ? &soft->fabric->edges[first + lane] : &idle;
            index[0][lane] = edge->particles[0], index[1][lane] = edge->particles[1];
            numbers[0][lane] = edge->length, numbers[1][lane] = edge->weight;
        }
        WideParticle a = particles_gather(soft, index[0]), b = particles_gather(soft, index[1]);
        WideVec along = particles_span(&a, &b, wide(run->substep));
        Wide length = wvec_length(along), stiffness = wide_load(numbers[1]) * (soft->material.stretch * run->substep);
        Wide pull = (length - wide_load(numbers[0])) * stiffness *
                    wide_reciprocal(length * (1.0F + stiffness * run->substep * (a.inverse_mass + b.inverse_mass)));
        particles_push(soft, index[0], a, wvec_scale(along, pull));
        particles_push(soft, index[1], b, wvec_scale(along, -pull));
    }
}

// The elements that XPBD solves one by one: folds, kinks, cells and tethers. One whose measure is off by c where its
// particles are heading, with gradients G, gives them the impulses -G k t c / (1 + k t h G·w G) in a time t.
#include "daemon/physics/kernels/soft_rows.h"

// As many elements as there are lanes, each of which begins with four particles.
typedef struct {
    uint32_t index[4][LANES];
    float numbers[4][LANES]; // that follow those
    WideParticle particles[4];
} Quartets;

LANE_FUNCTION void quartets_gather(Quartets *quartets, const Soft *soft, const void *elements, size_t size,
                                   SoftSpan span) {
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t spare = spare_particle(soft), idle[8] = {spare, spare, spare, spare};
        const uint32_t *words = span.begin + lane < span.end
                                    ? (const uint32_t *)((const char *)elements + (span.begin + lane) * size)
                                    : idle;
        UNROLLED
        for (size_t k = 0; k < 4; k++) {
            quartets->index[k][lane] = words[k];
            if ((4 + k) * sizeof(float) < size) memcpy(&quartets->numbers[k][lane], &words[4 + k], sizeof(float));
        }
    }
    for (int k = 0; k < 4; k++) quartets->particles[k] = particles_gather(soft, quartets->index[k]);
}

// G·w G
LANE_FUNCTION Wide quartets_response(const Quartets *quartets, const WideVec gradients[4]) {
    Wide response = wide(0);
    UNROLLED
    for (int k = 0; k < 4; k++) response += quartets->particles[k].inverse_mass * wvec_dot(gradients[k], gradients[k]);
    return response;
}

LANE_FUNCTION void quartets_push(const Quartets *quartets, const Soft *soft, const WideVec gradients[4],
                                 Wide strength) {
    for (int k = 0; k < 4; k++)
        particles_push(soft, quartets->index[k], quartets->particles[k], wvec_scale(gradients[k], strength));
}

enum { BEND_COSINE = 1, BEND_SINE, BEND_WEIGHT };

_Static_assert(offsetof(FabricBend, cosine) == 20 && offsetof(FabricBend, weight) == 28, "as its numbers are named");

// From the angle at rest to the one with this cosine and sine, which may share any factor.
LANE_FUNCTION Wide bend_error(const Quartets *bends, Wide cosine, Wide sine) {
    Wide rest_cosine = wide_load(bends->numbers[BEND_COSINE]), rest_sine = wide_load(bends->numbers[BEND_SINE]);
    return wide_atan2(sine * rest_cosine - cosine * rest_sine, cosine * rest_cosine + sine * rest_sine);
}

// Where they are not stiff, bends are measured as they are and act in full, so that their order shifts no equilibrium.
// Only a sliver's then has a k t² G·w G as great as this, to which it is held.
#define MOST_PLAIN_STIFFNESS 0.4F

LANE_FUNCTION void bends_solve(const Quartets *bends, const SoftRun *run, const SoftSeat *seat,
                               const WideVec gradients[4], Wide error) {
    float period = (float)seat->bend_period, modulus = seat->soft->material.bend * iteration_seconds(run) * period;
    Wide stiffness = modulus * wide_load(bends->numbers[BEND_WEIGHT]);
    Wide ratio = stiffness * (run->substep * period) * quartets_response(bends, gradients);
    Wide divisor = 1.0F + ratio;
    if (!seat->bends_are_stiff) divisor = wide_max(ratio * ((float)run->iterations / MOST_PLAIN_STIFFNESS), wide(1));
    quartets_push(bends, seat->soft, gradients, -error * stiffness / divisor);
}

// A tip turns its triangle about the hinge by its move along the normal over its height, and the hinge's particles
// balance that.
void WITH_LANES(soft_fold)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    Wide horizon = wide(seat->bends_are_stiff ? run->substep : 0);
    for (Quartets bends; span.begin < span.end; span.begin += LANES) {
        quartets_gather(&bends, soft, soft->fabric->bends, sizeof(FabricBend), span);
        const WideParticle *p = bends.particles;
        WideVec hinge = particles_span(&p[2], &p[3], horizon);
        WideVec first = particles_span(&p[2], &p[0], horizon), second = particles_span(&p[2], &p[1], horizon);
        WideVec normal = wvec_cross(hinge, first), other = wvec_cross(second, hinge);
        Wide squared = wvec_dot(hinge, hinge), length = wide_sqrt(squared), inverse = wide_reciprocal(squared);
        Wide error = bend_error(&bends, wvec_dot(normal, other), -length * wvec_dot(normal, second));
        // A triangle that has been crushed to a line has no normal to be turned by.
        Wide least = 1e-8F * squared * squared;
        WideVec gradients[4] = {
            wvec_scale(normal, -length * wide_reciprocal(wide_max(wvec_dot(normal, normal), least))),
            wvec_scale(other, -length * wide_reciprocal(wide_max(wvec_dot(other, other), least)))};
        gradients[3] = wvec_add_scaled(wvec_scale(gradients[0], -wvec_dot(first, hinge) * inverse), gradients[1],
                                       -wvec_dot(second, hinge) * inverse);
        gradients[2] = wvec_sub(wvec_zero(), wvec_add(wvec_add(gradients[0], gradients[1]), gradients[3]));
        bends_solve(&bends, run, seat, gradients, error);
    }
}

// A rope bends about the axis across its two edges.
void WITH_LANES(soft_kink)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    Wide horizon = wide(seat->bends_are_stiff ? run->substep : 0);
    for (Quartets bends; span.begin < span.end; span.begin += LANES) {
        quartets_gather(&bends, soft, soft->fabric->bends, sizeof(FabricBend), span);
        const WideParticle *p = bends.particles;
        WideVec in = particles_span(&p[0], &p[2], horizon), out = particles_span(&p[2], &p[1], horizon);
        WideVec axis = wvec_cross(in, out);
        Wide sine = wvec_length(axis), error = bend_error(&bends, wvec_dot(in, out), sine);
        axis = wvec_scale(axis, wide_reciprocal(sine));
        WideVec gradients[4] = {wvec_scale(wvec_cross(axis, in), wide_reciprocal(wvec_dot(in, in))),
                                wvec_scale(wvec_cross(axis, out), wide_reciprocal(wvec_dot(out, out))), wvec_zero()};
        // The hinge is there twice, and the last to be put back counts.
        gradients[3] = wvec_sub(wvec_zero(), wvec_add(gradients[0], gradients[1]));
        bends_solve(&bends, run, seat, gradients, error);
    }
}

// The measure is a cell's volume over that at rest, so one that is inside out is pushed back through itself.
void WITH_LANES(soft_swell)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    Wide substep = wide(run->substep);
    for (Quartets cells; span.begin < span.end; span.begin += LANES) {
        quartets_gather(&cells, soft, soft->fabric->cells, sizeof(FabricCell), span);
        const WideParticle *p = cells.particles;
        WideVec b = particles_span(&p[0], &p[1], substep), c = particles_span(&p[0], &p[2], substep);
        WideVec d = particles_span(&p[0], &p[3], substep), gradients[4];
        Wide rest = wide_load(cells.numbers[0]), scale = wide_reciprocal(6.0F * rest);
        gradients[1] = wvec_scale(wvec_cross(c, d), scale);
        gradients[2] = wvec_scale(wvec_cross(d, b), scale);
        gradients[3] = wvec_scale(wvec_cross(b, c), scale);
        gradients[0] = wvec_sub(wvec_zero(), wvec_add(wvec_add(gradients[1], gradients[2]), gradients[3]));
        Wide stiffness = rest * (soft->material.bulk * iteration_seconds(run)),
             error = wvec_dot(gradients[3], d) - 1.0F;
        quartets_push(&cells, soft, gradients,
                      -error * stiffness / (1.0F + stiffness * substep * quartets_response(&cells, gradients)));
    }
}

// Many particles pull on one pin, so one worker does them all, in order.
void WITH_LANES(soft_tether)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    for (uint32_t first = span.begin; first < span.end; first += LANES) {
        uint32_t anchors[LANES];
        float lengths[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            anchors[lane] = soft->tethers.items[first + lane].anchor;
            lengths[lane] = soft->tethers.items[first + lane].length;
        }
        WideParticle particle = particles_read(soft, first), anchor = particles_gather(soft, anchors);
        WideVec away = particles_span(&anchor, &particle, wide(run->substep));
        Wide distance = wvec_length(away), most = wide_load(lengths) * (1 + soft->material.tether_slack);
        Mask taut = mask_and(wide_less(most, distance), wide_positive(particle.inverse_mass));
        if (!mask_any(taut)) continue;
        WideVec change = wvec_scale(away, (distance - most) / distance * run->inverse_substep);
        particle.velocity = wvec_pick(taut, wvec_sub(particle.velocity, change), particle.velocity);
        particles_write(soft, first, &particle);
        pins_bear(soft, anchors, mask_bits(taut), wvec_scale(change, wide_reciprocal(particle.inverse_mass)));
    }
}

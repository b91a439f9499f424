// Stretch. All the edges of a strand are solved at once, with one strand in each lane.
//
// An edge along n, longer by e than at rest, passes the impulse p to its first particle and -p to its second. With a
// substep h and a stiffness k, p = k h (e + h n·u) n + g (u - n n·u), where u is the particles' difference in velocity
// afterwards. That is XPBD but for the second term, which is how the edge's tension turns with it: without that, a taut
// strand would shake once waves ran along it faster than an edge in a substep. As a compliance C, the edges i of a
// strand with inverse masses w have
//
//     (C + w[i] + w[i + 1]) p[i] - w[i] p[i - 1] - w[i + 1] p[i + 1] = v[i + 1] - v[i] + n e / h
//
// which one pass down the strand and one back up solve exactly.
//
// Strands that cross are solved in turn, so each begins with the impulses of the last substep, and at rest none has
// anything to add. That memory would make stiff ones oscillate, but that they are damped: they take some substeps,
// their *lag*, to close an error, which changes no equilibrium.
#include "daemon/geometry/fabric/strands.h"
#include "daemon/physics/kernels/soft_rows.h"

// These two are in masses of an edge's lighter particle. Past this k h², floats cannot tell what load it bears.
#define MOST_STIFFNESS 2e4F
// Up to this tension times h² over length, it is stable without g, which would take from its angular momentum.
#define FREE_TENSION 0.1F

// g follows the last substep's tension, or this share of what the edge's length implies, in case a load is sudden.
#define SUDDEN_SHARE 0.05F

// An edge closes its error over 1 + this times k h² w substeps, up to a limit.
#define LAG_FOR_STIFFNESS 4.0F
#define MOST_LAG 12.0F
#define MOST_ROPE_LAG 2.0F

// Of the last substep's tensions. Where strands work against each other, what is forgotten keeps those from growing.
#define RECALLED_SHARE 0.98F

// A particle, and the edge that leads to it. The passes are apart so that each edge waits for the last only where it
// must.
typedef struct {
    WideParticle particle;
    WideVec given; // the p that the particles have already had
    WideVec n;
    Wide along, across; // its stiffnesses, times h²
    // First the equation's right side. Then p = impulse + w[i + 1] response p[i + 1], and at last p itself.
    WideVec impulse;
    union {
        WideSymmetric response;
        struct {
            Wide axial, pull; // the response and the impulse, along n
            Wide coupling;    // with the edge before
        } slack;
    };
} Stitch;

LANE_FUNCTION WideSymmetric wsym_scale(const WideSymmetric *m, Wide k) {
    return (WideSymmetric){m->xx * k, m->xy * k, m->xz * k, m->yy * k, m->yz * k, m->zz * k};
}

// m k + the identity times `diagonal`
LANE_FUNCTION WideSymmetric wsym_shift(const WideSymmetric *m, Wide k, Wide diagonal) {
    WideSymmetric s = wsym_scale(m, k);
    return (WideSymmetric){s.xx + diagonal, s.xy, s.xz, s.yy + diagonal, s.yz, s.zz + diagonal};
}

// The inverse of S + C, where C is 1 / `along` along n and 1 / `across` across it. By Sherman and Morrison's formula
// with B = across S + 1, it is across B⁻¹ + (along - across) z zᵀ / (z·n + along z·S n) for z = B⁻¹ n, and so either
// stiffness may be 0.
LANE_FUNCTION WideSymmetric respond(const WideSymmetric *s, WideVec n, Wide along, Wide across) {
    WideSymmetric b = wsym_shift(s, across, wide(1));
    WideSymmetric adjugate = {b.yy * b.zz - b.yz * b.yz, b.xz * b.yz - b.xy * b.zz, b.xy * b.yz - b.xz * b.yy,
                              b.xx * b.zz - b.xz * b.xz, b.xy * b.xz - b.xx * b.yz, b.xx * b.yy - b.xy * b.xy};
    Wide determinant = b.xx * adjugate.xx + b.xy * adjugate.xy + b.xz * adjugate.xz;
    WideVec z = wsym_apply(&adjugate, n);
    Wide pivot = wvec_dot(z, wvec_add_scaled(n, wsym_apply(s, n), along));
    return wsym_add(wsym_scale(&adjugate, across * wide_reciprocal(determinant)),
                    wsym_outer(z, (along - across) * wide_reciprocal(determinant * pivot)));
}

// For a skein's lanes.
typedef struct {
    Wide modulus; // times h²
    Wide most_lag, substep, inverse_substep;
} Yarn;

LANE_FUNCTION WideVec tensions_load(const Soft *soft, uint32_t at) {
    const float *x = &soft->tensions.items[at];
    size_t plane = soft->fabric->strands->count;
    return (WideVec){wide_load(x), wide_load(x + plane), wide_load(x + 2 * plane)};
}

LANE_FUNCTION void tensions_store(const Soft *soft, uint32_t at, WideVec tension) {
    float *x = &soft->tensions.items[at];
    size_t plane = soft->fabric->strands->count;
    memcpy(x, &tension.x, sizeof(Wide));
    memcpy(x + plane, &tension.y, sizeof(Wide));
    memcpy(x + 2 * plane, &tension.z, sizeof(Wide));
}

// `change` is the difference in velocity that the edge's particles would have without this strand.
LANE_FUNCTION void measure_edge(const Yarn *yarn, Stitch *stitch, Wide rest, Wide weight, WideVec change) {
    const WideParticle *a = &stitch[-1].particle, *b = &stitch->particle;
    WideVec span = wvec_sub(b->position, a->position);
    Wide length = wvec_length(span), inverse = 1.0F / wide_max(length, wide(1e-12F)), excess = length - rest;
    Wide mass = wide_min(a->mass, b->mass), stiffness = wide_min(yarn->modulus * weight, MOST_STIFFNESS * mass);
    Wide lag =
        wide_min(1.0F + LAG_FOR_STIFFNESS * stiffness * wide_max(a->inverse_mass, b->inverse_mass), yarn->most_lag);
    stitch->n = wvec_scale(span, inverse);
    // A push counts as a pull does, so that a strand buckles by degrees.
    Wide tension = wide_max(wide_abs(wvec_dot(stitch->given, stitch->n)) * yarn->substep,
                            SUDDEN_SHARE * stiffness * wide_abs(excess));
    stitch->along = stiffness * lag;
    stitch->across = wide_max(wide_min(tension * inverse, stiffness) - FREE_TENSION * mass, wide(0));
    stitch->impulse = wvec_add_scaled(change, stitch->n, excess * (yarn->inverse_substep / lag));
}

// Returns whether any edge is taut: stiff across itself.
static bool measure_strands(const Soft *soft, const Yarn *yarn, uint32_t first, uint32_t edges, Stitch *stitches) {
    const Strands *strands = soft->fabric->strands;
    WideVec given = wvec_zero(), last_velocity = given;
    Wide most_across = wide(0);
    for (uint32_t i = 0, at = first; i <= edges; i++, at += strands->width) {
        Stitch *stitch = &stitches[i];
        stitch->particle = particles_gather(soft, &strands->particles[at]);
        stitch->given = given;
        given = i < edges ? wvec_scale(tensions_load(soft, at + strands->width), yarn->substep) : wvec_zero();
        WideVec velocity =
            wvec_add_scaled(stitch->particle.velocity, wvec_sub(stitch->given, given), stitch->particle.inverse_mass);
        if (i > 0) {
            measure_edge(yarn, stitch, wide_load(&strands->lengths[at]), wide_load(&strands->weights[at]),
                         wvec_sub(velocity, last_velocity));
            most_across = wide_max(stitch->across, most_across);
        }
        last_velocity = velocity;
    }
    return mask_any(wide_positive(most_across));
}

static void solve_taut(Stitch *stitches, uint32_t edges) {
    WideSymmetric response = wsym_diagonal(wide(0));
    WideVec impulse = wvec_zero();
    for (Stitch *stitch = stitches + 1; stitch <= stitches + edges; stitch++) {
        Wide w = stitch[-1].particle.inverse_mass;
        WideSymmetric s = wsym_shift(&response, -w * w, w + stitch->particle.inverse_mass);
        stitch->response = response = respond(&s, stitch->n, stitch->along, stitch->across);
        stitch->impulse = impulse = wsym_apply(&response, wvec_add_scaled(stitch->impulse, impulse, w));
    }
    for (Stitch *stitch = stitches + edges - 1; stitch > stitches; stitch--)
        stitch->impulse = impulse =
            wvec_add_scaled(stitch->impulse, wsym_apply(&stitch->response, impulse), stitch->particle.inverse_mass);
}

// The same where every impulse is along its edge, and so is one number.
static void solve_slack(Stitch *stitches, uint32_t edges) {
    Wide axial = wide(0), pull = axial;
    stitches->n = wvec_zero();
    for (Stitch *stitch = stitches + 1; stitch <= stitches + edges; stitch++) {
        Wide w = stitch[-1].particle.inverse_mass, coupling = w * wvec_dot(stitch[-1].n, stitch->n);
        Wide alone = 1.0F + stitch->along * (w + stitch->particle.inverse_mass);
        stitch->slack.axial = axial =
            stitch->along / wide_max(alone - stitch->along * coupling * coupling * axial, wide(1));
        stitch->slack.pull = pull = axial * (wvec_dot(stitch->impulse, stitch->n) + coupling * pull);
        stitch->slack.coupling = coupling;
    }
    Wide passed = wide(0);
    for (Stitch *stitch = stitches + edges; stitch > stitches; stitch--) {
        pull = stitch->slack.pull + stitch->slack.axial * passed;
        passed = stitch->slack.coupling * pull;
        stitch->impulse = wvec_scale(stitch->n, pull);
    }
}

static void push_strands(const Soft *soft, const Yarn *yarn, uint32_t first, uint32_t edges, const Stitch *stitches) {
    const Strands *strands = soft->fabric->strands;
    WideVec after = wvec_zero();
    for (uint32_t i = edges; i > 0; i--) {
        const Stitch *stitch = &stitches[i];
        uint32_t at = first + i * strands->width;
        WideVec added = wvec_sub(stitch->impulse, stitch->given);
        tensions_store(soft, at, wvec_settle(wvec_scale(stitch->impulse, yarn->inverse_substep)));
        particles_push(soft, &strands->particles[at], stitch->particle, wvec_sub(after, added));
        after = added;
    }
    particles_push(soft, &strands->particles[first], stitches->particle, after);
}

// The whole skein is taut or slack, so that the number of lanes decides nothing.
static void solve_skein(const Soft *soft, const Yarn *yarn, const Skein *skein, Stitch *stitches) {
    uint32_t width = soft->fabric->strands->width;
    size_t room = skein->edges[0] + 1;
    bool is_taut = false;
    for (uint32_t lane = 0; lane < width && skein->edges[lane] > 0; lane += LANES)
        is_taut |= measure_strands(soft, yarn, skein->first + lane, skein->edges[lane], &stitches[lane / LANES * room]);
    for (uint32_t lane = 0; lane < width && skein->edges[lane] > 0; lane += LANES, stitches += room) {
        (is_taut ? solve_taut : solve_slack)(stitches, skein->edges[lane]);
        push_strands(soft, yarn, skein->first + lane, skein->edges[lane], stitches);
    }
}

void WITH_LANES(soft_stretch)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Soft *soft = seat->soft;
    const Strands *strands = soft->fabric->strands;
    uint32_t floats = (strands->longest + 1) * strands->width * (uint32_t)(sizeof(Stitch) / sizeof(Wide));
    array_reserve(&run->worker->floats, floats);
    float squared = run->substep * run->substep;
    Yarn yarn = {.most_lag = wide(soft->fabric->kind == FABRIC_ROPE ? MOST_ROPE_LAG : MOST_LAG),
                 .substep = wide(run->substep),
                 .inverse_substep = wide(run->inverse_substep)};
    for (const Skein *skein = &strands->skeins[span.begin]; skein < &strands->skeins[span.end]; skein++) {
        yarn.modulus = wide((skein->diagonal ? soft->material.shear : soft->material.stretch) * squared);
        solve_skein(soft, &yarn, skein, (Stitch *)run->worker->floats.items);
    }
}

static void recall_strands(const Soft *soft, uint32_t first, uint32_t edges, Wide substep) {
    const Strands *strands = soft->fabric->strands;
    WideVec after = wvec_zero();
    for (uint32_t i = edges + 1; i-- > 0;) {
        uint32_t at = first + i * strands->width;
        WideVec tension = wvec_scale(tensions_load(soft, at), wide(RECALLED_SHARE)),
                impulse = wvec_scale(tension, substep);
        tensions_store(soft, at, tension);
        particles_push(soft, &strands->particles[at], particles_gather(soft, &strands->particles[at]),
                       wvec_sub(after, impulse));
        after = impulse;
    }
}

void WITH_LANES(soft_recall)(const SoftRun *run, const SoftSeat *seat, SoftSpan span) {
    const Strands *strands = seat->soft->fabric->strands;
    for (const Skein *skein = &strands->skeins[span.begin]; skein < &strands->skeins[span.end]; skein++)
        for (uint32_t lane = 0; lane < strands->width && skein->edges[lane] > 0; lane += LANES)
            recall_strands(seat->soft, skein->first + lane, skein->edges[lane], wide(run->substep));
}

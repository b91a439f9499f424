#include "daemon/physics/solver/newton.h"

#include <math.h>
#include <string.h>

// A step ends where the energy's slope along it has fallen to this share.
#define FLAT_SHARE 0.1

// A grip whose impulse is nearer its bound than this has been slipping.
#define HOLDING_SHARE 0.99

enum { MOST_PROBES = 40 };

#define EACH_AXIS(i, first) _Pragma("GCC unroll 6") for (int(i) = (first); (i) < SPATIAL; (i)++)

static double rate_of(const NewtonTerm *term, const NewtonRow *row, const Spatial *changes) {
    double rate = spatial_dot(&row->sides[0], &changes[term->bodies[0]]);
    return term->side_count == 1 ? rate : rate + spatial_dot(&row->sides[1], &changes[term->bodies[1]]);
}

// The share of a trial impulse that the term can give.
static double share_of(const NewtonTerm *term, double first, double second) {
    if (term->is_push) return first > 0;
    double squared = first * first + second * second;
    return squared < term->bound * term->bound ? 1 : squared > 0 ? term->bound / sqrt(squared) : 0;
}

// Has the term give this share of its trial impulse.
static void give_share(Newton *newton, NewtonTerm *term, double share) {
    term->share = share;
    for (NewtonRow *row = term->rows; row < term->rows + term->row_count; row++) {
        double change = share * row->trial - row->impulse;
        if (change == 0) continue;
        row->impulse = share * row->trial;
        for (uint32_t side = 0; side < term->side_count; side++)
            spatial_add(&newton->imbalance[term->bodies[side]], &row->sides[side], change);
    }
}

void newton_weigh(Newton *newton) {
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++)
        give_share(newton, term, share_of(term, term->rows[0].trial, term->rows[1].trial));
}

double newton_squared(const Newton *newton, const Spatial *parts) {
    double squared = 0;
    for (uint32_t i = 0; i < newton->body_count; i++) squared += spatial_dot(&parts[i], &parts[i]);
    return squared;
}

static void add_product(Spatial *restrict block, const Spatial *restrict left, const Spatial *restrict right,
                        double k) {
    Spatial copy = *right;
    EACH_AXIS(i, 0) spatial_add(&block[i], &copy, k * left->at[i]);
}

static void add_spring(Newton *newton, const NewtonTerm *term, const Spatial sides[2], double stiffness) {
    const uint32_t *bodies = term->bodies;
    add_product(newton->matrix[bodies[0]][bodies[0]], &sides[0], &sides[0], stiffness);
    if (term->side_count == 1) return;
    add_product(newton->matrix[bodies[1]][bodies[1]], &sides[1], &sides[1], stiffness);
    int first = bodies[1] < bodies[0];
    add_product(newton->matrix[bodies[first]][bodies[!first]], &sides[first], &sides[!first], stiffness);
}

static void add_term(Newton *newton, const NewtonTerm *term) {
    const NewtonRow *rows = term->rows;
    if (term->share == 1) {
        for (uint32_t i = 0; i < term->row_count; i++) add_spring(newton, term, rows[i].sides, term->stiffness);
    } else if (term->share > 0 && term->row_count == 2) {
        // A grip that slips can still turn.
        double first = rows[0].trial, second = rows[1].trial;
        Spatial across[2] = {0};
        for (uint32_t side = 0; side < term->side_count; side++) {
            spatial_add(&across[side], &rows[0].sides[side], -second);
            spatial_add(&across[side], &rows[1].sides[side], first);
        }
        add_spring(newton, term, across, term->stiffness * term->share / (first * first + second * second));
    }
}

// A body's turn in Gaussian elimination.
typedef struct {
    uint32_t body;
    uint32_t later[MOST_NEWTON_BODIES], later_count; // the bodies after it whose blocks with it are not zero
    Spatial inverses;                                // of its pivots
} Pivot;

// Eliminates a body's unknowns from its own rows.
static void eliminate_within(Newton *newton, Pivot *pivot, Spatial *step) {
    Spatial *own = newton->matrix[pivot->body][pivot->body], *rest = &step[pivot->body];
    EACH_AXIS(i, 0) {
        Spatial row = own[i];
        pivot->inverses.at[i] = 1 / row.at[i];
        EACH_AXIS(j, i + 1) {
            double k = -row.at[j] * pivot->inverses.at[i];
            spatial_add(&own[j], &row, k);
            rest->at[j] += k * rest->at[i];
        }
    }
    for (uint32_t other = 0; other < pivot->later_count; other++) {
        Spatial *block = newton->matrix[pivot->body][pivot->later[other]];
        EACH_AXIS(i, 0) {
            Spatial row = block[i];
            EACH_AXIS(j, i + 1) spatial_add(&block[j], &row, -own[i].at[j] * pivot->inverses.at[i]);
        }
    }
}

// And from those of the later bodies.
static void eliminate_beyond(Newton *newton, const Pivot *pivot, Spatial *step) {
    const uint32_t *end = pivot->later + pivot->later_count;
    for (const uint32_t *one = pivot->later; one < end; one++) {
        const Spatial *left = newton->matrix[pivot->body][*one];
        for (int i = 0; i < SPATIAL; i++) {
            double k = -pivot->inverses.at[i];
            spatial_add(&step[*one], &left[i], k * step[pivot->body].at[i]);
            for (const uint32_t *other = one; other < end; other++)
                add_product(newton->matrix[*one][*other], &left[i], &newton->matrix[pivot->body][*other][i], k);
        }
    }
}

static void substitute(const Newton *newton, const Pivot *pivot, Spatial *step) {
    Spatial rest = step[pivot->body];
    for (const uint32_t *other = pivot->later; other < pivot->later + pivot->later_count; other++)
        EACH_AXIS(i, 0) rest.at[i] -= spatial_dot(&newton->matrix[pivot->body][*other][i], &step[*other]);
    const Spatial *own = newton->matrix[pivot->body][pivot->body];
    EACH_AXIS(back, 0) {
        int i = SPATIAL - 1 - back;
        rest.at[i] *= pivot->inverses.at[i];
        EACH_AXIS(j, back + 1) rest.at[SPATIAL - 1 - j] -= own[SPATIAL - 1 - j].at[i] * rest.at[i];
    }
    step[pivot->body] = rest;
}

// Also gives each body a bit for each that a term ties it to.
static void build_matrix(Newton *newton, uint32_t *ties) {
    for (uint32_t body = 0; body < newton->body_count; body++) {
        memset(&newton->matrix[body][body], 0, (newton->body_count - body) * sizeof newton->matrix[0][0]);
        EACH_AXIS(i, 0) newton->matrix[body][body][i].at[i] = 1;
    }
    for (const NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++) {
        if (term->share == 0) continue;
        add_term(newton, term);
        ties[term->bodies[0]] |= 1U << term->bodies[1];
        ties[term->bodies[1]] |= 1U << term->bodies[0];
    }
}

// The step that would cancel the imbalance if every term kept its present stiffness.
static void find_step(Newton *newton, Spatial *step) {
    uint32_t count = newton->body_count, ties[MOST_NEWTON_BODIES] = {0};
    build_matrix(newton, ties);
    memcpy(step, newton->imbalance, sizeof newton->imbalance);
    Pivot pivots[MOST_NEWTON_BODIES];
    for (uint32_t body = 0; body < count; body++) {
        Pivot *pivot = &pivots[body];
        pivot->body = body;
        pivot->later_count = 0;
        for (uint32_t other = body + 1; other < count; other++) {
            if (!(ties[body] >> other & 1)) continue;
            pivot->later[pivot->later_count++] = other;
            ties[other] |= ties[body];
        }
        eliminate_within(newton, pivot, step);
        eliminate_beyond(newton, pivot, step);
    }
    for (uint32_t body = count; body-- > 0;) substitute(newton, &pivots[body], step);
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++)
        for (uint32_t i = 0; i < term->row_count; i++) term->rows[i].rise = rate_of(term, &term->rows[i], step);
}

// Of the energy along a step.
typedef struct {
    double slope, curvature;
} Probe;

// What the terms have added to the slope after this much of the step, and what they add to the curvature there.
static Probe probe_terms(const Newton *newton, double length) {
    Probe probe = {0, 0};
    for (const NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++) {
        const NewtonRow *rows = term->rows;
        double first = rows[0].trial - length * term->stiffness * rows[0].rise;
        double second = rows[1].trial - length * term->stiffness * rows[1].rise;
        double share = share_of(term, first, second);
        probe.slope +=
            rows[0].rise * (rows[0].impulse - share * first) + rows[1].rise * (rows[1].impulse - share * second);
        if (share == 1)
            probe.curvature += term->stiffness * (rows[0].rise * rows[0].rise + rows[1].rise * rows[1].rise);
    }
    return probe;
}

// A term that takes hold on the way makes the whole step far too long, so this looks for the least energy along it.
static double find_length(const Newton *newton, const Spatial *step) {
    double fall = 0, squared_step = newton_squared(newton, step);
    for (uint32_t i = 0; i < newton->body_count; i++) fall += spatial_dot(&newton->imbalance[i], &step[i]);
    double length = 1, low = 0, high = INFINITY;
    for (int probes = 0; probes < MOST_PROBES; probes++) {
        Probe probe = probe_terms(newton, length);
        double slope = probe.slope + squared_step * length - fall;
        if (fabs(slope) <= FLAT_SHARE * fall) break;
        *(slope < 0 ? &low : &high) = length;
        length -= slope / (probe.curvature + squared_step);
        if (!(length > low && length < high)) length = high == INFINITY ? 2 * low : (low + high) / 2;
    }
    return length;
}

static void take_step(Newton *newton, const Spatial *step, double length) {
    for (uint32_t i = 0; i < newton->body_count; i++) {
        spatial_add(&newton->changes[i], &step[i], length);
        spatial_add(&newton->imbalance[i], &step[i], -length);
    }
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++)
        for (uint32_t i = 0; i < term->row_count; i++)
            term->rows[i].trial -= length * term->stiffness * term->rows[i].rise;
    newton_weigh(newton);
}

// Whether a push bears a load, or a grip is well within its bound.
static bool seems_to_hold(const NewtonTerm *term) {
    const NewtonRow *rows = term->rows;
    if (term->is_push) return rows[0].impulse > 0;
    double held = HOLDING_SHARE * term->bound;
    return rows[0].impulse * rows[0].impulse + rows[1].impulse * rows[1].impulse < held * held;
}

// From the trial impulses alone, a blow would be found to reach one more point at each step.
void newton_guess(Newton *newton) {
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++)
        give_share(newton, term, seems_to_hold(term) ? 1 : share_of(term, term->rows[0].trial, term->rows[1].trial));
    Spatial step[MOST_NEWTON_BODIES];
    find_step(newton, step);
    take_step(newton, step, 1);
}

void newton_step(Newton *newton) {
    Spatial step[MOST_NEWTON_BODIES];
    find_step(newton, step);
    take_step(newton, step, find_length(newton, step));
}

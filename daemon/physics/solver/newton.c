#include "daemon/physics/solver/newton.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

// A step ends where the energy's slope along it has fallen to this share.
#define FLAT_SHARE 1e-3

enum { MOST_PROBES = 40 };

void cholesky_factor(double *matrix, uint32_t size, uint32_t stride) {
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * stride;
        size_t first = 0;
        while (first < i && row[first] == 0) first++;
        for (size_t j = first; j <= i; j++) {
            const double *above = matrix + j * stride;
            double rest = row[j];
            for (size_t k = first; k < j; k++) rest -= row[k] * above[k];
            if (j < i) row[j] = above[j] > 0 ? rest / above[j] : 0;
            if (j == i) row[j] = rest > 0 ? sqrt(rest) : 0;
        }
    }
}

static double rate_of(const NewtonTerm *term, const NewtonRow *row, const Spatial *changes) {
    return spatial_dot(&row->sides[0], &changes[term->bodies[0]]) +
           spatial_dot(&row->sides[1], &changes[term->bodies[1]]);
}

// The share of a trial impulse that the term can give.
static double share_of(const NewtonTerm *term, double first, double second) {
    if (term->is_push) return first > 0;
    double squared = first * first + second * second;
    return squared < term->bound * term->bound ? 1 : squared > 0 ? term->bound / sqrt(squared) : 0;
}

// Sets the impulses for the present changes, and finds by how much they fail to explain them. Returns its square.
static double find_imbalance(Newton *newton, Spatial *imbalance) {
    memset(imbalance, 0, newton->body_count * sizeof *imbalance);
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++) {
        NewtonRow *rows = term->rows, *end = rows + term->row_count;
        for (NewtonRow *row = rows; row < end; row++)
            row->trial = row->free - term->stiffness * rate_of(term, row, newton->changes);
        double share = share_of(term, rows[0].trial, rows[1].trial);
        for (NewtonRow *row = rows; row < end; row++) {
            row->impulse = share * row->trial;
            for (int side = 0; side < 2; side++)
                spatial_add(&imbalance[term->bodies[side]], &row->sides[side], row->impulse - row->given);
        }
    }
    double squared = 0;
    for (uint32_t i = 0; i < newton->body_count; i++) {
        spatial_add(&imbalance[i], &newton->changes[i], -1);
        squared += spatial_dot(&imbalance[i], &imbalance[i]);
    }
    return squared;
}

static void add_spring(Newton *newton, const uint32_t bodies[2], const Spatial sides[2], double stiffness) {
    for (int one = 0; one < 2; one++) {
        for (int other = 0; other < 2; other++) {
            if (bodies[one] < bodies[other]) continue;
            for (uint32_t i = 0; i < SPATIAL; i++) {
                double *row = &newton->matrix[SPATIAL * bodies[one] + i][(size_t)SPATIAL * bodies[other]];
                double scale = stiffness * sides[one].at[i];
                for (int j = 0; j < SPATIAL; j++) row[j] += scale * sides[other].at[j];
            }
        }
    }
}

static void add_term(Newton *newton, const NewtonTerm *term) {
    const NewtonRow *rows = term->rows;
    double first = rows[0].trial, second = rows[1].trial, share = share_of(term, first, second);
    if (share == 1) {
        for (uint32_t i = 0; i < term->row_count; i++) add_spring(newton, term->bodies, rows[i].sides, term->stiffness);
    } else if (share > 0 && term->row_count == 2) {
        // A grip that slips can still turn.
        Spatial across[2] = {0};
        for (int side = 0; side < 2; side++) {
            spatial_add(&across[side], &rows[0].sides[side], -second);
            spatial_add(&across[side], &rows[1].sides[side], first);
        }
        add_spring(newton, term->bodies, across, term->stiffness * share / (first * first + second * second));
    }
}

// The step that would cancel the imbalance if every term kept its present stiffness.
static void find_step(Newton *newton, const Spatial *imbalance, Spatial *step) {
    uint32_t size = SPATIAL * newton->body_count;
    for (uint32_t i = 0; i < size; i++) {
        memset(newton->matrix[i], 0, size * sizeof(double));
        newton->matrix[i][i] = 1;
    }
    for (uint32_t i = 0; i < newton->term_count; i++) add_term(newton, &newton->terms[i]);
    cholesky_factor((double *)newton->matrix, size, MOST_UNKNOWNS);

    double x[MOST_UNKNOWNS];
    memcpy(x, imbalance, size * sizeof *x);
    for (uint32_t i = 0; i < size; i++) {
        for (uint32_t k = 0; k < i; k++) x[i] -= newton->matrix[i][k] * x[k];
        x[i] /= newton->matrix[i][i];
    }
    for (uint32_t i = size; i-- > 0;) {
        x[i] /= newton->matrix[i][i];
        for (uint32_t k = 0; k < i; k++) x[k] -= newton->matrix[i][k] * x[i];
    }
    memcpy(step, x, size * sizeof *x);
}

// How much the energy's slope along a step has grown after this much of it.
static double slope_gained(const Newton *newton, double squared_step, double length) {
    double gained = squared_step * length;
    for (const NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++) {
        const NewtonRow *rows = term->rows;
        double first = rows[0].trial - length * term->stiffness * rows[0].rise;
        double second = rows[1].trial - length * term->stiffness * rows[1].rise;
        double share = share_of(term, first, second);
        gained += rows[0].rise * (rows[0].impulse - share * first) + rows[1].rise * (rows[1].impulse - share * second);
    }
    return gained;
}

// A term that takes hold on the way makes the whole step far too long, so this looks for the least energy along it.
static void take_step(Newton *newton, const Spatial *imbalance, const Spatial *step) {
    double fall = 0, squared_step = 0;
    for (uint32_t i = 0; i < newton->body_count; i++) {
        fall += spatial_dot(&imbalance[i], &step[i]);
        squared_step += spatial_dot(&step[i], &step[i]);
    }
    for (NewtonTerm *term = newton->terms; term < newton->terms + newton->term_count; term++)
        for (uint32_t i = 0; i < term->row_count; i++) term->rows[i].rise = rate_of(term, &term->rows[i], step);

    double length = 1, low = 0, high = INFINITY;
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        double slope = slope_gained(newton, squared_step, length) - fall;
        if (fabs(slope) <= FLAT_SHARE * fall) break;
        *(slope < 0 ? &low : &high) = length;
        length = high == INFINITY ? 2 * low : (low + high) / 2;
    }
    for (uint32_t i = 0; i < newton->body_count; i++) spatial_add(&newton->changes[i], &step[i], length);
}

bool newton_solve(Newton *newton) {
    Spatial imbalance[MOST_NEWTON_BODIES] = {0}, step[MOST_NEWTON_BODIES] = {0};
    while (!(find_imbalance(newton, imbalance) <= newton->tolerance)) {
        if (newton->steps_left == 0) return false;
        newton->steps_left--;
        find_step(newton, imbalance, step);
        take_step(newton, imbalance, step);
    }
    return true;
}

// Finds the impulses of a few bodies' contacts all at once, by Newton's method, whatever their masses.
//
// Each impulse is a monotone function of its own rate, so the answer is the least of a convex energy over the changes
// of the bodies' velocities. Those are scaled by the roots of the masses, which makes the mass matrix the identity.
#pragma once

#include "daemon/physics/solver/elimination.h"

enum { MOST_NEWTON_BODIES = 6, MOST_UNKNOWNS = SPATIAL * MOST_NEWTON_BODIES };

typedef struct {
    Spatial sides[2]; // its rate grows by these, dotted with its bodies' changes
    double given;     // the impulse that the bodies have had already
    double free;      // what it would be with no change and no bound
    double impulse;   // the answer
    double trial, rise;
} NewtonRow;

// An impulse that falls as its rate rises. A push has one row, and cannot pull. A grip has one or two, and a bound.
typedef struct {
    uint32_t bodies[2];
    uint32_t row_count;
    bool is_push;
    double stiffness, bound;
    NewtonRow rows[2];
} NewtonTerm;

typedef struct {
    NewtonTerm *terms;
    uint32_t term_count, body_count;
    uint32_t steps_left;
    double tolerance; // of the squared imbalance
    Spatial changes[MOST_NEWTON_BODIES];
    double matrix[MOST_UNKNOWNS][MOST_UNKNOWNS];
} Newton;

// Goes on from the present changes. Returns false if it has run out of steps.
bool newton_solve(Newton *newton);
// Turns the lower half of a symmetric matrix into L, where L Lᵀ is that matrix. Its rows are `stride` apart.
void cholesky_factor(double *matrix, uint32_t size, uint32_t stride);

// Finds the impulses of a few bodies' contacts all at once, by Newton's method, whatever their masses.
//
// Each impulse is a monotone function of its own rate, so the answer is the least of a convex energy over the changes
// of the bodies' velocities. Those are scaled by the roots of the masses, which makes the mass matrix the identity.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/physics/solver/spatial.h"

enum { MOST_NEWTON_BODIES = 6 };

typedef struct {
    Spatial sides[2]; // its rate grows by these, dotted with its bodies' changes
    double trial;     // its impulse at the present changes, if it had no bound
    double impulse;   // at first what the bodies have had already, and at last the answer
    double rise;      // of its rate along a step
} NewtonRow;

// An impulse that falls as its rate rises. A push has one row, and cannot pull. A grip has one or two, and a bound.
typedef struct {
    uint32_t bodies[2];
    uint32_t side_count, row_count;
    bool is_push;
    double stiffness, bound;
    double share; // of its trial impulse, that it gives
    NewtonRow rows[2];
} NewtonTerm;

typedef struct {
    NewtonTerm *terms;
    uint32_t term_count, body_count;
    Spatial changes[MOST_NEWTON_BODIES];
    Spatial imbalance[MOST_NEWTON_BODIES]; // what the impulses would add to the changes. Both begin at zero
    Spatial matrix[MOST_NEWTON_BODIES][MOST_NEWTON_BODIES][SPATIAL]; // its upper half, in blocks
} Newton;

// The first step, which takes every term that has been holding to go on holding.
void newton_guess(Newton *newton);
// Each later one, which lowers the energy.
void newton_step(Newton *newton);
// Brings the impulses and the imbalance up to date. Call it when a bound has changed.
void newton_weigh(Newton *newton);
// The squared length of a part for each body.
double newton_squared(const Newton *newton, const Spatial *parts);

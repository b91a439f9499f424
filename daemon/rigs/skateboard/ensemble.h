// A board and the rider on it, taken as one rigid body.
#pragma once

#include "daemon/rigs/bulk.h"
#include "daemon/rigs/ragdoll/ragdoll.h"
#include "daemon/rigs/skateboard/board.h"

enum { ENSEMBLE_ROOM = BOARD_PARTS + RAGDOLL_MAX_BONES };

// It has only bodies that are dynamic and enabled, and the deck is the first.
typedef struct {
    BodyId bodies[ENSEMBLE_ROOM];
    Bulk parts[ENSEMBLE_ROOM];
    uint32_t count;
    Bulk whole;         // its wheels' own spin is left out
    float board_mass;   // without the rider
    float rolling_mass; // kg that spinning its wheels up adds to its mass
} Ensemble;

// The rider may be NULL. It returns false if the deck cannot move.
bool ensemble_measure(const World *world, const Board *board, const Ragdoll *rider, Ensemble *ensemble);

// These give each body what it would take if all were one rigid body. So they strain no joint, and topple nobody.

// For one tick, in m/s², and in rad/s² about the centre of mass.
void ensemble_accelerate(World *world, const Ensemble *ensemble, Vec3 acceleration, Vec3 turning);
// At once, in m/s.
void ensemble_kick(World *world, const Ensemble *ensemble, Vec3 change);

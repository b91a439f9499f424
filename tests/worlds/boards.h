// The bundled skateboard and its rider, without the daemon.
#pragma once

#include "daemon/rigs/skateboard/skateboard.h"
#include "tests/worlds/lab.h"

// Adds the three default surfaces to the lab, and gives the default definition with those.
BoardDef lab_board_def(Lab *lab);
// The bundled human's.
void human_roles(uint32_t roles[RIDER_ROLES]);

typedef struct {
    Skateboard skateboard;
    Ragdoll rider; // it has no bones if there is none
} ParkBoard;

// With an active controller. Free its rider.
ParkBoard park_board_build(World *world, const BoardDef *def, Placement ground, bool has_rider);
void park_board_reset(World *world, ParkBoard *board, Placement ground, Vec3 velocity);

// These two go around a step.
void park_board_before_step(World *world, ParkBoard *board);
void park_board_after_step(World *world, ParkBoard *board);

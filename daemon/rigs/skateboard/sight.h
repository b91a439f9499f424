// The world as a board's rays see it: what the board could meet, but for itself and what it carries.
#pragma once

#include "daemon/rigs/skateboard/board.h"

typedef struct {
    const World *world;
    const Board *board;
    const BodyId *ignored; // in any order
    uint32_t ignored_count;
} Sight;

bool sight_is_foreign(const Sight *sight, BodyId body);
// Finds the nearest thing on a ray that this part, which exists, would collide with.
bool sight_cast(const Sight *sight, BodyId part, Ray ray, QueryHit *hit);

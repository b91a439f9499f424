// Part of physics.h: a world's largest islands, found a piece at a time.
#pragma once

#include "daemon/physics/api/world.h"

enum { CENSUS_MAX_ISLANDS = 64 };

typedef struct {
    uint32_t island;
    BodyId body; // one of its own
    uint32_t bodies;
    uint32_t links, joints; // the links that are not joints or drives are contacts
    uint32_t substeps;
    bool asleep;
} IslandSize;

// It starts zeroed, but for `wanted`.
typedef struct {
    uint32_t wanted, count;
    IslandSize largest[CENSUS_MAX_ISLANDS]; // by bodies, then by links
    uint32_t next_island, next_joint;
} IslandCensus;

// Works for about 0.1 ms, and returns whether the census is whole. The world may change between two calls, and its
// figures are then of different moments.
bool island_census_advance(IslandCensus *census, const World *world);

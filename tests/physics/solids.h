// Elastic blocks, and the experiments that tests and the benchmark make on them. It needs no library but the engine.
#pragma once

#include "daemon/physics/api/cells.h"
#include "tests/worlds/lab.h"

#define SOLID_DENSITY 1000.0

// A box of cubes. Its particles are numbered along x, then y, then z.
typedef struct {
    float young, poisson;
    uint32_t cubes[3];
    float side; // of a cube
} SolidBlock;

SoftMaterial block_material(const SolidBlock *block);
BodyId block_add(Lab *lab, const SolidBlock *block, BodyDef def);
uint32_t block_particle(const SolidBlock *block, uint32_t x, uint32_t y, uint32_t z);

// Adds it, and pins its top.
BodyId block_hang(Lab *lab, const SolidBlock *block, Position position);
// Moves those pins to where elasticity has them if the bar is free to narrow, so that no clamp stiffens it.
void block_free_top(Lab *lab, BodyId body, const SolidBlock *block);
// The mean place of one level of its particles, where 0 is the lowest.
Position block_level(const Lab *lab, BodyId body, const SolidBlock *block, uint32_t level);
// How much longer it is than at rest, along y.
double block_stretch(const Lab *lab, BodyId body, const SolidBlock *block);

typedef enum { FLATTENED, INSIDE_OUT, COLLAPSED, SCRAMBLED, SQUASHES } Squash;

// It is centred on the world's origin.
void block_squash(Lab *lab, BodyId body, Squash squash, uint64_t seed);

// Returns the ticks that it took, or 0 if it is still awake after `most`.
uint32_t run_until_asleep(Lab *lab, BodyId body, uint32_t most);

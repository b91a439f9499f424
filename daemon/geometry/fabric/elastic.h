// What the mechanics of a solid needs to know of its cells at rest, laid out for lanes.
#pragma once

#include <stdint.h>

enum { GROUP_CELLS = 16 };

// Cells that follow one another in the fabric. The last group is filled with cells of zeros.
typedef struct {
    uint32_t particles[4][GROUP_CELLS];
    // Of the weights of corners 1 to 3, by axis. That of corner 0 is less their sum.
    float gradients[3][3][GROUP_CELLS];
    float volumes[GROUP_CELLS];
} CellGroup;

typedef struct {
    CellGroup *groups;
    uint32_t group_count;
    // Corner k of cell c is 4 c + k. Those at particle p are corners[corner_starts[p]] up to that of p + 1, rising.
    uint32_t *corner_starts, *corners;
    // With Lamé's parameters, no vibration has an ω² above (μ shear_bound + λ bulk_bound) / density. They are in 1/m².
    float shear_bound, bulk_bound;
} Elastic;

struct Fabric;

// For a solid that has its cells and its shares of mass.
void elastic_build(struct Fabric *fabric);
void elastic_free(Elastic *elastic);
uint64_t elastic_bytes(uint64_t particles, uint64_t cells);

// A fabric's edges as strands: runs of them that are nearly straight at rest, such as a grid's threads. A strand's
// edges can be solved all at once, so a load passes along the whole of it in one substep.
#pragma once

#include "daemon/geometry/fabric/fabric.h"

enum { SKEIN_STRANDS = 16 };

// About what the strands take for each edge.
enum { STRAND_EDGE_BYTES = 20 };

// Up to `width` strands, side by side and the longest first. Row r of its numbers has each one's r-th particle, and the
// edge that leads to that. Past a strand's end the particle is `particle_count`, and the edge has no weight.
typedef struct {
    uint32_t first;                // of its numbers
    bool diagonal;                 // they cross a grid's squares
    uint32_t edges[SKEIN_STRANDS]; // in each
} Skein;

typedef struct Strands {
    uint32_t width;   // of a row: 1 for a rope, and otherwise SKEIN_STRANDS
    uint32_t count;   // of the numbers
    uint32_t longest; // in edges
    Skein *skeins;
    FabricColours colours; // of the skeins. A grid's diagonals have the first
    uint32_t *particles;
    // The weights are the edges' own, but for a grid's. Its threads alone give it its modulus, and its diagonals give
    // it a modulus of shear.
    float *lengths, *weights;
} Strands;

Strands *strands_create(const Fabric *fabric);
// It may be NULL.
void strands_destroy(Strands *strands);

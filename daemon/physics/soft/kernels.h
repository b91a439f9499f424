// One build of the soft bodies' kernels, which kernels/soft_table.c fills.
#pragma once

#include "daemon/physics/soft/stage.h"

// Does a span of a body's particles, which begins at a multiple of MOST_LANES; or of its elements of one colour.
typedef void SoftKernel(const SoftRun *run, const SoftSeat *seat, SoftSpan span);

struct Sieve;
// Writes the places of those that may be brushes, rising, and returns how many.
typedef uint32_t SiftKernel(const struct Sieve *sieve, uint16_t *kept);

typedef struct SoftKernels {
    SoftKernel *orient_cells, *strain_cells; // fem's, whose spans are of groups of cells
    SiftKernel *sift;
    SoftKernel *meet_air, *accelerate, *move;
    SoftKernel *recall, *stretch, *fold, *kink, *swell, *tether;
    const struct TouchKernels *touch;
} SoftKernels;

static inline void soft_run_particles(const SoftRun *run, const SoftSeat *seat, SoftKernel *kernel) {
    kernel(run, seat, soft_share(run, 0, seat->soft->fabric->particle_count, MOST_LANES));
    soft_meet(run);
}

static inline void soft_run_colours(const SoftRun *run, const SoftSeat *seat, const FabricColours *colours,
                                    SoftKernel *kernel) {
    for (uint32_t colour = 0; colour < colours->count; colour++) {
        kernel(run, seat, soft_share(run, colours->starts[colour], colours->starts[colour + 1], MOST_LANES));
        soft_meet(run);
    }
}

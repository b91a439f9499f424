// The memory in which fem bodies are solved.
#include "daemon/physics/soft/fem.h"

#include "daemon/base/memory.h"

static size_t quads_needed(size_t particles, size_t groups) {
    size_t line = CACHE_LINE / sizeof(Quad);
    return groups * GROUP_CELLS * 4 + (particles / line + 1) * line;
}

size_t fem_bytes_estimate(const FabricSize *size) {
    if (size->cells == 0) return 0;
    size_t groups = size->cells / GROUP_CELLS + 1;
    return sizeof(FemBody) + size->particles * sizeof(FemParticle) + groups * sizeof(CellRotations) +
           quads_needed(size->particles, groups) * sizeof(Quad);
}

void fem_seat(SoftStage *stage) {
    uint32_t bodies = 0, particles = 0, quads = 0, groups = 0;
    for (uint32_t i = 0; i < stage->seats.count; i++) {
        SoftSeat *seat = &stage->seats.items[i];
        const Fabric *fabric = seat->soft->fabric;
        seat->fem = seat->soft->material.solver == SOFT_FEM ? bodies++ : NONE;
        if (seat->fem == NONE) continue;
        particles += fabric->particle_count;
        quads += (uint32_t)quads_needed(fabric->particle_count, fabric->elastic.group_count);
        groups += fabric->elastic.group_count;
    }
    if (bodies == 0) return;
    if (!stage->fem) stage->fem = memory_allocate(1, sizeof *stage->fem);
    FemStage *fem = stage->fem;
    array_resize(&fem->bodies, bodies);
    array_resize(&fem->particles, particles);
    array_resize(&fem->quads, quads);
    array_resize(&fem->rotations, groups);

    particles = quads = groups = 0;
    for (uint32_t i = 0; i < stage->seats.count; i++) {
        const SoftSeat *seat = &stage->seats.items[i];
        if (seat->fem == NONE) continue;
        const Fabric *fabric = seat->soft->fabric;
        FemBody *body = &fem->bodies.items[seat->fem];
        body->particles = &fem->particles.items[particles];
        body->rotations = &fem->rotations.items[groups];
        body->pulls = &fem->quads.items[quads];
        body->probes = body->pulls + (size_t)fabric->elastic.group_count * GROUP_CELLS * 4;
        particles += fabric->particle_count;
        quads += (uint32_t)quads_needed(fabric->particle_count, fabric->elastic.group_count);
        groups += fabric->elastic.group_count;
    }
}

void fem_stage_destroy(SoftStage *stage) {
    if (!stage->fem) return;
    array_free(&stage->fem->bodies);
    array_free(&stage->fem->particles);
    array_free(&stage->fem->quads);
    array_free(&stage->fem->rotations);
    free(stage->fem);
}

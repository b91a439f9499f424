// The soft stage's memory, by estimate: what bodies will need of it, and how it is kept within a limit.
#include "daemon/physics/soft/cling.h"
#include "daemon/physics/soft/fem.h"
#include "daemon/physics/soft/touch.h"

// A brush and its press, with room for their arrays to grow, take about this share of what a pair of colliders may.
enum { BRUSH_BYTES = 256, BRUSHES_IN_A_PAIR = 8 };

size_t soft_scratch_estimate(const FabricSize *size) {
    // Of a particle: its load, its place and its plan; and its support and its plane, once it lies on something.
    size_t each =
        sizeof(ParticleLoad) + sizeof(Vec3) + sizeof(Waypoint) + sizeof(Quad) + sizeof(PlaneBlock) / MOST_LANES;
    return sizeof(SoftSeat) + sizeof(Contacts) + (size->particles + MOST_LANES) * each + fem_bytes_estimate(size);
}

size_t fabric_scratch(const Fabric *fabric, SoftSolver solver) {
    uint64_t cells = solver == SOFT_FEM ? fabric->cell_count : 0;
    return soft_scratch_estimate(&(FabricSize){.particles = fabric->particle_count, .cells = cells});
}

uint64_t world_soft_scratch(const World *world) {
    return world->softs ? world->softs->scratch : 0;
}

static void free_if_over(Pairing *pairing, uint32_t room) {
    if (pairing->brushes.capacity / 2 > room) array_free(&pairing->brushes);
    if (pairing->presses.capacity / 2 > room) array_free(&pairing->presses);
}

// Most pairings need a small part of their room. So each gives up the same share of it, rather than some all.
void scratch_share_room(const World *world, Stepper *stepper) {
    Cling *cling = stepper->soft->cling;
    uint64_t allowed = (uint64_t)room_for_pairs(world, stepper) * BRUSHES_IN_A_PAIR, faces = 0;
    for (uint32_t i = 0; i < cling->pairing_count; i++) faces += pairing_faces(&cling->pairings.items[i]);
    // Sensors make pairs later in the tick, and those must not lower a limit that has been relied on.
    if (faces > 0) stepper->peak_pairs = stepper->pair_limit;
    if (BRUSHES_PER_FACE * faces <= allowed) return;
    for (uint32_t i = 0; i < cling->pairings.count; i++) {
        Pairing *pairing = &cling->pairings.items[i];
        // With room for none it would not search, and so not know whether it had missed any.
        pairing->room = 1 + (i < cling->pairing_count ? (uint32_t)(allowed * pairing_faces(pairing) / faces) : 0);
        free_if_over(pairing, pairing->room);
    }
}

void scratch_end_tick(World *world, SoftStage *stage) {
    SoftScratch used = {0};
    for (const SoftSeat *seat = stage->seats.items; seat < array_end(&stage->seats); seat++)
        used.bodies += fabric_scratch(seat->soft->fabric, seat->soft->material.solver);
    for (uint32_t i = 0; i < stage->cling->pairing_count; i++) {
        const Pairing *pairing = &stage->cling->pairings.items[i];
        used.contacts += (uint64_t)pairing->brushes.count * BRUSH_BYTES;
        world->pairs_refused += pairing->is_full && pairing->room < BRUSHES_PER_FACE * pairing_faces(pairing);
    }
    stage->used = used;
    if (used.bodies > stage->held.bodies) stage->held.bodies = used.bodies;
    if (used.contacts > stage->held.contacts) stage->held.contacts = used.contacts;
}

SoftScratch stepper_soft_used(const Stepper *stepper) {
    return stepper->soft ? stepper->soft->used : (SoftScratch){0};
}

SoftScratch stepper_soft_held(const Stepper *stepper) {
    return stepper->soft ? stepper->soft->held : (SoftScratch){0};
}

// Soft bodies for the tests.
#pragma once

#include "daemon/physics/api/soft.h"
#include "tests/physics/lab.h"

#define LAB_SET_SETTING(lab, field, ...)                                                                               \
    do {                                                                                                               \
        WorldSettings edited = *world_settings((lab)->world);                                                          \
        edited.field = __VA_ARGS__;                                                                                    \
        world_configure((lab)->world, &edited);                                                                        \
    } while (0)

// Each returns one reference. A rope runs along X, and is centred.
Fabric *rope_fabric(float length, uint32_t segments);
Fabric *grid_fabric(float side, uint32_t segments);
Fabric *box_fabric(Vec3 size, uint32_t x, uint32_t y, uint32_t z);
Fabric *ball_fabric(float radius, float cell_size, bool filled);

// The default material, without air.
SoftMaterial airless(FabricKind kind);
// The same for a volume, with the given solver.
SoftMaterial solid_under(SoftSolver solver);
// It takes over the reference to the fabric.
BodyId add_soft(World *world, Fabric *fabric, SoftMaterial material, Position position);
void pin_particle(World *world, BodyId id, uint32_t particle);

// From the world's origin.
Vec3 particle_at(const Lab *lab, BodyId id, uint32_t particle);
double weight_of(const Lab *lab, BodyId id);
// On a soft body, from all that it touches.
Vec3 contact_force(const Lab *lab, BodyId id);
// Returns whether all was asleep within so many ticks.
bool all_sleep_within(Lab *lab, uint32_t ticks);

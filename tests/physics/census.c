#include "tests/physics/census.h"

#include "daemon/physics/world/world.h"

uint32_t census_tree_joints(const World *world) {
    uint32_t count = 0;
    EACH_SLOT(joint, &world->joint_slots) count += joint_at(world, joint)->branch.size > 0;
    return count;
}

uint32_t census_boosted_islands(const World *world) {
    uint32_t count = 0;
    EACH_SLOT(island, &world->island_slots) count += island_at(world, island)->boost.rung > 0;
    return count;
}

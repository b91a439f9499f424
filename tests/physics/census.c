#include "tests/physics/census.h"

#include "daemon/physics/world/stepper.h"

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

uint32_t census_shared_trees(const Stepper *stepper) {
    const Batch *batch = &stepper->workers[0].batch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->trees.count; i++)
        if (batch->trees.items[i].count > 1) count += batch->trees.items[i].count;
    return count;
}

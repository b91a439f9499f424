// Counts of what the engine decides for itself, and its public header does not show.
#pragma once

#include "daemon/physics/physics.h"

uint32_t census_tree_joints(const World *world);
uint32_t census_boosted_islands(const World *world);
// Those that shared their lanes, in the first worker's last batch.
uint32_t census_shared_trees(const Stepper *stepper);

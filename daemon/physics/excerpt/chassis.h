// What a step must know of a body's memory.
#pragma once

#include "daemon/physics/world/world.h"

// Whether it is between a body that has wheels, or bears some, and one that is not dynamic.
static inline bool pair_is_of_chassis(const World *world, const Pair *pair) {
    return world->wheel_slots.live > 0 && graph_first(&world->wheel_graph, pair->body_a) != NONE &&
           !body_is_dynamic(world, pair->body_b);
}

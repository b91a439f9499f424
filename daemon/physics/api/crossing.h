// Beside soft.h: whether a soft body goes through itself.
#pragma once

#include "daemon/physics/api/body.h"

// For a body that has its fabric: how many times an edge of its surface goes through a triangle. For a rope, how many
// pairs of segments overlap by more than its radius. It takes time in proportion to the body, and so can count too few
// in one that is crushed into a knot.
uint32_t soft_count_crossings(const World *world, BodyId id);

// Skateboards in an image.
#pragma once

#include "daemon/base/image.h"
#include "daemon/rigs/skateboard/skateboard.h"

// A row is a Skateboard, without its events.
extern const TableForm skateboard_table;

// What that table cannot check of one that was read from it. Returns NULL if it is sound.
const char *skateboard_fault(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll);

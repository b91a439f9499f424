// What ragdolls keep outside their world, as tables of an image.
#pragma once

#include "daemon/base/image.h"
#include "daemon/rigs/ragdoll/ragdoll.h"

// A row of the first is a Ragdoll without its bones. Those are in the second, ragdoll after ragdoll, without `parent`.
extern const TableForm ragdoll_table, bone_table;

// Why a ragdoll that was read from them could not be one of this world's, or NULL.
const char *ragdoll_fault(const World *world, const Ragdoll *ragdoll);

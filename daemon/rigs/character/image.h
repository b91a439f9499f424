// A character in an image.
#pragma once

#include "daemon/base/image.h"
#include "daemon/rigs/character/character.h"

extern const TableForm character_table;

// Why a row of that table cannot be a character of this world, or NULL if it can.
const char *character_fault(const World *world, const Character *character);

// Characters in a lab, stepped as the daemon steps them.
#pragma once

#include "daemon/rigs/character/character.h"
#include "tests/worlds/lab.h"

typedef struct {
    World *world;
    Array(Character) characters;
} Troupe;

// Returns a pointer that lasts until the next is added.
Character *troupe_add(Troupe *troupe, Lab *lab, const CharacterDef *def);
// It leaves itself as the world's pilot.
void troupe_before_step(Troupe *troupe, Lab *lab);
// One tick of the lab. Each character's news is then that tick's.
void troupe_step(Troupe *troupe, Lab *lab);
void troupe_free(Troupe *troupe);

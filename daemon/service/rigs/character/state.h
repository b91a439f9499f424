// The state of a rig that is a character.
#pragma once

#include "daemon/rigs/character/character.h"

typedef struct {
    Character character;
    uint64_t ragdoll;               // the id of a rig, which may be gone; or 0
    float launch_mass, launch_lift; // kg and N·s
    bool launch_on_hit;
    bool collapsed; // its body is disabled, and its ragdoll stands for it
} CharacterRig;

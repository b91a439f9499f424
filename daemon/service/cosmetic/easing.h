// Frees the cosmetic bodies that stand-ins have trapped.
//
// A stand-in feels nothing, so it can squeeze a body against the level with any force, which would shoot the body out
// or crush it for good. Such a body stops colliding with that stand-in, and slides out from under it at a walking pace.
#pragma once

#include "daemon/service/realm/realm.h"

typedef struct {
    BodyId body, stand_in;
    Vec3 way;      // out
    float seconds; // for which it is still pushed that way
} Trap;

// A zeroed Easing is empty.
typedef struct {
    Array(Trap) traps;
} Easing;

// After each step, before it is published.
void easing_update(Easing *easing, Realm *realm);

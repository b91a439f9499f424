// A busy world, and a stream of random edits of every kind.
#pragma once

#include "tests/support/random.h"
#include "tests/worlds/lab.h"

// Each part is within ±size.
Vec3 random_vec(Random *random, float size);
// Any convex one, under a metre across.
Shape *random_shape(Random *random);

// A wall big enough to be shared between workers, and a tray with more items than there are colours.
void add_large_islands(Lab *lab);

// Returns the slot of the first body that may be edited.
uint32_t build_for_edits(Lab *lab, Random *random, bool large);
// It leaves alone the bodies in slots below `first`.
void edit_at_random(Lab *lab, Random *random, uint32_t first);

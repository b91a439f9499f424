// Random edits of the yard, many of which are refused.
#pragma once

#include "tests/support/random.h"

typedef struct {
    const char *method;
    char params[512]; // JSON, in which ' stands for "
} Edit;

// Of the bodies b0 to b2, their colliders and surfaces; or a few ticks.
Edit random_edit(Random *random);
// The same, or one of joints, drives, ragdolls, names, rules and settings.
Edit random_edit_of_anything(Random *random);

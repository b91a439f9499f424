// The lab, with what can fail a test.
#pragma once

#include "tests/physics/audit.h"
#include "tests/support/test.h"
#include "tests/worlds/lab.h"

#define EXPECT_VEC_NEAR(value, right, tolerance) EXPECT_NEAR(vec_length(vec_sub(value, right)), 0, tolerance)

// Checks the world's whole structure, and frees it.
void lab_close(Lab *lab);

// The last of its type, which there must be.
Event lab_last(const Lab *lab, EventType type);

// A new world, made as from a snapshot file.
World *copy_by_image(const World *world, bool caches);

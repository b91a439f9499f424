// The lab, with what can fail a test.
#pragma once

#include "tests/support/test.h"
#include "tests/worlds/lab.h"

#define EXPECT_VEC_NEAR(value, right, tolerance) EXPECT_NEAR(vec_length(vec_sub(value, right)), 0, tolerance)

// Checks the world's whole structure, and frees it.
void lab_close(Lab *lab);

// The last of its type, which there must be.
Event lab_last(const Lab *lab, EventType type);

// Fails the test unless every list, count, colour and island of the world agrees with all the others.
void audit_world(const World *world);
// Straight after a step: fails unless sensors hold just what overlaps them.
void audit_sensors(const World *world);

// A step's work on steered bodies.
#pragma once

#include "daemon/physics/physics.h"

// Wakes those that a kinematic body may reach or leave in this tick. They have no pairs to tell them.
void steered_begin_tick(World *world, Stepper *stepper);
// Calls the pilot, and brings the followers and the trees up to date with what it did.
void steered_end_tick(World *world, Stepper *stepper);

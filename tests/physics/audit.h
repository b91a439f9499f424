// Checks of the engine's structure.
#pragma once

#include "daemon/physics/physics.h"

// Fails the test unless every list, count, colour and island of the world agrees with all the others.
void audit_records(const World *world);
// The same, and unless bounds and followers are where their bodies are.
void audit_world(const World *world);
// Straight after a step: fails unless sensors hold just what overlaps them.
void audit_sensors(const World *world);

// Solids that are no part of a body, and show how it is turned where its own shape is too round to.
#pragma once

#include "clients/view/picture.h"

// Adds a visor to a character's capsule, on its +Z.
void trim_character(Picture *picture, Solid capsule);
// Adds a hub and spokes to a wheel's cylinder.
void trim_wheel(Picture *picture, Solid tyre);

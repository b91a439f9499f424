// The same ground as a mesh or as a heightfield.
#pragma once

#include "daemon/geometry/shape.h"

// A square of cells half a metre wide, with a corner at its origin. `height` is given places from its middle.
Shape *terrain_shape(ShapeType type, uint32_t cells, float (*height)(float x, float z));

// Rotations from the ways in which files give them.
#pragma once

#include "daemon/base/vec.h"

// About the fixed X, then the fixed Y, then the fixed Z, in radians.
Quat frame_from_angles(const double angles[3]);

// The rotation that takes +X to `x`, and +Y to the part of `y` that is square to it. If `y` has no such part, it is
// the shortest one.
Quat frame_from_axes(Vec3 x, Vec3 y);

// A gimbal jams where its middle turn is a right angle, so the daemon takes no limit near there. This brings the limits
// of that turn within its reach, and returns whether they were beyond it.
bool gimbal_narrow(double *low, double *high);

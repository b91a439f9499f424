// The time of impact against any convex set of points, such as a triangle.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/geometry/gjk.h"

// A centroid within this share of the inner radius from a target comes no nearer.
#define LAST_SHARE 0.02F

// As sweep_convex, with all its rules. `sweep` is in the target's axes, and starts at `origin` in the target's frame.
float sweep_cloud(const Sweep *sweep, Vec3 origin, const Cloud *target, float limit);

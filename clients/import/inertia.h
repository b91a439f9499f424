// Mass, and how it is spread.
#pragma once

#include "daemon/geometry/precise.h"
#include "daemon/geometry/shape.h"

// kg/m³: of what a file does not weigh, as in a scene.
#define USUAL_DENSITY 1000.0

// Zeroed, it is nothing.
typedef struct {
    double mass;
    Precise centre;
    double moments[3][3]; // about the centre
} Inertia;

Inertia inertia_of_shape(const Shape *shape);
Inertia inertia_of_ball(double mass);

// The same spread, about the same centre.
Inertia inertia_with_mass(Inertia inertia, double mass);

// One that is given in the frame `pose`, in the frame that `pose` is given in.
Inertia inertia_moved(Inertia inertia, Pose pose);
Inertia inertia_sum(Inertia a, Inertia b);

// Gives a needle enough thickness for the daemon. Returns false for moments that no body could have.
bool inertia_make_sound(Inertia *inertia);

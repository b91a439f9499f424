// A cylinder's sweep onto a triangle, in closed form. A search closes in on a rim only by halving, and wheels are swept
// at every tick.
#pragma once

#include "daemon/geometry/probe/couple.h"

typedef enum {
    LANDING_MISSES,
    LANDING_HITS,
    LANDING_GRAZES, // so that it takes couple_sweep to tell
} Landing;

// The probe is a cylinder that starts in front of the triangle's plane, and closes on it.
// A hit is as couple_sweep's, however far away it is.
Landing cylinder_land(const Couple *couple, Precise direction, ProbeHit *hit, double *distance);

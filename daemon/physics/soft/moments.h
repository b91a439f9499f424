// The inertia of particles, as a rigid whole.
#pragma once

#include "daemon/base/vec.h"

// A straight rope has no moment about its own line, so each gets this share of their sum.
#define LEAST_MOMENT_SHARE 1e-6

// In the body's masses: what a pinned particle weighs when a rigid motion is fitted, so that the fit keeps to the pins.
#define PIN_WEIGHT 1e3F

typedef struct {
    double xx, xy, xz, yy, yz, zz;
} Moments;

static inline void add_moments(Moments *sum, Vec3 arm, float mass) {
    Vec3 weighted = vec_scale(arm, mass);
    sum->xx += weighted.x * arm.x, sum->xy += weighted.x * arm.y, sum->xz += weighted.x * arm.z;
    sum->yy += weighted.y * arm.y, sum->yz += weighted.y * arm.z, sum->zz += weighted.z * arm.z;
}

// The inertia is the trace of the second moments, less those. Cramer's rule inverts it.
static inline Vec3 spin_of(Moments m, Position l) {
    double trace = (m.xx + m.yy + m.zz) * (1 + LEAST_MOMENT_SHARE);
    double a = trace - m.xx, b = trace - m.yy, c = trace - m.zz;
    double xx = b * c - m.yz * m.yz, yy = a * c - m.xz * m.xz, zz = a * b - m.xy * m.xy;
    double xy = m.xy * c + m.xz * m.yz, xz = m.xz * b + m.xy * m.yz, yz = m.yz * a + m.xy * m.xz;
    double determinant = a * xx - m.xy * xy - m.xz * xz;
    if (!(determinant > 0)) return (Vec3){0, 0, 0};
    return (Vec3){(float)((xx * l.x + xy * l.y + xz * l.z) / determinant),
                  (float)((xy * l.x + yy * l.y + yz * l.z) / determinant),
                  (float)((xz * l.x + yz * l.y + zz * l.z) / determinant)};
}

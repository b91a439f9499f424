// Vectors of doubles, for sums in which floats would cancel.
#pragma once

#include "daemon/base/vec.h"

typedef Position Precise;

static inline Precise precise_from(Vec3 v) {
    return (Precise){v.x, v.y, v.z};
}

static inline Vec3 precise_round(Precise v) {
    return (Vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline Precise precise_add(Precise a, Precise b) {
    return (Precise){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Precise precise_sub(Precise a, Precise b) {
    return (Precise){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Precise precise_scale(Precise v, double k) {
    return (Precise){v.x * k, v.y * k, v.z * k};
}

static inline Precise precise_add_scaled(Precise a, Precise b, double k) {
    return precise_add(a, precise_scale(b, k));
}

static inline double precise_dot(Precise a, Precise b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Precise precise_cross(Precise a, Precise b) {
    return (Precise){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero stays zero.
static inline Precise precise_normalize(Precise v) {
    double length = sqrt(precise_dot(v, v));
    return length > 0 ? (Precise){v.x / length, v.y / length, v.z / length} : v;
}

// Velocities and impulses of whole bodies, in doubles.
#pragma once

enum { SPATIAL = 6 };

// A velocity or an impulse: the linear part, and then the angular.
typedef struct {
    double at[SPATIAL];
} Spatial;

static inline double spatial_dot(const Spatial *a, const Spatial *b) {
    return (a->at[0] * b->at[0] + a->at[2] * b->at[2] + a->at[4] * b->at[4]) +
           (a->at[1] * b->at[1] + a->at[3] * b->at[3] + a->at[5] * b->at[5]);
}

static inline void spatial_add(Spatial *restrict sum, const Spatial *restrict part, double k) {
#pragma GCC unroll 6
    for (int i = 0; i < SPATIAL; i++) sum->at[i] += part->at[i] * k;
}

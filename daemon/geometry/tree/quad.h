// Four floats at once. This is the width that every machine has, so there is nothing to choose at run time.
#pragma once

#include "daemon/base/vec.h"

#include <stdint.h>

typedef float Quad __attribute__((vector_size(16)));
// The result of a comparison: all ones where it holds.
typedef int32_t QuadMask __attribute__((vector_size(16)));

static inline Quad quad_of(float value) {
    return (Quad){value, value, value, value};
}

static inline Quad quad_from_vec(Vec3 v) {
    return (Quad){v.x, v.y, v.z, 0};
}

static inline Vec3 quad_to_vec(Quad q) {
    return (Vec3){q[0], q[1], q[2]};
}

// Both give `b` where either is not a number.
static inline Quad quad_min(Quad a, Quad b) {
    Quad least;
    for (int i = 0; i < 4; i++) least[i] = a[i] < b[i] ? a[i] : b[i];
    return least;
}

static inline Quad quad_max(Quad a, Quad b) {
    Quad most;
    for (int i = 0; i < 4; i++) most[i] = a[i] > b[i] ? a[i] : b[i];
    return most;
}

static inline Quad quad_select(QuadMask mask, Quad yes, Quad no) {
    return (Quad)((mask & (QuadMask)yes) | (~mask & (QuadMask)no));
}

// The least of the four, in every lane.
static inline Quad quad_least(Quad q) {
    q = quad_min(q, __builtin_shufflevector(q, q, 2, 3, 0, 1));
    return quad_min(q, __builtin_shufflevector(q, q, 1, 0, 3, 2));
}

// Bit i is set where lane i holds.
static inline uint32_t quad_bits(QuadMask mask) {
    mask &= (QuadMask){1, 2, 4, 8};
    mask |= __builtin_shufflevector(mask, mask, 2, 3, 0, 1);
    mask |= __builtin_shufflevector(mask, mask, 1, 0, 3, 2);
    return (uint32_t)mask[0];
}

// Takes the lowest bit out of a set that is not empty, and returns its number.
static inline uint32_t bits_take(uint32_t *bits) {
    uint32_t lowest = (uint32_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

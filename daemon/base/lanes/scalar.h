// Part of lanes.h.
#pragma once

#include <math.h>

#define WITH_LANES(name) name##_scalar

typedef float Wide;
typedef bool Mask;
typedef double Doubles;

LANE_FUNCTION Wide wide(float x) {
    return x;
}

LANE_FUNCTION Wide wide_sqrt(Wide x) {
    return sqrtf(x);
}

LANE_FUNCTION Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

LANE_FUNCTION Mask wide_less(Wide a, Wide b) {
    return a < b;
}

LANE_FUNCTION Mask mask_and(Mask a, Mask b) {
    return a && b;
}

LANE_FUNCTION Mask mask_or(Mask a, Mask b) {
    return a || b;
}

LANE_FUNCTION Mask mask_without(Mask a, Mask b) {
    return a && !b;
}

LANE_FUNCTION uint32_t mask_bits(Mask mask) {
    return mask;
}

LANE_FUNCTION bool mask_any(Mask mask) {
    return mask;
}

LANE_FUNCTION Wide wide_pick(Mask mask, Wide a, Wide b) {
    return mask ? a : b;
}

LANE_FUNCTION void wide_load_rows(const float *const rows[LANES], Wide columns[ROW_FLOATS]) {
    __builtin_memcpy(columns, rows[0], sizeof(float[ROW_FLOATS]));
}

LANE_FUNCTION void wide_store_rows(float *const rows[LANES], const Wide columns[ROW_FLOATS]) {
    __builtin_memcpy(rows[0], columns, sizeof(float[ROW_FLOATS]));
}

LANE_FUNCTION Doubles doubles_load(const float *from) {
    return *from;
}

LANE_FUNCTION void doubles_store(float *to, Doubles x) {
    *to = (float)x;
}

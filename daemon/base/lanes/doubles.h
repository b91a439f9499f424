// A Doubles is as many doubles as fill the register of a Wide, and so stands for one half of its lanes.
#pragma once

#include "daemon/base/lanes/vectors.h"

enum { HALVES = LANES > 1 ? 2 : 1, HALF_LANES = LANES / HALVES };

LANE_FUNCTION Doubles doubles_read(const Wide *from, int half) {
    return doubles_load((const float *)from + (ptrdiff_t)half * HALF_LANES);
}

LANE_FUNCTION void doubles_write(Wide *to, int half, Doubles x) {
    doubles_store((float *)to + (ptrdiff_t)half * HALF_LANES, x);
}

// a < b ? x : 0
LANE_FUNCTION Doubles doubles_if_less(Doubles a, Doubles b, Doubles x) {
#if LANES == 1
    return a < b ? x : 0;
#else
    return (Doubles)((a < b) & (__typeof__(a < b))x);
#endif
}

// Its lanes, as mask_bits has them.
LANE_FUNCTION uint32_t half_bits(int half) {
    return ((1U << HALF_LANES) - 1) << (half * HALF_LANES);
}

LANE_FUNCTION void doubles_read_vec(const WideVec *from, int half, Doubles v[3]) {
    v[0] = doubles_read(&from->x, half), v[1] = doubles_read(&from->y, half), v[2] = doubles_read(&from->z, half);
}

LANE_FUNCTION void doubles_write_vec(WideVec *to, int half, const Doubles v[3]) {
    doubles_write(&to->x, half, v[0]), doubles_write(&to->y, half, v[1]), doubles_write(&to->z, half, v[2]);
}

LANE_FUNCTION Doubles doubles_dot(const Doubles a[3], const Doubles b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Adds a × b.
LANE_FUNCTION void doubles_add_cross(Doubles sum[3], const Doubles a[3], const Doubles b[3]) {
    sum[0] += a[1] * b[2] - a[2] * b[1], sum[1] += a[2] * b[0] - a[0] * b[2], sum[2] += a[0] * b[1] - a[1] * b[0];
}

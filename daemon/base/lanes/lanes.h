// A Wide is LANES floats, worked on together with + - * /. The build sets LANES, and with it the instruction set.
//
// Each set's header gives the same few operations, and each gives every lane the very bits that plain floats would:
//   wide(x)                              x in every lane
//   wide_sqrt, wide_min, wide_max        min is a < b ? a : b, and max is a > b ? a : b
//   wide_less, mask_and, mask_any        comparisons give a Mask
//   mask_or, mask_without, mask_bits     a || b; a && !b; a bit for each lane, the first lowest
//   wide_pick(mask, a, b)                mask ? a : b
//   wide_load_rows, wide_store_rows      between a row of eight floats for each lane, and eight Wides
//   doubles_load, doubles_store          between floats and a Doubles; see doubles.h
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ROW_FLOATS = 8 };

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// Instrumenting every inlined or unrolled copy takes the compiler three times as long, and runs little faster.
#define LANE_FUNCTION static inline
#define UNROLLED
#else
#define LANE_FUNCTION static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#endif
// For one that is too large to copy into each caller.
#define SHARED_LANE_FUNCTION static __attribute__((noinline, unused))

#ifndef LANES
#define LANES 1
#endif

#if LANES == 1
#include "daemon/base/lanes/scalar.h"
#elif LANES == 4 && defined(__aarch64__)
#include "daemon/base/lanes/neon.h"
#elif LANES == 4
#include "daemon/base/lanes/sse2.h"
#elif LANES == 8
#include "daemon/base/lanes/avx2.h"
#elif LANES == 16
#include "daemon/base/lanes/avx512.h"
#endif

// Reads a row from each of the records named by `index`. `first` is that row in record 0.
LANE_FUNCTION void wide_gather(const void *first, size_t stride, const uint32_t *index, Wide columns[ROW_FLOATS]) {
    const float *rows[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) rows[lane] = (const float *)((const char *)first + index[lane] * stride);
    wide_load_rows(rows, columns);
}

// Record 0 is never written: it stands for nothing in spare lanes, and many threads read it at once.
LANE_FUNCTION void wide_scatter(void *first, size_t stride, const uint32_t *index, const Wide columns[ROW_FLOATS]) {
    float *rows[LANES], discarded[ROW_FLOATS];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = index[lane] ? (float *)((char *)first + index[lane] * stride) : discarded;
    wide_store_rows(rows, columns);
}

// The same for rows that lie one after another.
LANE_FUNCTION void wide_read(const void *first, Wide columns[ROW_FLOATS]) {
    const float *rows[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (const float *)first + lane * ROW_FLOATS;
    wide_load_rows(rows, columns);
}

LANE_FUNCTION void wide_write(void *first, const Wide columns[ROW_FLOATS]) {
    float *rows[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (float *)first + lane * ROW_FLOATS;
    wide_store_rows(rows, columns);
}

LANE_FUNCTION Wide wide_abs(Wide x) {
    return wide_max(x, -x);
}

LANE_FUNCTION Wide wide_clamp(Wide x, Wide low, Wide high) {
    return wide_min(wide_max(x, low), high);
}

LANE_FUNCTION Mask wide_positive(Wide x) {
    return wide_less(wide(0), x);
}

// Not so if either is not a number.
LANE_FUNCTION Mask wide_differ(Wide a, Wide b) {
    return mask_or(wide_less(a, b), wide_less(b, a));
}

LANE_FUNCTION Mask mask_none(void) {
    return wide_positive(wide(0));
}

LANE_FUNCTION Mask mask_of_bits(uint32_t bits) {
    float flags[LANES];
    for (int lane = 0; lane < LANES; lane++) flags[lane] = (float)(bits >> lane & 1);
    Wide all;
    __builtin_memcpy(&all, flags, sizeof all);
    return wide_positive(all);
}

// 1 / x where x is above zero, and otherwise 0.
LANE_FUNCTION Wide wide_reciprocal(Wide x) {
    return wide_pick(wide_less(wide(1e-36F), x), 1.0F / x, wide(0));
}

// What may be kept from one tick to the next: whatever is vanishingly small, vast or not a number becomes +0.
// Work skipped because no lane needs it differs from work done only in the sign of a zero, which ends here.
LANE_FUNCTION Wide wide_settle(Wide x) {
    Wide size = wide_abs(x);
    return wide_pick(mask_and(wide_less(wide(1e-18F), size), wide_less(size, wide(1e30F))), x, wide(0));
}

// The nearest whole number, for sizes below 2^22: adding the constant leaves no bits for a fraction.
LANE_FUNCTION Wide wide_round(Wide x) {
    return (x + 0x1.8p23F) - 0x1.8p23F;
}

// Within 4e-7 of atan2. It ignores the sign of a zero.
LANE_FUNCTION Wide wide_atan2(Wide y, Wide x) {
    Wide across = wide_abs(y), along = wide_abs(x);
    Wide tangent = wide_min(across, along) * wide_reciprocal(wide_max(across, along));
    // Abramowitz and Stegun 4.4.49, for tangents from 0 to 1.
    static const float series[] = {0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                   -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                   0.1999355085F,  -0.3333314528F, 1};
    Wide squared = tangent * tangent, angle = wide(series[0]);
    UNROLLED
    for (size_t i = 1; i < sizeof series / sizeof *series; i++) angle = angle * squared + series[i];
    angle *= tangent;
    angle = wide_pick(wide_less(along, across), 1.57079632679F - angle, angle);
    angle = wide_pick(wide_less(x, wide(0)), 3.14159265359F - angle, angle);
    return wide_pick(wide_less(y, wide(0)), -angle, angle);
}

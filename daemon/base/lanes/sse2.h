// Part of lanes.h.
#pragma once

#include <emmintrin.h>

#define WITH_LANES(name) name##_sse2

typedef __m128 Wide;
typedef __m128 Mask;
typedef __m128d Doubles;

LANE_FUNCTION Wide wide(float x) {
    return _mm_set1_ps(x);
}

LANE_FUNCTION Wide wide_sqrt(Wide x) {
    return _mm_sqrt_ps(x);
}

LANE_FUNCTION Wide wide_min(Wide a, Wide b) {
    return _mm_min_ps(a, b);
}

LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return _mm_max_ps(a, b);
}

LANE_FUNCTION Mask wide_less(Wide a, Wide b) {
    return _mm_cmplt_ps(a, b);
}

LANE_FUNCTION Mask mask_and(Mask a, Mask b) {
    return _mm_and_ps(a, b);
}

LANE_FUNCTION Mask mask_or(Mask a, Mask b) {
    return _mm_or_ps(a, b);
}

LANE_FUNCTION Mask mask_without(Mask a, Mask b) {
    return _mm_andnot_ps(b, a);
}

LANE_FUNCTION uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

LANE_FUNCTION bool mask_any(Mask mask) {
    return _mm_movemask_ps(mask) != 0;
}

LANE_FUNCTION Wide wide_pick(Mask mask, Wide a, Wide b) {
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

// Transposes four Wides within each group of four lanes.
LANE_FUNCTION void transpose_quads(const Wide in[4], Wide out[4]) {
    Wide low_01 = _mm_unpacklo_ps(in[0], in[1]), high_01 = _mm_unpackhi_ps(in[0], in[1]);
    Wide low_23 = _mm_unpacklo_ps(in[2], in[3]), high_23 = _mm_unpackhi_ps(in[2], in[3]);
    out[0] = _mm_shuffle_ps(low_01, low_23, 0x44);
    out[1] = _mm_shuffle_ps(low_01, low_23, 0xee);
    out[2] = _mm_shuffle_ps(high_01, high_23, 0x44);
    out[3] = _mm_shuffle_ps(high_01, high_23, 0xee);
}

LANE_FUNCTION void wide_load_rows(const float *const rows[LANES], Wide columns[ROW_FLOATS]) {
    UNROLLED
    for (int half = 0; half < ROW_FLOATS; half += 4) {
        Wide quads[4];
        UNROLLED
        for (int i = 0; i < 4; i++) quads[i] = _mm_loadu_ps(rows[i] + half);
        transpose_quads(quads, columns + half);
    }
}

LANE_FUNCTION void wide_store_rows(float *const rows[LANES], const Wide columns[ROW_FLOATS]) {
    UNROLLED
    for (int half = 0; half < ROW_FLOATS; half += 4) {
        Wide quads[4];
        transpose_quads(columns + half, quads);
        UNROLLED
        for (int i = 0; i < 4; i++) _mm_storeu_ps(rows[i] + half, quads[i]);
    }
}

LANE_FUNCTION Doubles doubles_load(const float *from) {
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadu_si64(from)));
}

LANE_FUNCTION void doubles_store(float *to, Doubles x) {
    _mm_storeu_si64(to, _mm_castps_si128(_mm_cvtpd_ps(x)));
}

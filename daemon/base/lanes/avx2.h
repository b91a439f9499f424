// Part of lanes.h.
#pragma once

#include <immintrin.h>

#define WITH_LANES(name) name##_avx2

typedef __m256 Wide;
typedef __m256 Mask;
typedef __m256d Doubles;

LANE_FUNCTION Wide wide(float x) {
    return _mm256_set1_ps(x);
}

LANE_FUNCTION Wide wide_sqrt(Wide x) {
    return _mm256_sqrt_ps(x);
}

LANE_FUNCTION Wide wide_min(Wide a, Wide b) {
    return _mm256_min_ps(a, b);
}

LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return _mm256_max_ps(a, b);
}

LANE_FUNCTION Mask wide_less(Wide a, Wide b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

LANE_FUNCTION Mask mask_and(Mask a, Mask b) {
    return _mm256_and_ps(a, b);
}

LANE_FUNCTION Mask mask_or(Mask a, Mask b) {
    return _mm256_or_ps(a, b);
}

LANE_FUNCTION Mask mask_without(Mask a, Mask b) {
    return _mm256_andnot_ps(b, a);
}

LANE_FUNCTION uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

LANE_FUNCTION bool mask_any(Mask mask) {
    return _mm256_movemask_ps(mask) != 0;
}

LANE_FUNCTION Wide wide_pick(Mask mask, Wide a, Wide b) {
    return _mm256_blendv_ps(b, a, mask);
}

// Transposes four Wides within each group of four lanes.
LANE_FUNCTION void transpose_quads(const Wide in[4], Wide out[4]) {
    Wide low_01 = _mm256_unpacklo_ps(in[0], in[1]), high_01 = _mm256_unpackhi_ps(in[0], in[1]);
    Wide low_23 = _mm256_unpacklo_ps(in[2], in[3]), high_23 = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low_01, low_23, 0x44);
    out[1] = _mm256_shuffle_ps(low_01, low_23, 0xee);
    out[2] = _mm256_shuffle_ps(high_01, high_23, 0x44);
    out[3] = _mm256_shuffle_ps(high_01, high_23, 0xee);
}

LANE_FUNCTION void wide_load_rows(const float *const rows[LANES], Wide columns[ROW_FLOATS]) {
    UNROLLED
    for (int half = 0; half < ROW_FLOATS; half += 4) {
        Wide quads[4];
        UNROLLED
        for (int i = 0; i < 4; i++) quads[i] = _mm256_loadu2_m128(rows[i + 4] + half, rows[i] + half);
        transpose_quads(quads, columns + half);
    }
}

LANE_FUNCTION void wide_store_rows(float *const rows[LANES], const Wide columns[ROW_FLOATS]) {
    Wide front[4], back[4];
    transpose_quads(columns, front);
    transpose_quads(columns + 4, back);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        _mm256_storeu_ps(rows[i], _mm256_permute2f128_ps(front[i], back[i], 0x20));
        _mm256_storeu_ps(rows[i + 4], _mm256_permute2f128_ps(front[i], back[i], 0x31));
    }
}

LANE_FUNCTION Doubles doubles_load(const float *from) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

LANE_FUNCTION void doubles_store(float *to, Doubles x) {
    _mm_storeu_ps(to, _mm256_cvtpd_ps(x));
}

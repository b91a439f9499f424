// Part of lanes.h.
#pragma once

#include <immintrin.h>

#define WITH_LANES(name) name##_avx512

typedef __m512 Wide;
typedef __mmask16 Mask;
typedef __m512d Doubles;

LANE_FUNCTION Wide wide(float x) {
    return _mm512_set1_ps(x);
}

LANE_FUNCTION Wide wide_sqrt(Wide x) {
    return _mm512_sqrt_ps(x);
}

LANE_FUNCTION Wide wide_min(Wide a, Wide b) {
    return _mm512_min_ps(a, b);
}

LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return _mm512_max_ps(a, b);
}

LANE_FUNCTION Mask wide_less(Wide a, Wide b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

LANE_FUNCTION Mask mask_and(Mask a, Mask b) {
    return a & b;
}

LANE_FUNCTION Mask mask_or(Mask a, Mask b) {
    return a | b;
}

LANE_FUNCTION Mask mask_without(Mask a, Mask b) {
    return a & (Mask)~b;
}

LANE_FUNCTION uint32_t mask_bits(Mask mask) {
    return mask;
}

LANE_FUNCTION bool mask_any(Mask mask) {
    return mask != 0;
}

LANE_FUNCTION Wide wide_pick(Mask mask, Wide a, Wide b) {
    return _mm512_mask_blend_ps(mask, b, a);
}

// Transposes four Wides within each group of four lanes.
LANE_FUNCTION void transpose_quads(const Wide in[4], Wide out[4]) {
    Wide low_01 = _mm512_unpacklo_ps(in[0], in[1]), high_01 = _mm512_unpackhi_ps(in[0], in[1]);
    Wide low_23 = _mm512_unpacklo_ps(in[2], in[3]), high_23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low_01, low_23, 0x44);
    out[1] = _mm512_shuffle_ps(low_01, low_23, 0xee);
    out[2] = _mm512_shuffle_ps(high_01, high_23, 0x44);
    out[3] = _mm512_shuffle_ps(high_01, high_23, 0xee);
}

LANE_FUNCTION Wide load_two_rows(const float *low, const float *high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(low)), _mm256_loadu_ps(high), 1);
}

LANE_FUNCTION void store_two_rows(float *low, float *high, Wide both) {
    _mm256_storeu_ps(low, _mm512_castps512_ps256(both));
    _mm256_storeu_ps(high, _mm512_extractf32x8_ps(both, 1));
}

LANE_FUNCTION void wide_load_rows(const float *const rows[LANES], Wide columns[ROW_FLOATS]) {
    Wide front[4], back[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        Wide first = load_two_rows(rows[i], rows[i + 4]), second = load_two_rows(rows[i + 8], rows[i + 12]);
        front[i] = _mm512_shuffle_f32x4(first, second, 0x88);
        back[i] = _mm512_shuffle_f32x4(first, second, 0xdd);
    }
    transpose_quads(front, columns);
    transpose_quads(back, columns + 4);
}

LANE_FUNCTION void wide_store_rows(float *const rows[LANES], const Wide columns[ROW_FLOATS]) {
    const __m512i first = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    const __m512i second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
    Wide front[4], back[4];
    transpose_quads(columns, front);
    transpose_quads(columns + 4, back);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        store_two_rows(rows[i], rows[i + 4], _mm512_permutex2var_ps(front[i], first, back[i]));
        store_two_rows(rows[i + 8], rows[i + 12], _mm512_permutex2var_ps(front[i], second, back[i]));
    }
}

LANE_FUNCTION Doubles doubles_load(const float *from) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}

LANE_FUNCTION void doubles_store(float *to, Doubles x) {
    _mm256_storeu_ps(to, _mm512_cvtpd_ps(x));
}

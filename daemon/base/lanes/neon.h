// Part of lanes.h.
#pragma once

#include <arm_neon.h>

#define WITH_LANES(name) name##_neon

typedef float32x4_t Wide;
typedef uint32x4_t Mask;
typedef float64x2_t Doubles;

LANE_FUNCTION Wide wide(float x) {
    return vdupq_n_f32(x);
}

LANE_FUNCTION Wide wide_sqrt(Wide x) {
    return vsqrtq_f32(x);
}

// NEON's own minimum and maximum treat signed zeros and NaNs differently from a comparison.
LANE_FUNCTION Wide wide_min(Wide a, Wide b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

LANE_FUNCTION Mask wide_less(Wide a, Wide b) {
    return vcltq_f32(a, b);
}

LANE_FUNCTION Mask mask_and(Mask a, Mask b) {
    return vandq_u32(a, b);
}

LANE_FUNCTION Mask mask_or(Mask a, Mask b) {
    return vorrq_u32(a, b);
}

LANE_FUNCTION Mask mask_without(Mask a, Mask b) {
    return vbicq_u32(a, b);
}

LANE_FUNCTION uint32_t mask_bits(Mask mask) {
    return vaddvq_u32(vandq_u32(mask, (Mask){1, 2, 4, 8}));
}

LANE_FUNCTION bool mask_any(Mask mask) {
    return vmaxvq_u32(mask) != 0;
}

LANE_FUNCTION Wide wide_pick(Mask mask, Wide a, Wide b) {
    return vbslq_f32(mask, a, b);
}

LANE_FUNCTION void transpose_quads(const Wide in[4], Wide out[4]) {
    Wide low_02 = vzip1q_f32(in[0], in[2]), high_02 = vzip2q_f32(in[0], in[2]);
    Wide low_13 = vzip1q_f32(in[1], in[3]), high_13 = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(low_02, low_13);
    out[1] = vzip2q_f32(low_02, low_13);
    out[2] = vzip1q_f32(high_02, high_13);
    out[3] = vzip2q_f32(high_02, high_13);
}

LANE_FUNCTION void wide_load_rows(const float *const rows[LANES], Wide columns[ROW_FLOATS]) {
    UNROLLED
    for (int half = 0; half < ROW_FLOATS; half += 4) {
        Wide quads[4];
        UNROLLED
        for (int i = 0; i < 4; i++) quads[i] = vld1q_f32(rows[i] + half);
        transpose_quads(quads, columns + half);
    }
}

LANE_FUNCTION void wide_store_rows(float *const rows[LANES], const Wide columns[ROW_FLOATS]) {
    UNROLLED
    for (int half = 0; half < ROW_FLOATS; half += 4) {
        Wide quads[4];
        transpose_quads(columns + half, quads);
        UNROLLED
        for (int i = 0; i < 4; i++) vst1q_f32(rows[i] + half, quads[i]);
    }
}

LANE_FUNCTION Doubles doubles_load(const float *from) {
    return vcvt_f64_f32(vld1_f32(from));
}

LANE_FUNCTION void doubles_store(float *to, Doubles x) {
    vst1_f32(to, vcvt_f32_f64(x));
}

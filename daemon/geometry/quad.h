// Four floats side by side. Each lane rounds as a lone float would, so results are the same on every machine.
#pragma once

#include "daemon/base/vec.h"

#include <stddef.h>
#include <stdint.h>

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef float Quad __attribute__((vector_size(16)));
// Indices, or the result of a comparison: all bits set where it holds.
typedef int32_t QuadInt __attribute__((vector_size(16)));

typedef struct {
    Quad x, y, z;
} Vec3Quad;

static inline uint32_t quads_for(uint32_t count) {
    return (count + 3) / 4;
}

static inline Quad quad_all(float value) {
    return (Quad){value, value, value, value};
}

static inline Quad quad_load(const void *floats) {
    Quad quad;
    memcpy(&quad, floats, sizeof quad);
    return quad;
}

static inline Quad quad_from(Vec3 v) {
    return (Quad){v.x, v.y, v.z, 0};
}

static inline Quad quad_select(QuadInt mask, Quad yes, Quad no) {
    return (Quad)((mask & (QuadInt)yes) | (~mask & (QuadInt)no));
}

static inline Quad quad_abs(Quad q) {
    return (Quad)((QuadInt)q & INT32_MAX);
}

#ifdef __SSE2__
static inline Quad quad_min(Quad a, Quad b) {
    return _mm_min_ps(a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return _mm_max_ps(a, b);
}

static inline Quad quad_sqrt(Quad q) {
    return _mm_sqrt_ps(q);
}

// A bit for each lane.
static inline uint32_t quad_bits(QuadInt mask) {
    return (uint32_t)_mm_movemask_ps((Quad)mask);
}
#else
// NEON's own minimum and maximum treat signed zeros and NaNs differently from a comparison.
static inline Quad quad_min(Quad a, Quad b) {
    return quad_select(a < b, a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return quad_select(a > b, a, b);
}

#ifdef __aarch64__
static inline Quad quad_sqrt(Quad q) {
    return vsqrtq_f32(q);
}

static inline uint32_t quad_bits(QuadInt mask) {
    return (uint32_t)vaddvq_s32(mask & (QuadInt){1, 2, 4, 8});
}
#else
static inline Quad quad_sqrt(Quad q) {
    return (Quad){sqrtf(q[0]), sqrtf(q[1]), sqrtf(q[2]), sqrtf(q[3])};
}

static inline uint32_t quad_bits(QuadInt mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif
#endif

static inline float quad_least(Quad q) {
    q = quad_min(q, (Quad){q[2], q[3], q[0], q[1]});
    return float_min(q[0], q[1]);
}

static inline float quad_greatest(Quad q) {
    q = quad_max(q, (Quad){q[2], q[3], q[0], q[1]});
    return float_max(q[0], q[1]);
}

// The first lane that holds `value`, or else the last.
static inline uint32_t quad_find(Quad q, float value) {
    return (uint32_t)__builtin_ctz(quad_bits(q == value) | 8);
}

static inline Quad quad_dot(Vec3Quad a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Turns four points, then moves them.
static inline Vec3Quad quad_transform(const Mat3 *m, Vec3 offset, Vec3Quad p) {
    return (Vec3Quad){p.x * m->x.x + p.y * m->y.x + p.z * m->z.x + offset.x,
                      p.x * m->x.y + p.y * m->y.y + p.z * m->z.y + offset.y,
                      p.x * m->x.z + p.y * m->y.z + p.z * m->z.z + offset.z};
}

static inline Vec3 quads_get(const Vec3Quad *quads, uint32_t index) {
    const Vec3Quad *quad = &quads[index / 4];
    return (Vec3){quad->x[index % 4], quad->y[index % 4], quad->z[index % 4]};
}

static inline void quads_set(Vec3Quad *quads, uint32_t index, Vec3 v) {
    Vec3Quad *quad = &quads[index / 4];
    quad->x[index % 4] = v.x;
    quad->y[index % 4] = v.y;
    quad->z[index % 4] = v.z;
}

// Fills the last quad with copies of the last point.
static inline void quads_pack(const Vec3 *points, uint32_t count, Vec3Quad *quads) {
    for (uint32_t i = 0; i < count; i += 4) {
        Vec3 a = points[i], b = points[i + 1 < count ? i + 1 : count - 1];
        Vec3 c = points[i + 2 < count ? i + 2 : count - 1], d = points[i + 3 < count ? i + 3 : count - 1];
        quads[i / 4] = (Vec3Quad){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
    }
}

// The greatest of a run of values, offered four at a time.
typedef struct {
    Quad values;
    QuadInt quads;
} QuadBest;

#define QUAD_BEST_NONE ((QuadBest){{-INFINITY, -INFINITY, -INFINITY, -INFINITY}, {0, 0, 0, 0}})

static inline void quad_best_offer(QuadBest *best, Quad values, uint32_t quad) {
    QuadInt better = values > best->values;
    best->quads = (better & (int32_t)quad) | (~better & best->quads);
    best->values = quad_max(values, best->values);
}

// Never the index of padding, since that ties with an earlier lane of its quad.
static inline uint32_t quad_best_index(QuadBest best) {
    uint32_t lane = quad_find(best.values, quad_greatest(best.values));
    return (uint32_t)best.quads[lane] * 4 + lane;
}

// The index of the point that is farthest along a direction.
static inline uint32_t quads_support(const Vec3Quad *quads, uint32_t count, Vec3 direction) {
    QuadBest best = QUAD_BEST_NONE;
    for (uint32_t i = 0; i < quads_for(count); i++) quad_best_offer(&best, quad_dot(quads[i], direction), i);
    return quad_best_index(best);
}

// How far the points reach along a direction.
static inline float quads_reach(const Vec3Quad *quads, uint32_t count, Vec3 direction) {
    Quad reach = quad_dot(quads[0], direction);
    for (uint32_t i = 1; i < quads_for(count); i++) reach = quad_max(reach, quad_dot(quads[i], direction));
    return quad_greatest(reach);
}

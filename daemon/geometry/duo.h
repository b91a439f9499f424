// Two doubles side by side, as a Quad is four floats.
#pragma once

#include "daemon/geometry/quad.h"

typedef double Duo __attribute__((vector_size(16)));
// The result of a comparison: all bits set where it holds.
typedef int64_t DuoInt __attribute__((vector_size(16)));

static inline Duo duo_swap(Duo d) {
    return (Duo){d[1], d[0]};
}

#ifdef __SSE2__
static inline Duo duo_select(DuoInt mask, Duo yes, Duo no) {
    return _mm_or_pd(_mm_and_pd((Duo)mask, yes), _mm_andnot_pd((Duo)mask, no));
}

static inline Duo duo_min(Duo a, Duo b) {
    return _mm_min_pd(a, b);
}

static inline Duo duo_max(Duo a, Duo b) {
    return _mm_max_pd(a, b);
}

// The first or the second half of a Quad.
static inline Duo duo_widen(const Quad *quad, int half) {
    return _mm_cvtps_pd(half ? (Quad)_mm_movehl_ps(*quad, *quad) : *quad);
}
#else
static inline Duo duo_select(DuoInt mask, Duo yes, Duo no) {
    return (Duo)((mask & (DuoInt)yes) | (~mask & (DuoInt)no));
}

static inline Duo duo_min(Duo a, Duo b) {
    return duo_select(a < b, a, b);
}

static inline Duo duo_max(Duo a, Duo b) {
    return duo_select(a > b, a, b);
}

static inline Duo duo_widen(const Quad *quad, int half) {
    return (Duo){(*quad)[2 * half], (*quad)[2 * half + 1]};
}
#endif

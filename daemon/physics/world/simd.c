// The instruction sets that this build has, and that this processor can run. The build defines BUILT_FOR_<set>.
#include "daemon/physics/world/stepper.h"

const Kernels *kernels_for(Simd simd) {
    switch (simd) {
    case SIMD_SCALAR: return &kernels_scalar;
#ifdef BUILT_FOR_sse2
    case SIMD_SSE2: return &kernels_sse2;
#endif
#ifdef BUILT_FOR_avx2
    case SIMD_AVX2: return __builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL;
#endif
#ifdef BUILT_FOR_avx512
    case SIMD_AVX512:
        return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") ? &kernels_avx512 : NULL;
#endif
#ifdef BUILT_FOR_neon
    case SIMD_NEON: return &kernels_neon;
#endif
    default: return NULL;
    }
}

const char *simd_name(Simd simd) {
    static const char *const names[SIMD_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return names[simd];
}

bool simd_available(Simd simd) {
    return kernels_for(simd) != NULL;
}

Simd simd_best(void) {
    Simd simd = SIMD_COUNT - 1;
    while (!simd_available(simd)) simd--;
    return simd;
}

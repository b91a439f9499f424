// A seeded generator (SplitMix64) for property tests. Compilers evaluate arguments and operands in orders of their
// own, so draw once in each expression.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)(random_bits(random) % bound);
}

static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * (float)(random_bits(random) >> 40) * 0x1p-24F;
}

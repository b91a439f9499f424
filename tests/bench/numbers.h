// The counts that the benchmarks are given, and the times that they take.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// 0 unless the word is a whole number from 1 to `most`.
static inline uint32_t count_from_word(const char *word, uint32_t most) {
    char *end = NULL;
    long count = strtol(word, &end, 10);
    return *end || count < 1 || count > (long)most ? 0 : (uint32_t)count;
}

static inline int compare_times(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

// Asking for memory ahead of its use. A line that another core has written can take 250 ns to come, but many can come
// at once.
#pragma once

#include "daemon/base/memory.h"

#define TWO_LINES ((size_t)2 * CACHE_LINE)

// `bytes` is a constant. The last line of a record that straddles one more than it fills is left out.
static inline void prefetch_to_read(const void *record, size_t bytes) {
#pragma GCC unroll 4
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) __builtin_prefetch((const char *)record + offset);
}

// This also takes the lines away from other cores.
static inline void prefetch_to_write(const void *record, size_t bytes) {
#pragma GCC unroll 4
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) {
#ifdef __x86_64__
        // The builtin gives this only in a build for newer processors, though older ones just ignore it.
        __asm__ volatile("prefetchw %0" : : "m"(((const char *)record)[offset]));
#else
        __builtin_prefetch((const char *)record + offset, 1);
#endif
    }
}

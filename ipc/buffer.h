// Growing and freeing a buffer that may become very long, without a pause.
#pragma once

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

// Like realloc. The C library copies a block to grow it until it has 32 MiB, and from there on moves its pages instead.
// So this leaps to that size before a copy, with its page faults, would take a fifth of a millisecond. Pages cost
// nothing until they are written.
static inline void *buffer_resize(void *bytes, size_t capacity) {
    enum { LONGEST_COPIED = 256 << 10, SHORTEST_MAPPED = 32 << 20 };
    void *leapt = capacity > LONGEST_COPIED && capacity < SHORTEST_MAPPED ? realloc(bytes, SHORTEST_MAPPED) : NULL;
    return leapt ? leapt : realloc(bytes, capacity);
}

// Like free, for a thread that works beside the loop. While a block is being unmapped no other thread can map memory,
// and a full one takes a millisecond for every 10 MB. So this first gives its pages back, a few at a time.
static inline void buffer_free(void *bytes) {
    enum { PIECE = 1 << 20 };
    size_t size = malloc_usable_size(bytes);
    for (size_t at = -(uintptr_t)bytes % PIECE; at + PIECE <= size; at += PIECE)
        madvise((char *)bytes + at, PIECE, MADV_DONTNEED);
    free(bytes);
}

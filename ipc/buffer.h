// Growing a buffer that may become very long, without a pause.
#pragma once

#include <stdlib.h>

// Like realloc. The C library copies a block to grow it until it has 32 MiB, and from there on moves its pages instead.
// So this leaps to that size before a copy, with its page faults, would take a fifth of a millisecond. Pages cost
// nothing until they are written.
static inline void *buffer_resize(void *bytes, size_t capacity) {
    enum { LONGEST_COPIED = 256 << 10, SHORTEST_MAPPED = 32 << 20 };
    return realloc(bytes, capacity > LONGEST_COPIED && capacity < SHORTEST_MAPPED ? SHORTEST_MAPPED : capacity);
}

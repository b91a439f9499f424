#include "daemon/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void memory_run_out(size_t count, size_t size) {
    (void)fprintf(stderr, "Atoll has run out of memory, asking for %zu items of %zu bytes\n", count, size);
    abort();
}

void *memory_allocate(size_t count, size_t size) {
    size_t bytes = 0;
    void *memory = NULL;
    if (__builtin_mul_overflow(count, size, &bytes) || posix_memalign(&memory, CACHE_LINE, bytes ? bytes : 1))
        memory_run_out(count, size);
    return memset(memory, 0, bytes);
}

void *memory_resize(void *memory, size_t count, size_t size) {
    void *resized = reallocarray(memory, count ? count : 1, size);
    if (!resized) memory_run_out(count, size);
    return resized;
}

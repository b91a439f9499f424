// Allocation that does not return failure: callers bound their sizes first, and exhaustion ends the process.
#pragma once

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Zeroed, and aligned to a cache line. Release it with free().
void *memory_allocate(size_t count, size_t size);

// Like realloc: aligned for any plain type, and what is added is not zeroed.
void *memory_resize(void *memory, size_t count, size_t size);

// Says so on standard error, and aborts.
_Noreturn void memory_run_out(size_t count, size_t size);

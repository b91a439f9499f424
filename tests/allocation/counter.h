// Stands between the whole process, the C library included, and glibc's allocator.
#pragma once

#include <stdint.h>

// How many blocks and mappings all threads have asked for so far.
uint64_t allocations(void);

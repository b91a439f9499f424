// The fence of the ring's sequence lock.
#pragma once

#include <stdatomic.h>

// GCC refuses a thread fence under ThreadSanitizer, which does not model it, nor see across two mappings anyway.
#ifdef __SANITIZE_THREAD__
#define fence(order) atomic_signal_fence(order)
#else
#define fence(order) atomic_thread_fence(order)
#endif

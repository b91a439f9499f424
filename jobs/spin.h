// Waiting without sleeping.
#pragma once

enum {
    APART = 128, // between what different threads write: two cache lines, since processors fetch them in pairs
    SPINS_PER_CLOCK_READ = 16,
};

static inline void spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#include "tests/allocation/counter.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

// A global, since malloc takes no context.
static _Atomic uint64_t count;

uint64_t allocations(void) {
    return count;
}

// The parameters have the names that glibc declares.

void *malloc(size_t size) {
    count++;
    return glibc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    count++;
    return glibc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    count++;
    return glibc_realloc(ptr, size);
}

void *memalign(size_t alignment, size_t size) {
    count++;
    return glibc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = memalign(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

// NOLINTBEGIN(performance-no-int-to-ptr): the kernel returns addresses as numbers
void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    count++;
    return (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *target = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    count++;
    return (void *)syscall(SYS_mremap, addr, old_len, new_len, flags, target);
}
// NOLINTEND(performance-no-int-to-ptr)

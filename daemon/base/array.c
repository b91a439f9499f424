// A large array has a mapping to itself. It grows without being copied, so growth stalls no tick and leaves no hole in
// the heap, and its spare room costs no memory.
#include "daemon/base/array.h"

#include "daemon/base/memory.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_MAPPED_BYTES = 64 * 1024 };

// An array of small items starts with room for a few. One of large items does not, since thousands of tiny worlds would
// be mostly that room.
enum { LEAST_ITEMS = 8, MOST_FIRST_BYTES = 256 };

static bool is_mapped(size_t bytes) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    // They guard only the heap, and lose track of memory that is remapped.
    (void)bytes;
    return false;
#else
    return bytes >= LEAST_MAPPED_BYTES;
#endif
}

// Returns NULL on failure.
static void *move_to_larger(void *items, size_t old_bytes, size_t bytes) {
    void *moved = NULL;
    if (is_mapped(old_bytes)) {
        moved = mremap(items, old_bytes, bytes, MREMAP_MAYMOVE);
        return moved == MAP_FAILED ? NULL : moved;
    }
    if (is_mapped(bytes)) {
        moved = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (moved == MAP_FAILED) return NULL;
    } else if (posix_memalign(&moved, CACHE_LINE, bytes) != 0) {
        return NULL;
    }
    if (items) memcpy(moved, items, old_bytes);
    free(items);
    return moved;
}

void *array_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_size) {
    uint64_t grown = (uint64_t)*capacity * 2;
    if (grown < wanted) grown = wanted;
    if (grown < LEAST_ITEMS && LEAST_ITEMS * item_size <= MOST_FIRST_BYTES) grown = LEAST_ITEMS;
    if (grown > UINT32_MAX) grown = UINT32_MAX;
    void *moved = move_to_larger(items, *capacity * item_size, grown * item_size);
    if (!moved) memory_run_out(grown, item_size);
    *capacity = (uint32_t)grown;
    return moved;
}

void array_release(void *items, size_t bytes) {
    if (is_mapped(bytes)) {
        munmap(items, bytes);
    } else {
        free(items);
    }
}

void *array_shrink_out(void *items, uint32_t count, uint32_t capacity, size_t item_size) {
    void *block = memory_allocate(count, item_size);
    if (items) memcpy(block, items, count * item_size);
    array_release(items, capacity * item_size);
    return block;
}

#include "daemon/base/array.h"

#include "daemon/base/memory.h"

#include <string.h>

void *array_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_size) {
    uint64_t grown = (uint64_t)*capacity * 2;
    if (grown < wanted) grown = wanted;
    if (grown < 8) grown = 8;
    if (grown > UINT32_MAX) grown = UINT32_MAX;
    // The spare room is left untouched, so that it costs no resident memory.
    void *moved = NULL;
    if (posix_memalign(&moved, CACHE_LINE, grown * item_size) != 0) memory_run_out(grown, item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    free(items);
    *capacity = (uint32_t)grown;
    return moved;
}

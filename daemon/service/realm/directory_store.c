#include "daemon/service/realm/directory_store.h"

#include "daemon/base/memory.h"

enum { WORD = sizeof(char *), LARGEST_BLOCK_WORDS = 8 << 10 };

struct NameBlock {
    NameBlock *older;
    uint32_t words, used;
    char cells[];
};

static uint32_t words_for(uint32_t size) {
    return size / WORD + 1;
}

// Blocks double, since most directories hold only a few names.
static char *take_new_cell(NameStore *store, uint32_t words) {
    NameBlock *block = store->newest;
    if (!block || block->words - block->used < words) {
        uint32_t room = block ? 2 * block->words : 0;
        if (room > LARGEST_BLOCK_WORDS) room = LARGEST_BLOCK_WORDS;
        if (room < words) room = words;
        block = memory_resize(NULL, sizeof *block + (size_t)room * WORD, 1);
        *block = (NameBlock){store->newest, room, 0};
        store->newest = block;
    }
    block->used += words;
    return block->cells + (size_t)(block->used - words) * WORD;
}

char *name_store_keep(NameStore *store, Text name) {
    uint32_t words = words_for(name.size);
    char *cell = words < store->dropped.count ? store->dropped.items[words] : NULL;
    if (cell)
        memcpy((void *)&store->dropped.items[words], cell, WORD);
    else
        cell = take_new_cell(store, words);
    memcpy(cell, name.data, name.size);
    cell[name.size] = '\0';
    return cell;
}

void name_store_drop(NameStore *store, char *name, uint32_t size) {
    uint32_t words = words_for(size);
    while (store->dropped.count <= words) array_push(&store->dropped, NULL);
    memcpy(name, (void *)&store->dropped.items[words], WORD);
    store->dropped.items[words] = name;
}

size_t name_store_bytes(const NameStore *store) {
    size_t words = 0;
    for (const NameBlock *block = store->newest; block; block = block->older) words += block->used;
    return words * WORD;
}

void name_store_free(NameStore *store) {
    while (store->newest) {
        NameBlock *block = store->newest;
        store->newest = block->older;
        free(block);
    }
    array_free(&store->dropped);
}

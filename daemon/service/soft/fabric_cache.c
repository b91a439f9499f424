#include "daemon/service/soft/fabric_cache.h"

#include "daemon/base/memory.h"

#include <pthread.h>

typedef struct {
    Recipe *recipe;
    Fabric *fabric;
} Entry;

// The loop takes the lock too, so nothing long is done under it: no comparison of meshes, and no freeing.
struct FabricCache {
    pthread_mutex_t lock;
    Entry entries[FABRIC_CACHE_ENTRIES]; // the last to be used comes last
    uint32_t count;
    size_t bytes;
};

static size_t entry_bytes(Entry entry) {
    return recipe_bytes(entry.recipe) + entry.fabric->bytes;
}

static Entry entry_retain(Entry entry) {
    return (Entry){recipe_retain(entry.recipe), fabric_retain(entry.fabric)};
}

static void release_entries(const Entry *entries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        recipe_release(entries[i].recipe);
        fabric_release(entries[i].fabric);
    }
}

FabricCache *fabric_cache_create(void) {
    FabricCache *cache = memory_allocate(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void fabric_cache_destroy(FabricCache *cache) {
    release_entries(cache->entries, cache->count);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static Entry take(FabricCache *cache, uint32_t index) {
    Entry entry = cache->entries[index];
    memmove(&cache->entries[index], &cache->entries[index + 1], (--cache->count - index) * sizeof entry);
    cache->bytes -= entry_bytes(entry);
    return entry;
}

static void append(FabricCache *cache, Entry entry) {
    cache->entries[cache->count++] = entry;
    cache->bytes += entry_bytes(entry);
}

Fabric *fabric_cache_find(FabricCache *cache, const Recipe *recipe) {
    if (!cache) return NULL;
    Entry found = {0};
    pthread_mutex_lock(&cache->lock);
    for (uint32_t i = cache->count; i-- > 0 && !found.fabric;) {
        if (cache->entries[i].recipe->digest != recipe->digest) continue;
        found = entry_retain(take(cache, i));
        append(cache, found);
    }
    pthread_mutex_unlock(&cache->lock);
    if (!found.fabric) return NULL;
    // A client could find two forms with one digest, and so change what another's world is made of.
    Fabric *fabric = recipes_equal(found.recipe, recipe) ? fabric_retain(found.fabric) : NULL;
    release_entries(&found, 1);
    return fabric;
}

void fabric_cache_add(FabricCache *cache, Recipe *recipe, Fabric *fabric) {
    Entry entry = {recipe, fabric}, dropped[FABRIC_CACHE_ENTRIES];
    if (!cache || entry_bytes(entry) > FABRIC_CACHE_BYTES) return;
    uint32_t count = 0;
    pthread_mutex_lock(&cache->lock);
    while (cache->count == FABRIC_CACHE_ENTRIES || cache->bytes + entry_bytes(entry) > FABRIC_CACHE_BYTES)
        dropped[count++] = take(cache, 0);
    append(cache, entry_retain(entry));
    pthread_mutex_unlock(&cache->lock);
    release_entries(dropped, count);
}

#include "daemon/base/map.h"

#include "daemon/base/memory.h"

#include <string.h>

static uint64_t key_of(const MapEntry *entry) {
    return (uint64_t)entry->key_high << 32 | entry->key_low;
}

static uint32_t home_of(const Map *map, uint64_t key) {
    return (uint32_t)hash_mix(key) & (map->capacity - 1);
}

// The key's entry, or the free one where it belongs.
static MapEntry *probe(const Map *map, uint64_t key) {
    uint32_t i = home_of(map, key);
    while (map->entries[i].value != NONE && key_of(&map->entries[i]) != key) i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = memory_resize(NULL, map->capacity, sizeof(MapEntry));
    memset(map->entries, 0xff, map->capacity * sizeof(MapEntry));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value != NONE) *probe(map, key_of(&old.entries[i])) = old.entries[i];
    free(old.entries);
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : NONE;
}

void map_set(Map *map, uint64_t key, uint32_t value) {
    if (map->count >= map->capacity / 2) grow(map);
    MapEntry *entry = probe(map, key);
    map->count += entry->value == NONE;
    *entry = (MapEntry){(uint32_t)key, (uint32_t)(key >> 32), value};
}

void map_remove(Map *map, uint64_t key) {
    if (map_get(map, key) == NONE) return;
    uint32_t mask = map->capacity - 1, gap = (uint32_t)(probe(map, key) - map->entries);
    // Pull back each later entry whose search would otherwise end at the gap.
    for (uint32_t i = (gap + 1) & mask; map->entries[i].value != NONE; i = (i + 1) & mask) {
        if (((i - home_of(map, key_of(&map->entries[i]))) & mask) < ((i - gap) & mask)) continue;
        map->entries[gap] = map->entries[i];
        gap = i;
    }
    map->entries[gap].value = NONE;
    map->count--;
}

const void *map_home(const Map *map, uint64_t key) {
    return map->capacity > 0 ? (const void *)&map->entries[home_of(map, key)] : map;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        // A copy of a known size is one load, and any other is a call.
        if (size - done >= sizeof word)
            memcpy(&word, next + done, sizeof word);
        else
            memcpy(&word, next + done, size - done);
        hash = hash_mix(hash ^ word) + 0x9e3779b97f4a7c15U;
    }
    return hash_mix(hash ^ size);
}

// A hash map from 64-bit keys to 32-bit values. A zeroed Map is empty. Many threads may read one at once.
#pragma once

#include "daemon/base/array.h"

typedef struct {
    uint32_t key_low, key_high;
    uint32_t value; // NONE marks a free entry
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

// Returns NONE for a key that is not there.
uint32_t map_get(const Map *map, uint64_t key);
// `value` must not be NONE.
void map_set(Map *map, uint64_t key, uint32_t value);
void map_remove(Map *map, uint64_t key);
// Where the search for a key begins, to be fetched ahead.
const void *map_home(const Map *map, uint64_t key);
void map_free(Map *map);

// Spreads every bit of a word over all the others (the finalizer of SplitMix64).
static inline uint64_t hash_mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

// Folds bytes into a running hash. Not for secrets.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

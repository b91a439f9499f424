// Names, each with a 64-bit value. A zeroed Directory is empty.
//
// An entry keeps its index until it is removed. While none has been, the indices count up from 0.
#pragma once

#include "daemon/base/map.h"
#include "daemon/service/realm/directory_store.h"
#include "schemas/refusal.h"

typedef struct {
    char *name; // terminated, and it stays put; NULL in a spare entry
    uint64_t value;
    uint32_t size;
    uint32_t next; // in the same bucket
} DirectoryEntry;

typedef struct {
    Array(DirectoryEntry) entries;
    IndexArray spare;
    IndexArray buckets; // the first entry of each
    NameStore names;
} Directory;

// Returns NONE for a name that is not there.
uint32_t directory_find(const Directory *directory, Text name);
// The name must not be there yet.
uint32_t directory_add(Directory *directory, Text name, uint64_t value);
// NONE is allowed.
void directory_remove(Directory *directory, uint32_t index);
// Finds a name, or adds it with the value 0. Returns NONE for a new one when there are `most` already.
uint32_t directory_find_or_add(Directory *directory, Text name, uint32_t most);
// Replaces all its entries with those of `source`, at the same indices. It reuses its memory.
void directory_copy(Directory *directory, const Directory *source);
size_t directory_bytes(const Directory *directory);
void directory_free(Directory *directory);

// NONE gives a NULL name.
Text directory_name(const Directory *directory, uint32_t index);

void directory_offer(const Directory *directory, Nearest *nearest);

// Refuses with `not_found`, and suggests the nearest name in either directory. `more` may be NULL.
bool directory_refuse(const Directory *directory, const Directory *more, const char *noun, Text name, const char *field,
                      Refusal *refusal);

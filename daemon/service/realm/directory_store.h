// Holds a directory's names side by side in a few blocks. A short name then takes 8 bytes, where the heap would take
// 32, and pins no page among the remains of the scene that it came in. A zeroed NameStore is empty.
#pragma once

#include "daemon/base/array.h"
#include "schemas/refusal.h"

typedef struct NameBlock NameBlock;

typedef struct {
    NameBlock *newest;
    Array(char *) dropped; // by size in words: the last such cell, which points to the one before
} NameStore;

// Returns a terminated copy.
char *name_store_keep(NameStore *store, Text name);
// Its room goes to the next name of about its size.
void name_store_drop(NameStore *store, char *name, uint32_t size);
size_t name_store_bytes(const NameStore *store);
void name_store_free(NameStore *store);

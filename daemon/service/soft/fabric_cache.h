// The fabrics that were built last, for all worlds. A hit saves time and memory, and changes nothing else.
// Any thread may use it.
#pragma once

#include "daemon/service/soft/recipe.h"

enum { FABRIC_CACHE_ENTRIES = 256, FABRIC_CACHE_BYTES = 64 << 20 };

typedef struct FabricCache FabricCache;

FabricCache *fabric_cache_create(void);
void fabric_cache_destroy(FabricCache *cache);

// Returns one reference, or NULL. In these two, `cache` may be NULL for one that keeps nothing.
Fabric *fabric_cache_find(FabricCache *cache, const Recipe *recipe);
// It drops those that have gone unused for longest, to make room.
void fabric_cache_add(FabricCache *cache, Recipe *recipe, Fabric *fabric);

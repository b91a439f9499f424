// Sorting that allocates nothing once its arrays have grown, which qsort does not promise.
#pragma once

#include "daemon/base/array.h"

typedef Array(uint64_t) KeyArray;

// Puts `keys` in rising order. The two arrays may trade storage.
void sort_keys(KeyArray *keys, KeyArray *scratch);

// For orders that do not fit in a key.
typedef struct {
    uint64_t ranks[4]; // the first counts most
    uint64_t item;     // settles ties
} Ranked;

typedef Array(Ranked) RankedArray;

void sort_ranked(RankedArray *list);

// All that a source needs to know of a replica.
#pragma once

#include "daemon/service/replica/cells.h"

// A zeroed one has had nothing.
typedef struct {
    uint64_t lineage, stamp; // of the source's ledger
    uint64_t edition;        // of its catalog
    Cells region;
} Bookmark;

static inline bool is_regional(const Bookmark *bookmark) {
    return !cells_equal(bookmark->region, ALL_CELLS);
}

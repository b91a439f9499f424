// Boxes of whole cells of a coarse grid. Regions and bodies are both rounded out to these, so that a source and its
// replicas agree exactly on what is within a region, and a body's cells seldom change.
#pragma once

#include "daemon/base/vec.h"

#include <stdint.h>

enum { CELL_SIZE = 8, CELL_REACH = 1 << 22 }; // in metres, and in cells from the origin

// From `low` up to `high`, which is left out. A zeroed Cells is empty.
typedef struct {
    int32_t low[3], high[3];
} Cells;

#define ALL_CELLS ((Cells){{-CELL_REACH, -CELL_REACH, -CELL_REACH}, {CELL_REACH, CELL_REACH, CELL_REACH}})

static inline int32_t cell_at(double place) {
    double cells = place / CELL_SIZE + CELL_REACH;
    return (cells >= 2 * CELL_REACH ? 2 * CELL_REACH - 1 : cells > 0 ? (int32_t)cells : 0) - CELL_REACH;
}

static inline Cells cells_around(Position place, Bounds box) {
    Position low = position_add(place, box.low), high = position_add(place, box.high);
    return (Cells){{cell_at(low.x), cell_at(low.y), cell_at(low.z)},
                   {cell_at(high.x) + 1, cell_at(high.y) + 1, cell_at(high.z) + 1}};
}

static inline Cells cells_shared(Cells a, Cells b) {
    for (int i = 0; i < 3; i++) {
        if (b.low[i] > a.low[i]) a.low[i] = b.low[i];
        if (b.high[i] < a.high[i]) a.high[i] = b.high[i];
        if (a.low[i] >= a.high[i]) return (Cells){0};
    }
    return a;
}

static inline bool cells_equal(Cells a, Cells b) {
    for (int i = 0; i < 3; i++)
        if (a.low[i] != b.low[i] || a.high[i] != b.high[i]) return false;
    return true;
}

static inline bool cells_overlap(Cells a, Cells b) {
    return !cells_equal(cells_shared(a, b), (Cells){0});
}

static inline bool cells_contain(Cells outer, Cells inner) {
    return cells_equal(cells_shared(outer, inner), inner);
}

// The elements that follow from a fabric's positions and its triangles or cells.
#pragma once

#include "daemon/geometry/fabric/pattern.h"
#include "daemon/geometry/fabric/tuples.h"

// Each fills in the edges, rising by their particles, and the bends. It adds to each of `parts` the length, area or
// volume whose mass that particle carries.
void elements_of_rope(Fabric *fabric, double *parts);
void elements_of_solid(Fabric *fabric, double *parts);
// It also finds whether every side of a triangle is matched by one that runs the other way.
void elements_of_sheet(Fabric *fabric, double *parts);

static inline bool is_grid_sheet(const Fabric *fabric) {
    return fabric->kind == FABRIC_SHEET && fabric->uvs;
}

// For the two ends of an edge.
static inline bool is_grid_diagonal(const Fabric *fabric, const uint32_t ends[2]) {
    if (!is_grid_sheet(fabric)) return false;
    FabricUv a = fabric->uvs[ends[0]], b = fabric->uvs[ends[1]];
    return a.u != b.u && a.v != b.v;
}

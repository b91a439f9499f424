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

bool is_grid_sheet(const Fabric *fabric);
// For the two ends of an edge.
bool is_grid_diagonal(const Fabric *fabric, const uint32_t ends[2]);

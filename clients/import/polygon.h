// Cuts a polygon into triangles. Assimp's own method covers too much of a concave one with corners along its edges.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes `count - 2` triangles, as places in `points`, wound as the polygon is. The polygon may be concave, may not be
// flat, and may reach a hole along a doubled edge. Returns false if memory runs out.
bool polygon_triangulate(const double (*points)[3], uint32_t count, uint32_t (*triangles)[3]);

// A form's mesh, mended: its vertices welded, without repeated or collapsed triangles, and wound one way.
#pragma once

#include "daemon/geometry/fabric/pattern.h"

typedef struct {
    PointArray points;
    IndexArray corners;
    IndexArray vertex_corners; // the same, by the form's numbers
    IndexArray welds;          // the point that each of the form's vertices became; NONE if it is in no triangle
    // The edges that more triangles run along one way than the other. It is closed if there are none.
    uint32_t open_edges;
    Vec3 opening[2]; // the ends of one of them
    bool has_volume;
} Surface;

// A closed one faces outward. It must be freed even if this fails.
bool surface_mend(const FabricForm *form, const Making *making, Surface *surface);
void surface_free(Surface *surface);

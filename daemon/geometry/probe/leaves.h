// The triangles of a mesh or a heightfield that a probe could reach, roughly nearest first.
#pragma once

#include "daemon/geometry/probe/probe.h"

// Relative to the probe's position.
typedef struct {
    Precise corners[3];
    Bounds bounds;
    uint32_t index;
    uint8_t material;
} LeafTriangle;

typedef void LeafVisitor(void *context, const LeafTriangle *triangle);

typedef struct {
    Bounds around;  // the probe, where it starts
    Vec3 direction; // of a sweep; or zero, to reach every way
    float reach;    // how far it is still to look; the visitor may shorten it, or end the search with a negative one
} LeafRange;

// Visits the triangles that are not hidden from the probe, and whose bounds are in range. Of triangles that tie the
// first stays, so their order does not depend on the reach, which is left by whatever else a query has hit.
void leaves_visit(const Mesh *mesh, const Probe *probe, const LeafRange *range, LeafVisitor *visit, void *context);

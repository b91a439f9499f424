// A mesh's or a heightfield's tree, and the triangles in its leaves, for searches that go nearest first.
#pragma once

#include "daemon/geometry/probe/probe.h"
#include "daemon/geometry/tree/walk.h"

// Relative to the probe's position.
typedef struct {
    Precise corners[3];
    Bounds bounds;
    uint32_t index;
    uint8_t material;
} LeafTriangle;

typedef void LeafVisitor(void *context, const LeafTriangle *triangle);

// Of triangles that tie, the first stays, so their order must not depend on what else a query has hit.
Forest leaves_tree(const Mesh *mesh);

// Visits those of a leaf's triangles that are not hidden from the probe, and whose bounds overlap `within`.
void leaves_visit(const Mesh *mesh, uint32_t label, const Probe *probe, Bounds within, LeafVisitor *visit,
                  void *context);

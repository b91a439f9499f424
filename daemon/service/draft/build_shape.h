// Makes the shapes that have long arrays: hulls, meshes and heightfields. It needs no world, and runs on any thread.
#pragma once

#include "daemon/geometry/shape.h"
#include "schemas/params_shape.h"

static inline bool shape_has_arrays(uint64_t type) {
    return type == TYPE_HULL || type == TYPE_MESH || type == TYPE_HEIGHTFIELD;
}

// Returns one reference, or NULL with the refusal filled.
Shape *build_shape(const ShapeParams *params, Refusal *refusal);

// A choice of a soft body's particles, which can be made before they exist.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "daemon/rigs/placement.h"
#include "schemas/params_soft.h"

typedef enum { BY_NOTHING, BY_PARTICLES, BY_VERTICES, BY_REGION, BY_NEAR } SelectionWay;

// A zeroed one chooses all.
typedef struct {
    SelectionWay by;
    bool in_form;
    Position low, high; // of a region; `low` is also the point that it is near
    float radius;
    IndexArray indices;
} Selection;

// Free it, even if it is refused.
bool selection_read(Selection *selection, const ParticleParams *params, Refusal *refusal);
void selection_free(Selection *selection);

static inline bool selection_looks_in_world(const Selection *selection) {
    return selection->by >= BY_REGION && !selection->in_form;
}

// Fills `chosen` with at least one particle and none twice, or refuses. If it looks in the world, the particles are at
// `positions` in `frame`.
bool selection_apply(const Selection *selection, const Fabric *fabric, const Vec3 *positions, Placement frame,
                     IndexArray *chosen, Refusal *refusal);

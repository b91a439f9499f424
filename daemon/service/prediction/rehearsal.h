// A rehearsal takes a copy of a rig through ticks in an excerpt of its world, which it only reads. Whenever the copy
// nears the edge of that, it goes on in a new one. So it costs what is near the rig, however large the world is.
#pragma once

#include "daemon/service/prediction/moment.h"

// A zeroed Rehearsal, with its predictor and the moment to start from, is ready.
typedef struct {
    const Predictor *predictor;
    Moment moment; // after the last tick; while there is an excerpt, in that one's ids
    Excerpt *excerpt;
    Bounds region;
    Rig copy;
    Pool *pool;
    Stepper *stepper;
} Rehearsal;

// The world may have changed since the last call. `ticks_left` counts this one, and sizes the excerpt.
bool rehearsal_tick(Rehearsal *rehearsal, const World *world, const Rig *rig, const msgpack_object *input,
                    uint32_t ticks_left, Refusal *refusal);
// Leaves the excerpt, and gives the moment the world's ids.
void rehearsal_leave(Rehearsal *rehearsal);
void rehearsal_free(Rehearsal *rehearsal);

// Fits a run of a robot's joints to the six axes of one joint of a scene.
#pragma once

#include "clients/import/robot.h"

// turn_x, turn_y, turn_z, slide_x, slide_y and slide_z.
enum { TURN_AXES = 3, ALL_AXES = 6 };

extern const char *const AXIS_NAMES[ALL_AXES];

typedef struct {
    const Link *link; // whose pair it stands for; NULL if it is locked
    bool opposite;    // it counts the other way
} ChainAxis;

typedef struct {
    ChainAxis axes[ALL_AXES];
    Position pivot; // this and `frame` are in the robot's frame
    Quat frame;
    bool swapped; // the child is side a, since the slides turn with it
    float miss;   // m: how far the pivot is from the furthest axis of a turn
} Chain;

// `links` have the pairs, from the parent down. One pair always fits, and several fit unless their order or their
// directions forbid it. Look at `miss`.
bool chain_fit(Chain *chain, const Link *const *links, uint32_t count);

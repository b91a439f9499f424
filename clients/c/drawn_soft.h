// The drawn pose of soft bodies: each one's particles at the last two ticks, and a blend of those.
#pragma once

#include "clients/c/atoll.h"

// How a body in a new frame follows from the frame before.
typedef enum {
    FOLLOWS_NOT, // it is new, or has jumped
    FOLLOWS_EDIT,
    FOLLOWS_TICK,
} Follows;

typedef struct {
    double origin[3];
    float (*offsets)[3];
} Cloud;

typedef struct {
    uint64_t id; // 0 once its memory has been handed on
    uint32_t count;
    bool still; // both clouds are the same
    Cloud from, to;
    float (*memory)[3]; // for the blend, and then both clouds
} SoftTrack;

// A zeroed one is empty.
typedef struct {
    SoftTrack *tracks;
    AtollParticles *posed;
    uint32_t count;
} DrawnSoft;

// `follows` is by the frame's rows. Returns false, and is then empty, if memory has run out.
bool drawn_soft_take(DrawnSoft *soft, const AtollFrame *frame, const uint8_t *follows);
// Fills `posed`, a share `back` of the way to the tick before, or else `ahead` seconds on.
void drawn_soft_pose(DrawnSoft *soft, const AtollFrame *frame, double back, double ahead);
void drawn_soft_free(DrawnSoft *soft);

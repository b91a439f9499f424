// Between the rider's own files.
//
// Its poses are in the stance's frame, which is the ragdoll's model frame while it rides. That has its origin on the
// deck's middle line at the height of the ankles, and leans about that line. +Z is toward the toes and +X to the left,
// so along the board.
#pragma once

#include "daemon/rigs/ragdoll/mounted.h"
#include "daemon/rigs/skateboard/rider.h"

// m/s²: strengths are sized for the Earth, so that a rider is as strong wherever it is.
#define EARTH_GRAVITY 9.81F

// Standing, in the model's frame.
typedef struct {
    Vec3 hip, knee, ankle;
    Vec3 knee_axis;     // a positive turn about it bends the knee
    float ankle_height; // above the sole
} Leg;

// Along the stance's X.
static inline float rider_nose(const Rider *rider) {
    return rider->goofy ? -1 : 1;
}

static inline float rider_blend(const Rider *rider, RiderBlend blend) {
    return rider->blends[blend].value;
}

// rider_build.c

// Whether it has the bones and joints that it needs, and can move them. Nothing below may be called without that.
bool rider_is_able(const World *world, const Ragdoll *ragdoll, const Rider *rider);
Leg rider_leg(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES], uint32_t side);
float leg_length(const Leg *leg);
// Of a bone's joint, standing, in the model's frame.
Vec3 bone_pivot(const Bone *bone);

// rider_pose.c

// Where an ankle is to be in the stance's frame, with both on the deck or else as it now is.
Vec3 rider_footing(const BoardDef *def, const Rider *rider, uint32_t side);
Vec3 rider_ankle(const BoardDef *def, const Rider *rider, uint32_t side);
// Shows the pose that its blends and its streamed bones make.
void rider_pose(const World *world, const BoardDef *def, const Rider *rider, const Leg legs[RIDER_LEGS],
                Ragdoll *ragdoll);

// rider_balance.c

// Gives the blends what the input asks for at once, or takes them a tick toward it. That returns whether any has moved.
void rider_start_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider);
bool rider_ease_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider);
// The rotation of the stance's frame: in the world, and against a deck that is where the legs would have it.
Quat rider_stance(const BodyState *deck, const Rider *rider);
Quat rider_stance_on_deck(const Rider *rider);
// Aims the root's drive, for a tick that began with `up_before`.
void rider_hold_upright(World *world, const Ragdoll *ragdoll, const Rider *rider, Vec3 up_before);

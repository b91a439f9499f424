// Between the rider's own files.
//
// Its poses are in the stance's frame, which is the ragdoll's model frame while it rides. That has the deck's origin,
// and leans about it. +Z is toward the toes and +X to the left, so along the board.
#pragma once

#include "daemon/rigs/gravity.h"
#include "daemon/rigs/ragdoll/mounted.h"
#include "daemon/rigs/skateboard/rider.h"

// Of a leg's length: how far a full crouch lowers the hips.
#define CROUCH_DEPTH 0.27F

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

// rad that its legs hold the nose up against its body.
static inline float rider_pitch(const Rider *rider) {
    return rider_blend(rider, BLEND_PITCH) + rider->give;
}

// rider_build.c

// Whether it has the bones and joints that it needs, and can move them. Nothing below may be called without that.
bool rider_is_able(const World *world, const Ragdoll *ragdoll, const Rider *rider);
Leg rider_leg(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES], uint32_t side);
float leg_length(const Leg *leg);
// Of a bone's joint, standing, in the model's frame.
Vec3 bone_pivot(const Bone *bone);

// rider_pose.c

// In the stance's frame: the point of the deck's middle line that its weight bears on.
Vec3 rider_bearing(const BoardDef *def, const Rider *rider);
// 1 for a foot on the deck, and 0 for one that has left it to push.
float rider_foothold(const Rider *rider, uint32_t side);
// Shows the pose that its blends and its streamed bones make.
void rider_pose(const World *world, const BoardDef *def, const Rider *rider, const Leg legs[RIDER_LEGS],
                Ragdoll *ragdoll);

// rider_balance.c

// Gives the blends what the input asks for at once, or takes them a tick toward it. That returns whether any has moved.
void rider_start_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider);
bool rider_ease_blends(const World *world, const BodyState *deck, const RiderInput *input, Rider *rider);
// Call it after that. Returns whether `give` has changed.
bool rider_give_way(const World *world, const BodyState *deck, const Ragdoll *ragdoll, Rider *rider);
// The rotation of the stance's frame: in the world, and against a deck that is where the legs would have it.
Quat rider_stance(const BodyState *deck, const Rider *rider);
Quat rider_stance_on_deck(const Rider *rider);
// Aims the root's drive. `rate` is the tick rate, or 0 if it has just been put in its pose.
void rider_hold_upright(World *world, const Ragdoll *ragdoll, const RiderInput *input, float rate, Rider *rider);

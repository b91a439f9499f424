// Part of physics.h: joints. One that has a disabled body does nothing.
#pragma once

#include "daemon/physics/api/world.h"

typedef enum { JOINT_BALL, JOINT_HINGE, JOINT_CONE_TWIST } JointType;

typedef struct {
    JointType type;
    BodyId a, b;           // two different bodies, of any type
    Pose frame_a, frame_b; // in each body's frame: the anchor, with +X the axis of the hinge or the twist
    bool has_limit;        // on a hinge's angle or a cone's twist: b's turn about +X, counted through whole turns
    float limit_low, limit_high;
    bool has_swing_limit; // on the angle between a cone's two +X axes
    float swing_limit;    // 0 to π
    bool collide_connected;
    uint64_t user_id;
} JointDef;

JointDef joint_default_def(JointType type, BodyId a, BodyId b);
JointId joint_create(World *world, const JointDef *def);
void joint_destroy(World *world, JointId id);
// Safe for any number at all.
bool joint_exists(const World *world, JointId id);
JointDef joint_definition(const World *world, JointId id);

// Joints have slots as bodies do. An empty one gives 0.
uint32_t joint_slot(JointId id);
uint32_t world_joint_slots(const World *world);
JointId world_joint_in_slot(const World *world, uint32_t slot);

// Walks a body's joints: pass 0 for the first. It returns 0 after the last.
JointId body_next_joint(const World *world, BodyId body, JointId previous);

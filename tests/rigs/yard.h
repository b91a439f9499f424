// A world for ragdolls to fall in.
#pragma once

#include "daemon/rigs/ragdoll/human.h"
#include "tests/support/test.h"

enum { SECOND = 60 };
enum {
    PELVIS,
    CHEST,
    HEAD,
    LEFT_ARM,
    LEFT_FOREARM,
    RIGHT_ARM,
    RIGHT_FOREARM,
    LEFT_THIGH,
    LEFT_SHIN,
    RIGHT_THIGH,
    RIGHT_SHIN
};

#define ORIGIN ((Position){0, 0, 0})
#define STILL ((Vec3){0, 0, 0})
#define DEGREE (PI / 180)

typedef struct {
    Pool *pool;
    Stepper *stepper;
    World *world;
    Array(Ragdoll *) ragdolls;
} Yard;

Yard yard_create(float gravity, bool sleep);
// With a floor at y = 0.
Yard yard_with_floor(void);
void yard_destroy(Yard *yard);
void yard_step(Yard *yard, int ticks);

// These take over the shape.
BodyId yard_add(Yard *yard, BodyType type, Shape *shape, Position position, Quat rotation);
BodyId yard_box(Yard *yard, Vec3 half_extents, Position position);
// Static ground about the origin, of cells half a metre wide.
void yard_terrain(Yard *yard, ShapeType type, uint32_t cells, float (*height)(float x, float z));

Ragdoll *yard_ragdoll(Yard *yard, const BoneDef *bones, uint32_t count, Placement place, RagdollMode mode);
Ragdoll *yard_human(Yard *yard, Position position, Quat rotation, RagdollMode mode);

BodyState bone_state(const Yard *yard, const Ragdoll *ragdoll, uint32_t bone);
// The greatest of any bone.
float fastest_bone(const Yard *yard, const Ragdoll *ragdoll);
float widest_gap(const Yard *yard, const Ragdoll *ragdoll);
float furthest_past_a_limit(const Yard *yard, const Ragdoll *ragdoll);

Quat turn_about(float x, float y, float z);
Quat random_rotation(Random *random);
// A pose of one bone against its parent.
RagdollPose bend_one(BoneTarget targets[HUMAN_BONES], uint32_t bone, Quat rotation);
void move_model(Ragdoll *ragdoll, Position position, double seconds);

// The bundled definition: a human of eleven bones and 73.9 kg.
#pragma once

#include "daemon/rigs/ragdoll/ragdoll.h"

enum { HUMAN_BONES = 11 };

// Its bones point into it, so it must stay where it is.
typedef struct {
    BoneDef bones[HUMAN_BONES];
    ColliderDef colliders[HUMAN_BONES]; // one each: a capsule or a sphere
} Human;

void human_init(Human *human);
void human_free(Human *human);

// Such as "pelvis" and "left_forearm".
const char *human_bone_name(uint32_t bone);
// Of the joint that holds a bone other than the root, such as "neck" and "left_elbow".
const char *human_joint_name(uint32_t bone);

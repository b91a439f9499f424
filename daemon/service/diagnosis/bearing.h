// What bears a dynamic body against the pull on it.
#pragma once

#include "daemon/service/diagnosis/wording.h"

typedef struct {
    bool found;
    BodyId other;  // or 0 for the world
    JointId joint; // or 0 for a contact or an attachment
    float force;   // N
    float lift;    // the part of that against the pull
    bool attached; // to the other, which is soft
} Bearer;

// The best of its contacts and the best of its joints and attachments. The first is the one that lifts more.
typedef struct {
    Bearer first, second;
} Bearers;

Bearers bearers_of(const World *world, BodyId id, Vec3 pull);

// The rest of a sentence about the body, and any that follow from it.
void bearer_describe(const Bearer *bearer, const Realm *realm, Wording *words);

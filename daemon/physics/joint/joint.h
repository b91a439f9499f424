#pragma once

#include "daemon/physics/island/island.h"

// A limit that is never reached.
#define NO_LIMIT 1e12F

// The kernels read the first four parts as rows of eight floats, and write `state`.
typedef struct {
    struct {
        Pose frame;
        float twist_limit; // the low one for a, the high one for b
    } sides[2];
    struct {
        float limit; // 0 holds the two +X axes together, as in a hinge
        float unused[7];
    } swing;
    struct {
        Vec3 impulse;             // on b, in the last substep
        float angular_impulse[3]; // the same for the twist and the two swing rows
        float twist;              // counted through whole turns
        float unused;
    } state;
    LinkHome home;
    uint32_t a, b;
    uint8_t type;
    bool linked; // one of its bodies is dynamic, and neither is disabled
    bool collide_connected;
    uint64_t user_id;
} Joint;

// Links or unlinks all of a body's joints. Linking starts each afresh from the bodies' present poses.
void joints_link(World *world, uint32_t body);
void joints_unlink(World *world, uint32_t body);
void joints_destroy_of_body(World *world, uint32_t body);

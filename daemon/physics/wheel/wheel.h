// A wheel's record. Its link joins its chassis, as a, to its ground, or in the air to body 0.
#pragma once

#include "daemon/physics/contact/contact.h"

// A wheel rolls on slopes of up to 72 degrees from its travel.
#define LEAST_ROLLING_COSINE 0.3F

// The kernel reads each of the first six parts as a row of eight floats, and writes `state` and `effort`.
typedef struct {
    struct {
        Vec3 normal;
        Vec3 arm;       // from the chassis's centre of mass to the patch
        float lean;     // the travel for each metre along the normal; 0 in the air
        float friction; // at the peak
    } footing;
    struct {
        Vec3 forward;
        Vec3 offset; // from the ground's centre of mass to the chassis's; zero if that is static
        float rolling_resistance, radius;
    } heading;
    struct {
        Vec3 belt;
        Vec3 twist_axis; // `twist` grows by the chassis's turn about this
        float twist;     // its travel less its partner's
        float anti_roll;
    } drift;
    struct {
        float max_travel, stiffness, damping;
        float peak_ratio, peak_angle, sliding_share;
        float torque, brake;
    } strut;
    // See kernels/wheels.c.
    struct {
        float own_response, share, gearing, response, speed, locking;
        float unused[2];
    } shaft;
    struct {
        float travel, spin;
        float impulses[6]; // of the last substep
    } state;
    struct {
        float load, along, across, slip_along, slip_across, speed;
        float unused[2];
    } effort;
    WheelDef def;
    LinkHome home;
    float angle, steer;
    uint32_t body, chassis, ground, surface;
    uint32_t linked; // 1 or 0; it fills a word, which is hashed
} Wheel;

_Static_assert(offsetof(Wheel, def.tyre) + sizeof(Tyre) == 300 && sizeof(Wheel) - offsetof(Wheel, home) == 48,
               "a wheel's only padding ends its `def`, and the hash skips that");

// wheel.c

// Gives a body that follows its chassis a record, and no link.
Wheel *wheel_create(World *world, uint32_t body, const WheelDef *def);
// Call it when a body's following is about to change.
void wheel_forget(World *world, uint32_t body);
// For a linked wheel. Body 0 is the air.
void wheel_change_ground(World *world, Wheel *wheel, uint32_t ground);
// These go with body_enter and body_leave, for a wheel, a chassis or a ground.
void wheels_enter(World *world, uint32_t body);
void wheels_leave(World *world, uint32_t body);
// Adds the chassis of each wheel that is on the collider's body, or near the collider.
void wheels_list_near(World *world, const Collider *collider, KeyArray *chassis);
// Between the solve and the followers: has the awake wheels' bodies follow to their new places. And after: spins them.
void wheels_end_tick(World *world);
void wheels_show_spin(World *world);
// The body that a contact with this one pushes: a linked wheel's chassis, or else itself.
uint32_t wheel_bearer(const World *world, uint32_t body);
// Drops the manifolds that are under the tread of the pair's b.
void wheel_sift(const World *world, const Pair *pair, Meeting *meeting);

// Has its body follow to where its travel, steering and angle put it, and returns that place.
Placement wheel_settle_place(World *world, const Wheel *wheel);
// In the world's axes.
Quat wheel_steered_rotation(const World *world, const Wheel *wheel, float steer);

// Part of physics.h: wheels.
//
// A wheel is a kinematic body that is mounted on another, its chassis, and follows it. It rolls along its +Z about its
// +X, and steers and rises along its mount's +Y. Between the chassis and the ground it is a spring, a damper, a bump
// stop and a tyre, which are solved with the contacts and joints. It has a spin of its own, and no other mass.
//
// Unless it is a ghost, a dynamic body that meets it pushes its chassis; but under its tread there is only the tyre.
// It bears nothing while it is disabled, or its chassis is not dynamic. Whatever changes its following unmounts it.
#pragma once

#include "daemon/physics/api/world.h"

// rad/s
#define WHEEL_MAX_SPIN 2000.0F

// Slip is measured in peaks: its ratio and its angle, each over that of the peak, are the two sides of one vector. The
// force rises as a parabola to its peak at 1, and falls smoothly to that of sliding at 4. At rest it holds rigidly.
typedef struct {
    float friction;  // of sliding, on SURFACE_DEFAULT; on any other, in proportion to that one's friction
    float peak_grip; // 1 or more: the peak over that of sliding
    float peak_slip_ratio, peak_slip_angle; // the second is a tangent
    float rolling_resistance;               // it adds the surface's
} Tyre;

typedef struct {
    BodyId chassis;
    Pose mount; // in the chassis's frame: where it hangs unloaded and unsteered
    float radius, inertia;
    float max_travel, stiffness, damping;
    Tyre tyre;
} WheelDef;

// Mounts a kinematic body, or changes a wheel. The chassis may not follow it, however indirectly.
void wheel_mount(World *world, BodyId wheel, const WheelDef *def);
bool body_is_wheel(const World *world, BodyId id);

// What a wheel is to roll on in the coming tick: a plane that goes with a body.
typedef struct {
    BodyId body; // or 0 for nothing
    uint32_t collider, surface;
    Vec3 normal;
    Vec3 patch;   // from the chassis's origin to where they touch
    float travel; // from where it hangs; negative across a gap
} WheelGround;

// Casts down a wheel's travel: a ray, or else its first collider. It finds only what is solid to the chassis's first
// collider. It changes nothing, so any number of threads may call it at once.
WheelGround wheel_find_ground(const World *world, BodyId wheel, float steer, bool by_shape);

typedef struct {
    BodyId wheel;
    WheelGround ground;
    float steer;  // rad
    float torque; // N·m: forward, beside its share of the shaft's
    float brake;  // N·m: the most that holds it
    float share;  // of the shaft's torque. All of those add up to 1, or to 0
    // An anti-roll bar, in N for each metre that it has risen more than another of the same call, which has the same.
    float anti_roll;
    uint32_t partner;
} WheelControl;

// What drives a chassis's wheels, through one differential. It turns at the mean of their spins, by their shares.
typedef struct {
    float torque, inertia;
    float locking; // N·m: the most that friction makes two wheels' torques differ by; or NO_LIMIT
} Driveshaft;

// Call it before each tick in which a chassis is awake, with all of its wheels.
void wheels_control(World *world, const Driveshaft *shaft, const WheelControl *controls, uint32_t count);

// All that a wheel carries from one tick to the next.
typedef struct {
    BodyId ground; // or 0
    float travel;  // as in WheelGround
    float spin;    // against the chassis
    float impulses[6];
    float angle, steer;
} WheelMotion;

WheelMotion wheel_motion(const World *world, BodyId wheel);
// It wakes the chassis. The wheel's body takes its place after the next tick.
void wheel_set_motion(World *world, BodyId wheel, const WheelMotion *motion);

// Of the last tick that its chassis was awake. Without `ground`, all but `travel` are 0.
typedef struct {
    BodyId ground; // that it pressed on
    uint32_t surface;
    Position point;
    Vec3 normal, forward;
    float travel;                  // from 0 to max_travel
    float load, along, across;     // N, the means: along the normal, `forward`, and the normal crossed with that
    float slip_along, slip_across; // m/s: of its tread over the ground
    float speed;                   // m/s: of its hub over the ground, along `forward`
} WheelReading;

WheelReading wheel_reading(const World *world, BodyId wheel);

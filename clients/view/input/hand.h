// What the user does to the world. Each of these returns NULL if it was done, and otherwise why not.
#pragma once

#include "clients/view/scene/lease.h"

typedef struct {
    Position origin;
    Vec3 direction; // unit
} Ray;

typedef struct {
    uint64_t held;              // a body, or 0
    uint64_t attachment, epoch; // that it belongs to
    float depth;                // along the pointer's ray
    Position goal;
    struct {
        bool by_pin; // it is a soft body, and this is how
        bool own;    // the pin was not there before
        uint32_t particle;
        Vec3 offset; // of that from the goal
    } soft;
    Lease lease; // which takes away the drive, or the pin
} Hand;

// That of the body that is pointed at, or 0.
uint64_t hand_find_rig(Scene *scene, Ray ray);

// With nothing there that can be moved, `held` stays 0.
const char *hand_grab(Hand *hand, Scene *scene, Ray ray);
// For each picture. It lets go if the body, its world or the hold on it has gone.
void hand_drag(Hand *hand, Scene *scene, Ray ray);
// The body keeps its velocity.
void hand_release(Hand *hand, Scene *scene);

// A ball, of a size and a speed to suit a scene that is seen from that distance.
const char *hand_throw(Scene *scene, Ray ray, float distance);
const char *hand_toggle_ragdoll(Scene *scene, Ray ray);
const char *hand_toggle_pause(Scene *scene);
// Pauses a running world.
const char *hand_step(Scene *scene);

// The rig that the user has taken over. It is known by its name, and so outlasts a restore and a new daemon.
// Those of these that give a text give NULL, or else what the user should be told.
#pragma once

#include "clients/view/scene/lease.h"
#include "clients/view/steer/chase.h"

typedef struct {
    const Helm *helm; // NULL if there is none
    char name[NAME_SIZE];
    uint64_t rig;
    Sighting sighting;
    Chase chase;
    double next_sighting;
    uint32_t awaited;                  // a bit for each Button whose release will do a deed
    uint64_t pressed_at[BUTTON_COUNT]; // the ticks at which those went down

    char sent[256]; // its inputs, or "" if it is not being steered
    Lease lease;    // which brings it to rest
} Steering;

// `rig` is a name or an id, as JSON. If it cannot be taken, nothing changes.
const char *steering_take(Steering *steering, Scene *scene, Camera *camera, const char *rig);
// The same for the rig of a body that is pointed at, or the skateboard that it rides.
const char *steering_take_pointed(Steering *steering, Scene *scene, Camera *camera, uint64_t rig);
// Brings it to rest, and goes on following it.
void steering_rest(Steering *steering, Scene *scene);
void steering_let_go(Steering *steering, Scene *scene);

// Otherwise it can only be followed, and the scene's `restraint` says why.
bool steering_is_allowed(const Steering *steering, const Scene *scene);

// These two are for each picture: before the scene's update, and after it.
const char *steering_steer(Steering *steering, Scene *scene, Camera *camera, Intent intent);
const char *steering_follow(Steering *steering, Scene *scene, Camera *camera, double now, float seconds);

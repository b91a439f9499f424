// How one type of rig is steered. To add a type, write its Helm and list that in steering.c.
#pragma once

#include "clients/view/scene/scene.h"
#include "clients/view/steer/intent.h"

// What a button is pressed on.
typedef struct {
    Scene *scene;
    Datum state;   // the rig's, as TYPE.get gives it
    float held;    // for a release, the simulated seconds since the press
    uint64_t next; // a deed sets this, to go on with another rig
} Occasion;

// Returns NULL if it was done, and otherwise why not.
typedef const char *Deed(Occasion *occasion);

// What the viewer shows of a rig.
typedef struct {
    uint64_t rig;
    uint64_t body; // that the camera follows
    float height;  // above that body's origin, at which it looks
    Vec3 ahead;    // the way that it faces; zero for that body's +Z
    Vec3 downhill; // level, if it is on a ramp or over one; otherwise zero
    bool reversing;
    bool tumbling; // it goes no way of its own
    char figures[96];
} Sighting;

typedef struct {
    const char *type;   // which is also the first param of its methods
    const char *method; // that takes its inputs
    // The other params of that, as for link_call. `yaw` is the camera's.
    const char *(*inputs)(Link *link, Intent intent, float yaw);
    const char *rest; // the same, for a rig that is left alone
    Sighting (*sight)(Scene *scene, Datum state);
    float distance; // of the camera, at first
    float swing;    // how keenly the camera comes round behind it; 1 is as if on a tow rope
    const char *axes_help;
    struct {
        const char *help;      // NULL if it has no use
        Deed *press, *release; // both NULL if it counts only while it is held
    } buttons[BUTTON_COUNT];
} Helm;

extern const Helm CHARACTER_HELM, VEHICLE_HELM, SKATEBOARD_HELM;

// The skateboard that a ragdoll belongs to, or 0.
uint64_t helm_board_of_ragdoll(Scene *scene, uint64_t ragdoll);
// The id of its first body, or 0.
uint64_t helm_root_of_ragdoll(Scene *scene, uint64_t ragdoll);

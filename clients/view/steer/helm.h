// How one type of rig is steered. To add a type, write its Helm and list that in steering.c.
#pragma once

#include "clients/view/scene/scene.h"
#include "clients/view/steer/intent.h"

// What a button is pressed on.
typedef struct {
    Scene *scene;
    Datum state;   // the rig's, as TYPE.get gives it
    uint64_t next; // a deed sets this, to go on with another rig
} Occasion;

// Returns NULL if it was done, and otherwise why not.
typedef const char *Deed(Occasion *occasion);

// What the viewer shows of a rig.
typedef struct {
    uint64_t rig;
    uint64_t body; // that the camera follows
    float height;  // above that body's origin, at which it looks
    bool reversing;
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
        const char *help; // NULL if it has no use
        Deed *deed;       // NULL if it counts only while it is held
    } buttons[BUTTON_COUNT];
} Helm;

extern const Helm CHARACTER_HELM, VEHICLE_HELM;

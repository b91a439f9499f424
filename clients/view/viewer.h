// The viewer's state, which the controls change, and how a picture is made from it.
#pragma once

#include "clients/view/input/hand.h"
#include "clients/view/options.h"
#include "clients/view/scene/debris.h"
#include "clients/view/scene/overlays.h"
#include "clients/view/steer/steering.h"

typedef struct {
    Scene scene;
    Overlays overlays;
    Debris debris;
    Hand hand;
    Steering steering;
    Camera camera;
    uint32_t framed_bodies; // that the world had when the camera last framed it
    Coloring coloring;
    bool shows_figures, shows_help;
    bool interactive;
    float frame_rate; // 0 if it is unknown
    char notice[256];
    double now, notice_end;
} Viewer;

// Returns false after saying why. Close it either way.
bool viewer_open(Viewer *viewer, const Options *options);
void viewer_close(Viewer *viewer);

// Catches up with the daemon, for about `patience` seconds at most. `aspect` is the picture's width over its height.
void viewer_update(Viewer *viewer, double now, double patience, float aspect);
void viewer_paint(const Viewer *viewer, Picture *picture);

// Shows both for a few seconds, unless `text` is NULL.
void viewer_tell(Viewer *viewer, const char *prefix, const char *text);

// The command line.
#pragma once

#include "clients/view/scene/paint.h"

typedef enum { QUALITY_AUTO, QUALITY_FAST, QUALITY_FINE, QUALITY_COUNT } Quality;

typedef struct {
    const char *socket, *world, *role, *screenshot, *steer;
    int width, height;
    Camera camera;
    Coloring coloring;
    unsigned overlays; // a bit for each Overlay
    Quality quality;
    bool figures, no_debris;
} Options;

// Ends the process after --help, --version or a mistake.
Options options_read(int argc, char **argv);

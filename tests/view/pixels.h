// Pictures to count colours in, and the world that they show.
#pragma once

#include "tests/support/daemon.h"

enum { WIDTH = 320, HEIGHT = 200 };

// The camera is 10 m along +Z from its target. A metre beside the target is then so many pixels.
#define PIXELS_PER_METRE (HEIGHT / 2.0 / 0.36 / 10)

typedef struct {
    uint8_t rgb[HEIGHT][WIDTH][3];
} Pixels;

typedef enum { RED, GREEN, BLUE, MAGENTA, DARK } Hue;

// The pixels that have a hue, and their middle: in metres to the right of the camera's target, and above it.
typedef struct {
    int count;
    double x, y;
} Patch;

Patch pixels_find(const Pixels *pixels, Hue hue);

// The area of a patch in square metres, at the target's distance.
static inline double patch_area(Patch patch) {
    return patch.count / (PIXELS_PER_METRE * PIXELS_PER_METRE);
}

// A paused daemon, whose socket the programs that the test runs will use.
Daemon stage_start(void);
// `rest` is more fields, each with a comma before it.
void stage_add(const Daemon *daemon, const char *name, const char *color, const char *shape, const char *rest);

#define BALL "{'type': 'sphere', 'radius': 1}"
#define SLAB "{'type': 'box', 'half_extents': [1, 1, 0.01]}"

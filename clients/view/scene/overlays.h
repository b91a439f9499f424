// What takes a call to learn, and so is fetched only while it is shown: debug lines, and islands.
#pragma once

#include "clients/view/scene/scene.h"

typedef enum {
    OVERLAY_CONTACTS,
    OVERLAY_JOINTS,
    OVERLAY_BOUNDS,
    OVERLAY_DRAWN,
    OVERLAY_CHARACTERS,
    OVERLAY_WHEELS,
    OVERLAY_SKATEBOARDS,
    OVERLAY_SOFT,
    OVERLAY_COUNT
} Overlay;

// debug.lines' kinds.
extern const char *const OVERLAY_NAMES[OVERLAY_COUNT];

typedef struct {
    Position from, to;
} Segment;

typedef struct {
    unsigned shown; // a bit for each Overlay
    Array(Segment) segments;
    Array(Color) colors;
    bool truncated;
    double next_lines, next_islands; // when they may next be fetched
} Overlays;

void overlays_fetch_lines(Overlays *overlays, Scene *scene, const Camera *camera, double now);
// Sets each body's `island`.
void overlays_fetch_islands(Overlays *overlays, Scene *scene, double now);
void overlays_paint(const Overlays *overlays, Picture *picture);
void overlays_free(Overlays *overlays);

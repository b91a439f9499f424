// Chips that fly from impacts, in a cosmetic world that the viewer owns. The viewed world is never changed for them.
#pragma once

#include "clients/view/scene/scene.h"

typedef struct {
    uint64_t id;
    Vec3 velocity;
} Motion;

typedef struct {
    bool on;
    uint64_t attachment; // the scene's, that all below belongs to
    AtollEvents *events;
    bool has_world;
    Array(Motion) motions; // by row, at the last frame
    uint64_t tick, epoch;  // of that frame
    double time;
    uint64_t draws; // of random numbers
} Debris;

// Why there can be none, or NULL.
const char *debris_obstacle(const Scene *scene);

// After each scene_update.
void debris_update(Debris *debris, Scene *scene);
void debris_free(Debris *debris);

// Puts the scene's bodies into a picture.
#pragma once

#include "clients/view/scene/scene.h"

typedef enum { BY_BODY, BY_ISLAND, BY_SLEEP, BY_LAYER, BY_WORLD, COLORING_COUNT } Coloring;

extern const char *const COLORING_NAMES[COLORING_COUNT];

// Of the named world's bodies, `held` stands out and those of the rig `hidden` are left out. Either may be 0.
void paint_bodies(Picture *picture, const Scene *scene, Coloring coloring, uint64_t held, uint64_t hidden);

// What a foreign file becomes.
#pragma once

#include "clients/import/heightmap.h"
#include "clients/import/hulls.h"

// Those that the options' form does not need stay zeroed.
typedef struct {
    Model model;
    Trimesh mesh;
    Hulls hulls;
    Heightmap heightmap;
} Source;

// Free it even on failure.
bool source_read(Source *source, const Options *options, Progress *progress, Problem *problem);
void source_free(Source *source);

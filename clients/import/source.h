// What a foreign file becomes.
#pragma once

#include "clients/import/assembly.h"
#include "clients/import/heightmap.h"
#include "clients/import/hulls.h"
#include "clients/import/skeleton.h"

// Those that the file's kind and the options' form do not need stay zeroed.
typedef struct {
    Model model;
    Trimesh mesh;
    Hulls hulls;
    Heightmap heightmap;
    Outline outline;
    Robot robot;
    Assembly assembly;
    Skeleton skeleton;
    Notes notes;
} Source;

// Free it even on failure.
bool source_read(Source *source, const Options *options, Progress *progress, Problem *problem);
void source_free(Source *source);

// Reads an OBJ, STL or glTF file that another file names.
bool source_read_model(Model *model, const char *path, Problem *problem);

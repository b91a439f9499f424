// Convex hulls around a mesh. They come from the daemon's own builder, so what imports also loads.
#pragma once

#include "clients/import/trimesh.h"

typedef struct {
    Shape *shape;
    const char *surface; // the one that covers most of what it was made from; lent by the mesh
} Lump;

typedef Array(Lump) Hulls;

// One around everything, or with AS_HULLS one for each connected piece of each part. Free them even on failure.
bool hulls_from_mesh(Hulls *hulls, const Trimesh *mesh, const Model *model, Form form, Problem *problem);
void hulls_free(Hulls *hulls);

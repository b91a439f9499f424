// Reads a foreign file through Assimp.
#pragma once

#include "clients/import/problem.h"

#include <assimp/scene.h>

// Polygons stay whole, and nodes keep their transforms. Release the result with aiReleaseImport(). NULL on failure.
const struct aiScene *source_read(const char *path, Problem *problem);

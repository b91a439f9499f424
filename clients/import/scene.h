// Writes a scene as JSON, with a vertex or a triangle on each line.
#pragma once

#include "clients/import/mesh.h"

#include <stdio.h>

// One static body, named after the file that the mesh came from. Returns false, with errno, if writing fails.
bool scene_write(FILE *out, const char *source_path, const Mesh *mesh);

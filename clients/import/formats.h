// The readers of files of polygons. Each may change `file`.
//
// Assimp reads glTF alone. It misreads many real OBJ and STL files without a word: it skips a vertex that is indented,
// starts with ".5" or follows a byte order mark, and so shifts every later index. Nor can it name the line of a fault.
#pragma once

#include "clients/import/bytes.h"
#include "clients/import/model.h"

#include <stdio.h>

bool obj_read(Bytes *file, const char *path, Model *model, Problem *problem);
bool stl_read(Bytes *file, const char *path, Model *model, Problem *problem);
bool gltf_read(Bytes *file, const char *path, Model *model, Problem *problem);

// Checks a glTF file, and writes it again in a form that Assimp reads rightly: as binary only if it has a binary chunk.
bool gltf_tidy(Bytes *file, FILE *tidy, Problem *problem);

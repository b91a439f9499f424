// Assimp misreads many real files without a word: it skips a vertex that is indented, starts with ".5" or follows a
// byte order mark, and so shifts every later index. So each format has a pass that checks a file, names the line of
// any fault, and writes its geometry again in the plainest form of that format.
#pragma once

#include "clients/import/bytes.h"

#include <stdio.h>

// Each may change `file`, and writes the plain form to `tidy`.
bool obj_tidy(Bytes *file, FILE *tidy, Problem *problem);
bool stl_tidy(Bytes *file, FILE *tidy, Problem *problem);  // text or binary, to binary
bool gltf_tidy(Bytes *file, FILE *tidy, Problem *problem); // to binary only if it has a binary chunk

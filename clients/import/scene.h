// Writes the scene.
#pragma once

#include "clients/import/source.h"

#include <stdio.h>

// Returns false, with errno, if writing fails.
bool scene_write(FILE *out, const Source *source, const Options *options);

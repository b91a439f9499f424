// What the targets for atoll-import's readers share.
#pragma once

#include "clients/import/options.h"

#include <msgpack.h>

// Imports the bytes as a file of this kind. If that gives a scene, it is loaded and stepped.
void importer_try(FileKind kind, const char *bytes, size_t size, msgpack_zone *zone);

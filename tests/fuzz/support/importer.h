// What the targets for atoll-import's readers share.
#pragma once

#include "clients/import/options.h"
#include "tests/fuzz/support/fuzz.h"

// Imports the bytes as a file of this kind. If that gives a scene, it is loaded and stepped.
void importer_try(FileKind kind, const char *bytes, size_t size, msgpack_zone *zone);

// Replaces one of a text's numbers, or repeats some of its lines elsewhere. It may leave the change to libFuzzer.
bool importer_mutate(const char *text, size_t size, Random *random, msgpack_sbuffer *out);

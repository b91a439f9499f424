// A PNG image as the samples of a heightfield. Its top row lies along z = 0.
#pragma once

#include "clients/import/bytes.h"
#include "clients/import/options.h"

typedef struct {
    uint32_t rows, columns;
    double spacing[2];
    float *heights;
    float lowest, highest;
    uint8_t *holes; // 1 at the first sample of each cell that has a transparent corner; NULL if no pixel is transparent
    size_t hole_count;
    bool coloured; // its channels differ, and red was taken
} Heightmap;

// Free it even on failure.
bool heightmap_read(Heightmap *map, Bytes file, const Options *options, Problem *problem);
void heightmap_free(Heightmap *map);

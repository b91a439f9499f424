// Imports a file, and measures the mesh in the scene.
#pragma once

#include "tests/import/shell.h"

typedef struct {
    size_t vertices, triangles;
    double low[3], high[3];
    double area;
    double volume; // of a closed mesh; negative if it is wound inside out
} Figures;

// It lasts until the next command's JSON is read.
const json_t *import_scene(const char *file, const char *flags);

Figures figures_of(const char *file);
Figures figures_of_scene(const json_t *scene);

// A tetrahedron on the origin and the three unit points.
#define TETRAHEDRON_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

void expect_tetrahedron(const char *file);

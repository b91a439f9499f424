// The polygons of a foreign file, as the file has them.
#pragma once

#include "clients/import/names.h"
#include "clients/import/problem.h"
#include "clients/import/progress.h"
#include "daemon/base/vec.h"

typedef struct {
    uint32_t corner_count; // 3 or more
    uint32_t part, material;
} Face;

// Part 0 has no name, and material 0 is "default".
typedef struct {
    Array(Position) points;
    IndexArray corners; // of each face in turn, counter-clockwise seen from outside
    Array(Face) faces;
    Names parts, materials;
    uint32_t part, material; // of the faces to come
    size_t triangle_count;
    Progress *progress;
} Model;

Model model_begin(Progress *progress);
void model_free(Model *model);

// These fail at the limits.
bool model_add_point(Model *model, Position point, Problem *problem);
// Makes a face of the latest corners.
bool model_add_face(Model *model, uint32_t corner_count, Problem *problem);

// No name means "default".
void model_use_material(Model *model, Text name);

// All the geometry of a foreign scene as one triangle mesh.
#pragma once

#include "clients/import/problem.h"

#include <assimp/scene.h>
#include <stdint.h>

typedef struct {
    float (*vertices)[3];     // each is used, and no two are equal
    uint32_t (*triangles)[3]; // counter-clockwise seen from outside
    uint32_t vertex_count, triangle_count;
} Mesh;

// Places every instance by its nodes' transforms. Points and lines are left out. Free the mesh even on failure.
bool mesh_from_scene(Mesh *mesh, const struct aiScene *scene, Problem *problem);
void mesh_free(Mesh *mesh);

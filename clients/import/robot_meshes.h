// The mesh files that a robot names. Each is read once for each scale and form that it is wanted in.
#pragma once

#include "clients/import/hulls.h"
#include "daemon/geometry/precise.h"

typedef struct {
    Trimesh triangles; // with no materials; empty if it became hulls
    Hulls hulls;       // with no surfaces
} RobotMesh;

// A zeroed list is empty.
typedef struct {
    Array(RobotMesh) list;
    Map index_by_hash;
    size_t bytes, triangles; // read so far
} RobotMeshes;

typedef struct {
    const char *robot_path;
    const char *filename; // as the robot has it: a path, or a file:// or package:// address
    Precise scale;
    Form form;
} MeshRequest;

// Returns its index, or NONE.
uint32_t robot_meshes_read(RobotMeshes *meshes, MeshRequest request, Problem *problem);
void robot_meshes_free(RobotMeshes *meshes);

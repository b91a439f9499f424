// A model as welded triangles, in metres and with +Y up.
#pragma once

#include "clients/import/model.h"
#include "clients/import/options.h"
#include "daemon/geometry/shape.h"

typedef struct {
    Array(Vec3) vertices;            // each is used, and no two are equal
    IndexArray corners;              // three a triangle, counter-clockwise seen from outside
    IndexArray parts;                // for each triangle, the model's
    Array(uint8_t) materials;        // for each triangle, an index into `surfaces`
    const char *surfaces[MATERIALS]; // lent by the model, in the order of their first use
    uint32_t surface_count;
    uint32_t dropped_triangles; // they had no area
    uint32_t dropped_materials; // there was no room for them, so their triangles have "default"
} Trimesh;

// Free the mesh even on failure.
bool trimesh_from_model(Trimesh *mesh, const Model *model, const Options *options, Problem *problem);
void trimesh_free(Trimesh *mesh);

static inline uint32_t trimesh_triangle_count(const Trimesh *mesh) {
    return mesh->corners.count / 3;
}

double trimesh_triangle_area(const Trimesh *mesh, uint32_t triangle);

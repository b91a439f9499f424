// The triangles in a leaf of a figure's tree.
#pragma once

#include "daemon/geometry/figure/figure.h"
#include "daemon/geometry/tree/walk.h"

typedef struct {
    uint32_t begin, end;
} FaceRun;

typedef struct {
    Precise corners[3];
    uint32_t index;
} FigureFace;

static inline FaceRun leaf_faces(const Figure *figure, uint32_t leaf) {
    const uint32_t *starts = figure->fabric->shell->skin_starts;
    return figure->skinned ? (FaceRun){starts[leaf], starts[leaf + 1]} : (FaceRun){leaf, leaf + 1};
}

// The weights are taken from the first particle, since they add up to 1 only roughly.
static inline Precise skin_vertex(const Figure *figure, uint32_t vertex) {
    const FabricBinding *binding = &figure->fabric->bindings[vertex];
    const uint32_t *particles = figure->fabric->cells[binding->cell].particles;
    Precise first = precise_from(figure_point(figure, particles[0])), sum = first;
    for (int i = 1; i < 4; i++)
        sum = precise_add_scaled(sum, precise_sub(precise_from(figure_point(figure, particles[i])), first),
                                 binding->weights[i]);
    return sum;
}

// One of a run, relative to `origin`.
static inline FigureFace figure_face(const Figure *figure, uint32_t place, Position origin) {
    const Fabric *fabric = figure->fabric;
    FigureFace face = {.index = figure->skinned ? fabric->shell->skin_triangles[place] : place};
    for (uint32_t i = 0; i < 3; i++) {
        Precise corner = figure->skinned ? skin_vertex(figure, fabric->skin_corners[3 * face.index + i])
                                         : precise_from(figure_point(figure, shell_face(fabric->shell, place)[i]));
        face.corners[i] = precise_sub(corner, origin);
    }
    return face;
}

static inline Forest figure_forest(const Figure *figure) {
    return (Forest){&figure->nodes, .count = 1};
}

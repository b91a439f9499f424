// A ray against triangles, after Woop, Benthin and Wald's watertight test: each vertex is sheared to one place in a
// plane across the ray, whichever triangle asks, and rounding can then zero an edge's sign but never flip it.
#pragma once

#include "daemon/geometry/mesh.h"
#include "daemon/geometry/precise.h"

typedef struct {
    Position origin;
    Precise across, up, depth; // the rows of the shear
    float max_distance;
    const MaterialSet *hidden;
    MeshRayVisitor *visit;
    void *context;
} Piercing;

// The corners are relative to the ray's origin. Negative for a miss.
static inline float piercing_distance(const Piercing *piercing, const Precise p[3]) {
    double x[3], y[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        x[i] = precise_dot(p[i], piercing->across);
        y[i] = precise_dot(p[i], piercing->up);
    }
    double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0], w = x[0] * y[1] - y[0] * x[1];
    if ((u < 0) | (v < 0) | (w < 0)) return -1;
    Precise sum = precise_add_scaled(precise_add_scaled(precise_scale(p[0], u), p[1], v), p[2], w);
    double distance = precise_dot(sum, piercing->depth) / (u + v + w);
    return distance >= 0 && (float)distance <= piercing->max_distance ? (float)distance : -1;
}

// Tells the visitor of a hit. The corners are in the mesh's frame, so that a face's normal is the same for every ray.
void piercing_report(Piercing *piercing, float distance, const Precise corners[3], uint32_t triangle, uint8_t material);

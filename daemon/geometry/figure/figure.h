// A figure is a fabric as it now lies, for questions about it. They change nothing and allocate nothing.
//
// A rope is a capsule around each segment. A sheet is its triangles, with two sides and no thickness. A solid is all
// that its surface bounds. A hit's `triangle` is the number of a face, or of a caged mesh's own triangle.
#pragma once

#include "daemon/geometry/figure/shell.h"
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/probe/probe.h"

typedef struct {
    const Fabric *fabric;
    const Vec3 *positions; // of the first particle
    size_t stride;         // in bytes, from one position to the next
    const Node *nodes;     // which bound it: those of the shell's tree, or with `skinned` of its skin's
    bool skinned;          // whether the surface is the caged mesh, and not the cage
    float radius;
} Figure;

static inline Vec3 figure_point(const Figure *figure, uint32_t particle) {
    return *(const Vec3 *)((const char *)figure->positions + particle * figure->stride);
}

// `work` is as a probe's: once it is negative, an answer means nothing.

// Whether a point is inside a solid.
bool figure_holds(const Figure *figure, Position point, int64_t *work);

// It meets a sheet at each crossing, with the normal of the side that it comes from; a solid each time that it goes
// in, or else only where it starts inside; and a rope once.
void figure_ray_visit(const Figure *figure, const Ray *ray, int64_t *work, MeshRayVisitor *visit, void *context);

// As probe_sweep, probe_overlap and probe_closest.
bool figure_sweep(const Probe *probe, Vec3 direction, float max_distance, const Figure *figure, ProbeHit *hit);
bool figure_overlap(const Probe *probe, bool measure, const Figure *figure, ProbeHit *hit);
bool figure_closest(const Probe *probe, float max_distance, const Figure *figure, ProbeHit *hit);

// Of a figure that is not skinned: how many times an edge goes through a face. For a rope, how many pairs of segments
// have their axes within its radius of each other, and not at rest. A count that would take more than a fixed amount of
// work for each face stops short.
uint32_t figure_count_crossings(const Figure *figure);

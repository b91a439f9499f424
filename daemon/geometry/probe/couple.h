// A probe with one convex target: a solid shape or a triangle. All is in the target's axes, relative to the probe's
// position.
#pragma once

#include "daemon/geometry/probe/probe.h"
#include "daemon/geometry/simplex.h"

// A way that closes on a surface by less than this share of its length runs along it.
#define PROBE_PARALLEL 1e-6

typedef struct {
    const Shape *shape; // the probe's
    Precise axes[3], centroid;
    double slack; // the least that shrinking takes off the probe
    int64_t *work;
    int64_t cost; // of one point of the difference

    const Shape *target; // NULL for a triangle
    Precise target_position;
    double target_radius;
    const Precise *corners; // of the triangle
} Couple;

// For a mesh, set `corners` to each triangle in turn.
Couple couple_of(const Probe *probe, const Shape *target);

// The point of the probe's core that is farthest along a direction, once it is shrunk about its centroid by a share.
Precise couple_probe_support(const Couple *couple, Precise direction, double shrink);
// The same for the difference of the cores: the probe's, which is b, less the target's.
Corner couple_support(const Couple *couple, Precise direction, double shrink);

// The distance between the two, which can be found again cheaply as the probe moves.
typedef struct {
    Simplex simplex;
    Precise shift; // of the probe
    double shrink;
    double enough; // the search may stop at a plane that shows them to be farther apart than this

    bool cores_overlap; // or else the rest is known
    bool is_rough;      // it did stop there: `distance` and `normal` are that plane's, and the points mean nothing
    double distance;    // between the surfaces: negative where only the radii overlap
    Precise normal;     // toward the probe
    Precise on_probe;   // on its core, without the shift
    Precise on_target;
} Gap;

void gap_begin(Gap *gap, const Couple *couple, Precise shift, double shrink, double enough);
void gap_move(Gap *gap, const Couple *couple, Precise shift);

// How deep the cores are in each other, and the direction in which the probe gets out soonest.
double couple_depth(const Couple *couple, Precise *way_out);

// As probe_sweep, probe_overlap and probe_closest. A sweep that starts inside says no more than that, and does so even
// if `max_distance` is negative. `distance` gets the hit's distance unrounded.
bool couple_sweep(const Couple *couple, Precise direction, float max_distance, ProbeHit *hit, double *distance);
bool couple_overlap(const Couple *couple, bool measure, ProbeHit *hit);
bool couple_closest(const Couple *couple, float max_distance, ProbeHit *hit, double *distance);

// Twice its area, along its normal.
static inline Precise triangle_area(const Precise corners[3]) {
    return precise_cross(precise_sub(corners[1], corners[0]), precise_sub(corners[2], corners[0]));
}

// Whether a couple meets is asked of a probe that is shrunk a little, so that a touch is a gap with a clear normal.
// What shrinking took off is then allowed for, and distances and depths are those of the whole probe.
#include "daemon/geometry/probe/couple.h"

// The first advances make do with any plane between the two that is well clear of both.
enum { MAX_ADVANCES = 96, ROUGH_ADVANCES = 32 };

// Shares of the slack: the gap that an advance aims to leave, and that at which the two have met.
#define AIM 0.25
#define MET 0.5
// The share of a gap that an advance counts on. Over a long way, the least error in the normal would carry it too far.
#define TRUSTED (1 - 1e-6)

static const Precise NO_SHIFT = {0, 0, 0};

static bool has_met(const Couple *couple, const Gap *gap) {
    return gap->cores_overlap || gap->distance <= MET * couple->slack;
}

// How much nearer the target the whole probe is than the shrunk one; for a rough gap, the most that this can be.
static double shrinkage(const Couple *couple, const Gap *gap) {
    if (gap->is_rough) return PROBE_SHRINK * couple->shape->outer_radius;
    double core = precise_dot(precise_sub(couple->centroid, gap->on_probe), gap->normal) / (1 - PROBE_SHRINK);
    return PROBE_SHRINK * (core + couple->shape->radius);
}

// Newton's method: the probe can go as far as the plane between the two, and then there is a new plane.
bool couple_sweep(const Couple *couple, Precise direction, float max_distance, ProbeHit *hit, double *distance) {
    Gap gap;
    gap_begin(&gap, couple, NO_SHIFT, PROBE_SHRINK, 4 * PROBE_SHRINK * couple->shape->outer_radius);
    *hit = (ProbeHit){.started_inside = has_met(couple, &gap)};
    *distance = 0;
    if (hit->started_inside) return true;
    double travelled = 0;
    for (int i = 0; i < MAX_ADVANCES && !gap.cores_overlap; i++) {
        double closing = -precise_dot(gap.normal, direction), lost = shrinkage(couple, &gap);
        if (closing <= (gap.distance < 2 * lost ? PROBE_PARALLEL : 0)) return has_met(couple, &gap);
        *distance = fmax(*distance, travelled + (TRUSTED * gap.distance - lost) / closing);
        if ((float)*distance > max_distance) return false;
        *hit = (ProbeHit){.distance = (float)*distance, .point = gap.on_target, .normal = precise_round(gap.normal)};
        // Far along the way, a step may be too short to add.
        double next = travelled + (TRUSTED * gap.distance - AIM * couple->slack) / closing;
        if (has_met(couple, &gap) || next == travelled) break;
        travelled = next;
        if (i == ROUGH_ADVANCES) gap.enough = INFINITY;
        gap_move(&gap, couple, precise_scale(direction, travelled));
    }
    return true;
}

// Of the whole probe. It is negative where they overlap, and rough beyond `enough`.
static double signed_distance(const Couple *couple, Gap *gap, double enough) {
    gap_begin(gap, couple, NO_SHIFT, 0, enough);
    if (!gap->cores_overlap) return gap->distance;
    return -(couple_depth(couple, &gap->normal) + couple->shape->radius + couple->target_radius);
}

bool couple_overlap(const Couple *couple, bool measure, ProbeHit *hit) {
    Gap gap;
    gap_begin(&gap, couple, NO_SHIFT, PROBE_SHRINK, couple->slack);
    if (!has_met(couple, &gap)) return false;
    *hit = (ProbeHit){.started_inside = true};
    if (!measure) return true;
    double depth = fmax(-signed_distance(couple, &gap, INFINITY), 0);
    hit->depth = (float)depth;
    hit->normal = precise_round(gap.normal);
    // The point is where the two would last touch on the way out.
    if (gap.cores_overlap) gap_begin(&gap, couple, precise_scale(gap.normal, depth), PROBE_SHRINK, INFINITY);
    hit->point = gap.on_target;
    return true;
}

bool couple_closest(const Couple *couple, float max_distance, ProbeHit *hit, double *distance) {
    Gap gap;
    double height = signed_distance(couple, &gap, max_distance * (1 + 0x1p-20));
    *distance = fmax(height, 0);
    *hit = (ProbeHit){.distance = (float)*distance,
                      .depth = (float)fmax(-height, 0),
                      .point = height > 0 && !gap.cores_overlap ? gap.on_target : NO_SHIFT,
                      .normal = precise_round(gap.normal),
                      .started_inside = height < 0};
    return hit->distance <= max_distance;
}

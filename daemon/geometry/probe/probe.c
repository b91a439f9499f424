// A solid target makes one couple with the probe. A mesh makes one for each triangle that cheaper tests let by.
#include "daemon/geometry/probe/couple.h"
#include "daemon/geometry/probe/landing.h"
#include "daemon/geometry/probe/leaves.h"

typedef struct {
    Couple couple;
    LeafRange range;
    bool measure; // an overlap
    bool found;
    double distance; // of the hit
    ProbeHit *hit;
} Search;

static Search search_of(const Probe *probe, const Shape *target, float reach, ProbeHit *hit) {
    return (Search){
        couple_of(probe, target), {probe_bounds(probe->shape, probe->rotation), .reach = reach}, .hit = hit};
}

static void keep(Search *search, const LeafTriangle *triangle, ProbeHit hit) {
    hit.triangle = triangle->index;
    hit.material = triangle->material;
    *search->hit = hit;
    search->found = true;
}

// Whether the balls around the probe and a solid target stay well apart, as the probe goes a way.
static bool stays_clear(const Probe *probe, const Shape *target, Vec3 direction, float distance) {
    Precise offset = precise_sub(precise_from(target->centroid), probe->position), way = precise_from(direction);
    double along = precise_dot(offset, way);
    along = along <= 0 ? 0 : along / precise_dot(way, way);
    Precise miss = precise_add_scaled(offset, way, along < distance ? -along : -distance);
    double reach = 1.001 * (probe->shape->outer_radius + vec_length(probe->shape->centroid) + target->outer_radius);
    return precise_dot(miss, miss) > reach * reach;
}

// How far the probe reaches past a triangle's plane, on the side that a unit normal points to.
static double reach_past(const Couple *couple, Precise normal) {
    Precise farthest = couple_probe_support(couple, normal, 0);
    return precise_dot(precise_sub(farthest, couple->corners[0]), normal) + couple->shape->radius;
}

// Overlaps

static void overlap_triangle(void *context, const LeafTriangle *triangle) {
    Search *search = context;
    if (search->range.reach < 0) return;
    Couple *couple = &search->couple;
    couple->corners = triangle->corners;
    Precise normal = precise_normalize(triangle_area(triangle->corners));
    double deepest = fmin(reach_past(couple, normal), reach_past(couple, precise_scale(normal, -1)));
    if (deepest <= 0 || (search->found && (float)deepest <= search->hit->depth)) return;
    ProbeHit hit;
    if (!couple_overlap(couple, search->measure, &hit) || (search->found && hit.depth <= search->hit->depth)) return;
    keep(search, triangle, hit);
    if (!search->measure) search->range.reach = -1;
}

bool probe_overlap(const Probe *probe, bool measure, const Shape *target, ProbeHit *hit) {
    if (!target->mesh) {
        if (stays_clear(probe, target, (Vec3){0, 0, 0}, 0)) return false;
        Couple couple = couple_of(probe, target);
        return couple_overlap(&couple, measure, hit);
    }
    // The search is for what is within the probe's radius of its core, which spares it the corners of a ball's bounds.
    Search search = search_of(probe, target, probe->shape->radius, hit);
    search.range.around = bounds_grow(search.range.around, -probe->shape->radius);
    search.measure = measure;
    leaves_visit(target->mesh, probe, &search.range, overlap_triangle, &search);
    return search.found;
}

// Sweeps

// Narrows a stretch of the way to where one part of the probe's shift is between two values. A way that runs square to
// that axis is left alone, since the leaf's bounds have dealt with it.
static inline void narrow(float low, float high, float direction, float *enter, float *leave) {
    if (direction == 0) return;
    *enter = float_max(*enter, (direction > 0 ? low : high) / direction);
    *leave = float_min(*leave, (direction > 0 ? high : low) / direction);
}

static bool lies_on_the_way(const Search *search, Bounds bounds) {
    Vec3 low = vec_sub(bounds.low, search->range.around.high), high = vec_sub(bounds.high, search->range.around.low);
    float enter = 0, leave = search->range.reach;
    narrow(low.x, high.x, search->range.direction.x, &enter, &leave);
    narrow(low.y, high.y, search->range.direction.y, &enter, &leave);
    narrow(low.z, high.z, search->range.direction.z, &enter, &leave);
    return enter <= leave * (1 + 0x1p-20F);
}

// Whether a hit at this distance would come before the one in hand. Of triangles that tie, the first stays.
static bool comes_sooner(const Search *search, double distance) {
    return search->found ? distance < search->distance - search->couple.slack / 64
                         : (float)distance <= search->range.reach;
}

static void sweep_triangle(void *context, const LeafTriangle *triangle) {
    Search *search = context;
    if (!lies_on_the_way(search, triangle->bounds)) return;
    Couple *couple = &search->couple;
    couple->corners = triangle->corners;
    Precise normal = precise_normalize(triangle_area(triangle->corners)),
            direction = precise_from(search->range.direction);
    double closing = -precise_dot(normal, direction), height = -reach_past(couple, precise_scale(normal, -1));
    bool stops = closing > PROBE_PARALLEL;
    if (height >= 0 && !(stops && comes_sooner(search, height / closing))) return;
    // A way that runs along the plane can still hit an open edge.
    stops |=
        closing >= -PROBE_PARALLEL && precise_dot(precise_sub(couple->centroid, triangle->corners[0]), normal) >= 0;
    if (!stops && !bounds_overlap(triangle->bounds, search->range.around)) return;

    ProbeHit hit;
    double distance;
    bool lands = height >= 0 && couple->shape->type == SHAPE_CYLINDER;
    Landing landing = lands ? cylinder_land(couple, direction, &hit, &distance) : LANDING_GRAZES;
    if (landing == LANDING_MISSES) return;
    if (landing == LANDING_GRAZES &&
        !couple_sweep(couple, direction, stops ? search->range.reach : -1, &hit, &distance))
        return;
    if (!hit.started_inside && !comes_sooner(search, distance)) return;
    keep(search, triangle, hit);
    search->distance = distance;
    search->range.reach = hit.started_inside ? -1 : hit.distance;
}

bool probe_sweep(const Probe *probe, Vec3 direction, float max_distance, const Shape *target, ProbeHit *hit) {
    bool found;
    if (target->mesh) {
        Search search = search_of(probe, target, max_distance, hit);
        search.range.direction = direction;
        leaves_visit(target->mesh, probe, &search.range, sweep_triangle, &search);
        found = search.found;
    } else {
        if (stays_clear(probe, target, direction, max_distance)) return false;
        Couple couple = couple_of(probe, target);
        found = couple_sweep(&couple, precise_from(direction), max_distance, hit, &(double){0});
    }
    return found && (!hit->started_inside || probe_overlap(probe, true, target, hit));
}

// Closest points

// Beside an edge, a probe can be behind a triangle's plane and yet outside the mesh. So the way to it must be square.
static bool is_behind(const Couple *couple, const ProbeHit *hit) {
    Precise normal = precise_normalize(triangle_area(couple->corners));
    if (hit->distance == 0) return precise_dot(precise_sub(couple->centroid, couple->corners[0]), normal) < 0;
    return precise_dot(precise_from(hit->normal), normal) < -0.99;
}

static void approach_triangle(void *context, const LeafTriangle *triangle) {
    Search *search = context;
    Bounds around = search->range.around;
    Vec3 gap = vec_max(vec_max(vec_sub(triangle->bounds.low, around.high), vec_sub(around.low, triangle->bounds.high)),
                       (Vec3){0, 0, 0});
    if (vec_length(gap) * (1 - 0x1p-20F) > search->range.reach) return;
    search->couple.corners = triangle->corners;
    ProbeHit hit;
    double distance;
    if (!couple_closest(&search->couple, search->range.reach, &hit, &distance) || !comes_sooner(search, distance))
        return;
    hit.from_behind = is_behind(&search->couple, &hit);
    keep(search, triangle, hit);
    search->distance = distance;
    search->range.reach = hit.distance;
}

bool probe_nearest(const Probe *probe, float max_distance, const Shape *target, ProbeHit *hit) {
    Search search = search_of(probe, target, max_distance, hit);
    if (!target->mesh) return couple_closest(&search.couple, max_distance, hit, &search.distance);
    leaves_visit(target->mesh, probe, &search.range, approach_triangle, &search);
    return search.found;
}

bool probe_closest(const Probe *probe, float max_distance, const Shape *target, ProbeHit *hit) {
    static const Shape point = {.type = SHAPE_SPHERE};
    Probe at = {&point, probe->position, QUAT_IDENTITY, probe->hidden, probe->work};
    return probe_nearest(&at, max_distance, target, hit);
}

// A moving shape against the triangles along its way. Most are dismissed by how the shape moves against their planes.
#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/sweep.h"

// A shape that skims a face, closing by less than this share of its travel, may sink this many metres without being
// stopped. Otherwise one that rolls fast over rough ground would lose part of every tick.
#define SKIM_SLOPE 0.25F
#define SKIM_DEPTH 0.03F

enum { MOST_DEFERRED = 32 };

// The shape at one end of its way.
typedef struct {
    Mat3 turn;
    Vec3 position, centroid;
} Station;

// The way ends at the limit, which each hit brings nearer.
typedef struct {
    const Sweep *sweep;
    Cloud cloud;
    float limit, distance;
    Station start, end;
    Vec3 axis;                    // of the rotation
    float core_bow, centroid_bow; // how far they could stray from straight lines, over the whole sweep
    float disc_bow, disc_tilt;    // the same for a cylinder's rims, and the sine between its axis and the rotation's
    uint32_t deferred_count;
    Triangle deferred[MOST_DEFERRED];
} Travel;

static Pose pose_at(const Sweep *sweep, float share) {
    Quat a = sweep->start, b = sweep->end;
    Quat blend = {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share,
                  a.w + (b.w - a.w) * share};
    return pose_compose((Pose){vec_scale(sweep->translation, share), quat_normalize(blend)}, sweep->local);
}

static Station station_at(const Shape *shape, Pose pose) {
    return (Station){mat_from_quat(pose.rotation), pose.position, pose_apply(pose, shape->centroid)};
}

static Pose end_at(Travel *travel, float limit) {
    Pose pose = pose_at(travel->sweep, limit);
    travel->limit = limit;
    travel->distance = limit * vec_length(travel->sweep->translation);
    travel->end = station_at(travel->sweep->shape, pose);
    return pose;
}

// With k the tangent of a quarter of the turn, a point at distance r from the axis accelerates by at most
// 16 k^2 (4/3) r, and so strays from its chord by an eighth of that.
static void measure_bows(Travel *travel) {
    Quat turn = quat_multiply(travel->sweep->end, quat_inverse(travel->sweep->start));
    Vec3 axis = {turn.x, turn.y, turn.z};
    float k = vec_length(axis) / (1 + turn.w), bow = 8 * k * k / 3;
    travel->axis = vec_normalize(axis);
    Quad arms = quad_all(0);
    for (uint32_t i = 0; i < quads_for(travel->cloud.count); i++) {
        Vec3Quad p = quad_transform(&travel->start.turn, travel->start.position, cloud_quads(&travel->cloud)[i]);
        Quad along = quad_dot(p, travel->axis);
        arms = quad_max(p.x * p.x + p.y * p.y + p.z * p.z - along * along, arms);
    }
    travel->core_bow = bow * sqrtf(quad_greatest(arms));
    travel->centroid_bow = bow * vec_length(vec_cross(travel->axis, travel->start.centroid));
    travel->disc_bow = bow * travel->cloud.disc;
    travel->disc_tilt = travel->cloud.disc > 0 ? vec_length(vec_cross(travel->axis, travel->start.turn.y)) : 0;
}

static float clearance_at(const Travel *travel, const Station *station, Plane plane) {
    Vec3 down = mat_apply_transposed(station->turn, vec_negate(plane.normal));
    float reach = cloud_reach(&travel->cloud, down) + travel->cloud.radius;
    return plane_height(plane, station->position) - reach;
}

// Whether the shape, which starts with its centroid in front of a plane, goes notably deeper into it.
static bool presses_into(const Travel *travel, Plane plane) {
    float inner_radius = travel->sweep->shape->inner_radius;
    float lean = travel->limit * travel->limit * vec_length(vec_cross(plane.normal, travel->axis));
    float first_height = plane_height(plane, travel->start.centroid);
    float least_height =
        float_min(first_height, plane_height(plane, travel->end.centroid)) - lean * travel->centroid_bow;
    if (least_height < float_min(0.5F * inner_radius, 0.9F * first_height)) return true;

    float first = clearance_at(travel, &travel->start, plane);
    float least = float_min(first, clearance_at(travel, &travel->end, plane)) - lean * travel->core_bow;
    // A wheel's spin about its own axis brings it no lower.
    least -= float_min(lean, travel->disc_tilt) * travel->disc_bow;
    bool skims = first - least < SKIM_SLOPE * travel->distance;
    return least <
           float_min(first, 0) - (skims ? float_min(0.5F * inner_radius, SKIM_DEPTH) : skin_depth(inner_radius));
}

// Whether a ball around the triangle is near the centroid's way. The bounds of a long diagonal hold much that is not.
static bool lies_on_the_way(const Travel *travel, const Triangle *triangle) {
    Bounds bounds = triangle_bounds(triangle->corners);
    Vec3 half = vec_scale(vec_sub(bounds.high, bounds.low), 0.5F);
    Vec3 offset = vec_sub(vec_add(bounds.low, half), travel->start.centroid);
    Vec3 way = vec_sub(travel->end.centroid, travel->start.centroid);
    float share = float_clamp(vec_dot(offset, way) / vec_length_squared(way), 0, 1);
    float reach = vec_length(half) + travel->sweep->shape->outer_radius + 2 * travel->centroid_bow + SWEEP_GAP;
    return vec_length_squared(vec_add_scaled(offset, way, -share)) <= reach * reach;
}

static bool lies_over(const Triangle *triangle, Vec3 point, float slack) {
    for (int i = 0; i < 3; i++) {
        Vec3 tail = triangle->corners[i], side = vec_sub(triangle->corners[i == 2 ? 0 : i + 1], tail);
        float beyond = vec_dot(vec_cross(side, triangle->plane.normal), vec_sub(point, tail));
        if (beyond > 0 && beyond * beyond > slack * slack * vec_length_squared(side)) return false;
    }
    return true;
}

// Whether the shape's lowest point seems to come down within a triangle.
static bool is_likely_hit(const Travel *travel, const Triangle *triangle) {
    const Station *start = &travel->start, *end = &travel->end;
    Plane plane = triangle->plane;
    Vec3 down = mat_apply_transposed(end->turn, vec_negate(plane.normal));
    Vec3 lowest = cloud_support(&travel->cloud, down);
    Vec3 from = vec_add(mat_apply(start->turn, lowest), start->position),
         to = vec_add(mat_apply(end->turn, lowest), end->position);
    float height = plane_height(plane, from),
          share = (height - travel->cloud.radius) / (height - plane_height(plane, to));
    return lies_over(triangle, vec_add_scaled(from, vec_sub(to, from), float_clamp(share, 0, 1)), 0);
}

// A shape that is in touch may bring its centroid a share nearer each tick, which in time is too near to measure.
static bool takes_last_step(const Travel *travel, const Triangle *triangle) {
    Vec3 from = travel->start.centroid, to = travel->end.centroid;
    float height = plane_height(triangle->plane, from), drop = height - plane_height(triangle->plane, to);
    float least = LAST_SHARE * travel->sweep->shape->inner_radius;
    if (height > least || drop <= 0) return false;
    return lies_over(triangle, vec_add_scaled(from, vec_sub(to, from), float_min(height / drop, 1)), least);
}

static void sweep_exactly(Travel *travel, const Triangle *triangle) {
    Cloud target = cloud_of_points(triangle->corners, 3, 0);
    float share = 0;
    if (!takes_last_step(travel, triangle)) share = sweep_cloud(travel->sweep, (Vec3){0, 0, 0}, &target, travel->limit);
    if (share < travel->limit) end_at(travel, share);
}

// Unlikely triangles wait, since the shorter way that a hit leaves dismisses most of them.
static void sweep_triangle(void *context, const Triangle *triangle) {
    Travel *travel = context;
    if (plane_height(triangle->plane, travel->start.centroid) < 0) return;
    if (!presses_into(travel, triangle->plane) || !lies_on_the_way(travel, triangle)) return;
    if (travel->deferred_count == MOST_DEFERRED || is_likely_hit(travel, triangle))
        sweep_exactly(travel, triangle);
    else
        travel->deferred[travel->deferred_count++] = *triangle;
}

float triangles_sweep(const Sweep *sweep, const TriangleSource *source, float limit) {
    const Shape *shape = sweep->shape;
    Travel travel;
    travel.sweep = sweep;
    travel.cloud = cloud_of_shape(shape);
    travel.deferred_count = 0;
    Pose start = pose_at(sweep, 0), end = end_at(&travel, limit);
    travel.start = station_at(shape, start);
    measure_bows(&travel);
    float bow = travel.core_bow + travel.disc_tilt * travel.disc_bow;
    Bounds bounds = bounds_grow(bounds_union(shape_bounds(shape, start), shape_bounds(shape, end)), bow);
    source->search(source, &bounds, sweep_triangle, &travel);
    for (uint32_t i = 0; i < travel.deferred_count; i++)
        if (presses_into(&travel, travel.deferred[i].plane)) sweep_exactly(&travel, &travel.deferred[i]);
    return travel.limit;
}

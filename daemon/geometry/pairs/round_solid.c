// Spheres and capsules against boxes and hulls. The work is done in the frame of the box or the hull.
#include "daemon/geometry/box.h"
#include "daemon/geometry/pairs/pairs.h"

// From a point inside a box, into its nearest face.
static Vec3 into_nearest_face(Bounds slabs, Vec3 point, float *height) {
    const float heights[BOX_FACES] = {slabs.low.x - point.x,  point.x - slabs.high.x, slabs.low.y - point.y,
                                      point.y - slabs.high.y, slabs.low.z - point.z,  point.z - slabs.high.z};
    static const Vec3 INWARD[BOX_FACES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    int best = 0;
    for (int i = 1; i < BOX_FACES; i++) best = heights[i] > heights[best] ? i : best;
    *height = heights[best];
    return INWARD[best];
}

float collide_sphere_box(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Bounds slabs = box_slabs(b);
    Vec3 centre = quat_unrotate(b->pose.rotation, a->pose.position);
    Vec3 offset = vec_sub(vec_min(vec_max(centre, slabs.low), slabs.high), centre);
    float distance = vec_length(offset), radius = a->shape->radius;
    if (distance - radius > margin) return distance - radius;
    Vec3 normal = distance > 1e-15F ? vec_scale(offset, 1 / distance) : into_nearest_face(slabs, centre, &distance);
    manifold->normal = quat_rotate(b->pose.rotation, normal);
    manifold_add(manifold, vec_add_scaled(a->pose.position, manifold->normal, radius), distance - radius);
    return 0;
}

bool collide_capsule_box_face(const Placed *a, const Placed *b, float margin, Manifold *manifold, float *gap) {
    Bounds slabs = box_slabs(b);
    Vec3 half = vec_scale(mat_from_quat(a->pose.rotation).y, a->shape->half_height);
    Vec3 centre = quat_unrotate(b->pose.rotation, a->pose.position), run = quat_unrotate(b->pose.rotation, half);
    Vec3 below = vec_sub(slabs.low, centre), above = vec_sub(centre, slabs.high), outside = vec_max(below, above);
    Quad heights = {outside.x, outside.y, outside.z, -INFINITY}, spans = quad_abs((Quad){run.x, run.y, run.z, 0});
    uint32_t all_out = quad_bits(heights > spans), any_out = quad_bits(heights > -spans);
    if (all_out != any_out || (all_out != 1 && all_out != 2 && all_out != 4)) return false;

    uint32_t axis = all_out / 2;
    float radius = a->shape->radius, middle = heights[axis] - radius;
    *gap = middle - spans[axis];
    if (*gap > margin) return true;
    *gap = 0;
    Quad sides = {below.x - above.x, below.y - above.y, below.z - above.z, 0};
    Quad inward = quad_select((QuadInt){0, 1, 2, 3} == (int32_t)axis, quad_all(copysignf(1, sides[axis])), quad_all(0));
    Vec3 normal = {inward[0], inward[1], inward[2]};
    manifold->normal = quat_rotate(b->pose.rotation, normal);
    Vec3 under = vec_add_scaled(a->pose.position, manifold->normal, radius);
    Vec3 to_lower = vec_scale(half, copysignf(1, vec_dot(normal, run)));
    manifold_add(manifold, vec_add(under, to_lower), middle - spans[axis]);
    if (middle + spans[axis] <= margin && a->shape->half_height > 0)
        manifold_add(manifold, vec_sub(under, to_lower), middle + spans[axis]);
    return true;
}

static bool face_lies_under(const Hull *hull, uint32_t face, Vec3 point) {
    uint32_t end = hull->face_starts[face + 1];
    Vec3 tail = hull->vertices[hull->face_vertices[end - 1]], normal = hull->planes[face].normal;
    bool inside = true;
    for (uint32_t i = hull->face_starts[face]; i < end; i++) {
        Vec3 head = hull->vertices[hull->face_vertices[i]];
        inside &= vec_dot(vec_cross(vec_sub(head, tail), normal), vec_sub(point, head)) <= 0;
        tail = head;
    }
    return inside;
}

float collide_sphere_hull(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold) {
    const Hull *hull = b->shape->hull;
    Vec3 centre = pose_unapply(b->pose, a->pose.position);
    uint32_t face = hull_face_under(hull, centre);
    float distance = plane_height(hull->planes[face], centre), radius = a->shape->radius;
    if (distance - radius > margin)
        return float_max(distance, vec_length(vec_sub(centre, b->shape->centroid)) - b->shape->outer_radius) - radius;
    Vec3 normal = vec_negate(hull->planes[face].normal);
    if (distance > 0 && !face_lies_under(hull, face, centre)) {
        Cloud point = cloud_of_points(&centre, 1, 0), solid = cloud_of_shape(b->shape);
        Nearest nearest = gjk_nearest_again(&point, POSE_IDENTITY, &solid, normal, &memory->nearest);
        if (!nearest.cores_overlap) {
            distance = nearest.distance;
            normal = nearest.normal;
        }
        if (distance - radius > margin) return distance - radius;
    }
    manifold->normal = quat_rotate(b->pose.rotation, normal);
    manifold_add(manifold, vec_add_scaled(a->pose.position, manifold->normal, radius), distance - radius);
    return 0;
}

// Where a capsule's axis comes nearest to a solid, or is deepest in it.
typedef struct {
    Vec3 point;  // on the axis
    Vec3 normal; // into the solid
    float distance;
} Approach;

static inline Quad beyond_slab(Quad shares, float from, float run, float half) {
    Quad x = from + shares * run;
    return x - quad_min(quad_max(x, quad_all(-half)), quad_all(half));
}

// Half the slope of the squared distance to a box, at four places along a line.
static inline Quad distance_slopes(Quad shares, Vec3 from, Vec3 run, Vec3 half) {
    return beyond_slab(shares, from.x, run.x, half.x) * run.x + beyond_slab(shares, from.y, run.y, half.y) * run.y +
           beyond_slab(shares, from.z, run.z, half.z) * run.z;
}

// The slope rises, and is straight between the places where the axis crosses the planes of the faces. So its zero is
// between the last such place where it is negative and the first where it is not.
static float share_nearest_box(Segment axis, Vec3 half) {
    Vec3 run = vec_sub(axis.to, axis.from);
    Quad runs = {run.x, run.y, run.z, 1}, starts = {axis.from.x, axis.from.y, axis.from.z, 0};
    Quad zero = quad_all(0), one = quad_all(1), halves = {half.x, half.y, half.z, 1};
    Quad rates = 1 / quad_select(quad_abs(runs) > 1e-20F, runs, one);
    // The last lanes come to 0 and 1, the ends.
    Quad lows = quad_min(quad_max((-halves - starts) * rates, zero), one);
    Quad highs = quad_min(quad_max((halves - starts) * rates, zero), one);
    Quad low_slopes = distance_slopes(lows, axis.from, run, half);
    Quad high_slopes = distance_slopes(highs, axis.from, run, half);
    float before =
        quad_greatest(quad_max(quad_select(low_slopes < 0, lows, zero), quad_select(high_slopes < 0, highs, zero)));
    float after =
        quad_least(quad_min(quad_select(low_slopes < 0, one, lows), quad_select(high_slopes < 0, one, highs)));
    Quad slopes = distance_slopes((Quad){before, after, 0, 0}, axis.from, run, half);
    return before + (after - before) * float_clamp(-slopes[0] / float_max(slopes[1] - slopes[0], 1e-30F), 0, 1);
}

// False if the axis touches the solid.
static bool approach_outside(Segment axis, const Shape *solid, GjkMemory *memory, Approach *approach) {
    if (solid->type == SHAPE_BOX) {
        Vec3 half = solid->half_extents, point = segment_at(axis, share_nearest_box(axis, half));
        Vec3 offset = vec_sub(vec_min(vec_max(point, vec_negate(half)), half), point);
        float distance = vec_length(offset);
        if (distance <= 1e-5F * solid->outer_radius) return false;
        *approach = (Approach){point, vec_scale(offset, 1 / distance), distance};
        return true;
    }
    Cloud ends = cloud_of_points((Vec3[]){axis.from, axis.to}, 2, 0), hull = cloud_of_shape(solid);
    Nearest nearest = gjk_nearest_again(&ends, POSE_IDENTITY, &hull, vec_sub(solid->centroid, axis.from), memory);
    *approach = (Approach){nearest.on_a, nearest.normal, nearest.distance};
    return !nearest.cores_overlap;
}

// The shortest way out is through a face, or at right angles to the axis and to an edge on the hull's outline.
static Approach approach_inside(Segment axis, const Hull *hull) {
    Approach best = {.distance = -INFINITY};
    for (uint32_t i = 0; i < hull->face_count; i++) {
        float from = plane_height(hull->planes[i], axis.from), to = plane_height(hull->planes[i], axis.to);
        if (float_min(from, to) > best.distance)
            best = (Approach){from < to ? axis.from : axis.to, vec_negate(hull->planes[i].normal), float_min(from, to)};
    }
    Vec3 run = vec_sub(axis.to, axis.from);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        HullEdge edge = hull->edges[i];
        Vec3 left = hull->planes[edge.left].normal, right = hull->planes[edge.right].normal;
        float left_slope = vec_dot(left, run), right_slope = vec_dot(right, run);
        if (left_slope * right_slope >= 0) continue;
        Vec3 outward = vec_normalize(vec_add(vec_scale(left, fabsf(right_slope)), vec_scale(right, fabsf(left_slope))));
        Segment side = {hull->vertices[edge.tail], hull->vertices[edge.head]};
        float distance = vec_dot(outward, vec_sub(axis.from, side.from));
        if (distance > best.distance && !vec_is_zero(outward))
            best = (Approach){segments_nearest(axis, side).on_a, vec_negate(outward), distance};
    }
    return best;
}

// The ends of what lies over a face. False if they miss the nearest point.
static bool lie_on_face(const Hull *hull, uint32_t face, Segment axis, float radius, float needed, float margin,
                        Manifold *manifold) {
    Vec3 ends[3] = {axis.from, axis.to};
    uint32_t count = hull_clip_to_face(hull, face, 0, ends, 2);
    if (count == 2 && vec_length_squared(vec_sub(ends[1], ends[0])) < 1e-8F * radius * radius) count = 1;
    Plane plane = hull->planes[face];
    for (uint32_t i = 0; i < count; i++) ends[i] = vec_add_scaled(ends[i], plane.normal, -radius);
    if (!manifold_from_patch(manifold, ends, count, plane, needed, margin)) return false;
    manifold->normal = vec_negate(plane.normal);
    return true;
}

// The side of a face that reaches farthest along a direction.
static Segment side_toward(const Hull *hull, uint32_t face, Vec3 direction) {
    uint32_t end = hull->face_starts[face + 1];
    Vec3 tail = hull->vertices[hull->face_vertices[end - 1]];
    Segment best = {tail, tail};
    float greatest = -INFINITY;
    for (uint32_t i = hull->face_starts[face]; i < end; i++) {
        Vec3 head = hull->vertices[hull->face_vertices[i]];
        float reach = vec_dot(vec_add(tail, head), direction);
        if (reach > greatest) best = (Segment){tail, head};
        greatest = float_max(reach, greatest);
        tail = head;
    }
    return best;
}

float collide_capsule_solid(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold) {
    const Hull *hull = b->shape->hull;
    Pose pose = pose_within(b->pose, a->pose);
    Vec3 half = vec_scale(mat_from_quat(pose.rotation).y, a->shape->half_height);
    Segment axis = {vec_sub(pose.position, half), vec_add(pose.position, half)};
    Approach approach;
    bool outside = approach_outside(axis, b->shape, &memory->nearest, &approach);
    if (!outside) approach = approach_inside(axis, hull);
    float radius = a->shape->radius, separation = approach.distance - radius;
    if (separation > margin) return separation;

    Vec3 outward = vec_negate(approach.normal);
    uint32_t face = hull_face_toward(hull, outward);
    float needed = separation + tolerance_of(a->shape, b->shape).tie;
    if (vec_dot(hull->planes[face].normal, outward) < FACE_ALIGNED ||
        !lie_on_face(hull, face, axis, radius, needed, margin, manifold)) {
        manifold->normal = approach.normal;
        if (outside)
            manifold_along(manifold, axis, side_toward(hull, face, outward), approach.point, separation, radius, radius,
                           margin);
        else
            manifold_add(manifold, vec_add_scaled(approach.point, approach.normal, radius), separation);
    }
    manifold_place(manifold, b->pose);
    return 0;
}

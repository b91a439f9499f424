// Boxes and hulls.
#include "daemon/geometry/mesh/touch.h"

// A pair of edges must be farther apart than the best face by this much to be chosen instead.
#define FACE_BIAS 1e-4F
// The cosine of the angle within which a face that is tipped on an edge may soon lie along it.
#define NEARLY_FLAT 0.97F

static Vec3 into_hull(const Meeting *meeting, Vec3 point) {
    return mat_apply_transposed(meeting->turn, vec_sub(point, meeting->placed->pose.position));
}

static Vec3 out_of_hull(const Meeting *meeting, Vec3 point) {
    return vec_add(mat_apply(meeting->turn, point), meeting->placed->pose.position);
}

// Faces

static bool outside_a_face(const Hull *hull, const Vec3 corners[3]) {
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        const PlaneQuad *planes = &hull->plane_quads[i];
        Quad lowest = quad_min(plane_quad_heights(planes, corners[0]), plane_quad_heights(planes, corners[1]));
        if (quad_bits(quad_min(lowest, plane_quad_heights(planes, corners[2])) > 0)) return true;
    }
    return false;
}

// The middle of the part of a triangle that is inside the hull, in the hull's frame.
static bool find_crossing(const Meeting *meeting, const Triangle *triangle, Vec3 *middle) {
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 polygons[2][HULL_MAX_FACES + 4];
    for (int i = 0; i < 3; i++) polygons[0][i] = into_hull(meeting, triangle->corners[i]);
    if (outside_a_face(hull, polygons[0])) return false;
    uint32_t count = 3, face = 0;
    for (; face < hull->face_count && count; face++)
        count = polygon_clip(polygons[face % 2], count, hull->planes[face], polygons[(face + 1) % 2]);
    if (count == 0) return false;
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) sum = vec_add(sum, polygons[face % 2][i]);
    *middle = vec_scale(sum, 1 / (float)count);
    return true;
}

// If a triangle crosses the hull, measures how much of the hull is behind it there. A hull that leans far through a
// surface may have no corner under the triangles that it crosses.
static bool touch_crossing(Meeting *meeting, const Triangle *triangle) {
    Vec3 middle;
    if (!find_crossing(meeting, triangle, &middle)) return false;
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 down = mat_apply_transposed(meeting->turn, vec_negate(triangle->plane.normal));
    Quad exits = quad_all(INFINITY);
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        Quad rate = quad_dot(hull->plane_quads[i].normal, down);
        exits = quad_select(rate > 1e-6F, quad_min(-plane_quad_heights(&hull->plane_quads[i], middle) / rate, exits),
                            exits);
    }
    float depth = quad_least(exits);
    if (depth > meeting->shallow)
        meeting_add(meeting,
                    (Touch){out_of_hull(meeting, middle), triangle->plane.normal, -depth, triangle->index, true});
    return true;
}

// A corner that is a little sunk in a floor would meet the tops of walls that end flush with it.
static bool meets_buried_rim(const Meeting *meeting, const Triangle *triangle, const Prism *prism, Vec3 point,
                             Quad beyond) {
    for (uint32_t side = 0; side < 3; side++) {
        if (triangle->bends[side] <= 0 || beyond[side] < -meeting->shallow) continue;
        Ridge ridge = ridge_of(triangle, prism, side);
        Vec3 on_rim = vec_add_scaled(point, ridge.outward, -beyond[side]);
        if (ridge_is_buried(&ridge, meeting->source, on_rim, triangle->plane.normal)) return true;
    }
    return false;
}

void hull_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism, float clearance) {
    bool crosses = clearance < -meeting->shallow && touch_crossing(meeting, triangle);
    float floor = crosses ? -INFINITY : -meeting->shallow;
    Plane plane = triangle->plane;
    // A face carries on a little under its concave neighbours, to meet corners that are sunk in them.
    const Bend *bends = triangle->bends;
    Quad slack = quad_select((QuadInt){bends[0], bends[1], bends[2], bends[0]} < 0, quad_all(2 * meeting->shallow),
                             quad_all(prism->rounding));
    for (uint32_t quad = 0; quad < quads_for(meeting->vertex_count); quad++) {
        Vec3Quad vertices = meeting->vertices[quad];
        Quad heights = quad_dot(vertices, plane.normal) - plane.offset;
        QuadInt near = (heights <= meeting->margin) & (heights >= floor);
        if (!quad_bits(near)) continue;
#pragma GCC unroll 3
        for (uint32_t side = 0; side < 3; side++)
            near &=
                quad_dot(vertices, quads_get(&prism->sides.normal, side)) - prism->sides.offset[side] <= slack[side];
        for (uint32_t lanes = quad_bits(near); lanes; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes);
            Vec3 point = vec_add_scaled(quads_get(&vertices, lane), plane.normal, -heights[lane]);
            if (!meets_buried_rim(meeting, triangle, prism, point, plane_quad_heights(&prism->sides, point)))
                meeting_add(meeting, (Touch){point, plane.normal, heights[lane], triangle->index, true});
        }
    }
}

// Ridges

// The direction out of the hull along which a segment is farthest from it, or least deep in it.
typedef struct {
    Vec3 direction;
    float separation;
    uint32_t face;
    const HullEdge *edge; // NULL if the direction is the face's normal
} Axis;

// Fails if the segment misses the hull with its faces moved out by the margin.
static bool find_face_axis(const Hull *hull, const Vec3 ends[2], float margin, Axis *axis) {
    QuadBest best = QUAD_BEST_NONE;
    Quad enter = quad_all(0), leave = quad_all(1);
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        Quad from = plane_quad_heights(&hull->plane_quads[i], ends[0]);
        Quad to = plane_quad_heights(&hull->plane_quads[i], ends[1]), lower = quad_min(from, to);
        if (quad_bits(lower > margin)) return false;
        quad_best_offer(&best, lower, i);
        Quad share = (from - margin) / (from - to);
        enter = quad_select(from > margin, quad_max(share, enter), enter);
        leave = quad_select(to > margin, quad_min(share, leave), leave);
    }
    if (quad_greatest(enter) > quad_least(leave)) return false;
    uint32_t face = quad_best_index(best);
    *axis = (Axis){hull->planes[face].normal, quad_greatest(best.values), face, NULL};
    return true;
}

// Only edges on the hull's outline, seen along the segment, can be nearest. The blend of such an edge's two normals
// that is at right angles to the segment stays sound even when the two are parallel, as their cross product would not.
static void try_edge_axes(const Hull *hull, const Vec3 ends[2], Axis *axis) {
    Vec3 along = vec_normalize(vec_sub(ends[1], ends[0]));
    float slopes[HULL_MAX_FACES], to_beat = axis->separation + FACE_BIAS;
    for (uint32_t i = 0; i < hull->face_count; i++) slopes[i] = vec_dot(hull->planes[i].normal, along);
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        float left = slopes[edge->left], right = slopes[edge->right];
        if (left * right >= -1e-20F) continue;
        Vec3 blend = vec_scale(hull->planes[edge->left].normal, fabsf(right));
        Vec3 direction = vec_normalize(vec_add_scaled(blend, hull->planes[edge->right].normal, fabsf(left)));
        float separation = vec_dot(direction, vec_sub(ends[0], hull->vertices[edge->tail]));
        if (separation <= to_beat) continue;
        to_beat = separation;
        *axis = (Axis){direction, separation, fabsf(left) < fabsf(right) ? edge->left : edge->right, edge};
    }
}

static void add_on_ridge(Meeting *meeting, const Ridge *ridge, Vec3 in_hull, Vec3 normal, float separation) {
    if (separation > meeting->margin) return;
    Vec3 point = out_of_hull(meeting, in_hull);
    if (!ridge_is_buried(ridge, meeting->source, point, normal))
        meeting_add(meeting, (Touch){point, normal, separation, ridge->triangle->index, false});
}

static void touch_under_face(Meeting *meeting, const Ridge *ridge, const Vec3 ends[2], const Axis *axis, Vec3 normal) {
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 points[HULL_CLIP_POINTS];
    points[0] = ends[0], points[1] = ends[1];
    uint32_t count = hull_clip_to_face(hull, axis->face, 0, points, 2);
    for (uint32_t i = 0; i < count; i++) {
        float height = plane_height(hull->planes[axis->face], points[i]);
        add_on_ridge(meeting, ridge, points[i], normal, float_max(height, axis->separation));
    }
}

static void touch_across_edge(Meeting *meeting, const Ridge *ridge, const Vec3 ends[2], const Axis *axis, Vec3 normal) {
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 tail = hull->vertices[axis->edge->tail], edge = vec_sub(hull->vertices[axis->edge->head], tail);
    Vec3 along = vec_sub(ends[1], ends[0]), across = vec_cross(along, axis->direction);
    float share = float_clamp(vec_dot(across, vec_sub(ends[0], tail)) / vec_dot(across, edge), 0, 1);
    Vec3 on_hull = vec_add_scaled(tail, edge, share);
    share = float_clamp(vec_dot(along, vec_sub(on_hull, ends[0])) / vec_length_squared(along), 0, 1);
    Vec3 point = vec_add_scaled(ends[0], along, share);
    // The lines may cross beyond an end of either.
    float aside = vec_length(vec_cross(axis->direction, vec_sub(point, on_hull)));
    if (aside <= meeting->margin + meeting->shallow) add_on_ridge(meeting, ridge, point, normal, axis->separation);
}

static void touch_peak(Meeting *meeting, const Ridge *ridge, Vec3 peak, const Axis *axis, Vec3 normal) {
    Vec3 points[HULL_CLIP_POINTS];
    points[0] = into_hull(meeting, peak);
    if (hull_clip_to_face(meeting->placed->shape->hull, axis->face, meeting->shallow, points, 1) &&
        ridge_peaks_at(ridge, meeting->source, peak, normal, WOBBLE))
        meeting_add(meeting, (Touch){peak, normal, axis->separation, ridge->triangle->index, false});
}

void hull_touch_ridge(Meeting *meeting, const Ridge *ridge) {
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 ends[] = {into_hull(meeting, ridge->tail), into_hull(meeting, ridge->head)};
    Axis axis;
    if (!find_face_axis(hull, ends, meeting->margin, &axis)) return;
    try_edge_axes(hull, ends, &axis);
    if (axis.separation > meeting->margin) return;

    Vec3 normal = mat_apply(meeting->turn, vec_negate(axis.direction));
    Vec3 along = vec_normalize(vec_sub(ridge->head, ridge->tail));
    float slope = vec_dot(normal, along);
    if (fabsf(slope) > WOBBLE) {
        touch_peak(meeting, ridge, slope > 0 ? ridge->head : ridge->tail, &axis, normal);
        return;
    }
    normal = vec_normalize(vec_add_scaled(normal, along, -slope));
    if (!ridge_admits(ridge, WOBBLE, &normal)) return;
    if (axis.edge) touch_across_edge(meeting, ridge, ends, &axis, normal);
    if (vec_dot(axis.direction, hull->planes[axis.face].normal) > NEARLY_FLAT)
        touch_under_face(meeting, ridge, ends, &axis, normal);
}

// Boxes and hulls against a surface's convex edges and peaks, by the separating axis test.
#include "daemon/geometry/gjk.h"
#include "daemon/geometry/mesh/touch.h"

// A pair of edges must be farther apart than the best face by this much to be chosen instead.
#define FACE_BIAS 1e-4F

// A ridge as the hull sees it.
typedef struct {
    Meeting *meeting;
    const Hull *hull;
    const Ridge *ridge;
    Vec3 ends[2];
    Vec3 along; // unit
} Segment;

// A direction out of the hull, and how far the segment is beyond the hull that way.
typedef struct {
    Vec3 direction;
    float separation;
    uint32_t face;        // the one that looks most nearly that way
    const HullEdge *edge; // unless the direction is that face's normal
} Axis;

// Fails if the segment misses the hull with its faces moved out by the margin.
static bool find_face_axis(const Segment *segment, Axis *axis) {
    const Hull *hull = segment->hull;
    float margin = segment->meeting->margin;
    QuadBest best = QUAD_BEST_NONE;
    Quad enter = quad_all(0), leave = quad_all(1);
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        Quad from = plane_quad_heights(&hull->plane_quads[i], segment->ends[0]);
        Quad to = plane_quad_heights(&hull->plane_quads[i], segment->ends[1]), lower = quad_min(from, to);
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
static Axis find_edge_axis(const Segment *segment) {
    const Hull *hull = segment->hull;
    Axis axis = {.separation = -INFINITY};
    Quad slopes[(HULL_MAX_FACES + 3) / 4];
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++)
        slopes[i] = quad_dot(hull->plane_quads[i].normal, segment->along);
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        float left = slopes[edge->left / 4][edge->left % 4], right = slopes[edge->right / 4][edge->right % 4];
        if (left * right >= -1e-20F) continue;
        Vec3 blend = vec_scale(hull->planes[edge->left].normal, fabsf(right));
        Vec3 direction = vec_normalize(vec_add_scaled(blend, hull->planes[edge->right].normal, fabsf(left)));
        float separation = vec_dot(direction, vec_sub(segment->ends[0], hull->vertices[edge->tail]));
        if (separation > axis.separation)
            axis = (Axis){direction, separation, fabsf(left) < fabsf(right) ? edge->left : edge->right, edge};
    }
    return axis;
}

// The normal with which the length of the ridge can push against a direction out of the hull, if it can.
static bool find_normal(const Segment *segment, Vec3 direction, Vec3 *normal) {
    Vec3 square = vec_add_scaled(direction, segment->along, -vec_dot(direction, segment->along));
    *normal = mat_apply(segment->meeting->turn, vec_negate(vec_normalize(square)));
    return ridge_admits(segment->ridge, WOBBLE, normal);
}

static void add_on_ridge(const Segment *segment, Vec3 in_hull, Vec3 normal, float separation) {
    Meeting *meeting = segment->meeting;
    Vec3 point = out_of_shape(meeting, in_hull);
    if (separation <= meeting->margin && !ridge_is_buried(segment->ridge, meeting->source, point, normal))
        meeting_add(meeting, (Touch){point, normal, separation, segment->ridge->triangle->index,
                                     segment->ridge->triangle->material, false});
}

static bool add_at_peak(const Segment *segment, bool at_head, Vec3 direction, float separation) {
    Meeting *meeting = segment->meeting;
    const Ridge *ridge = segment->ridge;
    Vec3 peak = at_head ? ridge->head : ridge->tail, normal = mat_apply(meeting->turn, vec_negate(direction));
    if (!ridge_peaks_at(ridge, meeting->source, peak, normal, WOBBLE)) return false;
    meeting_add(meeting, (Touch){peak, normal, separation, ridge->triangle->index, ridge->triangle->material, false});
    return true;
}

typedef enum {
    NOT_THERE, // the features that make the axis do not face each other
    SHIELDED,  // they do, but the ridge cannot be touched from that direction
    TOUCHED,
} Outcome;

static Outcome touch_under_face(const Segment *segment, const Axis *axis) {
    Vec3 points[HULL_CLIP_POINTS], normal;
    points[0] = segment->ends[0], points[1] = segment->ends[1];
    uint32_t count = hull_clip_to_face(segment->hull, axis->face, 0, points, 2);
    if (count == 0) return NOT_THERE;
    if (!find_normal(segment, axis->direction, &normal)) return SHIELDED;
    for (uint32_t i = 0; i < count; i++) {
        float height = plane_height(segment->hull->planes[axis->face], points[i]);
        add_on_ridge(segment, points[i], normal, float_max(height, axis->separation));
    }
    return TOUCHED;
}

static Outcome touch_by_face(const Segment *segment, const Axis *axis) {
    float slope = vec_dot(axis->direction, segment->along);
    if (fabsf(slope) <= WOBBLE) return touch_under_face(segment, axis);
    Vec3 points[HULL_CLIP_POINTS];
    points[0] = segment->ends[slope < 0];
    if (!hull_clip_to_face(segment->hull, axis->face, 0, points, 1)) return NOT_THERE;
    return add_at_peak(segment, slope < 0, axis->direction, axis->separation) ? TOUCHED : SHIELDED;
}

static Outcome touch_by_edge(const Segment *segment, const Axis *axis) {
    const Hull *hull = segment->hull;
    if (!axis->edge) return NOT_THERE;
    if (vec_dot(axis->direction, hull->planes[axis->face].normal) > NEARLY_FLAT) touch_under_face(segment, axis);

    Vec3 tail = hull->vertices[axis->edge->tail], edge = vec_sub(hull->vertices[axis->edge->head], tail);
    Vec3 offset = vec_sub(segment->ends[0], tail), across = vec_cross(segment->along, axis->direction), normal;
    float share = vec_dot(across, offset) / vec_dot(across, edge);
    float distance = vec_dot(segment->along, vec_sub(vec_scale(edge, share), offset));
    float length = vec_dot(segment->along, vec_sub(segment->ends[1], segment->ends[0]));
    if (!(share >= 0 && share <= 1 && distance >= 0 && distance <= length)) return NOT_THERE;
    if (!find_normal(segment, axis->direction, &normal)) return SHIELDED;
    add_on_ridge(segment, vec_add_scaled(segment->ends[0], segment->along, distance), normal, axis->separation);
    return TOUCHED;
}

// Shapes that are apart may be nearest at a corner and an edge, or at two corners, which no axis shows.
static void touch_by_corner(const Segment *segment, Vec3 guess) {
    Cloud line = cloud_of_points(segment->ends, 2, 0), solid = cloud_of_shape(segment->meeting->placed->shape);
    Nearest nearest = gjk_nearest(&line, POSE_IDENTITY, &solid, vec_negate(guess));
    if (nearest.cores_overlap || nearest.distance > segment->meeting->margin) return;
    Vec3 direction = vec_negate(nearest.normal), normal;
    float slope = vec_dot(direction, segment->along);
    if (fabsf(slope) > WOBBLE)
        add_at_peak(segment, slope < 0, direction, nearest.distance);
    else if (find_normal(segment, direction, &normal))
        add_on_ridge(segment, nearest.on_a, normal, nearest.distance);
}

void hull_touch_ridge(Meeting *meeting, const Ridge *ridge) {
    Segment segment = {.meeting = meeting, .hull = meeting->placed->shape->hull, .ridge = ridge};
    segment.ends[0] = into_shape(meeting, ridge->tail), segment.ends[1] = into_shape(meeting, ridge->head);
    Axis face;
    if (!find_face_axis(&segment, &face)) return;
    segment.along = vec_normalize(vec_sub(segment.ends[1], segment.ends[0]));
    Axis edge = find_edge_axis(&segment);
    if (edge.separation > meeting->margin) return;

    bool face_wins = face.separation + FACE_BIAS >= edge.separation;
    Outcome outcome = face_wins ? touch_by_face(&segment, &face) : touch_by_edge(&segment, &edge);
    if (outcome == TOUCHED) return;
    // The shortest way out may be off the end of the ridge, where the surface goes on.
    if (face_wins && edge.separation >= -meeting->shallow && touch_by_edge(&segment, &edge) == TOUCHED) return;
    const Axis *best = face_wins ? &face : &edge;
    if (outcome == NOT_THERE && best->separation > 0) touch_by_corner(&segment, best->direction);
}

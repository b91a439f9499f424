// Two boxes, by their fifteen separating axes. Here a quad holds one vector: x, y, z and a zero.
#include "daemon/geometry/pairs/pairs.h"

static const uint8_t NEXT[3] = {1, 2, 0};

// A box and what it sees of the other, in its own frame.
typedef struct {
    Quad half;
    Quad axes[3], centre, other_half; // of the other
    Quad separations;                 // along its own axes
} View;

typedef struct {
    float separation;
    uint32_t own, other; // the axes that the two edges run along
} EdgePair;

static inline Vec3 vec_of(Quad q) {
    return (Vec3){q[0], q[1], q[2]};
}

static inline Quad next_lanes(Quad q) {
    return (Quad){q[1], q[2], q[0], q[3]};
}

static inline Quad previous_lanes(Quad q) {
    return (Quad){q[2], q[0], q[1], q[3]};
}

static inline Quad combine(const Quad axes[3], Quad weights) {
    return axes[0] * weights[0] + axes[1] * weights[1] + axes[2] * weights[2];
}

// `size` with the signs of `signs`.
static inline Quad signed_as(Quad size, Quad signs) {
    return (Quad)((QuadInt)size ^ ((QuadInt)signs & INT32_MIN));
}

static inline void view_measure(View *view) {
    const Quad spans[3] = {quad_abs(view->axes[0]), quad_abs(view->axes[1]), quad_abs(view->axes[2])};
    Quad unused_lane = {0, 0, 0, INFINITY};
    view->separations = quad_abs(view->centre) - view->half - combine(spans, view->other_half) - unused_lane;
}

// Sets out each box as the other sees it.
static inline void views_make(const Placed *a, const Placed *b, View *from_a, View *from_b) {
    Pose pose = pose_within(b->pose, a->pose);
    Mat3 turn = mat_from_quat(pose.rotation), back = mat_transpose(turn);
    from_b->half = from_a->other_half = quad_from(b->shape->half_extents);
    from_a->half = from_b->other_half = quad_from(a->shape->half_extents);
    from_b->axes[0] = quad_from(turn.x);
    from_b->axes[1] = quad_from(turn.y);
    from_b->axes[2] = quad_from(turn.z);
    from_a->axes[0] = quad_from(back.x);
    from_a->axes[1] = quad_from(back.y);
    from_a->axes[2] = quad_from(back.z);
    from_b->centre = quad_from(pose.position);
    from_a->centre = -combine(from_a->axes, from_b->centre);
    view_measure(from_a);
    view_measure(from_b);
}

// Lane i tries the cross product of this box's axis i with one of the other's. Taking off the rounding before dividing
// by its length keeps nearly parallel edges from winning by noise.
static inline EdgePair best_edge_pair(const View *view, float rounding) {
    QuadBest best = QUAD_BEST_NONE;
#pragma GCC unroll 3
    for (uint32_t j = 0; j < 3; j++) {
        Quad next = next_lanes(view->axes[j]), previous = previous_lanes(view->axes[j]);
        Quad apart = quad_abs(next * previous_lanes(view->centre) - previous * next_lanes(view->centre));
        Quad own = next_lanes(view->half) * quad_abs(previous) + previous_lanes(view->half) * quad_abs(next);
        Quad other = view->other_half[(j + 1) % 3] * quad_abs(view->axes[(j + 2) % 3]) +
                     view->other_half[(j + 2) % 3] * quad_abs(view->axes[(j + 1) % 3]);
        Quad length = quad_sqrt(next * next + previous * previous + 1e-30F);
        quad_best_offer(&best, (apart - own - other - rounding) / length, j);
    }
    uint32_t index = quad_best_index(best);
    return (EdgePair){quad_greatest(best.values), index % 4, index / 4};
}

// The other box's facing side, a parallelogram, as seen from a face: x and y run across the face, and z is the height
// above it. From here on, a quad holds one coordinate of four points.
typedef struct {
    Vec3 middle, u, v;                  // its corners are the middle, plus or minus u and v
    float low_x, high_x, low_y, high_y; // the face
} Overlay;

// Sides of the face that it passes by no more than `overhang` are moved out of its way.
static inline Overlay overlay_of(const View *view, uint32_t axis, uint32_t facing, float sign, float overhang) {
    uint32_t second = NEXT[facing], third = NEXT[second], x = NEXT[axis], y = NEXT[x];
    Quad middle =
        view->centre - view->axes[facing] * copysignf(view->other_half[facing], sign * view->axes[facing][axis]);
    Quad u = view->axes[second] * view->other_half[second], v = view->axes[third] * view->other_half[third];
    Quad span = quad_abs(u) + quad_abs(v), half = view->half, room = half + overhang, clear = 2 * room;
    Quad high = quad_select(middle + span > room, half, clear), low = -quad_select(span - middle > room, half, clear);
    return (Overlay){{middle[x], middle[y], sign * middle[axis] - half[axis]},
                     {u[x], u[y], sign * u[axis]},
                     {v[x], v[y], sign * v[axis]},
                     low[x],
                     high[x],
                     low[y],
                     high[y]};
}

// Four points of the parallelogram, each with a bit that says if it counts.
typedef struct {
    Quad u, v;
    uint32_t lanes;
} Candidates;

static inline Quad overlay_coordinate(float middle, float along_u, float along_v, Quad u, Quad v) {
    return middle + along_u * u + along_v * v;
}

// Narrows the shares of four lines to what is between two bounds.
static inline void clip_lines(Quad from, Quad run, float low, float high, Quad *enter, Quad *leave) {
    Quad rate = 1 / quad_select(quad_abs(run) > 1e-20F, run, quad_all(1e-20F));
    Quad at_low = (low - from) * rate, at_high = (high - from) * rate;
    *enter = quad_max(*enter, quad_min(at_low, at_high));
    *leave = quad_min(*leave, quad_max(at_low, at_high));
}

// The corners of the overlap are where the parallelogram's sides begin to be over the face, where they leave it, and
// the face's corners that are under the parallelogram. Finding all twelve at once takes no branch.
static inline void overlay_corners(const Overlay *o, Candidates found[3]) {
    const Quad from_u = {1, -1, -1, 1}, from_v = {1, 1, -1, -1}, run_u = {-2, 0, 2, 0}, run_v = {0, -2, 0, 2};
    Quad enter = quad_all(0), leave = quad_all(1);
    clip_lines(overlay_coordinate(o->middle.x, o->u.x, o->v.x, from_u, from_v), o->u.x * run_u + o->v.x * run_v,
               o->low_x, o->high_x, &enter, &leave);
    clip_lines(overlay_coordinate(o->middle.y, o->u.y, o->v.y, from_u, from_v), o->u.y * run_u + o->v.y * run_v,
               o->low_y, o->high_y, &enter, &leave);
    // Rounding must not lose a corner, so only a side that truly reaches the next one's start leaves that to it.
    Quad next_enter = {enter[1], enter[2], enter[3], enter[0]}, next_leave = {leave[1], leave[2], leave[3], leave[0]};
    QuadInt handed_on = (leave == 1) & (next_enter == 0) & (next_leave > 0);
    found[0] = (Candidates){from_u + run_u * enter, from_v + run_v * enter, quad_bits(enter < leave)};
    found[1] = (Candidates){from_u + run_u * leave, from_v + run_v * leave, quad_bits((enter < leave) & ~handed_on)};

    Quad x = (Quad){o->high_x, o->low_x, o->low_x, o->high_x} - o->middle.x;
    Quad y = (Quad){o->high_y, o->high_y, o->low_y, o->low_y} - o->middle.y;
    float scale = 1 / (o->u.x * o->v.y - o->u.y * o->v.x);
    Quad u = (x * o->v.y - y * o->v.x) * scale, v = (y * o->u.x - x * o->u.y) * scale;
    found[2] = (Candidates){u, v, quad_bits(quad_max(quad_abs(u), quad_abs(v)) < 1)};
}

typedef struct {
    const Placed *a, *b;
    View from_a, from_b;
    Tolerance tolerance;
    float margin;
    float separation; // the greatest along any axis
} Boxes;

// Whether boxes that are square to each other meet only along the rim of a face. That makes no contact, or a box would
// trip on the side of the next flush tile. One appears as soon as they overlap by more.
static inline bool only_rims_meet(const Boxes *boxes, const View *view, uint32_t axis, float alignment) {
    float rim = 0.5F * skin_depth(float_min(boxes->a->shape->inner_radius, boxes->b->shape->inner_radius));
    return (quad_bits(view->separations > -rim) & ~(1U << axis)) && alignment > FACE_ALIGNED;
}

// False if the contact is not on this face after all.
static bool touch_face(const Boxes *boxes, bool of_a, uint32_t axis, Manifold *manifold) {
    const View *view = of_a ? &boxes->from_a : &boxes->from_b, *opposite = of_a ? &boxes->from_b : &boxes->from_a;
    Quad alignments = quad_abs(opposite->axes[axis]);
    float alignment = quad_greatest(alignments), sign = copysignf(1, view->centre[axis]);
    if (only_rims_meet(boxes, view, axis, alignment)) return true;
    PatchTerms terms = patch_terms(boxes->tolerance, boxes->separation);
    Overlay o = overlay_of(view, axis, quad_find(alignments, alignment), sign, terms.overhang);
    Candidates found[3];
    overlay_corners(&o, found);

    // Each point is worked out whole, as a quad of its place in the caller's frame and its separation.
    Pose pose = of_a ? boxes->a->pose : boxes->b->pose;
    Mat3 turn = mat_from_quat(pose.rotation);
    const Quad axes[3] = {quad_from(turn.x), quad_from(turn.y), quad_from(turn.z)};
    Quad up = axes[axis] * sign;
    const Quad frame[3] = {axes[NEXT[axis]], axes[NEXT[NEXT[axis]]], 0.5F * up + (Quad){0, 0, 0, 1}};
    Quad middle = quad_from(pose.position) + up * view->half[axis] + combine(frame, quad_from(o.middle));
    Quad u = combine(frame, quad_from(o.u)), v = combine(frame, quad_from(o.v));

    ManifoldPoint points[12];
    uint32_t count = 0, low_enough = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Quad heights = overlay_coordinate(middle[3], u[3], v[3], found[i].u, found[i].v);
        uint32_t lanes = found[i].lanes & quad_bits(heights <= boxes->margin);
        low_enough |= lanes & quad_bits(heights <= terms.height);
        for (; lanes; lanes &= lanes - 1) {
            int k = __builtin_ctz(lanes);
            Quad point = middle + u * found[i].u[k] + v * found[i].v[k];
            points[count++] = (ManifoldPoint){vec_of(point), point[3]};
        }
    }
    if (!low_enough) return false;
    manifold->normal = vec_of(of_a ? up : -up);
    manifold_reduce(manifold, points, count);
    return true;
}

// The edge along an axis that is farthest in a direction.
static inline void edge_toward(Quad half, uint32_t axis, Quad direction, Quad ends[2]) {
    QuadInt along = (QuadInt){0, 1, 2, 3} == (int32_t)axis;
    Quad corner = signed_as(half, direction);
    ends[0] = corner;
    ends[1] = quad_select(along, -corner, corner);
}

// False if the edges do not cross.
static bool touch_edges(const Boxes *boxes, EdgePair pair, Manifold *manifold) {
    const View *view = &boxes->from_b;
    Quad own_axis = quad_select((QuadInt){0, 1, 2, 3} == (int32_t)pair.own, quad_all(1), quad_all(0));
    Vec3 across = vec_normalize(vec_cross(vec_of(own_axis), vec_of(view->axes[pair.other])));
    Quad outward = quad_from(across) * copysignf(1, vec_dot(across, vec_of(view->centre)));
    Quad inward_in_a = -combine(boxes->from_a.axes, outward);

    float with_b = quad_greatest(quad_abs(outward)), with_a = quad_greatest(quad_abs(inward_in_a));
    float alignment = float_max(with_a, with_b);
    if (alignment > FACE_ALIGNED) {
        uint32_t axis = quad_find(quad_abs(with_a > with_b ? inward_in_a : outward), alignment);
        if (touch_face(boxes, with_a > with_b, axis, manifold)) return true;
    }

    Quad of_a[2], of_b[2];
    edge_toward(view->other_half, pair.other, inward_in_a, of_a);
    edge_toward(view->half, pair.own, outward, of_b);
    Segment edge_a = {vec_of(view->centre + combine(view->axes, of_a[0])),
                      vec_of(view->centre + combine(view->axes, of_a[1]))};
    SegmentsNearest nearest = segments_nearest(edge_a, (Segment){vec_of(of_b[0]), vec_of(of_b[1])});
    if (!nearest.crossing) return false;
    manifold->normal = vec_of(-outward);
    manifold_add(manifold, nearest.on_a, vec_dot(manifold->normal, vec_sub(nearest.on_b, nearest.on_a)));
    manifold_place(manifold, boxes->b->pose);
    return true;
}

float collide_boxes(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold) {
    Boxes boxes;
    views_make(a, b, &boxes.from_a, &boxes.from_b);
    float face_a = quad_greatest(boxes.from_a.separations), face_b = quad_greatest(boxes.from_b.separations);
    float face = float_max(face_a, face_b);
    if (face > margin) return face;
    boxes.a = a;
    boxes.b = b;
    boxes.margin = margin;
    boxes.tolerance = tolerance_of(a->shape, b->shape);
    EdgePair edges = best_edge_pair(&boxes.from_b, boxes.tolerance.rounding);
    boxes.separation = float_max(face, edges.separation);
    if (boxes.separation > margin) return boxes.separation;

    bool of_a = face_a > face_b + boxes.tolerance.tie;
    uint32_t axis = of_a ? quad_find(boxes.from_a.separations, face_a) : quad_find(boxes.from_b.separations, face_b);
    bool settled = edges.separation <= face + boxes.tolerance.tie && touch_face(&boxes, of_a, axis, manifold);
    settled = settled || (edges.separation > face && touch_edges(&boxes, edges, manifold));
    if (settled) return manifold->count ? 0 : float_max(boxes.separation, 0);
    // A corner is nearest to a corner or an edge, and no axis points the way.
    if (memory->kind != AXIS_NEAREST) memory->kind = AXIS_NONE;
    return collide_hulls(a, b, margin, memory, manifold);
}

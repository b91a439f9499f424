// Two boxes, by their fifteen separating axes. Here a quad holds one vector: x, y, z and a zero.
#include "daemon/geometry/pairs/pairs.h"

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

static inline Quad quad_of(Vec3 v) {
    return (Quad){v.x, v.y, v.z, 0};
}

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
    from_b->half = from_a->other_half = quad_of(b->shape->half_extents);
    from_a->half = from_b->other_half = quad_of(a->shape->half_extents);
    from_b->axes[0] = quad_of(turn.x);
    from_b->axes[1] = quad_of(turn.y);
    from_b->axes[2] = quad_of(turn.z);
    from_a->axes[0] = quad_of(back.x);
    from_a->axes[1] = quad_of(back.y);
    from_a->axes[2] = quad_of(back.z);
    from_b->centre = quad_of(pose.position);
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

// Keeps what is within `half` of zero along an axis, on the side given by `sign`.
static inline uint32_t clip_to_side(const Quad *points, uint32_t count, uint32_t axis, float sign, float half,
                                    Quad *kept) {
    if (!count) return 0;
    uint32_t kept_count = 0;
    Quad from = points[count - 1];
    float from_height = sign * points[count - 1][axis] - half;
    for (uint32_t i = 0; i < count; i++) {
        float to_height = sign * points[i][axis] - half;
        if (from_height * to_height < 0)
            kept[kept_count++] = from + (points[i] - from) * (from_height / (from_height - to_height));
        kept[kept_count] = from = points[i];
        kept_count += to_height <= 0;
        from_height = to_height;
    }
    return kept_count;
}

// Were rounding to cross a side at every chance, each of four cuts would add half as many points again.
enum { PATCH_POINTS = 20 };

// Cuts the other box's facing side down to what lies over this box's face. Sides that it passes by no more than `slack`
// cut nothing, so that flush boxes keep their four corners.
static inline uint32_t clip_facing_side(const View *view, uint32_t axis, uint32_t facing, float sign, float slack,
                                        Vec3 patch[PATCH_POINTS]) {
    uint32_t second = facing == 2 ? 0 : facing + 1, third = facing == 0 ? 2 : facing - 1;
    float toward = -copysignf(view->other_half[facing], sign * view->axes[facing][axis]);
    Quad middle = view->centre + view->axes[facing] * toward;
    Quad u = view->axes[second] * view->other_half[second], v = view->axes[third] * view->other_half[third];
    Quad buffers[2][PATCH_POINTS], *points = buffers[0], *spare = buffers[1];
    points[0] = middle + u + v;
    points[1] = middle - u + v;
    points[2] = middle - u - v;
    points[3] = middle + u - v;

    Quad room = view->half + slack - quad_abs(u) - quad_abs(v);
    uint32_t count = 4, sides = (quad_bits(middle > room) | quad_bits(-middle > room) << 4) & (0x77 & ~(0x11U << axis));
    for (; sides; sides &= sides - 1) {
        uint32_t side = (uint32_t)__builtin_ctz(sides);
        count = clip_to_side(points, count, side % 4, side < 4 ? 1 : -1, view->half[side % 4], spare);
        Quad *filled = spare;
        spare = points;
        points = filled;
    }
    for (uint32_t i = 0; i < count; i++) patch[i] = vec_of(points[i]);
    return count;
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
    static const Vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const View *view = of_a ? &boxes->from_a : &boxes->from_b, *opposite = of_a ? &boxes->from_b : &boxes->from_a;
    Quad alignments = quad_abs(opposite->axes[axis]);
    float alignment = quad_greatest(alignments), sign = copysignf(1, view->centre[axis]);
    if (only_rims_meet(boxes, view, axis, alignment)) return true;

    Vec3 patch[PATCH_POINTS];
    PatchTerms terms = patch_terms(boxes->tolerance, boxes->separation);
    uint32_t count = clip_facing_side(view, axis, quad_find(alignments, alignment), sign, terms.overhang, patch);
    Plane plane = {vec_scale(AXES[axis], sign), view->half[axis]};
    if (!manifold_from_patch(manifold, patch, count, plane, terms.height, boxes->margin)) return false;
    if (!of_a) manifold->normal = vec_negate(manifold->normal);
    manifold_place(manifold, of_a ? boxes->a->pose : boxes->b->pose);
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
    Quad outward = quad_of(across) * copysignf(1, vec_dot(across, vec_of(view->centre)));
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

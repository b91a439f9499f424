// Two polyhedra. The features that parted them last time are tried first, and every axis only if those fail.
#include "daemon/geometry/pairs/axes.h"

typedef struct {
    const Placed *a, *b;
    Pose a_in_b;
    HullView from_a, from_b;
    Tolerance tolerance;
    float margin;
    PairMemory *memory;
    Manifold *manifold;
    float gap; // once settled with no manifold
} Hulls;

// In the frame of b.
typedef struct {
    float separation;
    Vec3 normal, on_a;
} Touch;

// Functions named settle_ return true once they have given the pair a manifold or a gap.
static inline bool settle_apart(Hulls *hulls, float separation) {
    if (separation > hulls->margin) hulls->gap = separation;
    return separation > hulls->margin;
}

static inline void remember(const Hulls *hulls, AxisKind kind, uint32_t of_a, uint32_t of_b) {
    PairMemory *memory = hulls->memory;
    *memory = (PairMemory){kind, of_a, of_b, memory->nearest};
}

static inline void remember_face(const Hulls *hulls, bool of_a, uint32_t face) {
    remember(hulls, of_a ? AXIS_FACE_A : AXIS_FACE_B, of_a ? face : 0, of_a ? 0 : face);
}

// From a toward b, in the frame of b.
static inline Vec3 face_normal(const Hulls *hulls, bool of_a, uint32_t face) {
    if (of_a) return mat_apply(hulls->from_b.turn, hulls->from_a.hull->planes[face].normal);
    return vec_negate(hulls->from_b.hull->planes[face].normal);
}

// `separation` is the best along any axis.
static bool settle_face(const Hulls *hulls, bool of_a, uint32_t face, float separation) {
    const HullView *view = of_a ? &hulls->from_a : &hulls->from_b;
    const Hull *other = view->other;
    Plane plane = view->hull->planes[face];
    uint32_t facing = hull_face_toward(other, vec_negate(mat_apply_transposed(view->turn, plane.normal))), count = 0;
    Vec3 patch[HULL_CLIP_POINTS];
    for (uint32_t i = other->face_starts[facing]; i < other->face_starts[facing + 1]; i++)
        patch[count++] = view_point(view, other->vertices[other->face_vertices[i]]);
    PatchTerms terms = patch_terms(hulls->tolerance, separation);
    count = hull_clip_to_face(view->hull, face, terms.overhang, patch, count);
    Manifold *manifold = hulls->manifold;
    if (!manifold_from_patch(manifold, patch, count, plane, terms.height, hulls->margin)) return false;
    if (!of_a) manifold->normal = vec_negate(manifold->normal);
    manifold_place(manifold, of_a ? hulls->a->pose : hulls->b->pose);
    return true;
}

// The two faces that look most nearly along a normal and against it.
typedef struct {
    uint32_t of_a, of_b;
} Facing;

// A single point, unless one of the faces lies nearly square to the normal and has a patch there.
static void touch_between(const Hulls *hulls, const Touch *touch, Facing facing) {
    float with_a = vec_dot(face_normal(hulls, true, facing.of_a), touch->normal);
    float with_b = vec_dot(face_normal(hulls, false, facing.of_b), touch->normal);
    if (float_max(with_a, with_b) > FACE_ALIGNED &&
        settle_face(hulls, with_a > with_b, with_a > with_b ? facing.of_a : facing.of_b, touch->separation))
        return;
    hulls->manifold->normal = touch->normal;
    manifold_add(hulls->manifold, touch->on_a, touch->separation);
    manifold_place(hulls->manifold, hulls->b->pose);
}

static void touch_or_part(Hulls *hulls, const Touch *touch) {
    if (settle_apart(hulls, touch->separation)) return;
    Facing facing = {hull_face_toward(hulls->from_a.hull, mat_apply(hulls->from_a.turn, touch->normal)),
                     hull_face_toward(hulls->from_b.hull, vec_negate(touch->normal))};
    touch_between(hulls, touch, facing);
}

static inline uint32_t edge_face_toward(const Hull *hull, uint32_t index, Vec3 direction) {
    HullEdge edge = hull->edges[index];
    Vec3 lean = vec_sub(hull->planes[edge.left].normal, hull->planes[edge.right].normal);
    return vec_dot(lean, direction) > 0 ? edge.left : edge.right;
}

// In the frame of b.
typedef struct {
    Segment of_a, of_b;
} EdgeEnds;

static inline EdgeEnds edge_ends(const Hulls *hulls, uint32_t of_a, uint32_t of_b) {
    const HullView *view = &hulls->from_b;
    const Hull *a = view->other, *b = view->hull;
    return (EdgeEnds){
        {view_point(view, a->vertices[a->edges[of_a].tail]), view_point(view, a->vertices[a->edges[of_a].head])},
        {b->vertices[b->edges[of_b].tail], b->vertices[b->edges[of_b].head]}};
}

// Fails unless the edges cross, and are the farthest parts of their hulls along the axis.
static inline bool settle_edges(const Hulls *hulls, const EdgeAxis *axis, const EdgeEnds *ends) {
    SegmentsNearest nearest = segments_nearest(ends->of_a, ends->of_b);
    float between = vec_dot(axis->normal, vec_sub(nearest.on_b, nearest.on_a));
    if (!nearest.crossing || between > axis->separation + hulls->tolerance.rounding) return false;
    Facing facing = {edge_face_toward(hulls->from_a.hull, axis->of_a, mat_apply(hulls->from_a.turn, axis->normal)),
                     edge_face_toward(hulls->from_b.hull, axis->of_b, vec_negate(axis->normal))};
    touch_between(hulls, &(Touch){axis->separation, axis->normal, nearest.on_a}, facing);
    return true;
}

static Nearest hulls_nearest(const Hulls *hulls, Vec3 guess) {
    Cloud a = cloud_of_shape(hulls->a->shape), b = cloud_of_shape(hulls->b->shape);
    return gjk_nearest_again(&a, hulls->a_in_b, &b, guess, &hulls->memory->nearest);
}

// How far outside the hull the other's deepest vertex under a face is. Beside a sharp edge, under is not inside.
static float tip_height(const HullView *view, uint32_t face) {
    Vec3 down = vec_negate(mat_apply_transposed(view->turn, view->hull->planes[face].normal));
    Vec3 tip = view_point(view, view->other->vertices[hull_support(view->other, down)]);
    return plane_height(view->hull->planes[hull_face_under(view->hull, tip)], tip);
}

// Features that still meet give a true way out. Were there a shorter one, it could not be shorter by more than the
// depth, so they are trusted within a skin. On failure, `normal` is left pointing roughly from a toward b.
static bool settle_as_before(Hulls *hulls, Vec3 *normal) {
    const Hull *a = hulls->from_a.hull, *b = hulls->from_b.hull;
    AxisKind kind = hulls->memory->kind;
    uint32_t of_a = hulls->memory->of_a, of_b = hulls->memory->of_b;
    float deepest = -skin_depth(float_min(hulls->a->shape->inner_radius, hulls->b->shape->inner_radius));
    if (kind == AXIS_EDGES && of_a < a->edge_count && of_b < b->edge_count) {
        EdgeEnds ends = edge_ends(hulls, of_a, of_b);
        Vec3 across = vec_cross(vec_sub(ends.of_a.to, ends.of_a.from), vec_sub(ends.of_b.to, ends.of_b.from));
        if (vec_length_squared(across) <= 1e-30F) return false;
        *normal = vec_scale(vec_normalize(across),
                            copysignf(1, vec_dot(across, vec_sub(hulls->b->shape->centroid, ends.of_b.from))));
        EdgeAxis axis = {view_separation(&hulls->from_b, vec_negate(*normal)), *normal, of_a, of_b};
        return settle_apart(hulls, axis.separation) || (axis.separation > deepest && settle_edges(hulls, &axis, &ends));
    }
    if ((kind == AXIS_FACE_A && of_a < a->face_count) || (kind == AXIS_FACE_B && of_b < b->face_count)) {
        bool on_a = kind == AXIS_FACE_A;
        uint32_t face = on_a ? of_a : of_b;
        const HullView *view = on_a ? &hulls->from_a : &hulls->from_b;
        float separation = view_face_separation(view, face), tie = hulls->tolerance.tie;
        *normal = face_normal(hulls, on_a, face);
        if (settle_apart(hulls, separation)) return true;
        bool trusted = separation > -tie || (separation > deepest && tip_height(view, face) <= tie);
        return trusted && settle_face(hulls, on_a, face, separation);
    }
    if (kind != AXIS_NEAREST) return false;
    Nearest nearest = hulls_nearest(hulls, *normal);
    if (nearest.cores_overlap || nearest.distance <= hulls->tolerance.tie) return false;
    touch_or_part(hulls, &(Touch){nearest.distance, nearest.normal, nearest.on_a});
    return true;
}

// For when the features of the best axis do not meet: a vertex is nearest to a vertex or an edge. A gap too fine to
// have a direction of its own keeps the axis.
static void touch_beside_axis(Hulls *hulls, float separation, Vec3 normal, bool face_of_a) {
    Nearest nearest = hulls_nearest(hulls, normal);
    Touch touch = {nearest.distance, normal, nearest.on_a};
    if (nearest.cores_overlap) {
        const Hull *a = hulls->from_a.hull, *b = hulls->from_b.hull;
        Vec3 tip_a = a->vertices[hull_support(a, mat_apply(hulls->from_a.turn, normal))];
        Vec3 tip_b = b->vertices[hull_support(b, vec_negate(normal))];
        touch.separation = separation;
        touch.on_a = face_of_a ? vec_add_scaled(tip_b, normal, -separation) : view_point(&hulls->from_b, tip_a);
    } else if (nearest.distance > hulls->tolerance.tie) {
        touch.normal = nearest.normal;
        remember(hulls, AXIS_NEAREST, 0, 0);
    }
    touch_or_part(hulls, &touch);
}

// `normal` points roughly from a toward b.
static void search_axes(Hulls *hulls, Vec3 normal) {
    const HullView *from_a = &hulls->from_a, *from_b = &hulls->from_b;
    Witness over_a, over_b;
    witness_call(&over_a, from_a, mat_apply(from_a->turn, normal));
    witness_call(&over_b, from_b, vec_negate(normal));
    FaceAxis face_b = axes_best_face(from_b, &over_b, -INFINITY),
             face_a = axes_best_face(from_a, &over_a, face_b.separation);
    float tie = hulls->tolerance.tie, best = float_max(face_a.separation, face_b.separation);
    bool of_a = face_a.separation > face_b.separation + tie;
    uint32_t face = of_a ? face_a.face : face_b.face;
    remember_face(hulls, of_a, face);
    // A patch that is no more than a tie deep proves that no edges can do much better, which saves trying them.
    bool shallow = best > -tie;
    if (settle_apart(hulls, best) || (shallow && settle_face(hulls, of_a, face, best))) return;

    EdgeAxis edges = {.separation = best};
    if (best <= 0)
        edges = axes_best_edges((EdgeSide){from_a, &over_a, from_b->hull->planes[face_b.face]},
                                (EdgeSide){from_b, &over_b, from_a->hull->planes[face_a.face]}, best,
                                hulls->tolerance.rounding);
    bool face_ties = edges.separation <= best + tie;
    if (!shallow && face_ties && settle_face(hulls, of_a, face, edges.separation)) return;

    bool best_of_a = face_a.separation > face_b.separation;
    normal = face_ties ? face_normal(hulls, best_of_a, best_of_a ? face_a.face : face_b.face) : edges.normal;
    if (edges.separation > best) {
        if (!face_ties) remember(hulls, AXIS_EDGES, edges.of_a, edges.of_b);
        if (settle_apart(hulls, edges.separation)) return;
        EdgeEnds ends = edge_ends(hulls, edges.of_a, edges.of_b);
        if (!face_ties && settle_edges(hulls, &edges, &ends)) return;
        SegmentsNearest nearest = segments_nearest(ends.of_a, ends.of_b);
        if (nearest.crossing || edges.separation < -tie) {
            touch_or_part(hulls, &(Touch){edges.separation, normal, nearest.on_a});
            return;
        }
    }
    touch_beside_axis(hulls, edges.separation, normal, best_of_a);
}

float collide_hulls(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold) {
    Pose pose = pose_within(b->pose, a->pose);
    Mat3 turn = mat_from_quat(pose.rotation), back = mat_transpose(turn);
    Hulls hulls = {a,
                   b,
                   pose,
                   {a->shape->hull, b->shape->hull, back, vec_negate(mat_apply(back, pose.position))},
                   {b->shape->hull, a->shape->hull, turn, pose.position},
                   tolerance_of(a->shape, b->shape),
                   margin,
                   memory,
                   manifold,
                   0};
    Vec3 normal = vec_sub(b->shape->centroid, view_point(&hulls.from_b, a->shape->centroid));
    float reach = a->shape->outer_radius + b->shape->outer_radius + margin;
    bool far = vec_length_squared(normal) > reach * reach;
    if (far && settle_apart(&hulls, view_separation(&hulls.from_b, vec_normalize(vec_negate(normal)))))
        return hulls.gap;
    if (!settle_as_before(&hulls, &normal)) search_axes(&hulls, normal);
    return hulls.gap;
}

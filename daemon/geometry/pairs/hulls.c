// Two polyhedra, by separating axes. No axis can part them by more than it parts any one vertex, so a vertex near the
// contact, called the witness, rules out most faces and edges before they are tried.
#include "daemon/geometry/gjk.h"
#include "daemon/geometry/pairs/pairs.h"

// A hull and what it sees of the other, in its own frame.
typedef struct {
    const Hull *hull, *other;
    Mat3 turn; // of the other
    Vec3 offset;
    union {
        Quad quads[HULL_MAX_FACES / 4];
        float faces[HULL_MAX_FACES];
    } heights; // of the witness above each face
} View;

typedef struct {
    const Placed *a, *b;
    Pose a_in_b;
    View from_a, from_b;
    Tolerance tolerance;
    float margin;
} Hulls;

typedef struct {
    float separation;
    uint32_t face;
} FaceAxis;

// In the frame of b.
typedef struct {
    float separation;
    Vec3 normal; // from a toward b
    Segment of_a, of_b;
} EdgeAxis;

// The same.
typedef struct {
    float separation;
    Vec3 normal, on_a;
} Touch;

static inline Vec3 view_point(const View *view, Vec3 of_other) {
    return vec_add(view->offset, mat_apply(view->turn, of_other));
}

// How far along a direction the other hull begins.
static inline float view_start(const View *view, Vec3 direction) {
    Vec3 against = vec_negate(mat_apply_transposed(view->turn, direction));
    return vec_dot(direction, view->offset) -
           quads_reach(view->other->vertex_quads, view->other->vertex_count, against);
}

static inline float view_separation(const View *view, Vec3 direction) {
    return view_start(view, direction) - quads_reach(view->hull->vertex_quads, view->hull->vertex_count, direction);
}

static inline float face_separation(const View *view, uint32_t face) {
    return view_start(view, view->hull->planes[face].normal) - view->hull->planes[face].offset;
}

// Takes as witness the other's first vertex along a direction, and returns the face that it is highest above.
static inline uint32_t view_witness(View *view, Vec3 direction) {
    uint32_t vertex = hull_support(view->other, vec_negate(mat_apply_transposed(view->turn, direction)));
    Vec3 witness = view_point(view, view->other->vertices[vertex]);
    QuadBest best = QUAD_BEST_NONE;
    for (uint32_t i = 0; i < quads_for(view->hull->face_count); i++) {
        view->heights.quads[i] = plane_quad_heights(&view->hull->plane_quads[i], witness);
        quad_best_offer(&best, view->heights.quads[i], i);
    }
    return quad_best_index(best);
}

// Exact only if it is above `floor`.
static inline FaceAxis best_face(const View *view, uint32_t likely, float floor) {
    FaceAxis best = {face_separation(view, likely), likely};
    uint32_t count = view->hull->face_count;
    for (uint32_t first = 0; first < count; first += 64) {
        uint32_t run = count - first < 64 ? count - first : 64;
        float bar = float_max(best.separation, floor);
        uint64_t hopeful = 0;
        for (uint32_t i = 0; i < run; i += 4)
            hopeful |= (uint64_t)quad_bits(view->heights.quads[(first + i) / 4] > bar) << i;
        for (hopeful &= UINT64_MAX >> (64 - run); hopeful; hopeful &= hopeful - 1) {
            uint32_t face = first + (uint32_t)__builtin_ctzll(hopeful);
            float separation = face_separation(view, face);
            best.face = separation > best.separation ? face : best.face;
            best.separation = float_max(separation, best.separation);
        }
    }
    return best;
}

// An edge's axes are blends of its faces' normals, so it can beat a separation of zero or less only if the witness is
// higher than that above one of the two.
static inline uint32_t hopeful_edges(const View *view, float floor, HullEdge *edges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->hull->edge_count; i++) {
        HullEdge edge = edges[count] = view->hull->edges[i];
        count += float_max(view->heights.faces[edge.left], view->heights.faces[edge.right]) > floor;
    }
    return count;
}

// Four edges of b.
typedef struct {
    Vec3Quad left, right, run;
} EdgeQuad;

static inline Vec3Quad gather(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return (Vec3Quad){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

static inline EdgeQuad edge_quad(const Hull *hull, const HullEdge edges[4]) {
    const Plane *p = hull->planes;
    const Vec3 *v = hull->vertices;
    HullEdge a = edges[0], b = edges[1], c = edges[2], d = edges[3];
    return (EdgeQuad){gather(p[a.left].normal, p[b.left].normal, p[c.left].normal, p[d.left].normal),
                      gather(p[a.right].normal, p[b.right].normal, p[c.right].normal, p[d.right].normal),
                      gather(vec_sub(v[a.head], v[a.tail]), vec_sub(v[b.head], v[b.tail]),
                             vec_sub(v[c.head], v[c.tail]), vec_sub(v[d.head], v[d.tail]))};
}

// Tries an edge of a against those of b. A pair makes a face of the Minkowski difference only if the arcs between their
// faces' normals cross on the unit sphere, with b's reversed, and the crossing is then the axis.
static inline void try_edge(const View *view, HullEdge edge, const EdgeQuad *quads, const HullEdge *edges,
                            uint32_t count, EdgeAxis *best) {
    const Hull *a = view->other, *b = view->hull;
    Vec3 left = mat_apply(view->turn, a->planes[edge.left].normal);
    Vec3 right = mat_apply(view->turn, a->planes[edge.right].normal);
    Vec3 run = mat_apply(view->turn, vec_sub(a->vertices[edge.head], a->vertices[edge.tail]));
    for (uint32_t i = 0; i < quads_for(count); i++) {
        Quad a_left = quad_dot(quads[i].run, left), a_right = quad_dot(quads[i].run, right);
        Quad b_left = quad_dot(quads[i].left, run), b_right = quad_dot(quads[i].right, run);
        // The arcs cross if a_left and b_left have one sign, and a_right and b_right the other.
        QuadInt signs = ((QuadInt)a_left ^ (QuadInt)a_right) & ((QuadInt)b_left ^ (QuadInt)b_right) &
                        ((QuadInt)b_left ^ (QuadInt)a_right);
        for (uint32_t lanes = quad_bits(signs < 0); lanes; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes);
            HullEdge other = edges[4 * i + lane];
            Vec3 normal =
                vec_normalize(vec_add(vec_scale(left, fabsf(a_right[lane])), vec_scale(right, fabsf(a_left[lane]))));
            Vec3 tail = view_point(view, a->vertices[edge.tail]);
            if (vec_dot(normal, vec_sub(b->vertices[other.tail], tail)) <= best->separation) continue;
            // Parallel edges can seem to cross by rounding, so measure the whole hulls.
            float separation = view_separation(view, vec_negate(normal));
            if (separation > best->separation && !vec_is_zero(normal))
                *best = (EdgeAxis){
                    separation, normal, {tail, vec_add(tail, run)}, {b->vertices[other.tail], b->vertices[other.head]}};
        }
    }
}

// Its separation is `floor` if no pair of edges does better.
static EdgeAxis best_edges(const Hulls *hulls, float floor) {
    HullEdge of_a[HULL_MAX_EDGES], of_b[HULL_MAX_EDGES + 3];
    EdgeQuad quads[HULL_MAX_EDGES / 4 + 1];
    uint32_t count_a = hopeful_edges(&hulls->from_a, floor, of_a), count_b = hopeful_edges(&hulls->from_b, floor, of_b);
    EdgeAxis best = {.separation = floor};
    if (!count_b) return best;
    for (uint32_t i = 0; i < 3; i++) of_b[count_b + i] = of_b[count_b - 1];
    for (uint32_t i = 0; i < count_b; i += 4) quads[i / 4] = edge_quad(hulls->from_b.hull, &of_b[i]);
    for (uint32_t i = 0; i < count_a; i++) try_edge(&hulls->from_b, of_a[i], quads, of_b, count_b, &best);
    return best;
}

// False if the contact is not on this face after all.
static bool touch_face(const Hulls *hulls, bool of_a, uint32_t face, float separation, Manifold *manifold) {
    const View *view = of_a ? &hulls->from_a : &hulls->from_b;
    const Hull *other = view->other;
    Plane plane = view->hull->planes[face];
    uint32_t facing = hull_face_toward(other, vec_negate(mat_apply_transposed(view->turn, plane.normal))), count = 0;
    Vec3 patch[HULL_CLIP_POINTS];
    for (uint32_t i = other->face_starts[facing]; i < other->face_starts[facing + 1]; i++)
        patch[count++] = view_point(view, other->vertices[other->face_vertices[i]]);
    PatchTerms terms = patch_terms(hulls->tolerance, separation);
    count = hull_clip_to_face(view->hull, face, terms.overhang, patch, count);
    if (!manifold_from_patch(manifold, patch, count, plane, terms.height, hulls->margin)) return false;
    if (!of_a) manifold->normal = vec_negate(manifold->normal);
    manifold_place(manifold, of_a ? hulls->a->pose : hulls->b->pose);
    return true;
}

// A single point, unless a face lies nearly square to the normal and has a patch there.
static void touch_point(const Hulls *hulls, Touch touch, Manifold *manifold) {
    const Hull *a = hulls->from_a.hull, *b = hulls->from_b.hull;
    Vec3 out_of_a = mat_apply(hulls->from_a.turn, touch.normal), out_of_b = vec_negate(touch.normal);
    uint32_t face_a = hull_face_toward(a, out_of_a), face_b = hull_face_toward(b, out_of_b);
    float with_a = vec_dot(a->planes[face_a].normal, out_of_a), with_b = vec_dot(b->planes[face_b].normal, out_of_b);
    if (float_max(with_a, with_b) > FACE_ALIGNED &&
        touch_face(hulls, with_a > with_b, with_a > with_b ? face_a : face_b, touch.separation, manifold))
        return;
    manifold->normal = touch.normal;
    manifold_add(manifold, touch.on_a, touch.separation);
    manifold_place(manifold, hulls->b->pose);
}

// The deepest vertex under a face.
static Touch vertex_touch(const Hulls *hulls, bool of_a, FaceAxis axis) {
    const Hull *a = hulls->from_a.hull, *b = hulls->from_b.hull;
    if (of_a) {
        Vec3 normal = mat_apply(hulls->from_b.turn, a->planes[axis.face].normal);
        Vec3 on_b = b->vertices[hull_support(b, vec_negate(normal))];
        return (Touch){axis.separation, normal, vec_add_scaled(on_b, normal, -axis.separation)};
    }
    Vec3 normal = vec_negate(b->planes[axis.face].normal);
    Vec3 vertex = a->vertices[hull_support(a, mat_apply(hulls->from_a.turn, normal))];
    return (Touch){axis.separation, normal, view_point(&hulls->from_b, vertex)};
}

// Replaces the best axis with the true direction of nearest approach, unless the gap is too fine to have one.
static Touch nearest_touch(const Hulls *hulls, Touch touch) {
    Cloud a = cloud_of_shape(hulls->a->shape), b = cloud_of_shape(hulls->b->shape);
    Nearest nearest = gjk_nearest(&a, hulls->a_in_b, &b, touch.normal);
    if (nearest.cores_overlap) return touch;
    return (Touch){nearest.distance, nearest.distance > hulls->tolerance.tie ? nearest.normal : touch.normal,
                   nearest.on_a};
}

// Either fills the manifold from a face, or says where the hulls are nearest.
static Touch settle(const Hulls *hulls, FaceAxis face_a, FaceAxis face_b, Manifold *manifold) {
    float tie = hulls->tolerance.tie;
    bool best_of_a = face_a.separation > face_b.separation, steady_of_a = face_a.separation > face_b.separation + tie;
    FaceAxis best = best_of_a ? face_a : face_b, steady = steady_of_a ? face_a : face_b;
    // A patch that is no more than a tie deep proves that no edges can do much better, which saves trying them.
    bool shallow = best.separation > -tie;
    if (shallow && touch_face(hulls, steady_of_a, steady.face, best.separation, manifold)) return (Touch){0};
    if (best.separation > 0) return nearest_touch(hulls, vertex_touch(hulls, best_of_a, best));

    EdgeAxis edges = best_edges(hulls, best.separation);
    if (edges.separation > hulls->margin) return (Touch){.separation = edges.separation, .normal = edges.normal};
    if (!shallow && edges.separation <= best.separation + tie &&
        touch_face(hulls, steady_of_a, steady.face, edges.separation, manifold))
        return (Touch){0};
    if (edges.separation <= best.separation + hulls->tolerance.rounding)
        return nearest_touch(hulls, vertex_touch(hulls, best_of_a, best));
    SegmentsNearest nearest = segments_nearest(edges.of_a, edges.of_b);
    Touch touch = {edges.separation, edges.normal, nearest.on_a};
    if (edges.separation <= best.separation + tie) touch.normal = vertex_touch(hulls, best_of_a, best).normal;
    return nearest.crossing ? touch : nearest_touch(hulls, touch);
}

static inline void hulls_view(Hulls *hulls, const Placed *a, const Placed *b) {
    hulls->a = a;
    hulls->b = b;
    hulls->a_in_b = pose_within(b->pose, a->pose);
    View *from_a = &hulls->from_a, *from_b = &hulls->from_b;
    from_a->hull = from_b->other = a->shape->hull;
    from_b->hull = from_a->other = b->shape->hull;
    from_b->turn = mat_from_quat(hulls->a_in_b.rotation);
    from_b->offset = hulls->a_in_b.position;
    from_a->turn = mat_transpose(from_b->turn);
    from_a->offset = vec_negate(mat_apply(from_a->turn, from_b->offset));
}

float collide_hulls(const Placed *a, const Placed *b, float margin, Vec3 *axis, Manifold *manifold) {
    Hulls hulls;
    hulls_view(&hulls, a, b);
    View *from_a = &hulls.from_a, *from_b = &hulls.from_b;
    Vec3 outward = vec_sub(view_point(from_b, a->shape->centroid), b->shape->centroid);
    float reach = a->shape->outer_radius + b->shape->outer_radius + margin;
    if (vec_length_squared(outward) > reach * reach) *axis = vec_normalize(outward);
    if (!vec_is_zero(*axis)) {
        float separation = view_separation(from_b, *axis);
        if (separation > margin) return separation;
        outward = *axis;
    }

    uint32_t likely_b = view_witness(from_b, outward);
    uint32_t likely_a = view_witness(from_a, vec_negate(mat_apply(from_a->turn, outward)));
    FaceAxis face_b = best_face(from_b, likely_b, -INFINITY), face_a = best_face(from_a, likely_a, face_b.separation);
    *axis = from_b->hull->planes[face_b.face].normal;
    if (face_a.separation > face_b.separation)
        *axis = vec_negate(mat_apply(from_b->turn, from_a->hull->planes[face_a.face].normal));
    float separation = float_max(face_a.separation, face_b.separation);
    if (separation > margin) return separation;

    hulls.margin = margin;
    hulls.tolerance = tolerance_of(a->shape, b->shape);
    Touch touch = settle(&hulls, face_a, face_b, manifold);
    if (manifold->count) return 0;
    *axis = vec_negate(touch.normal);
    if (touch.separation > margin) return touch.separation;
    touch_point(&hulls, touch, manifold);
    return 0;
}

// A cylinder against boxes and hulls.
#include "daemon/geometry/box.h"
#include "daemon/geometry/pairs/encounter.h"

static inline Quad quad_of(Vec3 v, float last) {
    return (Quad){v.x, v.y, v.z, last};
}

bool collide_cylinder_box_face(const Placed *a, const Placed *b, float margin, Manifold *manifold, float *gap) {
    Cylinder cylinder = cylinder_of(a->shape);
    Mat3 turn = mat_from_quat(quat_multiply(quat_inverse(b->pose.rotation), a->pose.rotation));
    // Each lane is one of the box's axes.
    Vec3Quad axes = {quad_of(turn.x, 0), quad_of(turn.y, 0), quad_of(turn.z, 0)};
    Quad spans =
        cylinder.half_height * quad_abs(axes.y) + cylinder.radius * quad_sqrt(axes.x * axes.x + axes.z * axes.z);
    Bounds slabs = box_slabs(b);
    Vec3 centre = quat_unrotate(b->pose.rotation, a->pose.position);
    Quad below = quad_of(vec_sub(slabs.low, centre), -INFINITY),
         above = quad_of(vec_sub(centre, slabs.high), -INFINITY);
    Quad heights = quad_max(below, above);
    float separation = *gap = quad_greatest(heights - spans);
    if (separation > margin) return true;

    // Its deepest point must be no nearer to any other face.
    uint32_t axis = quad_find(heights - spans, separation);
    bool beside_others = quad_bits(heights + spans > float_min(separation, 0)) & ~(1U << axis);
    if (beside_others || -separation > quad_of(b->shape->half_extents, 0)[axis]) return false;
    *gap = 0;
    Quad inward = quad_select((QuadInt){0, 1, 2, 3} == (int32_t)axis, quad_all(copysignf(1, below[axis] - above[axis])),
                              quad_all(0));
    Vec3 normal = {inward[0], inward[1], inward[2]}, own = mat_apply_transposed(turn, normal), front[4];
    manifold->normal = quat_rotate(b->pose.rotation, normal);
    uint32_t count = cylinder_front(cylinder, own, -separation, front);
    Vec3 tip = cylinder_support(cylinder, own);
    for (uint32_t i = 0; i < count; i++) {
        float height = separation + vec_dot(own, vec_sub(tip, front[i]));
        if (height <= margin) manifold_add(manifold, pose_apply(a->pose, front[i]), height);
    }
    if (manifold->count == 0) manifold_add(manifold, pose_apply(a->pose, tip), separation);
    return true;
}

typedef struct {
    Encounter encounter;
    const Placed *solid;
    const Hull *hull;
} Pairing;

static Vec3 normal_into(const Pairing *pairing, uint32_t face) {
    return vec_negate(mat_apply(pairing->encounter.turn, pairing->hull->planes[face].normal));
}

// The face that the cylinder is farthest in front of, with the point of its plane that is under the cylinder's tip.
static Standoff best_face(const Pairing *pairing, uint32_t *face) {
    const Encounter *encounter = &pairing->encounter;
    Cylinder cylinder = encounter->cylinder;
    Mat3 axes = mat_transpose(encounter->turn);
    Vec3 centre = encounter_against(encounter, encounter->pose.position);
    QuadBest best = QUAD_BEST_NONE;
    for (uint32_t i = 0; i < quads_for(pairing->hull->face_count); i++) {
        const PlaneQuad *planes = &pairing->hull->plane_quads[i];
        Quad x = quad_dot(planes->normal, axes.x), y = quad_dot(planes->normal, axes.y),
             z = quad_dot(planes->normal, axes.z);
        Quad reach = cylinder.half_height * quad_abs(y) + cylinder.radius * quad_sqrt(x * x + z * z);
        quad_best_offer(&best, plane_quad_heights(planes, centre) - reach, i);
    }
    *face = quad_best_index(best);
    Vec3 normal = normal_into(pairing, *face);
    float separation = quad_greatest(best.values);
    return (Standoff){normal, vec_add_scaled(cylinder_support(cylinder, normal), normal, separation), separation};
}

static void outline_face(const Pairing *pairing, uint32_t face, Outline *outline) {
    const Hull *hull = pairing->hull;
    outline->normal = vec_negate(normal_into(pairing, face));
    outline->count = 0;
    for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; i++)
        outline->points[outline->count++] =
            encounter_point(&pairing->encounter, hull->vertices[hull->face_vertices[i]]);
}

static uint32_t face_against(const Pairing *pairing, Vec3 normal) {
    return hull_face_toward(pairing->hull, encounter_against(&pairing->encounter, normal));
}

// Functions named settle_ return true once they have made a manifold. `separation` is the best along any direction.
static bool settle_side_on_face(const Pairing *pairing, uint32_t face, const Vec3 ends[2], float separation) {
    const Encounter *encounter = &pairing->encounter;
    Vec3 line[HULL_CLIP_POINTS];
    for (int i = 0; i < 2; i++)
        line[i] = mat_apply_transposed(encounter->turn, vec_sub(ends[i], encounter->pose.position));
    PatchTerms terms = patch_terms(encounter->tolerance, separation);
    uint32_t count = hull_clip_to_face(pairing->hull, face, terms.overhang, line, 2);
    Manifold *manifold = encounter->manifold;
    if (!manifold_from_patch(manifold, line, count, pairing->hull->planes[face], terms.height, encounter->margin))
        return false;
    manifold->normal = vec_negate(manifold->normal);
    manifold_place(manifold, pairing->solid->pose);
    return true;
}

static bool settle_on_face(const Pairing *pairing, uint32_t face, float separation) {
    Vec3 normal = normal_into(pairing, face), front[4];
    if (cylinder_front(pairing->encounter.cylinder, normal, -separation, front) == 2)
        return settle_side_on_face(pairing, face, front, separation);
    Outline outline;
    outline_face(pairing, face, &outline);
    return encounter_settle_cap(&pairing->encounter, &outline, normal, separation);
}

static bool settle_on_cap(const Pairing *pairing, Vec3 toward, float separation) {
    Vec3 normal = {0, copysignf(1, toward.y), 0};
    Outline outline;
    outline_face(pairing, face_against(pairing, normal), &outline);
    return encounter_settle_cap(&pairing->encounter, &outline, normal, separation);
}

// A face or a cap that lies nearly square to the best direction lends it a whole patch.
static void touch_at_best(const Pairing *pairing) {
    Standoff best = pairing->encounter.best;
    uint32_t face = face_against(pairing, best.normal);
    float with_face = vec_dot(normal_into(pairing, face), best.normal), with_cap = fabsf(best.normal.y);
    if (with_face > FACE_ALIGNED && with_face >= with_cap && settle_on_face(pairing, face, best.separation)) return;
    if (with_cap > FACE_ALIGNED && settle_on_cap(pairing, best.normal, best.separation)) return;
    Outline outline;
    outline_face(pairing, face, &outline);
    encounter_settle_best(&pairing->encounter, &outline, 0);
}

// An edge that parts them better than `separation` does is no farther off than that is deep.
static void try_edges(Pairing *pairing, float separation) {
    Encounter *encounter = &pairing->encounter;
    const Hull *hull = pairing->hull;
    Vec3Quad vertices[HULL_MAX_VERTICES / 4];
    for (uint32_t i = 0; i < quads_for(hull->vertex_count); i++)
        vertices[i] = quad_transform(&encounter->turn, encounter->pose.position, hull->vertex_quads[i]);
    float reach = float_max(encounter->margin, -separation) + encounter->tolerance.tie;
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        Segment segment = {quads_get(vertices, edge->tail), quads_get(vertices, edge->head)};
        if (cylinder_may_reach(encounter->cylinder, segment.from, segment.to, reach))
            encounter_try_segment(encounter, segment, 0);
    }
}

static void try_sides_of(Pairing *pairing, uint32_t face) {
    Outline outline;
    outline_face(pairing, face, &outline);
    for (uint32_t i = 0; i < outline.count && pairing->encounter.best.separation <= 0; i++)
        encounter_try_segment(&pairing->encounter, outline_side(&outline, i), 0);
}

float collide_cylinder_solid(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Pairing pairing = {encounter_of(a, b, margin, manifold), b, b->shape->hull};
    Encounter *encounter = &pairing.encounter;
    uint32_t face;
    Standoff by_face = best_face(&pairing, &face), by_cap = encounter_cap(encounter), *best = &encounter->best;
    Standoff flat = by_cap.separation > by_face.separation ? by_cap : by_face;
    if (flat.separation > margin) return float_max(flat.separation, encounter_gap_between_centres(encounter, b->shape));

    // A patch that is no more than a tie deep proves that no edge can do much better, which saves trying them.
    float tie = encounter->tolerance.tie, separation = flat.separation;
    if (separation <= -tie) {
        try_edges(&pairing, separation);
        separation = float_max(separation, best->separation);
    }
    if (separation > margin) return separation;
    if (by_face.separation + tie >= separation && settle_on_face(&pairing, face, separation)) return 0;
    if (by_cap.separation + tie >= separation && settle_on_cap(&pairing, by_cap.normal, separation)) return 0;
    if (flat.separation > -tie) try_edges(&pairing, flat.separation);

    // With no features in reach that face each other, the two are most likely well apart, and nearest at a
    // side of the best face.
    if (best->separation < flat.separation - tie) try_sides_of(&pairing, face);
    if (best->separation < flat.separation - tie) *best = encounter_nearest(encounter, (Vec3){0, 0, 0}, flat.normal);
    if (best->separation < flat.separation - tie) *best = flat;
    if (best->separation > margin) return best->separation;
    touch_at_best(&pairing);
    return 0;
}

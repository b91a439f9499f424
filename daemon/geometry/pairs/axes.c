#include "daemon/geometry/pairs/axes.h"

// False claims come from parallel edges, and there the faces already give the way out.
enum { MAX_CLAIMS = 16 };

void witness_call(Witness *witness, const HullView *view, Vec3 direction) {
    uint32_t vertex = hull_support(view->other, vec_negate(mat_apply_transposed(view->turn, direction)));
    Vec3 point = view_point(view, view->other->vertices[vertex]);
    const PlaneQuad *planes = view->hull->plane_quads;
    QuadBest best = QUAD_BEST_NONE;
    for (uint32_t i = 0, count = quads_for(view->hull->face_count); i < count; i++) {
        witness->heights.quads[i] = plane_quad_heights(&planes[i], point);
        quad_best_offer(&best, witness->heights.quads[i], i);
    }
    witness->highest = quad_best_index(best);
}

FaceAxis axes_best_face(const HullView *view, const Witness *witness, float floor) {
    FaceAxis best = {view_face_separation(view, witness->highest), witness->highest};
    uint32_t count = view->hull->face_count;
    for (uint32_t first = 0; first < count; first += 64) {
        uint32_t run = count - first < 64 ? count - first : 64;
        float bar = float_max(best.separation, floor);
        uint64_t hopeful = 0;
        for (uint32_t i = 0; i < run; i += 4)
            hopeful |= (uint64_t)quad_bits(witness->heights.quads[(first + i) / 4] > bar) << i;
        for (hopeful &= UINT64_MAX >> (64 - run); hopeful; hopeful &= hopeful - 1) {
            uint32_t face = first + (uint32_t)__builtin_ctzll(hopeful);
            float separation = view_face_separation(view, face);
            best.face = separation > best.separation ? face : best.face;
            best.separation = float_max(separation, best.separation);
        }
    }
    return best;
}

// An edge's axes are blends of its faces' normals, so it can beat the floor only if the witness is higher than that
// above one of the two. And if it is the way out, part of it is no farther from the other hull than the depth.
static inline uint32_t hopeful_edges(EdgeSide side, float floor, uint16_t *edges) {
    const Hull *hull = side.view->hull;
    union {
        Quad quads[HULL_MAX_VERTICES / 4];
        float vertices[HULL_MAX_VERTICES];
    } nearness;
    Vec3 normal = mat_apply(side.view->turn, side.other_face.normal);
    float offset = side.other_face.offset + vec_dot(normal, side.view->offset);
    for (uint32_t i = 0; i < quads_for(hull->vertex_count); i++)
        nearness.quads[i] = offset - quad_dot(hull->vertex_quads[i], normal);

    const float *heights = side.witness->heights.faces;
    const HullEdge *all = hull->edges;
    uint32_t count = 0;
    for (uint32_t i = 0, edge_count = hull->edge_count; i < edge_count; i++) {
        float height = float_max(heights[all[i].left], heights[all[i].right]);
        float near = float_max(nearness.vertices[all[i].tail], nearness.vertices[all[i].head]);
        edges[count] = (uint16_t)i;
        count += float_min(height, near) > floor;
    }
    return count;
}

// Four edges of a hull.
typedef struct {
    Vec3Quad left, right; // normals
    Vec3Quad tail, run;
} EdgeQuad;

static inline Vec3Quad gather(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return (Vec3Quad){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

static inline void edge_quad_fill(EdgeQuad *quad, const Hull *hull, const uint16_t edges[4]) {
    const Plane *p = hull->planes;
    const Vec3 *v = hull->vertices;
    HullEdge a = hull->edges[edges[0]], b = hull->edges[edges[1]], c = hull->edges[edges[2]], d = hull->edges[edges[3]];
    Vec3Quad head = gather(v[a.head], v[b.head], v[c.head], v[d.head]);
    quad->left = gather(p[a.left].normal, p[b.left].normal, p[c.left].normal, p[d.left].normal);
    quad->right = gather(p[a.right].normal, p[b.right].normal, p[c.right].normal, p[d.right].normal);
    quad->tail = gather(v[a.tail], v[b.tail], v[c.tail], v[d.tail]);
    quad->run = (Vec3Quad){head.x - quad->tail.x, head.y - quad->tail.y, head.z - quad->tail.z};
}

typedef struct {
    Vec3 left, right, tail, run;
} Edge;

static inline Edge edge_seen(const HullView *view, uint32_t index) {
    const Hull *hull = view->other;
    HullEdge edge = hull->edges[index];
    return (Edge){mat_apply(view->turn, hull->planes[edge.left].normal),
                  mat_apply(view->turn, hull->planes[edge.right].normal), view_point(view, hull->vertices[edge.tail]),
                  mat_apply(view->turn, vec_sub(hull->vertices[edge.head], hull->vertices[edge.tail]))};
}

// A pair makes a face of the Minkowski difference only if the arcs between their faces' normals cross on the unit
// sphere, with b's reversed. The crossing is the axis. Other pairs get minus infinity.
static inline Quad edge_separations(const Edge *a, const EdgeQuad *b, Vec3Quad *normals) {
    Quad a_left = quad_dot(b->run, a->left), a_right = quad_dot(b->run, a->right);
    Quad b_left = quad_dot(b->left, a->run), b_right = quad_dot(b->right, a->run);
    // The arcs cross if both lefts have one sign, and both rights the other.
    QuadInt signs = ((QuadInt)a_left ^ (QuadInt)a_right) & ((QuadInt)b_left ^ (QuadInt)b_right) &
                    ((QuadInt)b_left ^ (QuadInt)a_right);
    Quad of_left = quad_abs(a_right), of_right = quad_abs(a_left);
    Vec3Quad n = {of_left * a->left.x + of_right * a->right.x, of_left * a->left.y + of_right * a->right.y,
                  of_left * a->left.z + of_right * a->right.z};
    Quad squared = n.x * n.x + n.y * n.y + n.z * n.z;
    Quad apart = n.x * (b->tail.x - a->tail.x) + n.y * (b->tail.y - a->tail.y) + n.z * (b->tail.z - a->tail.z);
    *normals = n;
    return quad_select((signs < 0) & (squared > 1e-30F), apart / quad_sqrt(squared), quad_all(-INFINITY));
}

typedef struct {
    const HullView *view; // from b
    uint16_t of_a[HULL_MAX_EDGES], of_b[HULL_MAX_EDGES + 3];
    uint32_t count_a, quad_count;
    EdgeQuad quads[HULL_MAX_EDGES / 4 + 1];
} EdgeSearch;

// The pair that claims the greatest separation below `ceiling`.
static EdgeAxis best_claim(const EdgeSearch *search, float ceiling) {
    QuadBest best = QUAD_BEST_NONE;
    Vec3Quad normals;
    for (uint32_t i = 0; i < search->count_a; i++) {
        Edge edge = edge_seen(search->view, search->of_a[i]);
        for (uint32_t k = 0; k < search->quad_count; k++) {
            Quad claims = edge_separations(&edge, &search->quads[k], &normals);
            quad_best_offer(&best, quad_select(claims < ceiling, claims, quad_all(-INFINITY)), i << 8 | k);
        }
    }
    uint32_t index = quad_best_index(best), of_a = search->of_a[index >> 10], place_b = index & 1023;
    Edge edge = edge_seen(search->view, of_a);
    edge_separations(&edge, &search->quads[place_b / 4], &normals);
    return (EdgeAxis){quad_greatest(best.values), vec_normalize(quads_get(&normals, place_b % 4)), of_a,
                      search->of_b[place_b]};
}

EdgeAxis axes_best_edges(EdgeSide a, EdgeSide b, float floor, float rounding) {
    EdgeSearch search;
    search.view = b.view;
    search.count_a = hopeful_edges(a, floor, search.of_a);
    uint32_t count_b = hopeful_edges(b, floor, search.of_b);
    EdgeAxis best = {.separation = floor};
    if (!search.count_a || !count_b) return best;
    for (uint32_t i = 0; i < 3; i++) search.of_b[count_b + i] = search.of_b[count_b - 1];
    search.quad_count = quads_for(count_b);
    for (uint32_t i = 0; i < count_b; i += 4) edge_quad_fill(&search.quads[i / 4], b.view->hull, &search.of_b[i]);

    // Parallel edges can seem to cross by rounding, so each claim is checked against the whole hulls.
    float ceiling = INFINITY;
    for (int tries = 0; tries < MAX_CLAIMS && ceiling > best.separation + rounding; tries++) {
        EdgeAxis claim = best_claim(&search, ceiling);
        ceiling = claim.separation;
        if (ceiling <= best.separation) break;
        claim.separation = view_separation(b.view, vec_negate(claim.normal));
        if (claim.separation > best.separation) best = claim;
    }
    return best;
}

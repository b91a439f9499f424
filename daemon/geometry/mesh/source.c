// A mesh as a source of triangles.
#include "daemon/geometry/mesh/layout.h"

// Each level leaves three children waiting, and split_levels allows fewer than 36.
enum { STACK_SIZE = 3 * 36 + NODE_WIDTH };

static Quad load_vertex(const Vec3 *vertex) {
    return (Quad){vertex->x, vertex->y, vertex->z, 0};
}

static bool reaches(const Mesh *mesh, const Facet *facet, Span span) {
    const uint32_t *index = &mesh->corners[3 * (size_t)facet->triangle];
    Quad a = load_vertex(&mesh->vertices[index[0]]), b = load_vertex(&mesh->vertices[index[1]]);
    Quad c = load_vertex(&mesh->vertices[index[2]]);
    return !quad_bits((quad_min(a, quad_min(b, c)) > span.high) | (quad_max(a, quad_max(b, c)) < span.low));
}

static void load_triangle(const TriangleSource *source, const Facet *facet, Triangle *triangle) {
    Vec3 corners[3];
    mesh_corners(source->surface, facet->triangle, corners);
    Precise a = precise_sub(precise_from(corners[0]), source->origin);
    Precise b = precise_sub(precise_from(corners[1]), source->origin);
    Precise c = precise_sub(precise_from(corners[2]), source->origin);
    *triangle = (Triangle){{precise_round(a), precise_round(b), precise_round(c)},
                           triangle_plane(a, b, c),
                           {facet->bends[0], facet->bends[1], facet->bends[2]},
                           facet->triangle};
}

static void search(const TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context) {
    const Mesh *mesh = source->surface;
    Bounds asked = *bounds, absolute = bounds_at(asked, source->origin);
    NodeProbe probe = node_probe(absolute);
    uint32_t stack[STACK_SIZE], count = 1;
    stack[0] = 0;
    while (count) {
        uint32_t child = stack[--count];
        if (!(child & NODE_LEAF)) {
            const Node *node = &mesh->nodes[child];
            for (uint32_t slots = quad_bits(node_overlaps(node, &probe)); slots;)
                stack[count++] = node->children[bits_take(&slots)];
            continue;
        }
        Span span = span_from_bounds(absolute);
        for (const Facet *facet = &mesh->facets[child & ~NODE_LEAF];; facet++) {
            if (reaches(mesh, facet, span) && !facet->is_sliver) {
                Triangle triangle;
                load_triangle(source, facet, &triangle);
                visit(context, &triangle);
            }
            if (facet->ends_leaf) break;
        }
        if (bounds_contain(*bounds, asked)) continue;
        asked = *bounds;
        if (asked.low.x > asked.high.x) return;
        absolute = bounds_at(asked, source->origin);
        probe = node_probe(absolute);
    }
}

uint32_t collide_mesh(const Placed *a, const Mesh *mesh, Position origin, float margin,
                      Manifold manifolds[MESH_MANIFOLDS], float *gap) {
    return triangles_collide(a, &(TriangleSource){search, mesh, origin}, margin, manifolds, gap);
}

float sweep_mesh(const Sweep *sweep, const Mesh *mesh, Position origin, float limit) {
    return triangles_sweep(sweep, &(TriangleSource){search, mesh, origin}, limit);
}

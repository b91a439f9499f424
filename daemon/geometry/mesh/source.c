// A mesh as a source of triangles.
#include "daemon/geometry/heightfield/field.h"

// Work goes in batches, each stage without branches, so that its loads and square roots overlap.
enum { BATCH_LEAVES = 8, BATCH_TRIANGLES = (BATCH_LEAVES + NODE_WIDTH) * LEAF_TRIANGLES };

// Each level leaves three children waiting, and split_levels allows fewer than 36.
enum { STACK_SIZE = 3 * 36 + NODE_WIDTH };

static bool reaches(const Mesh *mesh, const Facet *facet, Span span) {
    const uint32_t *index = facet->corners;
    Quad a = quad_load(&mesh->vertices[index[0]]), b = quad_load(&mesh->vertices[index[1]]);
    Quad c = quad_load(&mesh->vertices[index[2]]);
    QuadInt apart = (quad_min(a, quad_min(b, c)) > span.high) | (quad_max(a, quad_max(b, c)) < span.low);
    return !((quad_bits(apart) & 7) | facet->is_sliver);
}

static void load_triangle(const TriangleSource *source, const Facet *facet, Triangle *triangle) {
    Precise p[3];
    facet_corners(source->surface, facet, source->origin, p);
    *triangle = (Triangle){{precise_round(p[0]), precise_round(p[1]), precise_round(p[2])},
                           triangle_plane(p[0], p[1], p[2]),
                           {facet->bends[0], facet->bends[1], facet->bends[2]},
                           facet->material,
                           facet->triangle};
    for (int i = 0; source->hidden && i < 3; i++)
        if (material_set_has(source->hidden, facet->beyond[i])) triangle->bends[i] = BEND_OPEN;
}

// Returns how many of the leaves' triangles reach the span.
static uint32_t load_leaves(const TriangleSource *source, const uint32_t *labels, uint32_t label_count, Span span,
                            Triangle *triangles) {
    const Mesh *mesh = source->surface;
    uint32_t facets[BATCH_TRIANGLES], listed = 0, count = 0;
    for (uint32_t i = 0; i < label_count; i++) {
        for (uint32_t k = 0; k < LEAF_TRIANGLES; k++) facets[listed + k] = leaf_first(labels[i]) + k;
        listed += leaf_count(labels[i]);
    }
    for (uint32_t i = 0; i < listed; i++) {
        uint32_t facet = facets[count] = facets[i];
        bool hidden = material_set_has(source->hidden, mesh->facets[facet].material);
        count += reaches(mesh, &mesh->facets[facet], span) & !hidden;
    }
    for (uint32_t i = 0; i < count; i++) load_triangle(source, &mesh->facets[facets[i]], &triangles[i]);
    return count;
}

static void search(const TriangleSource *source, const Bounds *bounds, TriangleVisitor *visit, void *context) {
    const Mesh *mesh = source->surface;
    uint32_t stack[STACK_SIZE], waiting = 1;
    stack[0] = 0;
    while (waiting && bounds->low.x <= bounds->high.x) {
        Bounds absolute = bounds_at(*bounds, source->origin);
        NodeProbe probe = node_probe(absolute);
        uint32_t labels[BATCH_LEAVES + NODE_WIDTH], label_count = 0;
        while (waiting && label_count < BATCH_LEAVES) {
            const Node *node = &mesh->nodes[stack[--waiting]];
            QuadInt hit = node_overlaps(node, &probe), leaf = hit & (node_children(node) < 0), inner = hit ^ leaf;
#pragma GCC unroll 4
            for (int slot = 0; slot < NODE_WIDTH; slot++) {
                labels[label_count] = node->children[slot] & ~NODE_LEAF;
                label_count -= (uint32_t)leaf[slot];
                stack[waiting] = node->children[slot];
                waiting -= (uint32_t)inner[slot];
                node_prefetch(&mesh->nodes[node->children[slot] & (uint32_t)inner[slot]]);
            }
        }
        Triangle triangles[BATCH_TRIANGLES];
        uint32_t count = load_leaves(source, labels, label_count, span_from_bounds(absolute), triangles);
        for (uint32_t i = 0; i < count; i++) visit(context, &triangles[i]);
    }
}

TriangleSource mesh_source(const Mesh *mesh, Position origin, const MaterialSet *hidden) {
    if (mesh->field) return (TriangleSource){field_search, mesh->field, origin, .hidden = hidden};
    return (TriangleSource){search, mesh, origin, .hidden = hidden};
}

uint32_t collide_mesh(const Placed *a, const Mesh *mesh, Position origin, const MaterialSet *hidden, float margin,
                      Manifold manifolds[MESH_MANIFOLDS], float *gap) {
    TriangleSource source = mesh_source(mesh, origin, hidden);
    return triangles_collide(a, &source, margin, manifolds, gap);
}

float sweep_mesh(const Sweep *sweep, const Mesh *mesh, Position origin, const MaterialSet *hidden, float limit) {
    TriangleSource source = mesh_source(mesh, origin, hidden);
    source.without_bends = true;
    return triangles_sweep(sweep, &source, limit);
}

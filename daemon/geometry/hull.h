// A convex polyhedron with polygon faces: the inside of a box or a hull shape.
#pragma once

#include "daemon/geometry/clip.h"
#include "daemon/geometry/quad.h"

enum {
    HULL_MAX_FACES = 2 * HULL_MAX_VERTICES - 4,
    HULL_MAX_EDGES = 3 * HULL_MAX_VERTICES - 6,
};

// `left` runs from tail to head, counter-clockwise, so the edge points along left's normal x right's normal.
typedef struct {
    uint8_t tail, head;
    uint16_t left, right;
} HullEdge;

typedef struct {
    Vec3Quad normal;
    Quad offset;
} PlaneQuad;

// One allocation, released with free(). Arrays of quads are padded with copies of their last item.
struct Hull {
    uint32_t vertex_count, face_count, edge_count, triangle_count;
    Vec3Quad *vertex_quads;
    PlaneQuad *plane_quads;
    Vec3 *vertices;
    Plane *planes; // unit and outward
    HullEdge *edges;
    // Face f has face_vertices[face_starts[f]] up to face_vertices[face_starts[f + 1]], counter-clockwise.
    uint16_t *face_starts;
    uint8_t *face_vertices;
    // The faces that meet at each vertex, indexed likewise.
    uint16_t *fan_starts, *fan_faces;

    Vec3Quad *core_quads; // the vertices, with the skin peeled off
    uint32_t *corners;    // the faces as triangles
    Vec3 centroid;
    float inner_radius;
    ShapeMass mass;
};

// The thickness of a shape's skin, which may pass through things without a sweep calling it a hit.
static inline float skin_depth(float inner_radius) {
    return float_min(0.003F, 0.25F * inner_radius);
}

// The faces must close a convex solid.
Hull *hull_create(const Vec3 *vertices, uint32_t vertex_count, const uint16_t *face_starts,
                  const uint8_t *face_vertices, uint32_t face_count);

// The hull of any points, or NULL with `error` filled.
Hull *hull_build(const Vec3 *points, uint32_t count, ShapeError *error);

static inline uint32_t hull_support(const Hull *hull, Vec3 direction) {
    return quads_support(hull->vertex_quads, hull->vertex_count, direction);
}

static inline Quad plane_quad_heights(const PlaneQuad *planes, Vec3 point) {
    return quad_dot(planes->normal, point) - planes->offset;
}

// The face whose plane a point is highest above, or least deep below.
static inline uint32_t hull_face_under(const Hull *hull, Vec3 point) {
    QuadBest best = QUAD_BEST_NONE;
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++)
        quad_best_offer(&best, plane_quad_heights(&hull->plane_quads[i], point), i);
    return quad_best_index(best);
}

// Of the faces that touch the farthest vertex along a direction, the one that looks most nearly that way.
static inline uint32_t hull_face_toward(const Hull *hull, Vec3 direction) {
    uint32_t vertex = hull_support(hull, direction), best = 0;
    float greatest = -INFINITY;
    for (uint32_t i = hull->fan_starts[vertex]; i < hull->fan_starts[vertex + 1]; i++) {
        float alignment = vec_dot(hull->planes[hull->fan_faces[i]].normal, direction);
        best = alignment > greatest ? hull->fan_faces[i] : best;
        greatest = float_max(alignment, greatest);
    }
    return best;
}

// Room for one face clipped by another.
enum { HULL_CLIP_POINTS = 2 * HULL_MAX_VERTICES };

// Keeps, in place, what lies straight above or below a face, of a convex polygon, a segment or a point in the hull's
// frame. A side that nothing passes by more than `slack` cuts nothing. `points` needs room for one more at each side.
uint32_t hull_clip_to_face(const Hull *hull, uint32_t face, float slack, Vec3 *points, uint32_t count);

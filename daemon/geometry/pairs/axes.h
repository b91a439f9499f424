// The search for the axis that best parts two polyhedra.
#pragma once

#include "daemon/geometry/pairs/pairs.h"

// A hull and what it sees of the other, in its own frame.
typedef struct {
    const Hull *hull, *other;
    Mat3 turn; // of the other
    Vec3 offset;
} HullView;

static inline Vec3 view_point(const HullView *view, Vec3 of_other) {
    return vec_add(view->offset, mat_apply(view->turn, of_other));
}

// How far along a direction the other hull begins.
static inline float view_start(const HullView *view, Vec3 direction) {
    Vec3 against = vec_negate(mat_apply_transposed(view->turn, direction));
    return vec_dot(direction, view->offset) -
           quads_reach(view->other->vertex_quads, view->other->vertex_count, against);
}

static inline float view_separation(const HullView *view, Vec3 direction) {
    return view_start(view, direction) - quads_reach(view->hull->vertex_quads, view->hull->vertex_count, direction);
}

static inline float view_face_separation(const HullView *view, uint32_t face) {
    return view_start(view, view->hull->planes[face].normal) - view->hull->planes[face].offset;
}

// No axis can part two hulls by more than it parts one from any vertex of the other. So a vertex near the contact rules
// out most faces and edges before they are tried.
typedef struct {
    union {
        Quad quads[HULL_MAX_FACES / 4];
        float faces[HULL_MAX_FACES];
    } heights;        // of that vertex above each face
    uint32_t highest; // the face that it is highest above
} Witness;

// Takes the other hull's first vertex along a direction.
void witness_call(Witness *witness, const HullView *view, Vec3 direction);

typedef struct {
    float separation;
    uint32_t face;
} FaceAxis;

// The best face if that is above `floor`, or else any.
FaceAxis axes_best_face(const HullView *view, const Witness *witness, float floor);

typedef struct {
    float separation;
    Vec3 normal;         // from a toward b, in the frame of b
    uint32_t of_a, of_b; // edges
} EdgeAxis;

// A hull's part in the search for edges.
typedef struct {
    const HullView *view;
    const Witness *witness;
    Plane other_face; // the other hull's best, in that hull's frame
} EdgeSide;

// The shortest way out, if edges give a better one than `floor`, which is at most 0. If not, its separation is `floor`.
// For hulls that are apart, it may miss the best pair or find none.
EdgeAxis axes_best_edges(EdgeSide a, EdgeSide b, float floor, float rounding);

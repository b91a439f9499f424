// A convex shape first meets a surface with a corner on a face, or on one of the surface's convex edges or peaks. Only
// those are tested, so flat and concave edges cannot snag. What is sunk deeper than that is pushed out by the faces.
#pragma once

#include "daemon/geometry/hull.h"
#include "daemon/geometry/mesh/triangles.h"

enum { MOST_TOUCHES = 128 };

// The cosine of the angle within which a face that is tipped on an edge may soon lie along it.
#define NEARLY_FLAT 0.97F
// Where a flat side rests on an edge, its wobble may take the normal this many radians beyond the edge's range.
#define WOBBLE 0.03F

typedef struct {
    Vec3 point;  // on the surface
    Vec3 normal; // out of the surface
    float separation;
    uint32_t triangle;
    uint8_t material;
    bool on_face;
} Touch;

// One shape against one surface.
typedef struct {
    const Placed *placed;
    const TriangleSource *source;
    float margin;
    float shallow; // an overlap of less than this is taken as it looks, without asking whether the two really cross
    Mat3 turn;
    Vec3 centroid;
    uint32_t vertex_count, touch_count;
    Vec3Quad
        vertices[(HULL_MAX_VERTICES + 3) / 4]; // of a hull, or the ends of a round shape's core or a cylinder's axis
    Touch touches[MOST_TOUCHES];
} Meeting;

static inline Vec3 into_shape(const Meeting *meeting, Vec3 point) {
    return mat_apply_transposed(meeting->turn, vec_sub(point, meeting->placed->pose.position));
}

static inline Vec3 out_of_shape(const Meeting *meeting, Vec3 point) {
    return vec_add(mat_apply(meeting->turn, point), meeting->placed->pose.position);
}

// How far the whole shape is in front of a plane.
static inline float meeting_clearance(const Meeting *meeting, Plane plane) {
    float lowest = -quads_reach(meeting->vertices, meeting->vertex_count, vec_negate(plane.normal));
    const Shape *shape = meeting->placed->shape;
    if (shape->type == SHAPE_CYLINDER)
        lowest -= shape->cylinder_radius * vec_length(vec_cross(plane.normal, meeting->turn.y));
    return lowest - plane.offset - shape->radius;
}

void meeting_add(Meeting *meeting, Touch touch);

// Gathers the touches by normal, deepest first, and uses them up.
uint32_t meeting_manifolds(Meeting *meeting, Manifold manifolds[MESH_MANIFOLDS]);

// The space straight above and below a triangle. Lane i is the side from corner i, and the last repeats the first.
typedef struct {
    PlaneQuad sides; // unit and outward
    float rounding;  // enough to close the cracks between neighbours
} Prism;

static inline Prism prism_of(const Triangle *triangle) {
    Vec3 a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2], n = triangle->plane.normal;
    Vec3Quad tail = {{a.x, b.x, c.x, a.x}, {a.y, b.y, c.y, a.y}, {a.z, b.z, c.z, a.z}};
    Quad x = (Quad){b.x, c.x, a.x, b.x} - tail.x, y = (Quad){b.y, c.y, a.y, b.y} - tail.y;
    Quad z = (Quad){b.z, c.z, a.z, b.z} - tail.z, length = quad_sqrt(x * x + y * y + z * z), scale = 1 / length;
    Vec3Quad out = {(y * n.z - z * n.y) * scale, (z * n.x - x * n.z) * scale, (x * n.y - y * n.x) * scale};
    return (Prism){{out, out.x * tail.x + out.y * tail.y + out.z * tail.z}, 1e-5F + 1e-6F * quad_greatest(length)};
}

// How far outside each side a corner may be. A face carries on a little under its concave neighbours, to meet corners
// that are sunk in them.
static inline Quad prism_slack(const Prism *prism, const Triangle *triangle, float shallow) {
    const Bend *bends = triangle->bends;
    Quad concavity = (Quad){bends[0], bends[1], bends[2], bends[0]} * (-1.0F / BEND_RIGHT_ANGLE);
    return prism->rounding + 2 * shallow * quad_min(quad_max(concavity, quad_all(0)), quad_all(1));
}

// A convex edge.
typedef struct {
    const Triangle *triangle;
    Vec3 tail, head;
    Vec3 outward; // unit, in the triangle's plane
    Bend bend;
    float cosine, sine; // of the bend
} Ridge;

Ridge ridge_of(const Triangle *triangle, const Prism *prism, uint32_t side);

// Whether the triangle on its other side will test it against a shape with this centroid.
bool ridge_left_to_neighbour(const Ridge *ridge, Vec3 centroid);

// Whether a normal at right angles to a ridge is between those of its faces. Within `tolerance`, it is moved there.
bool ridge_admits(const Ridge *ridge, float tolerance, Vec3 *normal);

// Whether other triangles carry the surface on toward `normal` from a point of a ridge, although they do not share the
// edge: at a T-junction, or where two solids are flush.
bool ridge_is_buried(const Ridge *ridge, const TriangleSource *source, Vec3 point, Vec3 normal);

// Whether nothing rises from one of a ridge's ends along `normal`, by a slope of more than `tolerance`.
bool ridge_peaks_at(const Ridge *ridge, const TriangleSource *source, Vec3 end, Vec3 normal, float tolerance);

void round_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism);
void round_touch_ridge(Meeting *meeting, const Ridge *ridge);
void hull_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism, float clearance);
void hull_touch_ridge(Meeting *meeting, const Ridge *ridge);
void cylinder_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism, float clearance);
void cylinder_touch_ridge(Meeting *meeting, const Ridge *ridge);

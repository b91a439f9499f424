// A convex shape against the triangles near it.
#include "daemon/geometry/gjk.h"
#include "daemon/geometry/mesh/touch.h"

// Resting overlaps stay under this, in metres.
#define SHALLOW 0.005F
// How far to look for the gap. Farther would spare more calls, but meet more triangles in each.
#define GAP_REACH 0.25F

// Returns the shape's bounds.
static Bounds meeting_begin(Meeting *meeting, const Placed *a, const TriangleSource *source, float margin) {
    meeting->placed = a;
    meeting->source = source;
    meeting->margin = margin;
    meeting->shallow = float_min(SHALLOW, a->shape->inner_radius / 2);
    meeting->turn = mat_from_quat(a->pose.rotation);
    meeting->centroid = vec_add(a->pose.position, mat_apply(meeting->turn, a->shape->centroid));
    meeting->touch_count = 0;

    Cloud cloud = cloud_of_shape(a->shape);
    meeting->vertex_count = cloud.count;
    Vec3Quad low = quad_transform(&meeting->turn, a->pose.position, cloud_quads(&cloud)[0]), high = low;
    meeting->vertices[0] = low;
    for (uint32_t i = 1; i < quads_for(cloud.count); i++) {
        Vec3Quad p = meeting->vertices[i] = quad_transform(&meeting->turn, a->pose.position, cloud.many[i]);
        low = (Vec3Quad){quad_min(low.x, p.x), quad_min(low.y, p.y), quad_min(low.z, p.z)};
        high = (Vec3Quad){quad_max(high.x, p.x), quad_max(high.y, p.y), quad_max(high.z, p.z)};
    }
    if (a->shape->type == SHAPE_CYLINDER) return shape_bounds(a->shape, a->pose);
    Bounds core = {{quad_least(low.x), quad_least(low.y), quad_least(low.z)},
                   {quad_greatest(high.x), quad_greatest(high.y), quad_greatest(high.z)}};
    return bounds_grow(core, cloud.radius);
}

// For each side of a prism, the least and the most that the core is outside it.
static void measure_sides(const Meeting *meeting, const Prism *prism, Quad *least, Quad *most) {
    *least = *most = plane_quad_heights(&prism->sides, quads_get(meeting->vertices, 0));
    Quad other = plane_quad_heights(&prism->sides, quads_get(meeting->vertices, 1));
    *least = quad_min(*least, other);
    *most = quad_max(*most, other);
    float disc = meeting->placed->shape->cylinder_radius;
    if (disc == 0) return;
    Quad x = quad_dot(prism->sides.normal, meeting->turn.x), z = quad_dot(prism->sides.normal, meeting->turn.z);
    Quad rim = disc * quad_sqrt(x * x + z * z);
    *least -= rim;
    *most += rim;
}

static void meet_triangle(void *context, const Triangle *triangle) {
    Meeting *meeting = context;
    float clearance = meeting_clearance(meeting, triangle->plane);
    if (clearance > meeting->margin || plane_height(triangle->plane, meeting->centroid) < 0) return;

    const Shape *shape = meeting->placed->shape;
    const Bend *bends = triangle->bends;
    QuadInt ridges = (QuadInt){bends[0], bends[1], bends[2], 0} > 0;
    Prism prism = prism_of(triangle);
    if (shape->hull) {
        hull_touch_face(meeting, triangle, &prism, clearance);
    } else {
        Quad least, most;
        measure_sides(meeting, &prism, &least, &most);
        float reach = shape->radius + meeting->margin;
        if (quad_bits(least > reach)) return;
        if (shape->type == SHAPE_CYLINDER)
            cylinder_touch_face(meeting, triangle, &prism, clearance);
        else
            round_touch_face(meeting, triangle, &prism);
        ridges &= most >= -reach;
    }
    for (uint32_t sides = quad_bits(ridges); sides; sides &= sides - 1) {
        Ridge ridge = ridge_of(triangle, &prism, (uint32_t)__builtin_ctz(sides));
        if (ridge_left_to_neighbour(&ridge, meeting->centroid)) continue;
        if (shape->hull)
            hull_touch_ridge(meeting, &ridge);
        else if (shape->type == SHAPE_CYLINDER)
            cylinder_touch_ridge(meeting, &ridge);
        else
            round_touch_ridge(meeting, &ridge);
    }
}

typedef struct {
    const Meeting *meeting;
    Bounds shape, search;
    float gap;
} GapSearch;

// Either side of a triangle counts, since the shape could go round to its front.
static void narrow_gap(void *context, const Triangle *triangle) {
    GapSearch *search = context;
    Plane plane = triangle->plane;
    if (plane_height(plane, search->meeting->centroid) < 0) plane = (Plane){vec_negate(plane.normal), -plane.offset};
    float gap = meeting_clearance(search->meeting, plane);
    if (gap >= search->gap) return;
    Bounds bounds = triangle_bounds(triangle->corners);
    Vec3 apart = vec_max(vec_sub(bounds.low, search->shape.high), vec_sub(search->shape.low, bounds.high));
    gap = float_max(gap, vec_length(vec_max(apart, (Vec3){0, 0, 0})));
    if (gap >= search->gap) return;
    search->gap = gap;
    search->search = gap > 0 ? bounds_grow(search->shape, gap) : BOUNDS_EMPTY;
}

uint32_t triangles_collide(const Placed *a, const TriangleSource *source, float margin,
                           Manifold manifolds[MESH_MANIFOLDS], float *gap) {
    Meeting meeting;
    Bounds bounds = meeting_begin(&meeting, a, source, margin), near = bounds_grow(bounds, margin);
    source->search(source, &near, meet_triangle, &meeting);
    *gap = 0;
    if (meeting.touch_count) return meeting_manifolds(&meeting, manifolds);

    GapSearch search = {&meeting, bounds, bounds_grow(bounds, GAP_REACH), GAP_REACH};
    TriangleSource planes = *source;
    planes.without_bends = true;
    planes.search(&planes, &search.search, narrow_gap, &search);
    *gap = search.gap;
    return 0;
}

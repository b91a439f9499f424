// Boxes and hulls against the faces of a surface.
#include "daemon/geometry/mesh/touch.h"

static bool outside_a_face(const Hull *hull, const Vec3 corners[3]) {
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        const PlaneQuad *planes = &hull->plane_quads[i];
        Quad lowest = quad_min(plane_quad_heights(planes, corners[0]), plane_quad_heights(planes, corners[1]));
        if (quad_bits(quad_min(lowest, plane_quad_heights(planes, corners[2])) > 0)) return true;
    }
    return false;
}

// The middle of the part of a triangle that is inside the hull, in the hull's frame.
static bool find_crossing(const Meeting *meeting, const Triangle *triangle, Vec3 *middle) {
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 polygons[2][HULL_MAX_FACES + 4];
    for (int i = 0; i < 3; i++) polygons[0][i] = into_shape(meeting, triangle->corners[i]);
    if (outside_a_face(hull, polygons[0])) return false;
    uint32_t count = 3, face = 0;
    for (; face < hull->face_count && count; face++)
        count = polygon_clip(polygons[face % 2], count, hull->planes[face], polygons[(face + 1) % 2]);
    if (count == 0) return false;
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) sum = vec_add(sum, polygons[face % 2][i]);
    *middle = vec_scale(sum, 1 / (float)count);
    return true;
}

// If a triangle crosses the hull, measures how much of the hull is behind it there. A hull that leans far through a
// surface may have no corner under the triangles that it crosses.
static bool touch_crossing(Meeting *meeting, const Triangle *triangle) {
    Vec3 middle;
    if (!find_crossing(meeting, triangle, &middle)) return false;
    const Hull *hull = meeting->placed->shape->hull;
    Vec3 down = mat_apply_transposed(meeting->turn, vec_negate(triangle->plane.normal));
    Quad exits = quad_all(INFINITY);
    for (uint32_t i = 0; i < quads_for(hull->face_count); i++) {
        Quad rate = quad_dot(hull->plane_quads[i].normal, down);
        exits = quad_select(rate > 1e-6F, quad_min(-plane_quad_heights(&hull->plane_quads[i], middle) / rate, exits),
                            exits);
    }
    float depth = quad_least(exits);
    if (depth > meeting->shallow)
        meeting_add(meeting, (Touch){out_of_shape(meeting, middle), triangle->plane.normal, -depth, triangle->index,
                                     triangle->material, true});
    return true;
}

void hull_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism, float clearance) {
    bool crosses = clearance < -meeting->shallow && touch_crossing(meeting, triangle);
    float floor = crosses ? -INFINITY : -meeting->shallow;
    Plane plane = triangle->plane;
    Quad slack = prism_slack(prism, triangle, meeting->shallow);
    for (uint32_t quad = 0; quad < quads_for(meeting->vertex_count); quad++) {
        Vec3Quad vertices = meeting->vertices[quad];
        Quad heights = quad_dot(vertices, plane.normal) - plane.offset;
        QuadInt near = (heights <= meeting->margin) & (heights >= floor);
        if (!quad_bits(near)) continue;
#pragma GCC unroll 3
        for (uint32_t side = 0; side < 3; side++)
            near &=
                quad_dot(vertices, quads_get(&prism->sides.normal, side)) - prism->sides.offset[side] <= slack[side];
        for (uint32_t lanes = quad_bits(near); lanes; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes);
            Vec3 point = vec_add_scaled(quads_get(&vertices, lane), plane.normal, -heights[lane]);
            meeting_add(meeting,
                        (Touch){point, plane.normal, heights[lane], triangle->index, triangle->material, true});
        }
    }
}

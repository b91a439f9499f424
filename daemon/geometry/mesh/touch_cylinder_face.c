// Cylinders against the faces of a surface.
#include "daemon/geometry/cylinder.h"
#include "daemon/geometry/mesh/touch.h"

// The point nearest the axis, of the part of a triangle that is between the caps. False if it is outside the cylinder.
static bool find_crossing(const Meeting *meeting, const Triangle *triangle, Vec3 down, Vec3 *nearest) {
    Cylinder cylinder = cylinder_of(meeting->placed->shape);
    Vec3 polygon[5], half_cut[4];
    for (int i = 0; i < 3; i++) polygon[i] = into_shape(meeting, triangle->corners[i]);
    uint32_t count = polygon_clip(polygon, 3, (Plane){{0, 1, 0}, cylinder.half_height}, half_cut);
    count = polygon_clip(half_cut, count, (Plane){{0, -1, 0}, cylinder.half_height}, polygon);
    float least = INFINITY;
    bool holds_axis = count > 2;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 tail = polygon[i], run = vec_sub(polygon[i + 1 < count ? i + 1 : 0], tail);
        float share = -(tail.x * run.x + tail.z * run.z) / float_max(run.x * run.x + run.z * run.z, 1e-30F);
        Vec3 point = vec_add_scaled(tail, run, float_clamp(share, 0, 1));
        if (off_axis(point) < least) *nearest = point;
        least = float_min(off_axis(point), least);
        holds_axis &= vec_cross(tail, run).y * down.y < 0;
    }
    if (holds_axis)
        *nearest =
            (Vec3){0, float_clamp(vec_dot(down, polygon[0]) / down.y, -cylinder.half_height, cylinder.half_height), 0};
    return holds_axis || least <= cylinder.radius;
}

// If a triangle crosses the cylinder, measures how much of the cylinder is behind it there. One that leans far through
// a surface may have no part of its rims under the triangles that it crosses.
static bool touch_crossing(Meeting *meeting, const Triangle *triangle, Vec3 down) {
    Vec3 point = {0, 0, 0};
    if (!find_crossing(meeting, triangle, down, &point)) return false;
    const Shape *shape = meeting->placed->shape;
    float longest = 2 * shape->outer_radius;
    Vec3 beyond = vec_add_scaled(point, down, longest);
    float depth = longest * float_min(stretch_between_caps(cylinder_of(shape), point, beyond).to,
                                      stretch_within_side(cylinder_of(shape), point, beyond).to);
    if (depth > meeting->shallow)
        meeting_add(meeting, (Touch){out_of_shape(meeting, point), triangle->plane.normal, -depth, triangle->index,
                                     triangle->material, true});
    return true;
}

void cylinder_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism, float clearance) {
    Cylinder cylinder = cylinder_of(meeting->placed->shape);
    Plane plane = triangle->plane;
    Vec3 down = mat_apply_transposed(meeting->turn, vec_negate(plane.normal)), points[4];
    bool crosses = clearance < -meeting->shallow && touch_crossing(meeting, triangle, down);
    float floor = crosses ? -INFINITY : -meeting->shallow;
    // Across an edge that counts as flat, the lowest point may still shift by FLAT_ANGLE.
    Quad slack = prism_slack(prism, triangle, meeting->shallow) + FLAT_ANGLE * cylinder.radius;
    uint32_t count = cylinder_front(cylinder, down, -clearance, points);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = out_of_shape(meeting, points[i]);
        float height = plane_height(plane, point);
        if (height > meeting->margin || height < floor || quad_bits(plane_quad_heights(&prism->sides, point) > slack))
            continue;
        meeting_add(meeting, (Touch){vec_add_scaled(point, plane.normal, -height), plane.normal, height,
                                     triangle->index, triangle->material, true});
    }
}

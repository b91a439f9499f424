// Spheres and capsules: a radius around a core of one point or one segment.
#include "daemon/geometry/mesh/touch.h"

// The slope within which a capsule that is tipped on a ridge may soon lie along it.
#define LEVEL 0.1F

// Above an edge that counts as flat, the prisms may still part by FLAT_ANGLE.
static bool prism_holds(const Prism *prism, Vec3 point, float height) {
    return !quad_bits(plane_quad_heights(&prism->sides, point) > prism->rounding + FLAT_ANGLE * height);
}

void round_touch_face(Meeting *meeting, const Triangle *triangle, const Prism *prism) {
    float radius = meeting->placed->shape->radius;
    Plane plane = triangle->plane;
    for (uint32_t i = 0; i < meeting->vertex_count; i++) {
        Vec3 end = quads_get(meeting->vertices, i), over = end;
        float height = plane_height(plane, end);
        if (height - radius > meeting->margin) continue;
        // An end that has gone through belongs to the triangle that the core pierces.
        if (height < 0) {
            float share = height / (height - plane_height(plane, meeting->centroid));
            over = vec_add_scaled(end, vec_sub(meeting->centroid, end), share);
        }
        if (!prism_holds(prism, over, float_max(height, 0))) continue;
        Vec3 point = vec_add_scaled(end, plane.normal, -height);
        meeting_add(meeting, (Touch){point, plane.normal, height - radius, triangle->index, triangle->material, true});
    }
}

// Fills in a touch from a point of the surface toward a point of the core, if they are near enough.
static bool reach_toward(const Meeting *meeting, const Ridge *ridge, Vec3 point, Vec3 core, Touch *touch) {
    Vec3 way = vec_sub(core, point);
    float radius = meeting->placed->shape->radius, reach = radius + meeting->margin, squared = vec_length_squared(way);
    if (squared > reach * reach || squared < 1e-20F) return false;
    float distance = sqrtf(squared);
    *touch = (Touch){
        point, vec_scale(way, 1 / distance), distance - radius, ridge->triangle->index, ridge->triangle->material,
        false};
    return true;
}

// `inward` leads from an end of the core to the other end. If that way comes nearer, this end is not what touches.
static void touch_along(Meeting *meeting, const Ridge *ridge, Vec3 core, Vec3 inward, float tolerance) {
    Vec3 along = vec_sub(ridge->head, ridge->tail);
    float share = vec_dot(vec_sub(core, ridge->tail), along), whole = vec_length_squared(along);
    if (share < 0 || share > whole) return;
    Touch touch;
    if (!reach_toward(meeting, ridge, vec_add_scaled(ridge->tail, along, share / whole), core, &touch)) return;
    // On a long ridge, the point's rounding would tilt the normal along it.
    touch.normal = vec_normalize(vec_add_scaled(touch.normal, along, -vec_dot(touch.normal, along) / whole));
    float rise = vec_dot(touch.normal, inward);
    if (rise < 0 && rise * rise > LEVEL * LEVEL * vec_length_squared(inward)) return;
    if (ridge_admits(ridge, tolerance, &touch.normal) &&
        !ridge_is_buried(ridge, meeting->source, touch.point, touch.normal))
        meeting_add(meeting, touch);
}

static void touch_peak(Meeting *meeting, const Ridge *ridge, Vec3 peak, Vec3 start, Vec3 axis) {
    float share = vec_dot(vec_sub(peak, start), axis), whole = vec_length_squared(axis);
    bool beside = share > 0 && share < whole;
    Vec3 core = vec_add_scaled(start, axis, beside ? share / whole : share > 0 ? 1.0F : 0.0F);
    Touch touch;
    if (reach_toward(meeting, ridge, peak, core, &touch) &&
        ridge_peaks_at(ridge, meeting->source, peak, touch.normal, beside ? WOBBLE / 4 : 2 * FLAT_ANGLE))
        meeting_add(meeting, touch);
}

void round_touch_ridge(Meeting *meeting, const Ridge *ridge) {
    Vec3 start = quads_get(meeting->vertices, 0), end = quads_get(meeting->vertices, 1), axis = vec_sub(end, start);
    touch_peak(meeting, ridge, ridge->tail, start, axis);
    touch_peak(meeting, ridge, ridge->head, start, axis);
    touch_along(meeting, ridge, start, axis, FLAT_ANGLE);
    if (meeting->vertex_count == 1) return;
    touch_along(meeting, ridge, end, vec_negate(axis), FLAT_ANGLE);

    // The core is nearest the ridge's line where it crosses the plane that holds both that line and their normal.
    Vec3 along = vec_sub(ridge->head, ridge->tail), across = vec_cross(along, vec_cross(axis, along));
    float share = vec_dot(across, vec_sub(ridge->tail, start)), whole = vec_dot(across, axis);
    if (share > 0 && share < whole)
        touch_along(meeting, ridge, vec_add_scaled(start, axis, share / whole), (Vec3){0, 0, 0}, WOBBLE);
}

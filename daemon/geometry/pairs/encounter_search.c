// The directions that may part a cylinder from another shape.
#include "daemon/geometry/pairs/encounter.h"

Standoff encounter_cap(const Encounter *encounter) {
    const Cloud *other = &encounter->other;
    Vec3 up = {0, 1, 0}, down = {0, -1, 0};
    float above = encounter_separation(encounter, up), below = encounter_separation(encounter, down);
    Vec3 normal = above >= below ? up : down;
    Vec3 tip = encounter_point(encounter, cloud_support(other, encounter_against(encounter, normal)));
    return (Standoff){normal, vec_add_scaled(tip, normal, -other->radius), float_max(above, below)};
}

// A standoff counts only if no other part of the shape reaches farther toward the cylinder.
static void try_standoff(Encounter *encounter, Standoff standoff, float radius) {
    float separation = standoff.separation - radius;
    if (separation <= encounter->best.separation) return;
    // Another cylinder's surface is `radius` from its axis only at right angles.
    if (fabsf(vec_dot(standoff.normal, encounter->turn.y)) * encounter->other.disc > 0.1F * encounter->tolerance.tie)
        return;
    float whole = encounter_separation(encounter, standoff.normal);
    if (whole <= encounter->best.separation || fabsf(separation - whole) > 4 * encounter->tolerance.rounding) return;
    encounter->best = (Standoff){standoff.normal, vec_add_scaled(standoff.point, standoff.normal, -radius), whole};
}

static void try_line(Encounter *encounter, Segment segment, float radius) {
    Vec3 run = vec_sub(segment.to, segment.from), along = vec_normalize(run);
    if (vec_is_zero(along)) return;
    LineView view = line_view(encounter->cylinder, segment.from, along);
    float end = copysignf(1, view.y), length = vec_dot(run, along), slack = 4 * encounter->tolerance.rounding;
    Standoff ways[4] = {line_view_side(&view, 1), line_view_rim(&view, end)};
    uint32_t count = 2;
    // An edge of a shape that overlaps may have to leave by the far side, if the rest of the shape is in the way.
    if (encounter->best.separation < 0) {
        ways[count++] = line_view_side(&view, -1);
        ways[count++] = line_view_rim(&view, -end);
    }
    for (uint32_t i = 0; i < count; i++) {
        float distance = vec_dot(vec_sub(ways[i].point, segment.from), along);
        if (distance >= -slack && distance <= length + slack) try_standoff(encounter, ways[i], radius);
    }
}

void encounter_try_segment(Encounter *encounter, Segment segment, float radius) {
    Cylinder cylinder = encounter->cylinder;
    Stretch beside = stretch_between_caps(cylinder, segment.from, segment.to);
    const float shares[2] = {beside.from, beside.to};
    const Vec3 ends[2] = {segment.from, segment.to};
    for (int i = 0; i < 2; i++) {
        if (beside.from <= beside.to)
            try_standoff(encounter, cylinder_side_to_point(cylinder, segment_at(segment, shares[i])), radius);
        if (fabsf(ends[i].y) > cylinder.half_height)
            try_standoff(encounter, cylinder_to_point(cylinder, ends[i]), radius);
    }
    try_line(encounter, segment, radius);
}

Standoff encounter_nearest(const Encounter *encounter, Vec3 lift, Vec3 guess) {
    Cloud own = cloud_of_shape(encounter->placed->shape);
    Pose pose = {vec_add(encounter->pose.position, lift), encounter->pose.rotation};
    Nearest nearest = gjk_nearest(&encounter->other, pose, &own, vec_negate(guess));
    if (nearest.cores_overlap) return STANDOFF_NONE;
    return (Standoff){vec_negate(nearest.normal), vec_sub(nearest.on_a, lift), nearest.distance};
}

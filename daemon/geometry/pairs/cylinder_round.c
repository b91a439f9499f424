// A cylinder against spheres and capsules.
#include "daemon/geometry/pairs/encounter.h"

float collide_cylinder_sphere(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Standoff centre = cylinder_to_point(cylinder_of(a->shape), pose_unapply(a->pose, b->pose.position));
    float separation = centre.separation - b->shape->radius;
    if (separation > margin) return separation;
    manifold->normal = quat_rotate(a->pose.rotation, centre.normal);
    manifold_add(manifold, vec_add_scaled(b->pose.position, manifold->normal, -centre.separation), separation);
    return 0;
}

// The line of the capsule's surface that faces a cap.
static bool settle_on_cap(const Encounter *encounter, Segment axis, Vec3 normal, float separation) {
    Vec3 inward = vec_scale(normal, -encounter->other.radius);
    Segment line = {vec_add(axis.from, inward), vec_add(axis.to, inward)};
    return encounter_settle_line_on_cap(encounter, line, normal, separation);
}

float collide_cylinder_capsule(const Placed *a, const Placed *b, float margin, Manifold *manifold) {
    Encounter encounter = encounter_of(a, b, margin, manifold);
    Segment axis = encounter_axis(&encounter);
    Standoff cap = encounter_cap(&encounter), *best = &encounter.best;
    if (cap.separation > margin) return float_max(cap.separation, encounter_gap_between_centres(&encounter, b->shape));
    encounter_try_segment(&encounter, axis, b->shape->radius);
    if (cap.separation > best->separation) *best = cap;
    if (best->separation > margin) return best->separation;
    if (fabsf(best->normal.y) > FACE_ALIGNED &&
        settle_on_cap(&encounter, axis, (Vec3){0, copysignf(1, best->normal.y), 0}, best->separation))
        return 0;
    encounter_settle_axis(&encounter);
    return 0;
}

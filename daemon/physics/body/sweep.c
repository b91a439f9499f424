// Keeps a fast body from passing through static geometry between two ticks.
#include "daemon/physics/world/world.h"

// All that the collider can cover on its way: its two ends, and the bulge of the arc between them.
static Bounds swept_bounds(const Sweep *sweep, const Body *body) {
    Bounds start = shape_bounds(sweep->shape, pose_compose((Pose){{0, 0, 0}, sweep->start}, sweep->local));
    Bounds end = shape_bounds(sweep->shape, pose_compose((Pose){sweep->translation, sweep->end}, sweep->local));
    float bulge = body->turn_reach * (1 - quat_multiply(sweep->end, quat_inverse(sweep->start)).w);
    return bounds_at(bounds_grow(bounds_union(start, end), bulge), body_centre(body));
}

static float sweep_against(const World *world, const Sweep *sweep, Position origin, const Collider *target) {
    const Shape *shape = collider_shape(world, target);
    const Body *body = body_at(world, target->body);
    if (shape->type != SHAPE_MESH)
        return sweep_convex(sweep, &(Placed){shape, collider_pose_from(target, body, origin)}, 1);
    ColliderView view = collider_view(target, body, origin);
    Sweep local = {sweep->shape, sweep->local, quat_rotate(view.to_local, sweep->translation),
                   quat_multiply(view.to_local, sweep->start), quat_multiply(view.to_local, sweep->end)};
    return sweep_mesh(&local, shape->mesh, view.place, NULL, 1);
}

// Each target is swept over the whole move, so that the order in which the tree gives them cannot matter.
float body_sweep(const World *world, uint32_t body, Vec3 travel, Quat end_rotation, IndexArray *found) {
    const Body *moving = body_at(world, body);
    float share = 1;
    EACH_COLLIDER(index, world, body) {
        const Collider *collider = collider_at(world, index);
        Pose local = {vec_sub(collider->pose.position, moving->centre), collider->pose.rotation};
        Sweep sweep = {collider_shape(world, collider), local, travel, moving->attitude.rotation, end_rotation};
        found->count = 0;
        tree_search(world->trees[BODY_STATIC], swept_bounds(&sweep, moving), found);
        for (uint32_t i = 0; i < found->count; i++) {
            const Collider *target = collider_at(world, found->items[i]);
            if (filter_allows(world, collider, target))
                share = float_min(share, sweep_against(world, &sweep, body_centre(moving), target));
        }
    }
    return share;
}

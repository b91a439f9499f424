// Keeps a fast body from passing through static geometry between two ticks.
#include "daemon/physics/world/world.h"

// All that the collider can cover on its way: its two ends, and the bulge of the arc between them.
static Bounds swept_bounds(const Sweep *sweep, const Body *body) {
    Bounds start = shape_bounds(sweep->shape, pose_compose((Pose){{0, 0, 0}, sweep->start}, sweep->local));
    Bounds end = shape_bounds(sweep->shape, pose_compose((Pose){sweep->translation, sweep->end}, sweep->local));
    float bulge = body->turn_reach * (1 - quat_multiply(sweep->end, quat_inverse(sweep->start)).w);
    return bounds_at(bounds_grow(bounds_union(start, end), bulge), body_centre(body));
}

// Each target is swept over the whole move, so that the order in which the tree gives them cannot matter.
static float sweep_collider(const World *world, uint32_t index, Vec3 travel, Quat end_rotation, bool one_ways,
                            IndexArray *found) {
    const Collider *collider = collider_at(world, index);
    const Body *body = body_at(world, collider->body);
    Sweep sweep = collider_sweep(world, collider, travel, end_rotation);
    Bounds bounds = swept_bounds(&sweep, body);
    found->count = 0;
    tree_search(world->trees[BODY_STATIC], bounds, found);
    tree_search(world->trees[BODY_KINEMATIC], bounds, found);
    float least = 1;
    for (uint32_t i = 0; i < found->count; i++) {
        const Collider *target = collider_at(world, found->items[i]);
        if (body_is_awake(world, target->body) || filter_judge(world, collider, target) != RELATION_SOLID) continue;
        float share = collider_stop_sweep(world, target, &sweep, body_centre(body));
        bool one_way = collider->is_one_way || target->is_one_way;
        if (share < least && (!one_way || (one_ways && one_way_stops(world, index, found->items[i], travel, share))))
            least = share;
    }
    return least;
}

float body_sweep(const World *world, uint32_t body, Vec3 travel, Quat end_rotation, bool one_ways, IndexArray *found) {
    float share = 1;
    EACH_COLLIDER(index, world, body) {
        if (collider_at(world, index)->enabled)
            share = float_min(share, sweep_collider(world, index, travel, end_rotation, one_ways, found));
    }
    return share;
}

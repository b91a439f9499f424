// Keeps a fast body from passing through static geometry between two ticks.
#include "daemon/physics/world/world.h"

// A slide that is stopped this often gives up the rest of its way.
enum { MOST_SLIDES = 3 };

// All that the collider can cover on its way: its two ends, and the bulge of the arc between them.
static Bounds swept_bounds(const Sweep *sweep, const Body *body) {
    Bounds start = shape_bounds(sweep->shape, pose_compose((Pose){{0, 0, 0}, sweep->start}, sweep->local));
    Bounds end = shape_bounds(sweep->shape, pose_compose((Pose){sweep->translation, sweep->end}, sweep->local));
    float bulge = body->turn_reach * (1 - quat_multiply(sweep->end, quat_inverse(sweep->start)).w);
    return bounds_at(bounds_grow(bounds_union(start, end), bulge), body_centre(body));
}

// Each target is swept over the whole move, so that the order in which the tree gives them cannot matter.
static void sweep_collider(const World *world, uint32_t index, Vec3 travel, Quat end_rotation, bool one_ways,
                           IndexArray *found, Stop *first) {
    const Collider *collider = collider_at(world, index);
    const Body *body = body_at(world, collider->body);
    Sweep sweep = collider_sweep(world, collider, travel, end_rotation);
    Bounds bounds = swept_bounds(&sweep, body);
    found->count = 0;
    tree_search(world->trees[BODY_STATIC], bounds, found);
    tree_search(world->trees[BODY_KINEMATIC], bounds, found);
    for (uint32_t i = 0; i < found->count; i++) {
        const Collider *target = collider_at(world, found->items[i]);
        if (body_is_awake(world, target->body) || filter_judge(world, collider, target) != RELATION_SOLID) continue;
        float share = collider_stop_sweep(world, target, &sweep, body_centre(body));
        bool one_way = collider->is_one_way || target->is_one_way;
        uint64_t key = pair_key(index, found->items[i]);
        bool sooner = share < first->share || (share == first->share && key < first->pair);
        if (sooner && (!one_way || (one_ways && one_way_stops(world, index, found->items[i], travel, share))))
            *first = (Stop){share, key};
    }
}

Stop body_sweep(const World *world, uint32_t body, Vec3 travel, Quat end_rotation, bool one_ways, IndexArray *found) {
    Stop first = {.share = 1};
    EACH_COLLIDER(index, world, body) {
        if (collider_at(world, index)->enabled)
            sweep_collider(world, index, travel, end_rotation, one_ways, found, &first);
    }
    return first;
}

// What is left of a move along the surfaces that a pair has met, or nothing if they do not explain the stop.
static Vec3 turn_aside(const World *world, uint64_t key, Vec3 travel) {
    Pair pair = pair_draft(world, key);
    Meeting meeting;
    pair_meet(world, &pair, 2 * SWEEP_GAP, 0, false, &meeting);
    bool turned = false;
    for (uint32_t i = 0; i < meeting.count; i++) {
        float closing = vec_dot(travel, meeting.manifolds[i].normal);
        if (closing <= 0) continue;
        travel = vec_add_scaled(travel, meeting.manifolds[i].normal, -closing);
        turned = true;
    }
    return turned ? travel : (Vec3){0, 0, 0};
}

static bool crosses_lock(const Body *body, Vec3 travel) {
    uint32_t locks = (uint32_t)body->load.locks;
    return (locks & LOCK_X && travel.x != 0) || (locks & LOCK_Y && travel.y != 0) || (locks & LOCK_Z && travel.z != 0);
}

void body_slide(World *world, uint32_t index, Stop stop, Vec3 travel, IndexArray *found) {
    Body *body = body_at(world, index);
    for (int slide = 0; slide < MOST_SLIDES && stop.share < 1; slide++) {
        travel = turn_aside(world, stop.pair, vec_scale(travel, 1 - stop.share));
        if (vec_is_zero(travel) || crosses_lock(body, travel)) return;
        stop = body_sweep(world, index, travel, body->attitude.rotation, true, found);
        body_carry(body, vec_scale(travel, stop.share), body->attitude.rotation);
    }
}

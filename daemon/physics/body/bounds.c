// The loose bounds that colliders have in the trees.
#include "daemon/physics/world/world.h"

// A moving collider's bounds are loose by a share of its size, up to a limit in metres, and reach ahead by a few
// ticks of its travel, up to its size. Looser bounds are renewed less often, but make more pairs.
#define SLACK_SHARE 0.15F
#define MOST_SLACK 0.05F
#define TICKS_AHEAD 3.0F

// Two colliders within the contact margin of each other have overlapping tight bounds.
static Bounds tight_bounds(const World *world, const Collider *collider, const Body *body) {
    Bounds near = shape_bounds(collider_shape(world, collider), collider_pose(collider, body->attitude.rotation));
    return bounds_at(bounds_grow(near, CONTACT_MARGIN / 2), body->position);
}

static Bounds loosen(Bounds tight, const Shape *shape, Vec3 travel) {
    float size = shape->outer_radius;
    Vec3 ahead = vec_scale(travel, TICKS_AHEAD), zero = {0, 0, 0};
    ahead = vec_max(vec_min(ahead, (Vec3){size, size, size}), (Vec3){-size, -size, -size});
    Bounds loose = bounds_grow(tight, float_min(SLACK_SHARE * size, MOST_SLACK));
    return (Bounds){vec_add(loose.low, vec_min(ahead, zero)), vec_add(loose.high, vec_max(ahead, zero))};
}

// Negative if the inner bounds stick out.
static float clearance(Bounds outer, Bounds inner) {
    Vec3 least = vec_min(vec_sub(inner.low, outer.low), vec_sub(outer.high, inner.high));
    return float_min(least.x, float_min(least.y, least.z));
}

// A mesh has no inside to push a body back out of, so a moving one is always foreseen.
static bool needs_ccd(const World *world, const Collider *collider) {
    return node_at(world, collider->body)->type == BODY_KINEMATIC && collider_shape(world, collider)->mesh;
}

void collider_enter_tree(World *world, uint32_t collider) {
    Collider *record = collider_at(world, collider);
    if (!collider_in_tree(world, record)) return;
    BodyType type = node_at(world, record->body)->type;
    Body *body = body_at(world, record->body);
    Bounds tight = tight_bounds(world, record, body);
    record->bounds = type == BODY_STATIC ? tight : loosen(tight, collider_shape(world, record), (Vec3){0});
    tree_insert(world->trees[type], collider, record->bounds);
    collider_mark_moved(world, collider);
    body->bounds_due = world->odometers.items[record->body];
    world->ccd_users += needs_ccd(world, record);
}

void collider_leave_tree(World *world, uint32_t collider) {
    const Collider *record = collider_at(world, collider);
    if (!collider_in_tree(world, record)) return;
    tree_remove(world->trees[node_at(world, record->body)->type], collider);
    world->ccd_users -= needs_ccd(world, record);
}

void collider_mark_moved(World *world, uint32_t collider) {
    if (collider_at(world, collider)->moved) return;
    collider_at(world, collider)->moved = true;
    array_push(&world->moved_colliders, collider);
}

void colliders_mark_moved(World *world, uint32_t body) {
    EACH_COLLIDER(index, world, body) collider_mark_moved(world, index);
}

// True only of bounds that once reached far ahead.
static bool are_baggy(Bounds loose, Bounds tight, const Shape *shape) {
    Vec3 spare = vec_sub(vec_sub(loose.high, loose.low), vec_sub(tight.high, tight.low));
    return float_max(spare.x, float_max(spare.y, spare.z)) > 4 * shape->outer_radius;
}

void colliders_follow(World *world, uint32_t body, Vec3 travel, IndexArray *escaped) {
    double odometer = world->odometers.items[body];
    if (odometer <= body_at(world, body)->bounds_due) return;
    float least = INFINITY;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        if (!collider->enabled) continue;
        const Shape *shape = collider_shape(world, collider);
        Bounds tight = tight_bounds(world, collider, body_at(world, body));
        if (clearance(collider->bounds, tight) < 0 || are_baggy(collider->bounds, tight, shape)) {
            collider->bounds = loosen(tight, shape, travel);
            array_push(escaped, index);
        }
        least = float_min(least, clearance(collider->bounds, tight));
    }
    body_at(world, body)->bounds_due = odometer + least;
}

void colliders_reach_ahead(World *world, uint32_t body, IndexArray *escaped) {
    const Body *moving = body_at(world, body);
    float tick = 1 / world->settings.tick_rate;
    Vec3 travel = vec_scale(moving->velocity.linear, tick);
    float swing = float_min(vec_length(moving->velocity.angular) * tick, 2) * moving->turn_reach;
    float reach = vec_length(travel) + swing;
    if (reach < CONTACT_MARGIN / 2 || world->odometers.items[body] + reach <= moving->bounds_due) return;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        if (!collider->enabled) continue;
        Bounds start = tight_bounds(world, collider, moving);
        Bounds path =
            bounds_grow(bounds_union(start, (Bounds){vec_add(start.low, travel), vec_add(start.high, travel)}), swing);
        if (bounds_contain(collider->bounds, path)) continue;
        collider->bounds = bounds_union(collider->bounds, loosen(path, collider_shape(world, collider), travel));
        array_push(escaped, index);
    }
}

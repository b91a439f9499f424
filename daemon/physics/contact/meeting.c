// Puts colliders into the frames that geometry wants: near the origin, and in a mesh's own axes.
#include "daemon/base/turn.h"
#include "daemon/geometry/mesh.h"
#include "daemon/physics/contact/seam.h"
#include "daemon/physics/world/world.h"

static void meet_mesh(const World *world, const Pair *pair, const Placed *a, Position origin, const Body *body_b,
                      float margin, Meeting *meeting) {
    const Collider *collider = collider_at(world, pair->collider_b);
    ColliderView view = collider_view(collider, body_b, origin);
    Placed local = {a->shape, pose_compose((Pose){{0, 0, 0}, view.to_local}, a->pose)};
    Seams seams = {world, pair, body_b, origin, .to_world = view.to_world};
    TriangleSource source =
        mesh_source(collider_shape(world, collider)->mesh, view.place, collider_liquids(world, collider));
    bool solid = pair->relation == RELATION_SOLID;
    if (solid) source.rises_beyond = seams_rise, source.beyond = &seams;
    meeting->count = triangles_collide(&local, &source, margin, meeting->manifolds, &meeting->gap);
    // Only a corner or a rim can sink far enough into a floor to meet a wall under it.
    if (solid && a->shape->radius == 0) seams_drop_buried_walls(&seams, &source, &local, meeting);
    meeting->at_seam = seams.found;
    for (Manifold *manifold = meeting->manifolds; manifold < meeting->manifolds + meeting->count; manifold++) {
        manifold->normal = quat_rotate(view.to_world, manifold->normal);
        for (uint32_t i = 0; i < manifold->count; i++)
            manifold->points[i].position = quat_rotate(view.to_world, manifold->points[i].position);
    }
}

void pair_meet_as(const World *world, Pair *pair, const Body *body_a, const Body *body_b, float margin,
                  Meeting *meeting) {
    const Collider *collider_a = collider_at(world, pair->collider_a),
                   *collider_b = collider_at(world, pair->collider_b);
    const Shape *shape_b = collider_shape(world, collider_b);
    Placed a = {collider_shape(world, collider_a), collider_pose(collider_a, body_a->attitude.rotation)};
    a.pose.position = vec_sub(a.pose.position, body_a->attitude.arm);
    if (shape_b->mesh) {
        meet_mesh(world, pair, &a, body_centre(body_a), body_b, margin, meeting);
        return;
    }
    Placed b = {shape_b, collider_pose_from(collider_b, body_b, body_centre(body_a))};
    meeting->gap = collide_convex(&a, &b, margin, &pair->cache, meeting->manifolds);
    meeting->count = meeting->manifolds[0].count > 0;
    meeting->at_seam = false;
}

static Body body_later(const Body *now, float seconds, bool turning) {
    Body later = *now;
    Quat rotation = now->attitude.rotation;
    if (turning) rotation = quat_multiply(quat_from_turn(vec_scale(now->velocity.angular, seconds)), rotation);
    body_carry(&later, vec_scale(now->velocity.linear, seconds), rotation);
    return later;
}

void pair_meet(const World *world, Pair *pair, float margin, float ahead, bool turning, Meeting *meeting) {
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, pair->body_b);
    if (ahead == 0) {
        pair_meet_as(world, pair, a, b, margin, meeting);
    } else {
        Body later_a = body_later(a, ahead, turning), later_b = body_later(b, ahead, turning);
        pair_meet_as(world, pair, &later_a, &later_b, margin, meeting);
    }
    for (uint32_t i = 0; i < meeting->count; i++) meeting->ahead[i] = ahead;
}

Sweep collider_sweep(const World *world, const Collider *collider, Vec3 travel, Quat end_rotation) {
    const Body *body = body_at(world, collider->body);
    Pose local = {vec_sub(collider->pose.position, body->centre), collider->pose.rotation};
    return (Sweep){collider_shape(world, collider), local, travel, body->attitude.rotation, end_rotation};
}

float collider_stop_sweep(const World *world, const Collider *target, const Sweep *sweep, Position origin) {
    const Shape *shape = collider_shape(world, target);
    const Body *body = body_at(world, target->body);
    if (!shape->mesh) return sweep_convex(sweep, &(Placed){shape, collider_pose_from(target, body, origin)}, 1);
    ColliderView view = collider_view(target, body, origin);
    Sweep local = {sweep->shape, sweep->local, quat_rotate(view.to_local, sweep->translation),
                   quat_multiply(view.to_local, sweep->start), quat_multiply(view.to_local, sweep->end)};
    return sweep_mesh(&local, shape->mesh, view.place, collider_liquids(world, target), 1);
}

#include "daemon/rigs/skateboard/situation.h"

#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/sight.h"

bool situation_see(const World *world, const Skateboard *skateboard, const Ragdoll *ragdoll, Situation *now) {
    now->world = world;
    now->board = &skateboard->board;
    now->feedback = &skateboard->feedback;
    now->steering = &skateboard->steering;
    now->steering_spec = &skateboard->steering_spec;
    now->steering_input = &skateboard->steering_input;
    now->rider = skateboard->rider.mounted ? ragdoll : NULL;
    if (!ensemble_measure(world, now->board, now->rider, &now->ensemble)) return false;
    BodyState deck = body_state(world, now->board->bodies[PART_DECK]);
    Mat3 axes = mat_from_quat(deck.rotation);
    now->deck = (Placement){deck.position, deck.rotation};
    now->left = axes.x;
    now->top = axes.y;
    now->nose = axes.z;
    now->travel = vec_sub(now->ensemble.whole.velocity, now->feedback->ground_velocity);
    now->yaw_rate = vec_dot(deck.angular_velocity, axes.y);
    now->gravity = world_settings(world)->gravity;
    now->up = world_up(world);
    now->tick = 1 / world_settings(world)->tick_rate;
    return true;
}

Position situation_axles(const Situation *now) {
    return position_add(now->deck.position, vec_scale(now->top, -now->board->def.truck.drop));
}

bool situation_cast(const Situation *now, Ray ray, QueryHit *hit) {
    Sight sight = {now->world, now->board, now->ensemble.bodies, now->ensemble.count};
    return sight_cast(&sight, now->board->bodies[PART_DECK], ray, hit);
}

Quat rotation_facing(Vec3 nose, Vec3 top) {
    Quat level = quat_between((Vec3){0, 1, 0}, top);
    Vec3 heading = quat_unrotate(level, nose);
    return quat_normalize(quat_multiply(level, quat_from_turn((Vec3){0, angle_of(heading.x, heading.z), 0})));
}

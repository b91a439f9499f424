#include "daemon/physics/steer/steer.h"

#include "daemon/physics/world/stepper.h"

void world_set_pilot(World *world, Pilot *pilot, void *context) {
    world->pilot = pilot;
    world->pilot_context = context;
}

void body_aim(World *world, BodyId id, Vec3 velocity, float gravity_scale) {
    Body *body = body_at(world, slot_of_id(id));
    body->velocity.linear = velocity;
    body->load.gravity_scale = gravity_scale;
}

void body_steer(World *world, BodyId id, Position position, Quat rotation, Vec3 velocity) {
    uint32_t index = slot_of_id(id);
    Body *body = body_at(world, index);
    Quat turn = quat_multiply(rotation, quat_inverse(body->attitude.rotation));
    float chord = 2 * vec_length((Vec3){turn.x, turn.y, turn.z});
    float moved =
        vec_length(position_sub(position, body->position)) + chord * (vec_length(body->centre) + body->turn_reach);
    world->odometers.items[index] += moved;
    // A recycled contact knows only of what the solver moves.
    if (moved > 0 && node_at(world, index)->colours != 0) body_outdate_contacts(world, index);
    body_place(body, position, rotation);
    body->velocity.linear = velocity;
    body->velocity.angular = (Vec3){0, 0, 0};
    body->load.gravity_scale = detail_at(world, index)->options.gravity_scale;
    colliders_follow(world, index, vec_scale(velocity, 1 / world->settings.tick_rate), world->pilot_escapes);
}

static void list_steered_near(const World *world, uint32_t index, Stepper *stepper) {
    const Body *body = body_at(world, index);
    float speed = vec_length(body->velocity.linear) + vec_length(body->velocity.angular) * body->reach;
    IndexArray *found = &stepper->scratch;
    EACH_COLLIDER(own, world, index) {
        const Collider *collider = collider_at(world, own);
        if (!filter_may_be_solid(world, collider)) continue;
        found->count = 0;
        tree_search(world->trees[BODY_DYNAMIC], bounds_grow(collider->bounds, speed / world->settings.tick_rate),
                    found);
        for (uint32_t i = 0; i < found->count; i++) {
            const Collider *other = collider_at(world, found->items[i]);
            if (body_is_steered(world, other->body) && filter_blocks(world, other, collider))
                array_push(&stepper->keys, other->body);
        }
    }
}

void steered_begin_tick(World *world, Stepper *stepper) {
    if (world->steered_bodies == 0) return;
    stepper->keys.count = 0;
    for (uint32_t i = 0; i < world->moving_kinematics.count; i++)
        list_steered_near(world, world->moving_kinematics.items[i], stepper);
    // The order of waking decides the order of the awake lists, which the tree's shape must not.
    sort_keys(&stepper->keys, &stepper->key_scratch);
    for (uint32_t i = 0; i < stepper->keys.count; i++) body_wake(world, (uint32_t)stepper->keys.items[i]);
}

// The pilot sees a body that has just arrived at the velocity that it came at, or one that is given a new target in
// every tick would seem to stand still. A second call stops them again.
static void swap_arrival_velocities(World *world, Worker *worker) {
    for (uint32_t i = 0; i < worker->arrivals.count; i++) {
        Arrival *arrival = &worker->arrivals.items[i];
        BodyVelocity other = body_at(world, arrival->body)->velocity;
        body_at(world, arrival->body)->velocity = arrival->velocity;
        arrival->velocity = other;
    }
}

void steered_end_tick(World *world, Stepper *stepper) {
    if (world->steered_bodies == 0 || !world->pilot) return;
    stepper_enter(stepper, STEP_INPUTS);
    world->pilot_escapes = &stepper->workers[0].escaped;
    swap_arrival_velocities(world, &stepper->workers[0]);
    world->pilot(world->pilot_context, stepper->pool);
    swap_arrival_velocities(world, &stepper->workers[0]);
    world->pilot_escapes = NULL;
    for (const uint32_t *body = world->awake_bodies.items; body < array_end(&world->awake_bodies); body++)
        if (body_is_steered(world, *body)) follows_fall_behind(world, *body);
    follows_catch_up(world, &stepper->workers[0]);
    stepper_enter(stepper, STEP_TREES);
    broad_phase_update(world, stepper);
}

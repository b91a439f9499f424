// Changing a body between ticks.
#include "daemon/physics/world/world.h"

static void stop(Body *body) {
    body->velocity.linear = body->velocity.angular = (Vec3){0, 0, 0};
}

// After body_leave and an edit that its neighbours can feel.
static void come_back(World *world, uint32_t body) {
    body_enter(world, body);
    body_wake(world, body);
    body_wake_neighbours(world, body, WAKE_ALL);
}

void body_set_type(World *world, BodyId id, BodyType type) {
    uint32_t body = slot_of_id(id);
    if (node_at(world, body)->type == type) return;
    body_leave(world, body);
    forces_release(world, body);
    node_at(world, body)->type = (uint8_t)type;
    if (type == BODY_STATIC) stop(body_at(world, body));
    mass_update(world, body);
    come_back(world, body);
}

void body_set_colliders(World *world, BodyId id, const ColliderDef *colliders, uint32_t count) {
    uint32_t body = slot_of_id(id), target = detail_at(world, body)->target;
    MoveTarget destination = target == NONE ? (MoveTarget){0} : world->targets.items[target];
    // The new colliders may borrow their shapes from the old.
    for (uint32_t i = 0; i < count; i++) shape_retain(colliders[i].shape);
    body_leave(world, body);
    colliders_destroy(world, body);
    colliders_create(world, body, colliders, count);
    for (uint32_t i = 0; i < count; i++) shape_release(colliders[i].shape);
    mass_update(world, body);
    come_back(world, body);
    if (target != NONE) body_move_to(world, id, destination.position, destination.rotation, destination.seconds);
}

void body_set_mass(World *world, BodyId id, float mass) {
    uint32_t body = slot_of_id(id);
    detail_at(world, body)->given_mass = mass;
    mass_update(world, body);
    body_wake(world, body);
}

void body_set_damping(World *world, BodyId id, float linear, float angular) {
    BodyVelocity *velocity = &body_at(world, slot_of_id(id))->velocity;
    velocity->linear_damping = linear;
    velocity->angular_damping = angular;
    body_wake(world, slot_of_id(id));
}

void body_set_layer(World *world, BodyId id, uint32_t layer) {
    uint32_t body = slot_of_id(id);
    if (detail_at(world, body)->layer == layer) return;
    body_wake_neighbours(world, body, WAKE_ALL);
    detail_at(world, body)->layer = layer;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        if (!collider->own_layer) collider->layer = (uint8_t)layer;
    }
    body_wake(world, body);
    body_wake_neighbours(world, body, WAKE_ALL);
    pairs_destroy_of_body(world, body);
    colliders_mark_moved(world, body);
}

void body_set_user_id(World *world, BodyId id, uint64_t user_id) {
    detail_at(world, slot_of_id(id))->user_id = user_id;
    body_note_change(world, slot_of_id(id));
}

void body_set_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity) {
    uint32_t body = slot_of_id(id);
    body_at(world, body)->velocity.linear = velocity;
    body_at(world, body)->velocity.angular = angular_velocity;
    body_note_change(world, body);
    body_wake(world, body);
    if (body_is_dynamic(world, body)) return;
    kinematic_drop_target(world, body);
    kinematic_review(world, body);
}

void body_set_asleep(World *world, BodyId id, bool asleep) {
    uint32_t body = slot_of_id(id);
    if (!asleep) {
        body_wake(world, body);
    } else if (body_is_awake(world, body) && world->settings.sleep) {
        // Its island may still hold bodies that it no longer touches.
        if (island_at(world, node_at(world, body)->island)->cut) islands_split(world, &world->found);
        island_sleep(world, node_at(world, body)->island);
    }
}

void body_teleport(World *world, BodyId id, Position position, Quat rotation, bool keep_velocity) {
    uint32_t body = slot_of_id(id);
    body_leave(world, body);
    body_place(body_at(world, body), position, rotation);
    if (!keep_velocity) stop(body_at(world, body));
    node_at(world, body)->teleported = true;
    come_back(world, body);
}

// Making, destroying and reading bodies.
#include "daemon/physics/world/world.h"

BodyDef body_default_def(void) {
    return (BodyDef){.type = BODY_DYNAMIC, .rotation = QUAT_IDENTITY};
}

void body_note_change(World *world, uint32_t body) {
    BodyNode *node = node_at(world, body);
    if (node->changed) return;
    node->changed = true;
    array_push(&world->changed_bodies, body);
}

void body_place(Body *body, Position position, Quat rotation) {
    body->position = position;
    body->attitude.rotation = rotation;
    body->attitude.arm = quat_rotate(rotation, body->centre);
}

void body_carry(Body *body, Vec3 travel, Quat rotation) {
    Vec3 old_arm = body->attitude.arm;
    body_place(body, position_add(body->position, travel), rotation);
    body->position = position_add(body->position, vec_sub(old_arm, body->attitude.arm));
}

void body_outdate_contacts(World *world, uint32_t body) {
    world->odometers.items[body] += 2 * CONTACT_MARGIN;
}

void body_enter(World *world, uint32_t body) {
    colliders_enter_tree(world, body);
    if (body_is_dynamic(world, body)) island_add_body(world, island_create(world), body);
    if (node_at(world, body)->type == BODY_KINEMATIC) kinematic_review(world, body);
    joints_link(world, body);
    body_note_change(world, body);
}

void body_leave(World *world, uint32_t body) {
    body_wake_neighbours(world, body, WAKE_ALL);
    pairs_destroy_of_body(world, body);
    joints_unlink(world, body);
    kinematic_drop_target(world, body);
    body_list_awake(world, body, false);
    if (body_is_dynamic(world, body)) island_remove_body(world, body);
    colliders_leave_tree(world, body);
    body_note_change(world, body);
}

static uint32_t take_slot(World *world) {
    uint32_t index = slots_take(&world->body_slots);
    table_cover(&world->bodies, index);
    table_cover(&world->nodes, index);
    table_cover(&world->details, index);
    table_cover(&world->odometers, index);
    return index;
}

BodyId body_create(World *world, const BodyDef *def) {
    uint32_t index = take_slot(world);
    // The slot may still be listed as changed from its last life.
    bool changed = node_at(world, index)->changed;
    *node_at(world, index) = (BodyNode){.island = NONE, .awake = NONE, .type = (uint8_t)def->type, .changed = changed};
    *detail_at(world, index) = (BodyDetail){
        .user_id = def->user_id, .born = world->tick, .given_mass = def->mass, .layer = def->layer, .target = NONE};
    world->odometers.items[index] = 0;

    Body *body = body_at(world, index);
    *body = (Body){.velocity = {.linear_damping = def->linear_damping, .angular_damping = def->angular_damping},
                   .attitude = {.rotation = def->rotation},
                   .position = def->position,
                   .first_collider = NONE};
    bool asleep = def->type == BODY_DYNAMIC && def->asleep && world->settings.sleep;
    if (def->type != BODY_STATIC && !asleep) {
        body->velocity.linear = def->velocity;
        body->velocity.angular = def->angular_velocity;
    }
    colliders_create(world, index, def->colliders, def->collider_count);
    mass_update(world, index);
    body_enter(world, index);
    if (!asleep) body_wake(world, index);
    // An awake dynamic body wakes what it touches by itself.
    if (def->type != BODY_DYNAMIC) body_wake_neighbours(world, index, WAKE_ALL_BUT_NEW);
    return slots_id(&world->body_slots, index);
}

void body_destroy(World *world, BodyId id) {
    uint32_t body = slot_of_id(id);
    body_leave(world, body);
    joints_destroy_of_body(world, body);
    filter_forget_body(world, body);
    forces_release(world, body);
    colliders_destroy(world, body);
    slots_give_back(&world->body_slots, body);
}

bool body_exists(const World *world, BodyId id) {
    return slots_hold_id(&world->body_slots, id);
}

BodyState body_state(const World *world, BodyId id) {
    uint32_t index = slot_of_id(id);
    const Body *body = body_at(world, index);
    return (BodyState){
        .id = id,
        .user_id = detail_at(world, index)->user_id,
        .position = body->position,
        .rotation = body->attitude.rotation,
        .velocity = body->velocity.linear,
        .angular_velocity = body->velocity.angular,
        .asleep = body_is_dynamic(world, index) && !body_is_awake(world, index),
        .teleported = node_at(world, index)->teleported,
    };
}

BodyProperties body_properties(const World *world, BodyId id) {
    uint32_t index = slot_of_id(id), collider_count = 0;
    EACH_COLLIDER(collider, world, index) collider_count++;
    MassProperties mass = mass_of_body(world, index);
    return (BodyProperties){
        .type = node_at(world, index)->type,
        .mass = mass.mass,
        .mass_given = detail_at(world, index)->given_mass > 0,
        .centre_of_mass = mass.centre,
        .inertia = mass.inertia,
        .linear_damping = body_at(world, index)->velocity.linear_damping,
        .angular_damping = body_at(world, index)->velocity.angular_damping,
        .layer = detail_at(world, index)->layer,
        .collider_count = collider_count,
    };
}

uint32_t body_slot(BodyId id) {
    return slot_of_id(id);
}

uint32_t world_body_slots(const World *world) {
    return slots_end(&world->body_slots);
}

bool world_body_in_slot(const World *world, uint32_t slot, BodyState *state) {
    if (!slots_in_use(&world->body_slots, slot)) return false;
    *state = body_state(world, slots_id(&world->body_slots, slot));
    return true;
}

const uint32_t *world_changes(const World *world, uint32_t *count) {
    *count = world->changed_bodies.count;
    return world->changed_bodies.items;
}

void world_forget_changes(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->changed_bodies.count; i++) {
        uint32_t body = world->changed_bodies.items[i];
        BodyNode *node = node_at(world, body);
        // To stop being teleported is a change too.
        node->changed = node->teleported;
        node->teleported = false;
        if (node->changed) world->changed_bodies.items[kept++] = body;
    }
    world->changed_bodies.count = kept;
}

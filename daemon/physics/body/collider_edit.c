// Changing a body's colliders between ticks. The others keep their contacts, and what rests on those stays asleep.
#include "daemon/physics/world/world.h"

uint32_t body_collider_count(const World *world, BodyId id) {
    return detail_at(world, slot_of_id(id))->collider_count;
}

ColliderDef body_collider(const World *world, BodyId id, uint32_t index) {
    return collider_definition(world, collider_of_rank(world, slot_of_id(id), index));
}

static void withdraw(World *world, uint32_t collider) {
    collider_wake_neighbours(world, collider, WAKE_ALL);
    GRAPH_EACH(end, &world->pair_graph, collider_at(world, collider)->body) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (pair->collider_a == collider || pair->collider_b == collider) pair_destroy(world, graph_edge(end));
    }
    collider_leave_tree(world, collider);
}

static void put_forward(World *world, uint32_t collider) {
    collider_enter_tree(world, collider);
    collider_wake_neighbours(world, collider, WAKE_ALL);
}

static void weigh_again(World *world, uint32_t body) {
    if (detail_at(world, body)->type == BODY_STATIC) return;
    mass_update(world, body);
    body_outdate_contacts(world, body);
    body_wake(world, body);
}

void body_add_collider(World *world, BodyId id, const ColliderDef *def) {
    uint32_t body = slot_of_id(id), collider = collider_create(world, body, def);
    put_forward(world, collider);
    weigh_again(world, body);
}

void body_remove_collider(World *world, BodyId id, uint32_t index) {
    uint32_t body = slot_of_id(id), collider = collider_of_rank(world, body, index);
    encounters_end(world, body, collider);
    withdraw(world, collider);
    colliders_destroy(world, body, index, 1);
    weigh_again(world, body);
}

static bool vec_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool poses_equal(Pose a, Pose b) {
    return vec_equal(a.position, b.position) && a.rotation.x == b.rotation.x && a.rotation.y == b.rotation.y &&
           a.rotation.z == b.rotation.z && a.rotation.w == b.rotation.w;
}

// Apart from `surface_velocity` and `user_id`.
static bool are_alike(const ColliderDef *a, const ColliderDef *b) {
    if (a->material_count != b->material_count) return false;
    for (uint32_t i = 0; i < a->material_count; i++)
        if (a->material_surfaces[i] != b->material_surfaces[i]) return false;
    return a->shape == b->shape && poses_equal(a->pose, b->pose) && a->surface == b->surface &&
           a->density == b->density && a->layer == b->layer && a->groups == b->groups && a->filter == b->filter &&
           a->tag == b->tag && a->channels == b->channels && a->sensor == b->sensor && a->enabled == b->enabled &&
           vec_equal(a->one_way, b->one_way);
}

static void set_surface_velocity(World *world, uint32_t index, Vec3 velocity) {
    Collider *collider = collider_at(world, index);
    if (vec_equal(collider_detail(world, collider)->surface_velocity, velocity)) return;
    collider_detail(world, collider)->surface_velocity = velocity;
    bool is_belt = !vec_is_zero(velocity);
    if (is_belt == collider->is_belt) return; // what a running belt carries is awake
    world->belts += is_belt - collider->is_belt;
    collider->is_belt = is_belt;
    pairs_review_needs(world, collider->body);
    body_wake(world, collider->body);
    collider_wake_neighbours(world, index, WAKE_ALL);
}

void body_set_collider(World *world, BodyId id, uint32_t index, const ColliderDef *def) {
    uint32_t body = slot_of_id(id), collider = collider_of_rank(world, body, index);
    ColliderDef old = collider_definition(world, collider);
    if (are_alike(&old, def)) {
        world->collider_details.items[collider].user_id = def->user_id;
        set_surface_velocity(world, collider, def->surface_velocity);
        return;
    }
    withdraw(world, collider);
    collider_redefine(world, collider, def);
    put_forward(world, collider);
    weigh_again(world, body);
}

void body_set_colliders(World *world, BodyId id, const ColliderDef *colliders, uint32_t count) {
    uint32_t body = slot_of_id(id), old_count = detail_at(world, body)->collider_count;
    body_wake_neighbours(world, body, WAKE_ALL);
    pairs_destroy_of_body(world, body);
    EACH_COLLIDER(index, world, body) collider_leave_tree(world, index);
    // The new ones may borrow from the old, which therefore go last.
    for (uint32_t i = 0; i < count; i++) collider_create(world, body, &colliders[i]);
    // One with an old one's index and user id is that one, changed.
    for (uint32_t i = 0; i < old_count; i++) {
        uint32_t old = collider_of_rank(world, body, i);
        if (i < count && colliders[i].user_id == world->collider_details.items[old].user_id) {
            encounters_hand_over(world, body, old, collider_of_rank(world, body, old_count + i));
        } else {
            encounters_end(world, body, old);
        }
    }
    colliders_destroy(world, body, 0, old_count);
    EACH_COLLIDER(index, world, body) put_forward(world, index);
    weigh_again(world, body);
}

// The life of a pair.
#include "daemon/physics/world/world.h"

// Manifolds are found near the first collider's body, so that one should be the small one.
static bool goes_first(const World *world, const Collider *a, const Collider *b) {
    if (body_is_dynamic(world, a->body) != body_is_dynamic(world, b->body)) return body_is_dynamic(world, a->body);
    const Shape *shape_a = collider_shape(world, a), *shape_b = collider_shape(world, b);
    if (shape_a->mesh || shape_b->mesh) return !shape_a->mesh;
    if (shape_a->outer_radius != shape_b->outer_radius) return shape_a->outer_radius < shape_b->outer_radius;
    return world->ordered_bodies == 0 || body_order(world, a->body) <= body_order(world, b->body);
}

static uint8_t needs_of(const World *world, const Pair *pair) {
    const Collider *a = collider_at(world, pair->collider_a), *b = collider_at(world, pair->collider_b);
    const BodyOptions *of_a = &detail_at(world, a->body)->options, *of_b = &detail_at(world, b->body)->options;
    bool moving_mesh = node_at(world, b->body)->type == BODY_KINEMATIC && collider_shape(world, b)->mesh;
    bool jointed = body_is_jointed(world, a->body) && !body_is_dynamic(world, b->body);
    return (uint8_t)((jointed ? PAIR_JOINTED : 0) | (of_a->contact_events || of_b->contact_events ? PAIR_WATCHED : 0) |
                     (a->is_belt || b->is_belt ? PAIR_BELT : 0) |
                     (of_a->ccd || of_b->ccd || moving_mesh ? PAIR_CCD : 0) |
                     (a->is_one_way || b->is_one_way ? PAIR_ONE_WAY : 0) |
                     (wheel_bearer(world, b->body) != b->body ? PAIR_WHEEL : 0));
}

Pair pair_draft(const World *world, uint64_t key) {
    uint32_t low = (uint32_t)(key >> 32), high = (uint32_t)key;
    uint32_t a = goes_first(world, collider_at(world, low), collider_at(world, high)) ? low : high;
    uint32_t b = a == low ? high : low;
    Pair pair = {.due = -1,
                 .body_a = collider_at(world, a)->body,
                 .body_b = collider_at(world, b)->body,
                 .collider_a = a,
                 .collider_b = b,
                 .first_contact = NONE,
                 .awake = NONE,
                 .relation = (uint8_t)filter_judge(world, collider_at(world, a), collider_at(world, b))};
    pair.needs = needs_of(world, &pair);
    return pair;
}

void pair_create(World *world, uint64_t key) {
    uint32_t index = slots_take(&world->pair_slots);
    table_cover(&world->pairs, index);
    Pair *pair = pair_at(world, index);
    *pair = pair_draft(world, key);
    map_set(&world->pair_indices, key, index);
    graph_connect(&world->pair_graph, index, pair->body_a, pair->body_b);
    pair_review(world, index);
}

static void list_awake(World *world, uint32_t pair, bool awake) {
    uint32_t *place = &pair_at(world, pair)->awake;
    if (awake == (*place != NONE)) return;
    IndexArray *list = pair_at(world, pair)->relation == RELATION_SOLID ? &world->awake_pairs : &world->awake_sensings;
    if (awake) {
        *place = list->count;
        array_push(list, pair);
        return;
    }
    pair_at(world, list->items[list->count - 1])->awake = *place;
    array_remove(list, *place);
    *place = NONE;
}

void pair_review(World *world, uint32_t pair) {
    const Pair *record = pair_at(world, pair);
    bool awake = body_is_awake(world, record->body_a) || body_is_awake(world, record->body_b);
    // A sensor looks once more at what has just stopped.
    if (!awake && record->relation != RELATION_SOLID) awake = pair_odometers(world, record) > record->due;
    list_awake(world, pair, awake);
}

void pair_destroy(World *world, uint32_t pair) {
    Pair *record = pair_at(world, pair);
    pair_set_met(world, record, false);
    while (record->first_contact != NONE) contact_destroy(world, pair, record->first_contact);
    list_awake(world, pair, false);
    map_remove(&world->pair_indices, pair_key(record->collider_a, record->collider_b));
    graph_disconnect(&world->pair_graph, pair);
    slots_give_back(&world->pair_slots, pair);
}

void pairs_destroy_of_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) pair_destroy(world, graph_edge(end));
}

void pairs_review_needs(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) {
        Pair *pair = pair_at(world, graph_edge(end));
        pair->needs = needs_of(world, pair);
        if (pair->relation == RELATION_SOLID && !(pair->needs & PAIR_WATCHED)) pair_set_met(world, pair, false);
        EACH_CONTACT(contact, world, pair) contact_at(world, contact)->on_belt = pair->needs & PAIR_BELT;
    }
}

static Vec3 surface_velocity(const World *world, uint32_t collider) {
    Quat rotation = body_at(world, collider_at(world, collider)->body)->attitude.rotation;
    return quat_rotate(rotation, world->collider_details.items[collider].surface_velocity);
}

Vec3 pair_belt_velocity(const World *world, const Pair *pair) {
    return vec_sub(surface_velocity(world, pair->collider_b), surface_velocity(world, pair->collider_a));
}

Vec3 pair_velocity(const World *world, const Pair *pair, Vec3 point, float ahead) {
    const Body *a = body_at(world, pair->body_a), *b = body_at(world, pair->body_b);
    Vec3 parting = vec_sub(b->velocity.linear, a->velocity.linear);
    Vec3 arm_b = vec_add(vec_add_scaled(position_sub(body_centre(a), body_centre(b)), parting, -ahead), point);
    return vec_add(parting, vec_sub(vec_cross(b->velocity.angular, arm_b), vec_cross(a->velocity.angular, point)));
}

// The life of a pair.
#include "daemon/physics/world/world.h"

// Manifolds are found near the first collider's body, so that one should be the small one.
static bool goes_first(const World *world, const Collider *a, const Collider *b) {
    if (!body_is_dynamic(world, a->body) || !body_is_dynamic(world, b->body)) return body_is_dynamic(world, a->body);
    return collider_shape(world, a)->outer_radius <= collider_shape(world, b)->outer_radius;
}

void pair_create(World *world, uint64_t key) {
    uint32_t low = (uint32_t)(key >> 32), high = (uint32_t)key;
    uint32_t a = goes_first(world, collider_at(world, low), collider_at(world, high)) ? low : high;
    uint32_t b = a == low ? high : low, index = slots_take(&world->pair_slots);
    table_cover(&world->pairs, index);
    Pair *pair = pair_at(world, index);
    *pair = (Pair){.due = -1,
                   .body_a = collider_at(world, a)->body,
                   .body_b = collider_at(world, b)->body,
                   .collider_a = a,
                   .collider_b = b,
                   .first_contact = NONE,
                   .awake = NONE};
    map_set(&world->pair_indices, key, index);
    graph_connect(&world->pair_graph, index, pair->body_a, pair->body_b);
    pair_review(world, index);
}

static void list_awake(World *world, uint32_t pair, bool awake) {
    uint32_t *place = &pair_at(world, pair)->awake;
    if (awake == (*place != NONE)) return;
    if (awake) {
        *place = world->awake_pairs.count;
        array_push(&world->awake_pairs, pair);
        return;
    }
    pair_at(world, world->awake_pairs.items[world->awake_pairs.count - 1])->awake = *place;
    array_remove(&world->awake_pairs, *place);
    *place = NONE;
}

void pair_review(World *world, uint32_t pair) {
    const Pair *record = pair_at(world, pair);
    list_awake(world, pair, body_is_awake(world, record->body_a) || body_is_awake(world, record->body_b));
}

void pair_destroy(World *world, uint32_t pair) {
    const Pair *record = pair_at(world, pair);
    while (record->first_contact != NONE) contact_destroy(world, pair, record->first_contact);
    list_awake(world, pair, false);
    map_remove(&world->pair_indices, pair_key(record->collider_a, record->collider_b));
    graph_disconnect(&world->pair_graph, pair);
    slots_give_back(&world->pair_slots, pair);
}

void pairs_destroy_of_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->pair_graph, body) pair_destroy(world, graph_edge(end));
}

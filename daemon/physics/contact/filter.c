// What may collide: the layer matrix, blocks between two bodies, and joints. Any one of them can forbid a pair.
#include "daemon/physics/world/world.h"

static uint32_t find_block(const World *world, uint32_t a, uint32_t b) {
    uint32_t end = graph_seek(&world->blocks, graph_first_of_lesser(&world->blocks, a, b), a, b);
    return end == NONE ? NONE : graph_edge(end);
}

static bool joint_forbids(const World *world, uint32_t a, uint32_t b) {
    GRAPH_EACH_BETWEEN(end, &world->joint_graph, a, b) {
        if (!joint_at(world, graph_edge(end))->collide_connected) return true;
    }
    return false;
}

bool layer_collides(const World *world, uint32_t a, uint32_t b) {
    return (world->layer_blocks[a] >> b & 1) == 0;
}

bool filter_allows(const World *world, const Collider *a, const Collider *b) {
    if (a->body == b->body || !layer_collides(world, a->layer, b->layer)) return false;
    if (world->joint_slots.live > 0 && joint_forbids(world, a->body, b->body)) return false;
    return world->block_slots.live == 0 || find_block(world, a->body, b->body) == NONE;
}

static void drop_if_forbidden(World *world, uint32_t pair) {
    const Pair *record = pair_at(world, pair);
    if (!filter_allows(world, collider_at(world, record->collider_a), collider_at(world, record->collider_b)))
        pair_destroy(world, pair);
}

void filter_review_bodies(World *world, uint32_t a, uint32_t b, WakeScope scope) {
    body_wake_in_scope(world, a, scope);
    body_wake_in_scope(world, b, scope);
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) drop_if_forbidden(world, graph_edge(end));
    colliders_mark_moved(world, body_is_dynamic(world, a) ? a : b);
}

// Every pair has a dynamic collider, so one of its two finds the other in the dynamic tree, and wakes it.
static void review_layer(World *world, uint32_t layer, uint32_t other) {
    EACH_SLOT(index, &world->collider_slots) {
        const Collider *collider = collider_at(world, index);
        if (collider->layer == layer && collider_wake_neighbours(world, index, UINT64_C(1) << other, WAKE_ALL))
            collider_mark_moved(world, index);
    }
}

void layer_set_collide(World *world, uint32_t a, uint32_t b, bool collide) {
    if (layer_collides(world, a, b) == collide) return;
    world->layer_blocks[a] ^= UINT64_C(1) << b;
    review_layer(world, a, b);
    if (a != b) {
        world->layer_blocks[b] ^= UINT64_C(1) << a;
        review_layer(world, b, a);
    }
    if (collide) return;
    EACH_SLOT(pair, &world->pair_slots) drop_if_forbidden(world, pair);
}

static void remove_block(World *world, uint32_t block) {
    graph_disconnect(&world->blocks, block);
    slots_give_back(&world->block_slots, block);
}

void pair_set_collide(World *world, BodyId a, BodyId b, bool collide) {
    uint32_t first = slot_of_id(a), second = slot_of_id(b), block = find_block(world, first, second);
    if (collide == (block == NONE)) return;
    if (collide) {
        remove_block(world, block);
    } else {
        graph_connect(&world->blocks, slots_take(&world->block_slots), first, second);
    }
    filter_review_bodies(world, first, second, WAKE_ALL);
}

void filter_forget_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->blocks, body) remove_block(world, graph_edge(end));
}

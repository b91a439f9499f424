// Islands merge at once, when a link joins them. They split later, many at a time, since finding out whether a lost
// link was the last between two pieces costs as much as looking at them all.
#include "daemon/physics/world/world.h"

uint32_t island_create(World *world) {
    uint32_t index = slots_take(&world->island_slots);
    table_cover(&world->islands, index);
    *island_at(world, index) = (Island){.first_body = NONE, .awake = NONE};
    return index;
}

static void island_destroy(World *world, uint32_t island) {
    island_list_awake(world, island, false);
    slots_give_back(&world->island_slots, island);
}

void island_list_awake(World *world, uint32_t island, bool awake) {
    uint32_t *place = &island_at(world, island)->awake;
    if (awake == (*place != NONE)) return;
    if (awake) {
        *place = world->awake_islands.count;
        array_push(&world->awake_islands, island);
        return;
    }
    island_at(world, world->awake_islands.items[world->awake_islands.count - 1])->awake = *place;
    array_remove(&world->awake_islands, *place);
    *place = NONE;
}

void island_add_body(World *world, uint32_t island, uint32_t body) {
    Island *home = island_at(world, island);
    BodyNode *node = node_at(world, body);
    node->island = island;
    node->previous = NONE;
    node->next = home->first_body;
    if (node->next != NONE) node_at(world, node->next)->previous = body;
    home->first_body = body;
    home->body_count++;
}

void island_remove_body(World *world, uint32_t body) {
    BodyNode *node = node_at(world, body);
    Island *home = island_at(world, node->island);
    if (node->next != NONE) node_at(world, node->next)->previous = node->previous;
    *(node->previous == NONE ? &home->first_body : &node_at(world, node->previous)->next) = node->next;
    if (--home->body_count == 0) island_destroy(world, node->island);
    node->island = NONE;
}

void islands_merge(World *world, uint32_t a, uint32_t b) {
    if (a == b) return;
    uint32_t larger = island_at(world, a)->body_count >= island_at(world, b)->body_count ? a : b;
    uint32_t smaller = larger == a ? b : a;
    const Island *from = island_at(world, smaller);
    for (uint32_t body = from->first_body, next = NONE; body != NONE; body = next) {
        next = node_at(world, body)->next;
        island_add_body(world, larger, body);
    }
    island_at(world, larger)->boost = boost_merge(island_at(world, larger)->boost, from->boost);
    island_at(world, larger)->link_count += from->link_count;
    island_at(world, larger)->cut |= from->cut;
    island_destroy(world, smaller);
}

static uint32_t find_root(uint32_t *roots, uint32_t index) {
    while (roots[index] != index) index = roots[index] = roots[roots[index]];
    return index;
}

static bool in_cut_island(const World *world, uint32_t body) {
    return island_at(world, node_at(world, body)->island)->cut;
}

static void unite(const World *world, uint32_t *roots, uint32_t body_a, uint32_t body_b) {
    uint32_t a = find_root(roots, node_at(world, body_a)->awake), b = find_root(roots, node_at(world, body_b)->awake);
    roots[a < b ? b : a] = a < b ? a : b;
}

// By the bodies' places in the awake list. Each piece's root is its first body there.
static void find_pieces(const World *world, IndexArray *roots) {
    array_resize(roots, world->awake_bodies.count);
    for (uint32_t i = 0; i < roots->count; i++) roots->items[i] = i;
    for (uint32_t i = 0; i < world->awake_links.count; i++) {
        const Link *link = &world->awake_links.items[i];
        if (!link->a_is_dynamic || !link->b_is_dynamic || !in_cut_island(world, link->a)) continue;
        unite(world, roots->items, link->a, link->b);
    }
    for (uint32_t i = 0; world->bonds.slots.live > 0 && i < roots->count; i++) {
        uint32_t body = world->awake_bodies.items[i];
        if (!in_cut_island(world, body)) continue;
        EACH_BOND(end, world, body) {
            uint32_t other = graph_across(&world->bonds.graph, end);
            if (body_is_dynamic(world, other)) unite(world, roots->items, body, other);
        }
    }
}

// The first piece of an island keeps it. A new one counts as cut until its links have been counted.
static uint32_t island_for_piece(World *world, uint32_t old) {
    if (island_at(world, old)->body_count == 0) return old;
    uint32_t island = island_create(world);
    island_list_awake(world, island, true);
    island_at(world, island)->cut = true;
    island_at(world, island)->boost = island_at(world, old)->boost;
    return island;
}

void islands_split(World *world, IndexArray *roots) {
    find_pieces(world, roots);
    for (uint32_t i = 0; i < world->awake_islands.count; i++) {
        Island *island = island_at(world, world->awake_islands.items[i]);
        if (!island->cut) continue;
        // Its sags were those of all its pieces.
        *island = (Island){.first_body = NONE, .boost = island->boost, .awake = i, .cut = true};
        island->boost.squared_sags = 0;
    }
    for (uint32_t i = 0; i < world->awake_bodies.count; i++) {
        uint32_t body = world->awake_bodies.items[i];
        if (!in_cut_island(world, body)) continue;
        uint32_t root = world->awake_bodies.items[find_root(roots->items, i)], island = node_at(world, root)->island;
        if (root == body) island = island_for_piece(world, island);
        island_add_body(world, island, body);
        if (body_is_restless(world, body)) island_mark_restless(island_at(world, island));
    }
    for (uint32_t i = 0; i < world->awake_links.count; i++) {
        Island *island = island_at(world, node_at(world, link_dynamic_body(&world->awake_links.items[i]))->island);
        island->link_count += island->cut;
    }
    for (uint32_t i = 0; i < world->awake_islands.count; i++)
        island_at(world, world->awake_islands.items[i])->cut = false;
}

// Solver orders. Links take their colours as they come, so ids and the order of making decide them, and through them
// the last bits of every result. Where orders are given, those decide instead.
#include "daemon/physics/world/stepper.h"

// An item is a record's index, with this added for a contact.
#define IS_CONTACT (UINT64_C(1) << 32)

void order_review(World *world, uint32_t body) {
    if (detail_at(world, body)->reordered || !body_is_dynamic(world, body)) return;
    detail_at(world, body)->reordered = true;
    array_push(&world->reordered, body);
}

// Those without an order come last, by their slots.
static uint64_t standing(uint32_t order, uint32_t slot) {
    return order != 0 ? order : (UINT64_C(1) << 32) + slot;
}

static uint64_t body_standing(const World *world, uint32_t body) {
    return standing(body_order(world, body), body);
}

Ranked order_of_pair(const World *world, uint32_t pair, uint64_t item) {
    const Pair *record = pair_at(world, pair);
    uint64_t colliders =
        (uint64_t)collider_rank(world, record->collider_a) << SLOT_BITS | collider_rank(world, record->collider_b);
    return (Ranked){{UINT64_MAX, body_standing(world, record->body_a), body_standing(world, record->body_b),
                     colliders * MESH_MANIFOLDS},
                    item};
}

static void list_links(World *world, uint32_t body, RankedArray *links) {
    GRAPH_EACH(end, &world->joint_graph, body) {
        const Joint *joint = joint_at(world, graph_edge(end));
        if (!joint->linked) continue;
        order_review(world, graph_across(&world->joint_graph, end));
        array_push(links, (Ranked){{standing(joint->solver_order, 0), body_standing(world, joint->a),
                                    body_standing(world, joint->b), joint->type},
                                   graph_edge(end)});
    }
    GRAPH_EACH(end, &world->pair_graph, body) {
        uint32_t count = 0;
        EACH_CONTACT(contact, world, pair_at(world, graph_edge(end))) {
            Ranked link = order_of_pair(world, graph_edge(end), IS_CONTACT + contact);
            link.ranks[3] += count++;
            array_push(links, link);
        }
    }
}

static LinkHome *home_of(const World *world, uint64_t item) {
    return item >= IS_CONTACT ? &contact_at(world, (uint32_t)item)->home : &joint_at(world, (uint32_t)item)->home;
}

void order_begin_tick(World *world, Stepper *stepper) {
    RankedArray *links = &stepper->ranked;
    links->count = 0;
    // The list grows as it is walked, until it holds the whole of each assembly.
    for (uint32_t i = 0; i < world->reordered.count; i++) list_links(world, world->reordered.items[i], links);
    while (world->reordered.count > 0) detail_at(world, array_pop(&world->reordered))->reordered = false;
    sort_ranked(links);
    uint32_t count = 0;
    for (uint32_t i = 0; i < links->count; i++)
        if (count == 0 || links->items[i].item != links->items[count - 1].item) links->items[count++] = links->items[i];
    for (uint32_t i = 0; i < count; i++) link_give_up_colour(world, home_of(world, links->items[i].item));
    for (uint32_t i = 0; i < count; i++) link_take_colour(world, home_of(world, links->items[i].item));
}

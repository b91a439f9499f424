#include "daemon/physics/world/world.h"

Bond *bond_find(const World *world, uint32_t a, uint32_t b, uint32_t sensor) {
    GRAPH_EACH_BETWEEN(end, &world->bonds.graph, a, b) {
        if (bond_at(world, graph_edge(end))->sensor == sensor) return bond_at(world, graph_edge(end));
    }
    return NULL;
}

Bond *bond_insert(World *world, Bond bond) {
    uint32_t index = slots_take(&world->bonds.slots);
    table_cover(&world->bonds.records, index);
    *bond_at(world, index) = bond;
    graph_connect(&world->bonds.graph, index, bond.a, bond.b);
    return bond_at(world, index);
}

void body_wake_late(World *world, uint32_t body) {
    if (!body_is_dynamic(world, body)) return;
    body_wake(world, body);
    island_mark_restless(island_at(world, node_at(world, body)->island));
}

static void join(World *world, uint32_t hub, uint32_t other) {
    if (!body_is_dynamic(world, other)) return;
    if (body_is_awake(world, hub) != body_is_awake(world, other))
        body_wake_late(world, body_is_awake(world, hub) ? other : hub);
    const Island *first = island_at(world, node_at(world, hub)->island);
    const Island *second = island_at(world, node_at(world, other)->island);
    // The rigid solve has marked them already, and a merge keeps only one's mark.
    bool restless = first->restless || second->restless;
    islands_merge(world, node_at(world, hub)->island, node_at(world, other)->island);
    if (restless) island_mark_restless(island_at(world, node_at(world, hub)->island));
}

Bond *bond_renew(World *world, uint32_t hub, uint32_t other) {
    Bond *bond = bond_find(world, hub, other, NONE);
    if (!bond) {
        join(world, hub, other);
        return bond_insert(world, (Bond){.renewed = world->tick, .a = hub, .b = other, .sensor = NONE});
    }
    if (bond->renewed != world->tick) bond->touch = (BondTouch){0};
    bond->renewed = world->tick;
    return bond;
}

void bond_renew_sensing(World *world, uint32_t hub, uint32_t sensor) {
    uint32_t other = collider_at(world, sensor)->body;
    Bond *bond = bond_find(world, hub, other, sensor);
    if (!bond) {
        bond = bond_insert(world, (Bond){.a = hub, .b = other, .sensor = sensor});
        array_push(&world->unsettled, pair_key(hub, other));
    }
    bond->renewed = world->tick;
}

void bond_drop(World *world, uint32_t index) {
    const Bond *bond = bond_at(world, index);
    if (bond->sensor == NONE && body_is_dynamic(world, bond->b))
        island_at(world, node_at(world, bond->a)->island)->cut = true;
    array_push(&world->unsettled, pair_key(bond->a, bond->b));
    graph_disconnect(&world->bonds.graph, index);
    slots_give_back(&world->bonds.slots, index);
}

void bonds_drop_stale(World *world, uint32_t hub) {
    GRAPH_EACH(end, &world->bonds.graph, hub) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (bond->renewed != world->tick && bond->sensor != BOND_HOLDS) bond_drop(world, graph_edge(end));
    }
}

void bonds_drop_of_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->bonds.graph, body) {
        if (bond_at(world, graph_edge(end))->sensor != BOND_HOLDS) bond_drop(world, graph_edge(end));
    }
}

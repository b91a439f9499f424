// Sleeping and waking. A sleeper keeps its pairs, contacts and colours, and is on none of the lists that a tick walks.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

// How often cut islands are split while none of them is about to sleep.
enum { SPLIT_PERIOD_TICKS = 8 };

static void list_body(World *world, uint32_t body, bool awake) {
    IndexArray *list = body_is_dynamic(world, body) ? &world->awake_bodies : &world->moving_kinematics;
    uint32_t *place = &node_at(world, body)->awake;
    if (awake) {
        *place = list->count;
        array_push(list, body);
        return;
    }
    node_at(world, list->items[list->count - 1])->awake = *place;
    array_remove(list, *place);
    *place = NONE;
}

void body_list_awake(World *world, uint32_t body, bool awake) {
    if (awake == body_is_awake(world, body)) return;
    list_body(world, body, awake);
    body_note_change(world, body);
    // No pair is made between two colliders that both lie still.
    if (awake) colliders_mark_moved(world, body);
    GRAPH_EACH(end, &world->pair_graph, body) pair_review(world, graph_edge(end));
    if (!body_is_dynamic(world, body)) return;
    GRAPH_EACH(end, &world->pair_graph, body) {
        EACH_CONTACT(contact, world, pair_at(world, graph_edge(end)))
            link_set_awake(world, &contact_at(world, contact)->home, awake);
    }
    GRAPH_EACH(end, &world->joint_graph, body) {
        Joint *joint = joint_at(world, graph_edge(end));
        if (joint->linked) link_set_awake(world, &joint->home, awake);
    }
    GRAPH_EACH(end, &world->wheel_graph, body) {
        Wheel *wheel = wheel_at(world, graph_edge(end));
        if (wheel->linked) link_set_awake(world, &wheel->home, awake);
    }
}

void body_wake(World *world, uint32_t body) {
    if (!body_is_dynamic(world, body)) return;
    body_at(world, body)->still_time = 0;
    if (body_is_awake(world, body)) return;
    uint32_t island = node_at(world, body)->island;
    island_list_awake(world, island, true);
    for (uint32_t next = island_at(world, island)->first_body; next != NONE; next = node_at(world, next)->next) {
        body_at(world, next)->still_time = 0;
        body_list_awake(world, next, true);
        if (node_at(world, next)->slept) event_of_body(world, EVENT_WAKE, next);
        node_at(world, next)->slept = false;
    }
}

void island_sleep(World *world, uint32_t island) {
    island_list_awake(world, island, false);
    for (uint32_t body = island_at(world, island)->first_body; body != NONE; body = node_at(world, body)->next) {
        body_at(world, body)->velocity.linear = body_at(world, body)->velocity.angular = (Vec3){0, 0, 0};
        GRAPH_EACH(end, &world->wheel_graph, body) wheel_at(world, graph_edge(end))->state.spin = 0;
        if (body_is_hub(world, body)) hub_stop(world, body);
        body_list_awake(world, body, false);
        node_at(world, body)->slept = true;
        event_of_body(world, EVENT_SLEEP, body);
    }
}

static bool may_sleep(const World *world, const Island *island) {
    return world->settings.sleep && !atomic_load_explicit(&island->restless, memory_order_relaxed);
}

void islands_settle(World *world, IndexArray *scratch) {
    bool period_is_up = world->tick % SPLIT_PERIOD_TICKS == 0, split = false;
    for (uint32_t i = 0; i < world->awake_islands.count && !split; i++) {
        const Island *island = island_at(world, world->awake_islands.items[i]);
        split = island->cut && (period_is_up || may_sleep(world, island));
    }
    if (split) islands_split(world, scratch);
    // Backwards, since an island that sleeps leaves the list.
    for (uint32_t i = world->awake_islands.count; i-- > 0;) {
        Island *island = island_at(world, world->awake_islands.items[i]);
        if (may_sleep(world, island)) island_sleep(world, world->awake_islands.items[i]);
        atomic_store_explicit(&island->restless, false, memory_order_relaxed);
    }
}

void body_wake_in_scope(World *world, uint32_t body, WakeScope scope) {
    if (scope == WAKE_ALL || detail_at(world, body)->born != world->tick) body_wake(world, body);
}

// Returns whether there were any, asleep or not.
static bool wake_near(World *world, uint32_t index, uint64_t layers, uint32_t tag, WakeScope scope) {
    const Collider *collider = collider_at(world, index);
    world->keys.count = 0;
    if (world->wheel_slots.live > 0) wheels_list_near(world, collider, &world->keys);
    if (world->softs && (tag == NONE || tag == 0)) softs_list_near(world, collider, layers, &world->keys);
    world->found.count = 0;
    if (filter_may_be_solid(world, collider)) tree_search(world->trees[BODY_DYNAMIC], collider->bounds, &world->found);
    for (uint32_t i = 0; i < world->found.count; i++) {
        const Collider *other = collider_at(world, world->found.items[i]);
        if (other->body != collider->body && (layers >> other->layer & 1) && (tag == NONE || other->tag == tag) &&
            filter_may_be_solid(world, other))
            array_push(&world->keys, other->body);
    }
    // The order of waking decides the order of the awake lists, which the tree's shape must not.
    if (world->keys.count > 1) sort_keys(&world->keys, &world->key_scratch);
    for (uint32_t i = 0; i < world->keys.count; i++) body_wake_in_scope(world, (uint32_t)world->keys.items[i], scope);
    return world->keys.count > 0;
}

void collider_wake_neighbours(World *world, uint32_t collider, WakeScope scope) {
    wake_near(world, collider, ~world->layer_blocks[collider_at(world, collider)->layer], NONE, scope);
}

void collider_wake_with(World *world, uint32_t collider, uint64_t layers, uint32_t tag) {
    if (wake_near(world, collider, layers, tag, WAKE_ALL)) body_wake(world, collider_at(world, collider)->body);
}

void body_wake_neighbours(World *world, uint32_t body, WakeScope scope) {
    EACH_COLLIDER(index, world, body) collider_wake_neighbours(world, index, scope);
    GRAPH_EACH(end, &world->joint_graph, body) body_wake_in_scope(world, graph_across(&world->joint_graph, end), scope);
    EACH_BOND(end, world, body) body_wake_in_scope(world, graph_across(&world->bonds.graph, end), scope);
    EACH_HOLD(end, world, body) body_wake_in_scope(world, graph_across(&world->bonds.graph, end), scope);
}

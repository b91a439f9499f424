// The broad phase. Only a collider with new bounds, or a new reason to collide, searches the trees.
#include "daemon/physics/world/stepper.h"

enum { SEARCHES_IN_A_PIECE = 32 };

void broad_phase_update(World *world, Stepper *stepper) {
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        for (uint32_t i = 0; i < worker->escaped.count; i++) {
            uint32_t index = worker->escaped.items[i];
            const Collider *collider = collider_at(world, index);
            tree_move(world->trees[node_at(world, collider->body)->type], index, collider->bounds);
            collider_mark_moved(world, index);
        }
        worker->escaped.count = 0;
    }
    for (int type = 0; type < BODY_TYPES; type++) {
        tree_refit(world->trees[type]);
        tree_tidy(world->trees[type]);
    }
}

static void drop_destroyed(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->moved_colliders.count; i++) {
        uint32_t index = world->moved_colliders.items[i];
        Collider *collider = collider_at(world, index);
        collider->moved = slots_in_use(&world->collider_slots, index);
        if (collider->moved) world->moved_colliders.items[kept++] = index;
    }
    world->moved_colliders.count = kept;
}

static void search(const World *world, uint32_t index, Worker *worker) {
    const Collider *collider = collider_at(world, index);
    worker->found.count = 0;
    for (int type = body_is_dynamic(world, collider->body) ? 0 : BODY_DYNAMIC; type < BODY_TYPES; type++)
        tree_search(world->trees[type], collider->bounds, &worker->found);

    bool awake = body_is_awake(world, collider->body);
    for (uint32_t i = 0; i < worker->found.count; i++) {
        uint32_t other_index = worker->found.items[i];
        const Collider *other = collider_at(world, other_index);
        // Of two that both search, the lower reports.
        if (other->moved && other_index <= index) continue;
        // Two that both lie still are paired when one of them wakes.
        if (!awake && !body_is_awake(world, other->body)) continue;
        uint64_t key = pair_key(index, other_index);
        if (map_get(&world->pair_indices, key) == NONE && filter_allows(world, collider, other))
            array_push(&worker->new_pairs, key);
    }
}

static void search_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    for (uint32_t i = begin; i < end; i++)
        search(step->world, step->world->moved_colliders.items[i], &step->stepper->workers[worker]);
}

void broad_phase_find_pairs(World *world, Stepper *stepper) {
    drop_destroyed(world);
    pool_for(stepper->pool, world->moved_colliders.count, SEARCHES_IN_A_PIECE, search_task, &(Step){world, stepper});
    while (world->moved_colliders.count > 0) collider_at(world, array_pop(&world->moved_colliders))->moved = false;

    stepper->keys.count = 0;
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        for (uint32_t i = 0; i < worker->new_pairs.count; i++) array_push(&stepper->keys, worker->new_pairs.items[i]);
        worker->new_pairs.count = 0;
    }
    sort_keys(&stepper->keys, &stepper->key_scratch);
    for (uint32_t i = 0; i < stepper->keys.count; i++) pair_create(world, stepper->keys.items[i]);
}

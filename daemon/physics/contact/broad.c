// The broad phase. Only a collider with new bounds, or a new reason to collide, searches the trees.
#include "daemon/physics/world/stepper.h"

enum { SEARCHES_IN_A_PIECE = 32, BODIES_IN_A_PIECE = 256 };

// What a pair with a mesh counts for under a stepper's limit, beyond the one that any pair does.
enum { MESH_SURCHARGE = MESH_MANIFOLDS / 4 };

// How far ahead in a list records are fetched.
enum { AHEAD = 8 };

static void prefetch_moves(const World *world, const IndexArray *escaped, uint32_t now) {
    if (now + 2 * AHEAD < escaped->count)
        prefetch_to_write(collider_at(world, escaped->items[now + 2 * AHEAD]), sizeof(Collider));
    if (now + AHEAD >= escaped->count) return;
    uint32_t index = escaped->items[now + AHEAD];
    tree_prefetch(world->trees[node_at(world, collider_at(world, index)->body)->type], index);
}

void broad_phase_update(World *world, Stepper *stepper) {
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        for (uint32_t i = 0; i < worker->escaped.count; i++) {
            prefetch_moves(world, &worker->escaped, i);
            uint32_t index = worker->escaped.items[i];
            const Collider *collider = collider_at(world, index);
            tree_move(world->trees[node_at(world, collider->body)->type], index, collider->bounds);
            collider_mark_moved(world, index);
        }
        worker->escaped.count = 0;
    }
    for (int type = 0; type < BODY_TYPES; type++) tree_tidy(world->trees[type]);
}

static bool is_fast_and_jointed(const World *world, uint32_t index) {
    if (!body_is_jointed(world, index)) return false;
    const Body *body = body_at(world, index);
    float speed = vec_length(body->velocity.linear) + vec_length(body->velocity.angular) * body->turn_reach;
    return speed > body->thickness * world->settings.tick_rate;
}

static void reach_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    const IndexArray *dynamic = &step->world->awake_bodies, *kinematic = &step->world->moving_kinematics;
    for (uint32_t i = begin; i < end; i++) {
        if (i + AHEAD < dynamic->count) prefetch_to_read(body_at(step->world, dynamic->items[i + AHEAD]), sizeof(Body));
        uint32_t body = i < dynamic->count ? dynamic->items[i] : kinematic->items[i - dynamic->count];
        if (step->world->ccd_users > 0 || is_fast_and_jointed(step->world, body))
            colliders_reach_ahead(step->world, body, &step->stepper->workers[worker].escaped);
    }
}

// A body with `ccd` must be found by any other that is coming its way, so all of them reach.
void broad_phase_reach_ahead(World *world, Stepper *stepper) {
    if (world->ccd_users == 0 && world->joint_slots.live == 0) return;
    uint32_t count = world->awake_bodies.count + world->moving_kinematics.count;
    pool_for(stepper->pool, count, BODIES_IN_A_PIECE, reach_task, &(Step){world, stepper});
    broad_phase_update(world, stepper);
}

// Only the lowest keys of all get pairs, so a worker with too many can drop its highest.
static void trim_new_pairs(Worker *worker, uint32_t room) {
    if (worker->new_pairs.count / 2 <= room) return;
    KeyArray scratch = {0};
    sort_keys(&worker->new_pairs, &scratch);
    array_free(&scratch);
    worker->new_pairs.count = room;
}

static void drop_absent(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->moved_colliders.count; i++) {
        uint32_t index = world->moved_colliders.items[i];
        Collider *collider = collider_at(world, index);
        collider->moved = slots_in_use(&world->collider_slots, index) && collider_in_tree(world, collider);
        if (collider->moved) world->moved_colliders.items[kept++] = index;
    }
    world->moved_colliders.count = kept;
}

static void search(const World *world, uint32_t index, Worker *worker) {
    const Collider *collider = collider_at(world, index);
    worker->found.count = 0;
    // What is solid needs one dynamic body, and a sensor one that is not static.
    int own = node_at(world, collider->body)->type, least = own == BODY_DYNAMIC ? BODY_STATIC : BODY_DYNAMIC;
    if (world->sensings > 0) least = own == BODY_STATIC ? BODY_KINEMATIC : BODY_STATIC;
    for (int type = least; type < BODY_TYPES; type++) tree_search(world->trees[type], collider->bounds, &worker->found);

    bool awake = body_is_awake(world, collider->body);
    for (uint32_t i = 0; i < worker->found.count; i++) {
        uint32_t other_index = worker->found.items[i];
        const Collider *other = collider_at(world, other_index);
        // Of two that both search, the lower reports.
        if (other->moved && other_index <= index) continue;
        // Two solid ones that both lie still are paired when one of them wakes.
        bool still = !awake && !body_is_awake(world, other->body);
        uint64_t key = pair_key(index, other_index);
        if ((still && world->sensings == 0) || map_get(&world->pair_indices, key) != NONE) continue;
        Relation relation = filter_judge(world, collider, other);
        if (relation == RELATION_NONE || (still && relation == RELATION_SOLID)) continue;
        array_push(&worker->new_pairs, key);
        worker->pairs_found++;
    }
}

static void search_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    Worker *own = &step->stepper->workers[worker];
    uint32_t room = room_for_pairs(step->world, step->stepper);
    for (uint32_t i = begin; i < end; i++) {
        search(step->world, step->world->moved_colliders.items[i], own);
        trim_new_pairs(own, room);
    }
}

static void prefetch_pair(const World *world, uint64_t key) {
    prefetch_to_read(collider_at(world, (uint32_t)(key >> 32)), sizeof(Collider));
    prefetch_to_read(collider_at(world, (uint32_t)key), sizeof(Collider));
    prefetch_to_write(map_home(&world->pair_indices, key), 1);
    uint32_t slot = slots_coming(&world->pair_slots, AHEAD);
    if (slot != 0) prefetch_to_write(pair_at(world, slot), TWO_LINES);
}

// The limit never falls below what the step has had already, so the same would have come of having it from the start.
static void charge_for_pair(const World *world, Stepper *stepper, uint64_t key) {
    if (world->pair_slots.live > stepper->peak_pairs) stepper->peak_pairs = world->pair_slots.live;
    if (!collider_shape(world, collider_at(world, (uint32_t)(key >> 32)))->mesh &&
        !collider_shape(world, collider_at(world, (uint32_t)key))->mesh)
        return;
    uint64_t slack = stepper->pair_limit - stepper->peak_pairs;
    stepper->pair_limit -= slack < MESH_SURCHARGE ? slack : MESH_SURCHARGE;
}

void broad_phase_find_pairs(World *world, Stepper *stepper) {
    drop_absent(world);
    pool_for(stepper->pool, world->moved_colliders.count, SEARCHES_IN_A_PIECE, search_task, &(Step){world, stepper});
    while (world->moved_colliders.count > 0) collider_at(world, array_pop(&world->moved_colliders))->moved = false;

    stepper_collect(stepper, offsetof(Worker, new_pairs), &stepper->keys);
    const KeyArray *keys = &stepper->keys;
    uint32_t count = 0;
    for (; count < keys->count && room_for_pairs(world, stepper) > 0; count++) {
        if (count + AHEAD < keys->count) prefetch_pair(world, keys->items[count + AHEAD]);
        pair_create(world, keys->items[count]);
        charge_for_pair(world, stepper, keys->items[count]);
    }
    for (Worker *worker = stepper->workers; worker < stepper->workers + stepper->worker_count; worker++) {
        world->pairs_refused += worker->pairs_found;
        worker->pairs_found = 0;
    }
    world->pairs_refused -= count;
}

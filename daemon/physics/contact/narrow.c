// The narrow phase. A pair is left alone until its bodies' odometers say that it could have changed. The workers
// collide those that are due, and one thread then begins and ends contacts, in an order that the world decides.
#include "daemon/physics/excerpt/chassis.h"
#include "daemon/physics/world/stepper.h"

enum { PAIRS_IN_A_PIECE = 256 };

// How many pairs ahead their records are fetched in a scan, and what they refer to in longer work.
enum { SCAN_AHEAD = 16, AHEAD = 4 };

typedef struct {
    Step step;
    const uint32_t *pairs;
    uint32_t count;
} Collision;

// A sweep stops one body, and would tear it from those that it is joined to. So a jointed body's impacts are foreseen,
// and the solver stops them all together.
static float reach_to_foresee(const World *world, const Pair *pair) {
    if (pair->needs & PAIR_CCD) return pair_tick_reach(world, pair);
    if (!(pair->needs & PAIR_JOINTED)) return 0;
    float reach = pair_tick_reach(world, pair);
    return reach > body_at(world, pair->body_a)->thickness ? reach : 0;
}

static void note_watched(const World *world, uint32_t pair, Worker *worker) {
    if (pair_at(world, pair)->needs & (PAIR_WATCHED | PAIR_BELT)) array_push(&worker->watched, pair);
}

// Returns how many there are. Whether one is due cannot be foretold, so that takes no branch.
static uint32_t find_due(const Collision *collision, uint32_t begin, uint32_t end, uint32_t *due, Worker *worker) {
    const World *world = collision->step.world;
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i + SCAN_AHEAD < collision->count) {
            const Pair *coming = pair_at(world, collision->pairs[i + SCAN_AHEAD]);
            prefetch_to_read(&coming->due, 1);
            prefetch_to_read(&coming->needs, 1);
        }
        uint32_t index = collision->pairs[i];
        const Pair *pair = pair_at(world, index);
        double reading = pair_odometers(world, pair);
        if (pair->needs != 0) {
            reading += reach_to_foresee(world, pair);
            if (!(reading > pair->due)) note_watched(world, index, worker);
        }
        due[count] = index;
        count += reading > pair->due ? 1 : 0;
    }
    return count;
}

static void prefetch_parts(const World *world, const Pair *pair) {
    prefetch_to_read(collider_at(world, pair->collider_a), sizeof(Collider));
    prefetch_to_read(collider_at(world, pair->collider_b), sizeof(Collider));
    prefetch_to_read(body_at(world, pair->body_a), sizeof(Body));
    prefetch_to_read(body_at(world, pair->body_b), sizeof(Body));
    if (pair->first_contact != NONE) prefetch_to_write(contact_at(world, pair->first_contact), sizeof(Contact));
}

static void collide_list(World *world, const uint32_t *due, uint32_t count, Worker *worker) {
    for (uint32_t i = 0; i < AHEAD && i < count; i++) prefetch_parts(world, pair_at(world, due[i]));
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) prefetch_parts(world, pair_at(world, due[i + AHEAD]));
        float reach = reach_to_foresee(world, pair_at(world, due[i]));
        if (pair_collide(world, due[i], reach, worker)) note_watched(world, due[i], worker);
    }
}

static void collide_task(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Collision *collision = context;
    Worker *own = &collision->step.stepper->workers[worker];
    uint32_t due[PAIRS_IN_A_PIECE];
    collide_list(collision->step.world, due, find_due(collision, begin, end, due, own), own);
}

// Gathers all the changes into worker 0's list, and sorts keys to them: endings first, then by pair. One worker made
// all of a pair's changes, so their order among themselves is the same however the work was shared.
static const PairChange *order_changes(Stepper *stepper) {
    Worker *first = stepper->workers;
    for (Worker *worker = first + 1; worker < first + stepper->worker_count; worker++) {
        for (uint32_t i = 0; i < worker->pair_changes.count; i++)
            array_push(&first->pair_changes, worker->pair_changes.items[i]);
        worker->pair_changes.count = 0;
    }
    array_resize(&stepper->keys, first->pair_changes.count);
    for (uint32_t i = 0; i < first->pair_changes.count; i++) {
        const PairChange *change = &first->pair_changes.items[i];
        stepper->keys.items[i] = (uint64_t)(change->kind == CONTACT_BEGAN) << 63 | (uint64_t)change->pair << 32 | i;
    }
    sort_keys(&stepper->keys, &stepper->key_scratch);
    first->pair_changes.count = 0;
    return first->pair_changes.items;
}

// The contacts that begin take their colours in the order of their keys.
static void follow_solver_orders(const World *world, Stepper *stepper, const PairChange *changes) {
    RankedArray *began = &stepper->ranked;
    began->count = 0;
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        const PairChange *change = &changes[(uint32_t)stepper->keys.items[i]];
        if (change->kind == CONTACT_BEGAN)
            array_push(began, order_of_pair(world, change->pair, stepper->keys.items[i]));
    }
    sort_ranked(began);
    for (uint32_t i = 0; i < began->count; i++)
        stepper->keys.items[stepper->keys.count - began->count + i] = began->items[i].item;
}

static bool begins_on_chassis(const World *world, const PairChange *change) {
    return change->kind == CONTACT_BEGAN && pair_is_of_chassis(world, pair_at(world, change->pair));
}

// A chassis's memory cannot hold the slots of its pairs, so its new contacts trade turns by what they are.
static void order_chassis_contacts(const World *world, Stepper *stepper, const PairChange *changes) {
    uint64_t *keys = stepper->keys.items;
    RankedArray *began = &stepper->ranked;
    began->count = 0;
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        const PairChange *change = &changes[(uint32_t)keys[i]];
        if (!begins_on_chassis(world, change)) continue;
        const Manifold *manifold = &change->manifold;
        uint64_t place = hash_bytes(0, &manifold->points[0].position, sizeof(Vec3));
        uint32_t rank = collider_rank(world, pair_at(world, change->pair)->collider_a);
        array_push(began, (Ranked){{rank, hash_bytes(place, &manifold->normal, sizeof(Vec3)), i}, keys[i]});
    }
    sort_ranked(began);
    for (uint32_t i = 0, taken = 0; taken < began->count; i++)
        if (begins_on_chassis(world, &changes[(uint32_t)keys[i]])) keys[i] = began->items[taken++].item;
}

// Each record is found from one that was fetched earlier.
static void prefetch_changes(const World *world, const KeyArray *keys, const PairChange *changes, uint32_t now) {
    if (now + 2 * AHEAD < keys->count) {
        const PairChange *change = &changes[(uint32_t)keys->items[now + 2 * AHEAD]];
        prefetch_to_write(pair_at(world, change->pair), TWO_LINES);
        if (change->kind == CONTACT_ENDED) prefetch_to_write(&contact_at(world, change->contact)->home, 1);
    }
    if (now + AHEAD >= keys->count) return;
    const PairChange *change = &changes[(uint32_t)keys->items[now + AHEAD]];
    const Pair *pair = pair_at(world, change->pair);
    if (change->kind == PAIR_PARTED) {
        prefetch_to_write(map_home(&world->pair_indices, pair_key(pair->collider_a, pair->collider_b)), 1);
        return;
    }
    prefetch_to_write(node_at(world, pair->body_a), 1);
    prefetch_to_write(node_at(world, pair->body_b), 1);
    if (change->kind == CONTACT_ENDED) return;
    prefetch_parts(world, pair);
    uint32_t slot = slots_coming(&world->contact_slots, AHEAD);
    if (slot != 0) prefetch_to_write(contact_at(world, slot), sizeof(Contact));
}

uint32_t narrow_phase_collide(World *world, Stepper *stepper, uint32_t first) {
    if (first == world->awake_pairs.count) return first;
    Collision collision = {{world, stepper}, world->awake_pairs.items + first, world->awake_pairs.count - first};
    pool_for(stepper->pool, collision.count, PAIRS_IN_A_PIECE, collide_task, &collision);

    const PairChange *changes = order_changes(stepper);
    if (world->ordered_bodies > 0) follow_solver_orders(world, stepper, changes);
    if (world->wheel_slots.live > 0) order_chassis_contacts(world, stepper, changes);
    uint32_t done = world->awake_pairs.count;
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        prefetch_changes(world, &stepper->keys, changes, i);
        const PairChange *change = &changes[(uint32_t)stepper->keys.items[i]];
        switch (change->kind) {
        case PAIR_PARTED:
            pair_destroy(world, change->pair);
            done--;
            break;
        case CONTACT_ENDED: contact_destroy(world, change->pair, change->contact); break;
        case CONTACT_BEGAN: contact_create(world, change->pair, &change->manifold, change->ahead); break;
        }
    }
    return done;
}

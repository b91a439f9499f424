// The state hash. It leaves out user ids, and all that only reflects how the work was shared.
#include "daemon/physics/world/world.h"

// For a value without padding.
#define FOLD(hash, ...) ((hash) = hash_bytes(hash, &(__VA_ARGS__), sizeof(__VA_ARGS__)))

// For the members of a struct from `first` to `last`, with no padding between them.
#define FOLD_SPAN(hash, record, first, last)                                                                           \
    ((hash) = hash_bytes(hash, &(record)->first,                                                                       \
                         (size_t)((const char *)&(record)->last - (const char *)&(record)->first) +                    \
                             sizeof((record)->last)))

static uint64_t hash_rules(uint64_t hash, const World *world) {
    FOLD_SPAN(hash, &world->settings, gravity, sleep);
    FOLD_SPAN(hash, &world->settings, sleep_speed, recycle_distance);
    FOLD(hash, world->layer_blocks);
    EACH_SLOT(block, &world->block_slots) {
        FOLD(hash, world->blocks.ends.items[(size_t)2 * block].node);
        FOLD(hash, world->blocks.ends.items[(size_t)2 * block + 1].node);
    }
    return hash_bytes(hash, world->surfaces.items, world->surfaces.count * sizeof(Surface));
}

static uint64_t hash_bodies(uint64_t hash, const World *world) {
    EACH_SLOT(index, &world->body_slots) {
        FOLD(hash, *body_at(world, index));
        FOLD_SPAN(hash, node_at(world, index), colours, island);
        FOLD_SPAN(hash, node_at(world, index), awake, type);
        FOLD(hash, world->odometers.items[index]);
        EACH_COLLIDER(part, world, index) {
            const Collider *collider = collider_at(world, part);
            FOLD(hash, collider_shape(world, collider)->digest);
            FOLD_SPAN(hash, collider, bounds, pose);
            FOLD_SPAN(hash, collider, surface, layer);
        }
    }
    for (uint32_t i = 0; i < world->targets.count; i++) FOLD_SPAN(hash, &world->targets.items[i], position, body);
    for (uint32_t i = 0; i < world->held_forces.count; i++)
        FOLD_SPAN(hash, &world->held_forces.items[i], seconds, at_point);
    return hash_bytes(hash, world->body_slots.ages.items, world->body_slots.ages.count * sizeof(uint32_t));
}

static uint64_t hash_links(uint64_t hash, const World *world) {
    EACH_SLOT(index, &world->pair_slots) FOLD_SPAN(hash, pair_at(world, index), due, cache);
    EACH_SLOT(index, &world->contact_slots) FOLD(hash, *contact_at(world, index));
    EACH_SLOT(index, &world->joint_slots) FOLD_SPAN(hash, joint_at(world, index), sides, collide_connected);
    return hash;
}

uint64_t world_hash(const World *world) {
    return hash_links(hash_bodies(hash_rules(hash_mix(world->tick), world), world), world);
}

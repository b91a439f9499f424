// The state hash. It leaves out user ids, and all that only reflects how the work was shared.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/fold.h"
#include "daemon/physics/world/world.h"

static uint64_t hash_rules(uint64_t hash, const World *world) {
    FOLD_SPAN(hash, &world->settings, gravity, sleep);
    FOLD_SPAN(hash, &world->settings, sleep_speed, max_pairs);
    FOLD(hash, world->tag_digest);
    FOLD(hash, world->layer_blocks);
    EACH_SLOT(block, &world->block_slots) {
        FOLD(hash, world->blocks.ends.items[(size_t)2 * block].node);
        FOLD(hash, world->blocks.ends.items[(size_t)2 * block + 1].node);
    }
    for (uint32_t i = 0; i < world->surfaces.count; i++) FOLD_SPAN(hash, &world->surfaces.items[i], friction, liquid);
    return hash;
}

static uint64_t hash_collider(uint64_t hash, const World *world, const Collider *collider) {
    FOLD(hash, collider_shape(world, collider)->digest);
    FOLD_SPAN(hash, collider, bounds, pose);
    FOLD_SPAN(hash, collider, groups, channels);
    FOLD(hash, (uint8_t){(uint8_t)(collider->enabled | collider->sensor << 1)});
    FOLD_SPAN(hash, collider_detail(world, collider), density, one_way);
    if (collider->has_palette) FOLD(hash, collider_palette(world, collider)->surfaces);
    return hash;
}

static uint64_t hash_bodies(uint64_t hash, const World *world) {
    EACH_SLOT(index, &world->body_slots) {
        FOLD(hash, *body_at(world, index));
        FOLD_SPAN(hash, node_at(world, index), colours, island);
        FOLD_SPAN(hash, node_at(world, index), awake, type);
        FOLD(hash, world->odometers.items[index]);
        FOLD(hash, node_at(world, index)->disabled);
        FOLD_SPAN(hash, &detail_at(world, index)->options, gravity_scale, ghost);
        FOLD(hash, detail_at(world, index)->options.solver_order);
        if (detail_at(world, index)->options.steered) hash = hash_mix(hash);
        EACH_COLLIDER(part, world, index) hash = hash_collider(hash, world, collider_at(world, part));
    }
    hash = hash_bytes(hash, world->lifetimes.items, world->lifetimes.count * sizeof(Lifetime));
    for (uint32_t i = 0; i < world->targets.count; i++) FOLD_SPAN(hash, &world->targets.items[i], position, body);
    EACH_SLOT(index, &world->follows.slots) FOLD_SPAN(hash, &world->follows.records.items[index], wake_due, def.looks);
    for (uint32_t i = 0; i < world->held_forces.count; i++)
        FOLD_SPAN(hash, &world->held_forces.items[i], seconds, at_point);
    return hash_bytes(hash, world->body_slots.ages.items, world->body_slots.ages.count * sizeof(uint32_t));
}

static uint64_t hash_links(uint64_t hash, const World *world) {
    EACH_SLOT(index, &world->pair_slots) FOLD_SPAN(hash, pair_at(world, index), due, passage);
    EACH_SLOT(index, &world->contact_slots) FOLD(hash, *contact_at(world, index));
    EACH_SLOT(index, &world->joint_slots) {
        FOLD_SPAN(hash, joint_at(world, index), sides, collide_connected);
        if (joint_at(world, index)->a == 0) FOLD(hash, world->joint_origins.items[index]);
    }
    EACH_SLOT(index, &world->joint_axes_slots) FOLD(hash, world->joint_axes.items[index]);
    EACH_SLOT(index, &world->wheel_slots) {
        FOLD_SPAN(hash, wheel_at(world, index), footing, def.tyre);
        FOLD_SPAN(hash, wheel_at(world, index), home, linked);
    }
    EACH_SLOT(index, &world->bonds.slots) FOLD_SPAN(hash, bond_at(world, index), renewed, b);
    EACH_SLOT(index, &world->island_slots) FOLD_SPAN(hash, &island_at(world, index)->boost, squared_sags, easy);
    for (uint32_t i = 0; i < world->unreviewed.count; i++) FOLD(hash, world->unreviewed.items[i]);
    return hash;
}

uint64_t world_hash(const World *world) {
    uint64_t hash = hash_links(hash_bodies(hash_rules(hash_mix(world->tick), world), world), world);
    return world->softs ? softs_hash(hash, world) : hash;
}

// Takes the cost of a large load off the tick that follows it.
#include "daemon/physics/world/world.h"

// A pass over all colliders is worth it while one in this many is waiting to search.
enum { LEAST_WAITING_SHARE = 16 };

// Two colliders are paired only if one of them is such, so it can search for both.
static bool starts_pairs(const World *world, const Collider *collider) {
    if (body_is_awake(world, collider->body)) return true;
    return world->sensings > 0 && (collider->tag != 0 || !filter_may_be_solid(world, collider));
}

static void spare_still_colliders(World *world) {
    if (world->moved_colliders.count < world->collider_slots.live / LEAST_WAITING_SHARE) return;
    if (tag_rule(world, 0, 0) == TAG_SENSOR) return;
    while (world->moved_colliders.count > 0) collider_at(world, array_pop(&world->moved_colliders))->moved = false;
    array_free(&world->moved_colliders);
    EACH_SLOT(index, &world->collider_slots) {
        if (starts_pairs(world, collider_at(world, index))) collider_mark_moved(world, index);
    }
}

void world_prepare(World *world) {
    for (int type = 0; type < BODY_TYPES; type++) {
        tree_tidy(world->trees[type]);
        tree_trim(world->trees[type]);
    }
    spare_still_colliders(world);
}

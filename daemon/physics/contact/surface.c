#include "daemon/physics/world/world.h"

static void review_users(World *world, uint32_t surface) {
    EACH_SLOT(index, &world->collider_slots) {
        const Collider *collider = collider_at(world, index);
        if (collider->surface != surface) continue;
        body_outdate_contacts(world, collider->body);
        body_wake(world, collider->body);
        collider_wake_neighbours(world, index, ~world->layer_blocks[collider->layer], WAKE_ALL);
    }
}

void surface_set(World *world, uint32_t index, Surface surface) {
    bool is_new = index == world->surfaces.count;
    table_cover(&world->surfaces, index);
    Surface old = world->surfaces.items[index];
    world->surfaces.items[index] = surface;
    world->lively_surfaces += (surface.restitution > 0) - (old.restitution > 0);
    if (!is_new && (old.friction != surface.friction || old.restitution != surface.restitution))
        review_users(world, index);
}

Surface surface_get(const World *world, uint32_t index) {
    return world->surfaces.items[index];
}

// The world's table of surfaces.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

static bool uses(const World *world, const Collider *collider, uint32_t surface) {
    const Palette *palette = collider_palette(world, collider);
    for (uint32_t i = 0; palette && i < palette->count; i++)
        if (palette->surfaces[i] == surface) return true;
    return collider->surface == surface;
}

static void wake_around(World *world, uint32_t collider) {
    body_wake(world, collider_at(world, collider)->body);
    collider_wake_neighbours(world, collider, WAKE_ALL);
}

// Call it once the collider's surfaces have changed.
static void review_user(World *world, uint32_t index, bool liquids_changed) {
    const Collider *collider = collider_at(world, index);
    if (collider->has_palette) palette_review(world, collider_palette(world, collider));
    body_outdate_contacts(world, collider->body);
    wake_around(world, index);
    if (!liquids_changed) return;
    // The gaps that its pairs trust were found without its liquid triangles.
    pairs_destroy_of_body(world, collider->body);
    colliders_mark_moved(world, collider->body);
}

static bool surfaces_equal(Surface a, Surface b) {
    return a.friction == b.friction && a.restitution == b.restitution && a.static_friction == b.static_friction &&
           a.rolling_resistance == b.rolling_resistance && a.spinning_resistance == b.spinning_resistance &&
           a.liquid == b.liquid;
}

void surface_set(World *world, uint32_t index, Surface surface) {
    bool is_new = index == world->surfaces.count;
    table_cover(&world->surfaces, index);
    Surface old = world->surfaces.items[index];
    if (surfaces_equal(old, surface)) return;
    // What has turned liquid has no neighbours to wake.
    if (!is_new && surface.liquid && !old.liquid) {
        EACH_SLOT(user, &world->collider_slots) {
            if (uses(world, collider_at(world, user), index)) wake_around(world, user);
        }
    }
    world->surfaces.items[index] = surface;
    world->lively_surfaces += (surface.restitution > 0) - (old.restitution > 0);
    world->sensings += surface.liquid - old.liquid;
    if (is_new) return;
    if (world->softs) softs_replace_surface(world, index, index);
    EACH_SLOT(user, &world->collider_slots) {
        if (uses(world, collider_at(world, user), index)) review_user(world, user, surface.liquid != old.liquid);
    }
}

Surface surface_get(const World *world, uint32_t index) {
    return world->surfaces.items[index];
}

uint32_t surface_users(const World *world, uint32_t index) {
    uint32_t count = 0;
    EACH_SLOT(user, &world->collider_slots) count += uses(world, collider_at(world, user), index);
    return world->softs ? count + softs_with_surface(world, index) : count;
}

void surface_replace(World *world, uint32_t index, uint32_t other) {
    if (world->softs) softs_replace_surface(world, index, other);
    bool liquids_change = surface_get(world, index).liquid != surface_get(world, other).liquid;
    EACH_SLOT(user, &world->collider_slots) {
        Collider *collider = collider_at(world, user);
        if (!uses(world, collider, index)) continue;
        wake_around(world, user);
        if (collider->surface == index) collider->surface = (uint16_t)other;
        Palette *palette = collider_palette(world, collider);
        for (uint32_t i = 0; palette && i < MATERIALS; i++)
            if (palette->surfaces[i] == index) palette->surfaces[i] = other;
        review_user(world, user, liquids_change);
    }
}

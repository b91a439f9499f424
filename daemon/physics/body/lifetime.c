// Bodies that end after a time. The list is looked at only in a tick in which one of them may.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

void lifetime_drop(World *world, uint32_t body) {
    uint32_t index = detail_at(world, body)->lifetime;
    if (index == NONE) return;
    detail_at(world, world->lifetimes.items[world->lifetimes.count - 1].body)->lifetime = index;
    detail_at(world, body)->lifetime = NONE;
    array_remove(&world->lifetimes, index);
}

void body_set_lifetime(World *world, BodyId id, double seconds, Expiry expiry) {
    uint32_t body = slot_of_id(id);
    lifetime_drop(world, body);
    if (seconds == 0) return;
    Lifetime lifetime = {world_time(world) + seconds, body, expiry};
    if (lifetime.end < world->first_end) world->first_end = lifetime.end;
    detail_at(world, body)->lifetime = world->lifetimes.count;
    array_push(&world->lifetimes, lifetime);
}

double body_lifetime(const World *world, BodyId id, Expiry *expiry) {
    uint32_t index = detail_at(world, slot_of_id(id))->lifetime;
    if (index == NONE) return 0;
    if (expiry) *expiry = world->lifetimes.items[index].expiry;
    return world->lifetimes.items[index].end - world_time(world);
}

static void expire(World *world, uint32_t body) {
    BodyId id = slots_id(&world->body_slots, body);
    Expiry expiry = world->lifetimes.items[detail_at(world, body)->lifetime].expiry;
    lifetime_drop(world, body);
    if (expiry == EXPIRY_FREEZE && !body_is_hub(world, body)) {
        body_set_type(world, id, BODY_STATIC);
    } else if (expiry == EXPIRY_FREEZE && !hub_freeze(world, body)) {
        // It is tried again when the next tick ends. The world's time is still that of this one's start.
        body_set_lifetime(world, id, 2 * world_tick_seconds(world), EXPIRY_FREEZE);
        return;
    }
    event_of_body(world, EVENT_EXPIRED, body);
    if (expiry == EXPIRY_REMOVE) body_destroy(world, id);
}

void lifetimes_end_tick(World *world, IndexArray *ended) {
    double now = world_time(world) + world_tick_seconds(world) * (1 + TIME_TOLERANCE);
    if (now < world->first_end) return;
    world->first_end = INFINITY;
    ended->count = 0;
    for (uint32_t i = 0; i < world->lifetimes.count; i++) {
        const Lifetime *lifetime = &world->lifetimes.items[i];
        if (lifetime->end <= now) {
            array_push(ended, lifetime->body);
        } else if (lifetime->end < world->first_end) {
            world->first_end = lifetime->end;
        }
    }
    for (uint32_t i = 0; i < ended->count; i++) expire(world, ended->items[i]);
}

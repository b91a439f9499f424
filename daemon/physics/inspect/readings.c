// Reads the step's own records.
#include "daemon/physics/world/world.h"

float body_inverse_mass(const World *world, BodyId id) {
    uint32_t body = slot_of_id(id);
    return body_is_dynamic(world, body) ? body_at(world, body)->inertia.inverse_mass : 0;
}

bool world_island_of_slot(const World *world, uint32_t slot, BodyId *id, uint32_t *island) {
    if (!slots_in_use(&world->body_slots, slot) || !body_is_dynamic(world, slot)) return false;
    *id = slots_id(&world->body_slots, slot);
    *island = node_at(world, slot)->island;
    return true;
}

uint32_t world_contact_slots(const World *world) {
    return slots_end(&world->contact_slots);
}

// A tick's impulse is kept only for the whole contact, so its points share that as they did the last substep's.
static void read_points(const Contact *contact, Position centre, ContactReading *reading) {
    float sum = 0;
    for (uint32_t i = 0; i < contact->point_count; i++) sum += contact->points.impulse[i];
    for (uint32_t i = 0; i < contact->point_count; i++) {
        float share = sum > 0 ? contact->points.impulse[i] / sum : 1.0F / (float)contact->point_count;
        float impulse = share * contact->grip.total, separation = contact->points.separation[i];
        reading->points[i] = (PointReading){position_add(centre, contact->anchors.at[i]), separation, impulse,
                                            .touches = impulse > 0 || separation <= TOUCH_GAP};
    }
}

bool world_contact_in_slot(const World *world, uint32_t slot, ContactReading *reading) {
    if (!slots_in_use(&world->contact_slots, slot)) return false;
    const Contact *contact = contact_at(world, slot);
    const Pair *pair = pair_at(world, contact->pair);
    *reading = (ContactReading){.a = slots_id(&world->body_slots, pair->body_a),
                                .b = slots_id(&world->body_slots, pair->body_b),
                                .normal = contact->frame.normal,
                                .impulse = contact->grip.total,
                                .point_count = contact->point_count};
    read_points(contact, body_centre(body_at(world, pair->body_a)), reading);
    return true;
}

uint32_t world_collider_slots(const World *world) {
    return slots_end(&world->collider_slots);
}

bool world_bounds_in_slot(const World *world, uint32_t slot, BoundsReading *reading) {
    if (!slots_in_use(&world->collider_slots, slot)) return false;
    const Collider *collider = collider_at(world, slot);
    *reading =
        (BoundsReading){collider->bounds, node_at(world, collider->body)->type,
                        .asleep = body_is_dynamic(world, collider->body) && !body_is_awake(world, collider->body),
                        .sensor = collider->sensor || collider_is_liquid(world, collider)};
    return collider_in_tree(world, collider);
}

WorldTotals world_totals(const World *world) {
    WorldTotals totals = {.asleep = world->enabled_bodies[BODY_DYNAMIC] - world->awake_bodies.count,
                          .followers = world->follows.slots.live,
                          .lifetimes = world->lifetimes.count,
                          .sensors = world->sensors,
                          .blocked_pairs = world->block_slots.live,
                          .tag_rules = world->tag_rules.count};
    for (int type = 0; type < BODY_TYPES; type++) {
        totals.of_type[type] = world->enabled_bodies[type] + world->disabled_bodies[type];
        totals.disabled += world->disabled_bodies[type];
    }
    return totals;
}

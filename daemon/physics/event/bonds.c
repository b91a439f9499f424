// Reads a soft body's bonds as touches. Its velocity in them is that of its centre of mass.
#include "daemon/physics/api/touch.h"
#include "daemon/physics/soft/soft.h"

static Touch touch_turned(Touch touch) {
    return (Touch){touch.b,
                   touch.a,
                   touch.collider_b,
                   touch.collider_a,
                   touch.collider_user_id_b,
                   touch.collider_user_id_a,
                   touch.surface_b,
                   touch.surface_a,
                   touch.point,
                   vec_negate(touch.normal),
                   touch.depth,
                   touch.impulse,
                   vec_negate(touch.velocity)};
}

Touch touch_of_bond(const World *world, const Bond *bond, uint32_t body) {
    Touch touch = {.a = slots_id(&world->body_slots, bond->a),
                   .b = slots_id(&world->body_slots, bond->b),
                   .surface_a = soft_of(world, bond->a)->material.surface};
    if (bond->sensor == NONE) {
        touch.collider_b = bond->touch.collider;
        touch.surface_b = bond->touch.surface;
        touch.point = bond->touch.point;
        touch.normal = bond->touch.normal;
        touch.depth = bond->touch.depth;
        touch.impulse = bond->touch.push / world->settings.tick_rate;
        touch.velocity =
            vec_sub(body_velocity_at(world, touch.b, touch.point), body_velocity_at(world, touch.a, touch.point));
    } else {
        touch.collider_b = collider_rank(world, bond->sensor);
        touch.surface_b = collider_at(world, bond->sensor)->surface;
    }
    if (touch.collider_b < detail_at(world, bond->b)->collider_count)
        touch.collider_user_id_b =
            world->collider_details.items[collider_of_rank(world, bond->b, touch.collider_b)].user_id;
    return body == bond->a ? touch : touch_turned(touch);
}

BodyId soft_strongest_on(const World *world, BodyId rigid, Vec3 *force) {
    uint32_t body = slot_of_id(rigid);
    BodyId strongest = 0;
    *force = (Vec3){0, 0, 0};
    EACH_HOLD(end, world, body) {
        uint32_t hub = world->bonds.records.items[graph_edge(end)].a;
        const Bond *bond = hub == body ? NULL : bond_find(world, hub, body, NONE);
        if (!bond || vec_length_squared(bond->force) <= vec_length_squared(*force)) continue;
        strongest = slots_id(&world->body_slots, hub);
        *force = bond->force;
    }
    return strongest;
}

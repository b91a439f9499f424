// Impulses, and forces that are held for a time.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

// In doubles, so that the largest impulse on the lightest body still has a direction.
Vec3 velocity_add_within(Vec3 velocity, Vec3 change, float scale, float most) {
    Position sum = {velocity.x + (double)change.x * scale, velocity.y + (double)change.y * scale,
                    velocity.z + (double)change.z * scale};
    double squared = sum.x * sum.x + sum.y * sum.y + sum.z * sum.z;
    if (!isfinite(squared)) return velocity;
    double share = squared > (double)most * most ? most / sqrt(squared) : 1;
    return (Vec3){(float)(sum.x * share), (float)(sum.y * share), (float)(sum.z * share)};
}

void body_apply_impulse(World *world, BodyId id, Vec3 impulse, const Position *point, Vec3 angular_impulse) {
    uint32_t index = slot_of_id(id);
    body_wake(world, index);
    body_note_change(world, index);
    if (body_is_hub(world, index) && hub_apply_impulse(world, index, impulse, point, angular_impulse)) return;
    Body *body = body_at(world, index);
    BodyVelocity *velocity = &body->velocity;
    velocity->linear =
        velocity_add_within(velocity->linear, impulse, body->inertia.inverse_mass, world->settings.max_speed);
    body_obey_locks(body);
    if (point) angular_impulse = vec_add(angular_impulse, vec_cross(position_sub(*point, body_centre(body)), impulse));
    if (vec_is_zero(angular_impulse)) return;
    velocity->angular = velocity_add_within(velocity->angular, mass_spin_from(body, angular_impulse), 1,
                                            world->settings.max_spin * body->attitude.spin_scale);
}

void body_hold_force(World *world, BodyId id, Vec3 force, const Position *point, Vec3 torque, double seconds) {
    uint32_t index = slot_of_id(id);
    const Body *body = body_at(world, index);
    HeldForce held = {.seconds = seconds, .force = force, .torque = torque, .body = index, .at_point = point != NULL};
    if (point) held.point = quat_unrotate(body->attitude.rotation, position_sub(*point, body->position));
    if (point && body_is_hub(world, index)) held.particle = hub_grip(world, index, *point);
    array_push(&world->held_forces, held);
    detail_at(world, index)->held_count++;
    body_wake(world, index);
}

uint32_t body_held_forces(const World *world, BodyId id, BodyForce *forces, uint32_t room) {
    const Body *body = body_at(world, slot_of_id(id));
    uint32_t count = detail_at(world, slot_of_id(id))->held_count, written = 0;
    for (const HeldForce *held = world->held_forces.items; written < count && written < room; held++) {
        if (held->body != slot_of_id(id)) continue;
        Vec3 offset = held->at_point ? quat_rotate(body->attitude.rotation, held->point) : body->attitude.arm;
        bool grips = held->at_point && body_is_hub(world, held->body);
        Position point =
            grips ? hub_grip_place(world, held->body, held->particle) : position_add(body->position, offset);
        forces[written++] = (BodyForce){held->force, held->torque, held->at_point, point,
                                        held->seconds > 0 ? held->seconds : world_tick_seconds(world)};
    }
    return count;
}

void body_clear_forces(World *world, BodyId id) {
    forces_release(world, slot_of_id(id));
}

Vec3 force_torque(const Body *body, const HeldForce *held) {
    if (!held->at_point) return held->torque;
    Vec3 lever = quat_rotate(body->attitude.rotation, vec_sub(held->point, body->centre));
    return vec_add(held->torque, vec_cross(lever, held->force));
}

float force_share(const World *world, const HeldForce *held) {
    double tick = world_tick_seconds(world);
    return held->seconds > 0 && held->seconds < tick ? (float)(held->seconds / tick) : 1;
}

void forces_begin_tick(World *world) {
    for (uint32_t i = 0; i < world->held_forces.count; i++) {
        const HeldForce *held = &world->held_forces.items[i];
        body_wake(world, held->body);
        Body *body = body_at(world, held->body);
        Vec3 torque = force_torque(body, held);
        float share = force_share(world, held);
        body->load.force = vec_add_scaled(body->load.force, held->force, share);
        body->load.torque = vec_add_scaled(body->load.torque, torque, share);
    }
}

void forces_end_tick(World *world) {
    double tick = world_tick_seconds(world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->held_forces.count; i++) {
        HeldForce held = world->held_forces.items[i];
        BodyLoad *load = &body_at(world, held.body)->load;
        load->force = load->torque = (Vec3){0, 0, 0};
        held.seconds -= tick;
        if (held.seconds > TIME_TOLERANCE * tick) {
            world->held_forces.items[kept++] = held;
        } else {
            detail_at(world, held.body)->held_count--;
        }
    }
    world->held_forces.count = kept;
}

void forces_release(World *world, uint32_t body) {
    if (detail_at(world, body)->held_count == 0) return;
    detail_at(world, body)->held_count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->held_forces.count; i++)
        if (world->held_forces.items[i].body != body) world->held_forces.items[kept++] = world->held_forces.items[i];
    world->held_forces.count = kept;
}

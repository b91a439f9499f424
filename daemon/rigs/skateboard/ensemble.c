#include "daemon/rigs/skateboard/ensemble.h"

// Returns NULL for a body that forces cannot move.
static Bulk *add_body(const World *world, BodyId body, Ensemble *ensemble) {
    if (!body_exists(world, body) || body_type(world, body) != BODY_DYNAMIC) return NULL;
    BodyState state = body_state(world, body);
    if (state.disabled) return NULL;
    Bulk *part = &ensemble->parts[ensemble->count];
    ensemble->bodies[ensemble->count++] = body;
    *part =
        bulk_of_body(world, body, (Placement){state.position, state.rotation}, state.velocity, state.angular_velocity);
    return part;
}

bool ensemble_measure(const World *world, const Board *board, const Ragdoll *rider, Ensemble *ensemble) {
    ensemble->count = 0;
    ensemble->board_mass = ensemble->rolling_mass = 0;
    bool held[BOARD_PARTS] = {0};
    for (BoardPart index = 0; index < BOARD_PARTS; index++) {
        bool is_wheel = index >= PART_FRONT_LEFT_WHEEL;
        if (is_wheel && !held[FIRST_TRUCK + (index - FIRST_WHEEL) / 2]) continue;
        if (index != PART_DECK && !joint_exists(world, board->joints[index - 1])) continue;
        Bulk *part = add_body(world, board->bodies[index], ensemble);
        if (!part && index == PART_DECK) return false;
        if (!part) continue;
        held[index] = true;
        ensemble->board_mass += (float)part->mass;
        if (!is_wheel) continue;
        ensemble->rolling_mass += part->inertia.x.x / (board->def.wheel.radius * board->def.wheel.radius);
        part->inertia = (Mat3){0};
    }
    for (uint32_t i = 0; rider && i < rider->bones.count; i++) add_body(world, rider->bones.items[i].body, ensemble);
    ensemble->whole = bulk_join(ensemble->parts, ensemble->count);
    return true;
}

void ensemble_accelerate(World *world, const Ensemble *ensemble, Vec3 acceleration, Vec3 turning) {
    if (vec_is_zero(acceleration) && vec_is_zero(turning)) return;
    for (uint32_t i = 0; i < ensemble->count; i++) {
        const Bulk *part = &ensemble->parts[i];
        Vec3 own = vec_add(acceleration, vec_cross(turning, position_sub(part->centre, ensemble->whole.centre)));
        body_hold_force(world, ensemble->bodies[i], vec_scale(own, (float)part->mass), NULL,
                        mat_apply(part->inertia, turning), 0);
    }
}

void ensemble_kick(World *world, const Ensemble *ensemble, Vec3 change) {
    if (vec_is_zero(change)) return;
    for (uint32_t i = 0; i < ensemble->count; i++)
        body_apply_impulse(world, ensemble->bodies[i], vec_scale(change, (float)ensemble->parts[i].mass), NULL,
                           (Vec3){0, 0, 0});
}

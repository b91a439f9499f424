// Tells those who follow a world what has changed in it.
#include "daemon/physics/world/world.h"

void body_note_change(World *world, uint32_t body) {
    BodyNode *node = node_at(world, body);
    if (node->changed) return;
    node->changed = true;
    array_push(&world->changed_bodies, body);
}

const uint32_t *world_changes(const World *world, uint32_t *count) {
    *count = world->changed_bodies.count;
    return world->changed_bodies.items;
}

const uint32_t *world_awake_bodies(const World *world, uint32_t *count) {
    *count = world->awake_bodies.count;
    return world->awake_bodies.items;
}

void world_forget_changes(World *world) {
    while (world->changed_bodies.count > 0) {
        BodyNode *node = node_at(world, array_pop(&world->changed_bodies));
        node->changed = node->teleported = false;
    }
}

void world_copy_motions(const World *world, const uint32_t *slot_of_row, const RowGroup *groups, uint32_t count,
                        MotionColumns to) {
    const Body *bodies = world->bodies.items;
    for (const RowGroup *group = groups; group < groups + count; group++) {
        uint32_t first = group->first;
        for (uint64_t chosen = group->chosen; chosen; chosen &= chosen - 1) {
            uint32_t row = first + (uint32_t)__builtin_ctzll(chosen);
            const Body *body = &bodies[slot_of_row[row]];
            to.position[row] = body->position;
            to.rotation[row] = body->attitude.rotation;
            to.velocity[row] = body->velocity.linear;
            to.angular_velocity[row] = body->velocity.angular;
        }
    }
}

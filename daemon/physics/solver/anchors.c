// A limb can swing about where it touches, and is righted by how that point moves against its centre of mass. The
// anchors of a recycled manifold would lag behind, and feed the swing for ever. So they turn with the limb, and by
// exactly as much: any lead would damp it.
#include "daemon/physics/solver/batch.h"

// It is a round shape's core that turns. A cylinder has none, and its point of contact runs round its rim.
static void turn_anchors(World *world, Contact *contact, Quat turn) {
    const Shape *shape = collider_shape(world, collider_at(world, pair_at(world, contact->pair)->collider_a));
    if (shape->type == SHAPE_CYLINDER) return;
    Vec3 skin = vec_scale(contact->frame.normal, shape->radius);
    for (Vec3 *at = contact->anchors.at; at < contact->anchors.at + contact->point_count; at++)
        *at = vec_add(quat_rotate(turn, vec_sub(*at, skin)), skin);
}

void batch_turn_anchors(const Batch *batch) {
    if (!batch->has_contacts || (batch->part_count == 1 && batch->world->joint_slots.live == 0)) return;
    const Rows *rows = &batch->rows;
    for (uint32_t lane = 0; lane < batch->records.count; lane++) {
        uint32_t seat = batch->seats_a.items[lane];
        if (seat == STILL_SEAT || rows->masses.items[batch->seats_b.items[lane]].inverse_mass > 0) continue;
        if (!is_contact_kind(batch_place_of(batch, lane).block->kind)) continue;
        World *world = batch_lane_world(batch, lane);
        Quat turn = rows->poses.items[seat].turn;
        if (body_is_jointed(world, rows->bodies.items[seat]) && isfinite(turn.w))
            turn_anchors(world, contact_at(world, batch->records.items[lane]), turn);
    }
}

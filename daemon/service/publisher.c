#include "daemon/service/publisher.h"

void publisher_add(Publisher *publisher, uint32_t slot) {
    if (!publisher->ring) return;
    while (publisher->row_of_slot.count <= slot) array_push(&publisher->row_of_slot, NONE);
    publisher->row_of_slot.items[slot] = publisher->slot_of_row.count;
    array_push(&publisher->slot_of_row, slot);
}

void publisher_remove(Publisher *publisher, uint32_t slot) {
    if (!publisher->ring) return;
    uint32_t row = publisher->row_of_slot.items[slot], moved = array_pop(&publisher->slot_of_row);
    publisher->slot_of_row.items[row] = moved;
    publisher->row_of_slot.items[moved] = row;
    publisher->row_of_slot.items[slot] = NONE;
    array_push(&publisher->rewrite, moved);
}

// Returns whether the row says that its body was teleported.
static bool write_row(Publisher *publisher, const World *world, void *const *columns, uint32_t slot) {
    uint32_t row = slot < publisher->row_of_slot.count ? publisher->row_of_slot.items[slot] : NONE;
    BodyState state;
    if (row == NONE || !world_body_in_slot(world, slot, &state)) return false;
    ((uint64_t *)columns[RING_ID])[row] = state.id;
    ((uint64_t *)columns[RING_USER_ID])[row] = state.user_id;
    ((Position *)columns[RING_POSITION])[row] = state.position;
    ((Quat *)columns[RING_ROTATION])[row] = state.rotation;
    ((Vec3 *)columns[RING_VELOCITY])[row] = state.velocity;
    ((Vec3 *)columns[RING_ANGULAR_VELOCITY])[row] = state.angular_velocity;
    ((uint32_t *)columns[RING_FLAGS])[row] =
        (state.asleep ? RING_FLAG_ASLEEP : 0) | (state.teleported ? RING_FLAG_TELEPORTED : 0);
    ring_writer_mark(publisher->ring, row);
    return state.teleported;
}

bool publisher_write(Publisher *publisher, World *world, RingMoment moment) {
    if (!publisher->ring) return true;
    void *const *columns = ring_writer_begin(publisher->ring, publisher->slot_of_row.count);
    if (!columns) return false;
    for (uint32_t i = 0; i < publisher->rewrite.count; i++)
        write_row(publisher, world, columns, publisher->rewrite.items[i]);
    publisher->rewrite.count = 0;

    uint32_t count = 0;
    const uint32_t *slots = world_changes(world, &count);
    // The next frame takes the teleport's flag down again.
    for (uint32_t i = 0; i < count; i++)
        if (write_row(publisher, world, columns, slots[i])) array_push(&publisher->rewrite, slots[i]);
    ring_writer_commit(publisher->ring, moment);
    world_forget_changes(world);
    return true;
}

void publisher_close(Publisher *publisher) {
    if (publisher->ring) ring_writer_destroy(publisher->ring);
    publisher->ring = NULL;
    array_free(&publisher->row_of_slot);
    array_free(&publisher->slot_of_row);
    array_free(&publisher->rewrite);
}

#include "daemon/service/realm/publisher.h"

#include "daemon/physics/api/soft.h"
#include "daemon/service/realm/particle_ring.h"

// A teleport's flag stays up until the tick after the next, so that a reader who sees any one frame of each tick sees
// it. A slot's stage counts down with the ticks.
enum { JUMP_NONE, JUMP_OVER, JUMP_IN_THIS_TICK, JUMP_BEFORE_NEXT_TICK };

// Fewer blocks are written sooner than another thread could take them on.
enum { BLOCKS_PER_TASK = 8 };

void publisher_open(Publisher *publisher, RingWriter *ring) {
    publisher->ring = ring;
    ring_writer_set_moving_columns(ring, 1U << RING_POSITION | 1U << RING_ROTATION | 1U << RING_VELOCITY |
                                             1U << RING_ANGULAR_VELOCITY);
}

bool publisher_open_particles(Publisher *publisher, const World *world) {
    if (!publisher->particles) publisher->particles = particle_ring_create(publisher->ring, world);
    return publisher->particles != NULL;
}

static void set_awake(Publisher *publisher, uint32_t row, bool awake) {
    uint32_t *place = &publisher->group_of_block.items[row / RING_BLOCK_ROWS];
    if (*place == NONE) {
        if (!awake) return;
        *place = publisher->awake.count;
        array_push(&publisher->awake, (RowGroup){.first = row - row % RING_BLOCK_ROWS});
    }
    RowGroup *group = &publisher->awake.items[*place];
    uint64_t bit = UINT64_C(1) << row % RING_BLOCK_ROWS;
    group->chosen = awake ? group->chosen | bit : group->chosen & ~bit;
    if (group->chosen) return;
    *group = array_pop(&publisher->awake);
    publisher->group_of_block.items[group->first / RING_BLOCK_ROWS] = *place;
    *place = NONE;
}

void publisher_add(Publisher *publisher, uint32_t slot) {
    if (!publisher->ring) return;
    while (publisher->row_of_slot.count <= slot) {
        array_push(&publisher->row_of_slot, NONE);
        array_push(&publisher->jump_of_slot, JUMP_NONE);
    }
    uint32_t row = publisher->slot_of_row.count;
    if (publisher->group_of_block.count <= row / RING_BLOCK_ROWS) array_push(&publisher->group_of_block, NONE);
    publisher->row_of_slot.items[slot] = row;
    array_push(&publisher->slot_of_row, slot);
}

void publisher_remove(Publisher *publisher, uint32_t slot) {
    if (!publisher->ring) return;
    uint32_t row = publisher->row_of_slot.items[slot], moved = array_pop(&publisher->slot_of_row);
    publisher->slot_of_row.items[row] = moved;
    publisher->row_of_slot.items[moved] = row;
    publisher->row_of_slot.items[slot] = NONE;
    set_awake(publisher, publisher->slot_of_row.count, false);
    array_push(&publisher->rewrite, moved);
    if (publisher->jump_of_slot.items[slot] != JUMP_NONE) publisher->jump_of_slot.items[slot] = JUMP_OVER;
    if (publisher->particles) particle_ring_forget(publisher->particles, slot);
}

void publisher_restart(Publisher *publisher, uint64_t tick) {
    publisher->row_of_slot.count = publisher->slot_of_row.count = 0;
    publisher->awake.count = publisher->group_of_block.count = 0;
    publisher->rewrite.count = publisher->jump_of_slot.count = publisher->jumped.count = 0;
    publisher->tick = tick;
    if (publisher->particles) particle_ring_forget_all(publisher->particles);
}

void publisher_add_jumped(Publisher *publisher, uint32_t slot) {
    if (!publisher->ring) return;
    publisher_add(publisher, slot);
    publisher->jump_of_slot.items[slot] = JUMP_BEFORE_NEXT_TICK;
    array_push(&publisher->jumped, slot);
    array_push(&publisher->rewrite, slot);
}

static void age_jumps(Publisher *publisher) {
    for (uint32_t i = publisher->jumped.count; i-- > 0;) {
        uint32_t slot = publisher->jumped.items[i];
        if (--publisher->jump_of_slot.items[slot] > JUMP_OVER) continue;
        publisher->jump_of_slot.items[slot] = JUMP_NONE;
        array_push(&publisher->rewrite, slot);
        array_remove(&publisher->jumped, i);
    }
}

static void write_row(Publisher *publisher, const World *world, void *const *columns, uint32_t slot, uint8_t new_jump) {
    uint32_t row = slot < publisher->row_of_slot.count ? publisher->row_of_slot.items[slot] : NONE;
    BodyState state;
    if (row == NONE || !world_body_in_slot(world, slot, &state)) return;
    uint8_t *jump = &publisher->jump_of_slot.items[slot];
    if (state.teleported) {
        if (*jump == JUMP_NONE) array_push(&publisher->jumped, slot);
        *jump = new_jump;
    }
    uint32_t flags = (state.asleep ? RING_FLAG_ASLEEP : 0) | (*jump > JUMP_OVER ? RING_FLAG_TELEPORTED : 0) |
                     (state.disabled ? RING_FLAG_DISABLED : 0);
    ((uint64_t *)columns[RING_ID])[row] = state.id;
    ((uint64_t *)columns[RING_USER_ID])[row] = state.user_id;
    ((Position *)columns[RING_POSITION])[row] = state.position;
    ((Quat *)columns[RING_ROTATION])[row] = state.rotation;
    ((Vec3 *)columns[RING_VELOCITY])[row] = state.velocity;
    ((Vec3 *)columns[RING_ANGULAR_VELOCITY])[row] = state.angular_velocity;
    ((uint32_t *)columns[RING_FLAGS])[row] = flags;
    ring_writer_mark(publisher->ring, row);
    set_awake(publisher, row, !state.asleep && !state.disabled && body_type(world, state.id) == BODY_DYNAMIC);
}

typedef struct {
    const Publisher *publisher;
    const World *world;
    MotionColumns columns;
} Motions;

static void copy_motions(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Motions *motions = context;
    const Publisher *publisher = motions->publisher;
    world_copy_motions(motions->world, publisher->slot_of_row.items, publisher->awake.items + begin, end - begin,
                       motions->columns);
}

static void write_motions(const Publisher *publisher, const World *world, void *const *columns, Pool *pool) {
    Motions motions = {
        publisher,
        world,
        {columns[RING_POSITION], columns[RING_ROTATION], columns[RING_VELOCITY], columns[RING_ANGULAR_VELOCITY]}};
    if (pool && pool_threads(pool) > 1)
        pool_for_last(pool, publisher->awake.count, BLOCKS_PER_TASK, copy_motions, &motions);
    else
        copy_motions(&motions, 0, publisher->awake.count, 0);
    for (uint32_t i = 0; i < publisher->awake.count; i++) {
        RowGroup group = publisher->awake.items[i];
        ring_writer_mark_moved(publisher->ring, group.first / RING_BLOCK_ROWS, group.chosen);
    }
}

// The ring is made with the first soft body, so that no reader's call has to fill it. If it cannot be, the reader who
// asks for it is told.
static bool begin_particles(Publisher *publisher, const World *world) {
    if (world_soft_bodies(world, NULL, 0) > 0) {
        if (!publisher_open_particles(publisher, world)) return true;
        uint32_t count = 0;
        const uint32_t *slots = world_changes(world, &count);
        particle_ring_note(publisher->particles, world, slots, count);
        particle_ring_note(publisher->particles, world, publisher->rewrite.items, publisher->rewrite.count);
    }
    return !publisher->particles || particle_ring_begin(publisher->particles);
}

bool publisher_write(Publisher *publisher, World *world, RingMoment moment, Pool *pool) {
    event_log_publish(&publisher->events);
    if (!publisher->ring) return true;
    if (!begin_particles(publisher, world)) return false;
    void *const *columns = ring_writer_begin(publisher->ring, publisher->slot_of_row.count);
    if (!columns) return false;
    bool ticked = moment.tick != publisher->tick;
    if (ticked) age_jumps(publisher);
    publisher->tick = moment.tick;

    uint8_t new_jump = ticked ? JUMP_IN_THIS_TICK : JUMP_BEFORE_NEXT_TICK;
    for (uint32_t i = 0; i < publisher->rewrite.count; i++)
        write_row(publisher, world, columns, publisher->rewrite.items[i], new_jump);
    publisher->rewrite.count = 0;
    uint32_t count = 0;
    const uint32_t *slots = world_changes(world, &count);
    for (uint32_t i = 0; i < count; i++) write_row(publisher, world, columns, slots[i], new_jump);
    if (ticked && publisher->awake.count > 0) write_motions(publisher, world, columns, pool);
    if (publisher->particles)
        particle_ring_commit(publisher->particles, world, publisher->row_of_slot.items, ticked, moment);
    ring_writer_commit(publisher->ring, moment);
    world_forget_changes(world);
    return true;
}

void publisher_close(Publisher *publisher) {
    event_log_close(&publisher->events);
    if (publisher->ring) ring_writer_destroy(publisher->ring);
    publisher->ring = NULL;
    particle_ring_destroy(publisher->particles);
    publisher->particles = NULL;
    array_free(&publisher->row_of_slot);
    array_free(&publisher->slot_of_row);
    array_free(&publisher->awake);
    array_free(&publisher->group_of_block);
    array_free(&publisher->rewrite);
    array_free(&publisher->jump_of_slot);
    array_free(&publisher->jumped);
}

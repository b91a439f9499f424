// Keeps a world's bodies in the dense rows of its ring, and writes only the rows that have changed.
// A frame's events are published ahead of it.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "ipc/event_log.h"
#include "ipc/ring_writer.h"

typedef struct {
    RingWriter *ring;               // without one, there are no frames
    struct ParticleRing *particles; // NULL until there is a soft body, or a reader asks
    EventLog events;
    IndexArray row_of_slot, slot_of_row;
    Array(RowGroup) awake;     // the rows that each tick moves, by the ring's blocks; none is empty
    IndexArray group_of_block; // an index into those, or NONE
    IndexArray rewrite;        // slots whose rows need writing, though their bodies may not have changed
    uint64_t tick;             // of the last frame
    Array(uint8_t) jump_of_slot;
    IndexArray jumped; // the slots whose rows may have a teleport's flag
} Publisher;

// It takes over the ring, which has the columns of bodies and no frame yet.
void publisher_open(Publisher *publisher, RingWriter *ring);

// Gives it a particle ring from the next frame on, unless it has one. Returns false, with errno, if that cannot be
// made.
bool publisher_open_particles(Publisher *publisher, const World *world);

void publisher_add(Publisher *publisher, uint32_t slot);
void publisher_remove(Publisher *publisher, uint32_t slot);

// After a restore to this tick: empties the rows. Each body is then added again, with a teleport's flag.
void publisher_restart(Publisher *publisher, uint64_t tick);
void publisher_add_jumped(Publisher *publisher, uint32_t slot);

// Writes a frame, and makes the world forget its changes. If the ring cannot grow it returns false, and the next frame
// makes up for this one. `pool` may be NULL.
bool publisher_write(Publisher *publisher, World *world, RingMoment moment, Pool *pool);

// Tells the readers that the world has ended.
void publisher_close(Publisher *publisher);

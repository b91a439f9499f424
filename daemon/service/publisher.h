// Keeps a world's bodies in the dense rows of its ring, and writes only the rows that have changed.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "ipc/ring_writer.h"

typedef struct {
    RingWriter *ring; // without one, a publisher does nothing
    IndexArray row_of_slot, slot_of_row;
    IndexArray rewrite; // slots whose rows need writing, though their bodies may not have changed
} Publisher;

void publisher_add(Publisher *publisher, uint32_t slot);
void publisher_remove(Publisher *publisher, uint32_t slot);

// Writes a frame, and makes the world forget its changes. If the ring cannot grow it returns false, and the next frame
// makes up for this one.
bool publisher_write(Publisher *publisher, World *world, RingMoment moment);

// Tells the readers that the world has ended.
void publisher_close(Publisher *publisher);

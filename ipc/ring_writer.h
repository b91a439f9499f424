// Publishes frames of dense rows to a ring in a sealed memfd. One thread at a time may use a writer.
//
// The caller writes the rows that changed straight into the next slot, and the writer fills in what else that slot
// has missed since its last turn. So every slot holds a whole frame, and rows that stand still cost nothing:
//
//     void *const *columns = ring_writer_begin(writer, count);
//     for (each row that is new, moved or changed) {
//         ((uint64_t *)columns[RING_ID])[row] = ...;   // and every other column
//         ring_writer_mark(writer, row);
//     }
//     ring_writer_commit(writer, moment);
#pragma once

#include "jobs/background.h"
#include "schemas/ring.h"

enum { RING_MAX_COLUMNS = 32, RING_MAX_ROWS = 1 << 26 };

typedef struct RingWriter RingWriter;

// The columns' offsets are ignored. `waker` is as for ring_file_signal.
// There is no frame until the first commit. Returns NULL, with errno, if memory or descriptors have run out.
RingWriter *ring_writer_create(const RingColumn *columns, uint32_t column_count, Background *waker);

// The same, for a ring whose frames go with another's: its first has the number of that one's next.
RingWriter *ring_writer_create_beside(const RingWriter *other, const RingColumn *columns, uint32_t column_count);

// Marks the ring closed, and wakes its readers.
void ring_writer_destroy(RingWriter *writer);

// Opens a frame of `count` rows, and returns the start of each column. What they hold is stale: only write to them.
// If the rows outgrow the ring, the frame goes into a new one, which supersedes it on commit.
// Returns NULL, with errno, if that cannot be made; nothing has changed then, and no commit follows.
// A frame with no marks may be given up, by opening it again.
void *const *ring_writer_begin(RingWriter *writer, uint32_t count);

// Says that every column of this row, which is below `count`, is written in the open frame. An unmarked row keeps its
// values from the frame before, so all rows beyond that frame's count must be marked. Marking twice is harmless.
void ring_writer_mark(RingWriter *writer, uint32_t row);

// The same for a row of the frame before, of which only the moving columns are written. `rows` has a bit for each row
// of a block. `columns` has one for each column that moves, and is set before the first frame.
void ring_writer_mark_moved(RingWriter *writer, uint32_t block, uint64_t rows);
void ring_writer_set_moving_columns(RingWriter *writer, uint32_t columns);

// For the frames that are committed from now on.
void ring_writer_set_parent(RingWriter *writer, RingParent parent);

// Publishes the open frame, and returns its sequence.
uint64_t ring_writer_commit(RingWriter *writer, RingMoment moment);

// For a client. It is lent until the next ring_writer_begin, and nobody can write through it.
int ring_writer_descriptor(RingWriter *writer);

// The current ring's layout, lent until the next ring_writer_begin.
const RingHeader *ring_writer_header(const RingWriter *writer);
const RingColumn *ring_writer_columns(const RingWriter *writer);

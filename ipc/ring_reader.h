// Reads one ring. Following it into a larger one takes a call to the daemon, which is libatoll's job.
#pragma once

#include "schemas/ring.h"

#include <stdbool.h>

typedef struct RingReader RingReader;

typedef struct {
    uint64_t sequence;
    RingMoment moment;
    RingParent parent;
    uint32_t count;
    const char *slot; // a column's rows start at slot + RingColumn.offset
} RingFrame;

// Maps a ring of frames and checks its layout. The descriptor stays the caller's. Returns NULL and sets `fault` on
// failure.
RingReader *ring_reader_open(int descriptor, const char **fault);
// The same for a ring of any kind. It checks only that the slots and the column table are within the file.
RingReader *ring_reader_map(int descriptor, const char *magic, const char **fault);
void ring_reader_close(RingReader *reader);

const RingHeader *ring_reader_header(const RingReader *reader);
// Whether the file has so many items from this offset.
bool ring_reader_holds(const RingReader *reader, uint64_t offset, uint64_t count, uint64_t item_size);
RingState ring_reader_state(const RingReader *reader);
uint64_t ring_reader_latest(const RingReader *reader);

// NULL if the ring has no column of this name, type and width.
const RingColumn *ring_reader_column(const RingReader *reader, const char *name, RingType type, uint32_t width);

// The newest frame, in place, or false if there is none yet. What is read from its columns counts only if
// ring_reader_valid says so afterwards.
bool ring_reader_view(const RingReader *reader, RingFrame *frame);
bool ring_reader_valid(const RingReader *reader, const RingFrame *frame);

// The newest frame, whole, in the reader's own memory until the next copy. Only rows that have changed since the last
// copy are fetched. Returns false if there is no frame yet, or if the writer keeps overtaking it until `deadline`.
bool ring_reader_copy(RingReader *reader, int64_t deadline, RingFrame *frame);

// These two take the frame of that number, which must have been published. They return false if the ring does not hold
// it.
bool ring_reader_view_at(const RingReader *reader, uint64_t sequence, RingFrame *frame);
bool ring_reader_copy_at(RingReader *reader, uint64_t sequence, RingFrame *frame);

// Sleeps until there is a frame after `sequence` or the ring is no longer live. Returns false at `deadline`.
bool ring_reader_wait(const RingReader *reader, uint64_t sequence, int64_t deadline);

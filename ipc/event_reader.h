// Reads one event ring, from this release or a later one.
#pragma once

#include "ipc/ring_reader.h"
#include "schemas/event_ring.h"

typedef struct EventReader EventReader;

// Maps a ring and checks its layout. The descriptor stays the caller's. Returns NULL and sets `fault` on failure.
EventReader *event_reader_open(int descriptor, const char **fault);
void event_reader_close(EventReader *reader);

// For its state and its latest number, and to wait on.
const RingReader *event_reader_ring(const EventReader *reader);

// Copies the oldest event that is kept and is numbered `since` or above. Returns false if there is none yet.
bool event_reader_copy(EventReader *reader, uint64_t since, EventRecord *record);

// One of the texts of the record that was last copied. It lasts until the next copy.
void event_reader_text(const EventReader *reader, EventText text, char *string, size_t size);

// "" for a type that the ring does not list.
const char *event_reader_type_name(const EventReader *reader, uint32_t type);

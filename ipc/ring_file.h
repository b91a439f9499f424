// The writer's side of one ring of either kind: a sealed memfd, and the waking of its readers.
#pragma once

#include "jobs/background.h"
#include "schemas/ring.h"

typedef struct RingFile RingFile;

// The file begins with a copy of `header`, has a copy of `columns` where that says, and is zeros otherwise.
// Returns NULL, with errno, if memory or descriptors have run out.
RingFile *ring_file_create(const RingHeader *header, const RingColumn *columns);

// The start of the only writable mapping that can ever exist.
RingHeader *ring_file_header(const RingFile *file);

// For a client. It is lent, and nobody can write through it.
int ring_file_share(RingFile *file);

// Call it after changing `latest`. The first readers are woken by the caller and the rest by `waker`, which rings may
// share, and which must outlive them and run no long jobs; with NULL the caller wakes all.
void ring_file_signal(RingFile *file, Background *waker);

// Tells the readers why the writer is leaving, and lets the file go.
void ring_file_leave(RingFile *file, Background *waker, RingState state);

// A value for a header's `stream`.
uint64_t ring_new_stream(void);

enum { RING_ALIGNMENT = 64, RING_PAGE = 4096 };

static inline uint64_t ring_round_up(uint64_t size, uint64_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

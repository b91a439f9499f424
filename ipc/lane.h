// One end of a lane. It trusts nothing that is in the shared memory: sizes and its own counts are kept here, and each
// count of the other side's is loaded once and checked.
#pragma once

#include "schemas/lane.h"

#include <stdbool.h>
#include <sys/types.h>

enum { LANE_CAPACITY = 1 << 16, LANE_HEADER_PAGE = 4096, LANE_FILE_SIZE = LANE_HEADER_PAGE + 2 * LANE_CAPACITY };

// Without a lane it is zeros.
typedef struct {
    LaneHeader *header;
    size_t file_size;
    LaneSide *own, *other;
    char *out;
    const char *in;
    uint32_t capacity;
    uint32_t written, read;
    uint32_t room; // at least this much of `out` is free
    uint32_t news; // the waits of the other side's that have been met since lane_owes_bell
    bool parked;
} Lane;

// The daemon's end. Returns the file's descriptor, or -1 with errno. Use it no further until lane_is_sealed.
int lane_create(Lane *lane);

// The client's end, which maps the file and seals it. Returns false with errno, which is EPROTO for a strange layout.
bool lane_join(Lane *lane, int descriptor);

// Whether the client has given up every way to the file but its mapping. Until then it could punch holes in it, and
// so make the daemon wait for the pages.
bool lane_is_sealed(int descriptor);

void lane_close(Lane *lane);

// These copy as many bytes as they can, and return how many; or -1 if the other side's count is impossible.
ssize_t lane_write(Lane *lane, const char *bytes, size_t size);
ssize_t lane_read(Lane *lane, char *bytes, size_t size);

// The bytes that wait to be read, by the other side's word.
static inline uint32_t lane_unread(const Lane *lane) {
    return atomic_load(&lane->other->written) - lane->read;
}

// Call it after writing or reading: whether the other side sleeps, and must now be sent a bell.
bool lane_owes_bell(Lane *lane);

// Whether to read or write again, for any of these waits.
bool lane_is_ready(const Lane *lane, uint32_t waits);

// Whether the other side can run while this thread spins, as far as is known.
bool lane_runs_apart(Lane *lane);

// Asks for a bell, and returns whether it is safe to sleep until that comes. Either way, call lane_unpark afterwards.
bool lane_park(Lane *lane, uint32_t waits);
void lane_unpark(Lane *lane);

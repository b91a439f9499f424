// A reader's hold on one of a world's rings, across that ring's growth.
#pragma once

#include "clients/c/client.h"

enum { MAPPING_MOST_COLUMNS = RING_BODY_COLUMN_COUNT };

typedef struct {
    const char *method; // that gives the ring
    const RingColumn *columns;
    int column_count;

    RingReader *ring;       // NULL until it is attached
    RingReader *shown_ring; // holds the frame that the user has, which may outlast its ring's time
    uint64_t offsets[MAPPING_MOST_COLUMNS];
    RingFrame shown;
} Mapping;

// Moves on to the world's present ring. Once it has had one, the end of that world is ATOLL_WORLD_GONE.
AtollStatus mapping_attach(Mapping *mapping, AtollClient *client, const char *world, AtollError *error);
void mapping_close(Mapping *mapping);

// The user now has this frame of the present ring.
void mapping_show(Mapping *mapping, RingFrame frame);
bool mapping_is_valid(const Mapping *mapping);

// In a frame of the present ring.
static inline const void *mapping_column(const Mapping *mapping, const RingFrame *frame, int column) {
    return frame->slot + mapping->offsets[column];
}

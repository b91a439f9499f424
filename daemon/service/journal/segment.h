// One file of the journal, while it is being written. These functions wait for the disk.
#pragma once

#include "daemon/service/journal/folder.h"
#include "daemon/service/journal/frames.h"

typedef struct {
    uint64_t number; // 0 if there is none
    int descriptor;
    uint64_t size;
    uint64_t reserved; // it can grow to this size, however full the disk becomes
} Segment;

// With its first frame, and some room. A failure leaves no file.
bool segment_create(Segment *segment, const Folder *folder, uint64_t number, uint64_t era, Disk *disk,
                    Refusal *refusal);

// Makes room for so many more bytes and, if the disk allows, for plenty beyond them. Returns 0 or an errno.
int segment_make_room(Segment *segment, uint64_t wanted);

static inline uint64_t segment_room(const Segment *segment) {
    return segment->reserved > segment->size ? segment->reserved - segment->size : 0;
}

// Gives back its room, syncs it and closes it. Returns 0, or the errno of the sync.
int segment_close(Segment *segment, Disk *disk);

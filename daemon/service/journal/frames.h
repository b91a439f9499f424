// What journals, checkpoints and recordings share: a signature, and then checksummed frames of records.
// docs/recordings.md gives the format.
#pragma once

#include "daemon/service/journal/spool.h"
#include "ipc/disk.h"
#include "schemas/refusal.h"

enum { JOURNAL_FORMAT = 1, SIGNATURE_SIZE = 16, FRAME_HEAD_SIZE = 16 };

typedef struct {
    char bytes[SIGNATURE_SIZE];
} Signature;

typedef struct {
    char bytes[FRAME_HEAD_SIZE];
} FrameHead;

Signature frames_signature(void);
FrameHead frame_head(const char *bytes, size_t size);
// The size that it claims for its data, unchecked.
uint64_t frame_head_size(FrameHead sealed);

// Writes the spool as a frame at `*size`, and adds to that. A file of size 0 gets its signature first.
// Returns 0 or an errno.
int frame_write(Disk *disk, int descriptor, uint64_t *size, const Spool *records);

typedef enum {
    FRAME_WHOLE,
    FRAME_NONE,    // the file ends here
    FRAME_TORN,    // it ends within the frame, or has nothing but zeros from here on
    FRAME_DAMAGED, // a checksum is wrong
    FRAME_FOREIGN, // its signature is not ours
    FRAME_LATER,   // its format is a later release's
} FrameStatus;

// Begin with `end` at 0.
typedef struct {
    const char *bytes;
    size_t size;
    size_t start, end; // of the records of the last whole frame
} FrameReader;

FrameStatus frame_next(FrameReader *reader);

// Says what is wrong at the reader's `end`, and returns false.
bool frame_refuse(const FrameReader *reader, FrameStatus status, Refusal *refusal);

// A realm as the bytes of a snapshot file, and back. docs/snapshot-files.md gives the format.
// Both take time in proportion to the world, and run on any thread.
#pragma once

#include "daemon/service/realm/realm.h"

enum { SNAPSHOT_FORMAT = 1 };

// Appends the file to a buffer that output_packer could write to. The realm is authoritative, and is only read.
// It refuses one whose file would be larger than MAX_SNAPSHOT_FILE_SIZE.
bool snapshot_file_encode(const Realm *realm, msgpack_sbuffer *file, Refusal *refusal);

// Bytes of memory for a copy of the realm, its tables, and the file.
uint64_t snapshot_file_cost(const Realm *realm);

typedef struct {
    char engine[64]; // the version that wrote it
    bool exact;      // its caches were used, and the realm has the hash that it was saved with
} SnapshotOrigin;

// Returns a realm without a ring, for snapshot_adopt; or NULL, with `refusal` filled. The bytes are not trusted or
// kept. `budget` may be NULL.
Realm *snapshot_file_decode(const char *bytes, size_t size, Budget *budget, SnapshotOrigin *origin, Refusal *refusal);

// Bytes on their way to a file. Long runs of them are shared between spools rather than copied, so that passing them
// on costs the loop next to nothing. A zeroed Spool is empty.
#pragma once

#include "daemon/base/array.h"

#include <msgpack.h>
#include <stdatomic.h>

typedef struct {
    atomic_uint holders;
    char *bytes;
    size_t size;
} SpoolPiece;

typedef struct {
    Array(SpoolPiece *) pieces;
    size_t size_of_pieces; // without what has been read of the first
    size_t read;
    msgpack_sbuffer tail; // comes after the pieces
} Spool;

static inline size_t spool_size(const Spool *spool) {
    return spool->size_of_pieces + spool->tail.size;
}

// It appends to the spool, which must not move meanwhile.
msgpack_packer spool_packer(Spool *spool);
// Appends a buffer's bytes, and leaves it empty.
void spool_adopt(Spool *spool, msgpack_sbuffer *buffer);
// Appends all of `from`, which keeps its bytes, and has not been read.
void spool_append(Spool *to, Spool *from);

// Moves bytes from its front. There must be so many.
void spool_read(Spool *spool, char *bytes, size_t size);

// It keeps a little room, for use again.
void spool_clear(Spool *spool);
void spool_free(Spool *spool);

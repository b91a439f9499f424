// Compact little-endian bytes. One function describes a format for both directions: each of these writes the value that
// it is pointed to, or reads it. Writing clamps a number to its range, and reading refuses one that is outside it.
#pragma once

#include "daemon/base/vec.h"
#include "schemas/schema.h"

typedef struct {
    msgpack_sbuffer *out; // NULL when reading
    const char *next, *end;
    const char *fault; // the first thing that was wrong; from then on, reading gives zeros
} Bytes;

void bytes_require(Bytes *bytes, bool condition, const char *fault);

void bytes_raw(Bytes *bytes, void *value, size_t size);
// Reading lends them, unaligned, or gives NULL at a fault.
const void *bytes_block(Bytes *bytes, const void *block, size_t size);
void bytes_text(Bytes *bytes, Text *text, uint32_t longest);

// These take a byte for each 7 bits that the value needs.
void bytes_u64(Bytes *bytes, uint64_t *value, uint64_t most);
void bytes_u32(Bytes *bytes, uint32_t *value, uint32_t most);
void bytes_signed(Bytes *bytes, int64_t *value, int64_t reach);
// Up to 8 flags in one byte. The list ends with NULL.
void bytes_flags(Bytes *bytes, bool *const *flags);

void bytes_double(Bytes *bytes, double *value, double reach);
void bytes_float(Bytes *bytes, float *value, float low, float high);
void bytes_vec(Bytes *bytes, Vec3 *value, float reach);
void bytes_rotation(Bytes *bytes, Quat *value);

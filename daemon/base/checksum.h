// The CRC-32 of zlib, gzip and PNG, so that any language can check a file.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Of the bytes that had `checksum`, and then these. That of no bytes is 0.
uint32_t checksum_extend(uint32_t checksum, const void *bytes, size_t size);

static inline uint32_t checksum_of(const void *bytes, size_t size) {
    return checksum_extend(0, bytes, size);
}

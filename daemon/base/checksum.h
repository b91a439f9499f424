// The CRC-32 of zlib, gzip and PNG, so that any language can check a file.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint32_t checksum_of(const void *bytes, size_t size);

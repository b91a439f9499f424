// A whole file in memory.
#pragma once

#include "clients/import/problem.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *data; // followed by a zero byte; release it with free()
    size_t size;
} Bytes;

bool bytes_read_file(const char *path, Bytes *bytes, Problem *problem);

// Makes text as people save it (a byte order mark, UTF-16, CRLF or bare CR) into UTF-8 with LF.
bool bytes_decode_text(Bytes *bytes, Problem *problem);

// The little-endian 32-bit word at an offset.
uint32_t bytes_word(Bytes bytes, size_t offset);

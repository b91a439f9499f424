// Messages that came before the user wanted them, oldest first.
#pragma once

#include "clients/c/atoll.h"

#include <msgpack.h>

// It starts as zeros.
typedef struct {
    msgpack_sbuffer bytes; // each message after its size, a size_t
    size_t taken;          // at the start of `bytes`
} Backlog;

// Returns false, having added nothing, if memory has run out.
bool backlog_add(Backlog *backlog, AtollBytes message);

// There must be one. It lasts until the next is added.
AtollBytes backlog_take(Backlog *backlog);

// Leaves it empty.
void backlog_free(Backlog *backlog);

static inline size_t backlog_size(const Backlog *backlog) {
    return backlog->bytes.size - backlog->taken;
}

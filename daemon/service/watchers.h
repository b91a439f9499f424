// The connections that are told of a world's new frames, for readers that cannot wait on the ring's futex.
// All of this is the loop's. One whose socket is full is told nothing until it has room, so nothing piles up for it.
#pragma once

#include "daemon/base/array.h"
#include "ipc/server.h"

struct Host;

typedef struct {
    Connection *connection;
    uint64_t caller;
    uint64_t told; // the sequence of the newest frame that it knows of
} Watcher;

// Zeroed, it is empty.
typedef struct {
    Array(Watcher) all;
    uint32_t next_turn;
} Watchers;

// It is told of the frames after the present one. A caller that is watching already goes on as it was.
void watchers_add(struct Host *host, Connection *connection, uint64_t caller);
// The world may be away.
void watchers_remove(struct Host *host, uint64_t caller);

// Tells each in turn of the newest frame. Returns false if `end` came first.
bool watchers_serve(struct Host *host, int64_t end);

// Tells them that the world has ended, and frees them. The world may be away.
void watchers_dismiss(struct Host *host);

// The commands that wait for a world's later ticks. This is simulated state. A zeroed Queue is empty.
#pragma once

#include "daemon/service/draft/builds.h"

#include <stdatomic.h>

// A call that waits. It never changes, so copies of a queue share it.
typedef struct {
    atomic_uint references;
    uint64_t digest;
    uint64_t grantee; // the caller that sent it under a grant, or 0; no part of the simulation
    // Only of one with shapes to build: its bytes unpacked, and the shapes, so that its tick has none to build.
    msgpack_zone *zone;
    msgpack_object call;
    Builds builds;
    uint32_t size;
    char bytes[]; // [method, params], as MessagePack
} QueuedCall;

typedef struct {
    uint64_t tick, number;
    // 0, unless it has `if_revision`: then its own number, or that of the first from the batch that had it.
    uint64_t guard;
    QueuedCall *call;
} Queued;

static inline bool queued_before(const Queued *a, const Queued *b) {
    return a->tick != b->tick ? a->tick < b->tick : a->number < b->number;
}

typedef struct {
    Array(Queued) commands; // a heap, whose first has the lowest tick, and then the lowest number
    uint64_t last_number;
    uint64_t edited_after; // `last_number` at the world's latest edit, which outdates the guards up to it
    size_t bytes;
} Queue;

// Makes `to`, which may be in use, the same as `from`.
void queue_copy(Queue *to, const Queue *from);
void queue_free(Queue *queue);
// It leaves the hash as it is if nothing waits.
uint64_t queue_hash(const Queue *queue, uint64_t hash);

// Takes over the call. Commands may be added in any order.
void queue_add(Queue *queue, Queued command);
// The call becomes the caller's, to release.
Queued queue_take(Queue *queue, uint32_t index);
// Drops the commands whose numbers are keys of the map.
void queue_cancel(Queue *queue, const Map *numbers);
// Its index, or NONE.
uint32_t queue_find(const Queue *queue, uint64_t number);

// For a call that was stored. It builds the shapes, and returns NULL unless the bytes are [method, params].
QueuedCall *queued_call_read(const char *bytes, uint32_t size);
// For a call that has just come, whose shapes are in `builds`. Returns NULL, with `refusal` filled, if one was unsound.
QueuedCall *queued_call_create(const char *bytes, uint32_t size, const msgpack_object *params, const Builds *builds,
                               Refusal *refusal);
Text queued_call_method(const QueuedCall *call);
void queued_call_release(QueuedCall *call);

// The replies that a connection has yet to send. Queued bytes never move, so the kernel can be reading the first of
// them while more are added.
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum { OUTBOX_PIECES = 8 };

typedef struct OutboxChunk OutboxChunk;

// It starts as zeros.
typedef struct {
    // Frees the bytes that were handed over, if it is not NULL.
    void (*release)(void *context, void *bytes);
    void *context;
    OutboxChunk *first, *last;
    size_t size;          // bytes not yet sent
    uint64_t sent;        // bytes, in all
    size_t memory;        // bytes allocated
    uint32_t descriptors; // not yet sent
    struct iovec pieces[OUTBOX_PIECES];
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} Outbox;

// Takes over `descriptor`, unless it is -1. Returns false, having done nothing, if memory has run out.
bool outbox_add(Outbox *outbox, const char *bytes, size_t size, int descriptor);

// The same for bytes from malloc, which it takes over unless it fails.
bool outbox_take(Outbox *outbox, char *bytes, size_t size);

// What to send next, of 1 to `most` bytes. It points into the outbox, which is not empty.
struct msghdr outbox_message(Outbox *outbox, uint64_t most);

// Drops bytes that have been sent, and the descriptor that was to go with them, even if `size` is 0.
void outbox_consume(Outbox *outbox, size_t size);

void outbox_clear(Outbox *outbox);

#include "ipc/outbox.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMALL_CHUNK = 960, LARGE_CHUNK = 1 << 16 };

// The kernel goes on with a send for as long as the peer keeps reading, which for megabytes is milliseconds.
enum { LONGEST_SEND = 1 << 17 };

struct OutboxChunk {
    OutboxChunk *next;
    size_t sent, size, capacity;
    int descriptor; // goes with the first byte
    char *bytes;    // `own`, or those that were handed over
    char own[];
};

static void outbox_link(Outbox *outbox, OutboxChunk *chunk) {
    *(outbox->last ? &outbox->last->next : &outbox->first) = chunk;
    outbox->last = chunk;
    outbox->memory += chunk->capacity;
    outbox->descriptors += chunk->descriptor >= 0;
}

// Chunks grow with the backlog, so that one reply takes a small allocation and a stream of them takes few.
static OutboxChunk *outbox_extend(Outbox *outbox, size_t size, int descriptor) {
    size_t capacity = outbox->size < LARGE_CHUNK ? SMALL_CHUNK + outbox->size : LARGE_CHUNK;
    if (capacity < size) capacity = size;
    OutboxChunk *chunk = malloc(sizeof *chunk + capacity);
    if (!chunk) return NULL;
    *chunk = (OutboxChunk){.capacity = capacity, .descriptor = descriptor, .bytes = chunk->own};
    outbox_link(outbox, chunk);
    return chunk;
}

bool outbox_add(Outbox *outbox, const char *bytes, size_t size, int descriptor) {
    OutboxChunk *chunk = outbox->last;
    if (!chunk || descriptor >= 0 || size > chunk->capacity - chunk->size)
        chunk = outbox_extend(outbox, size, descriptor);
    if (!chunk) return false;
    memcpy(chunk->bytes + chunk->size, bytes, size);
    chunk->size += size;
    outbox->size += size;
    return true;
}

bool outbox_take(Outbox *outbox, char *bytes, size_t size) {
    OutboxChunk *chunk = malloc(sizeof *chunk);
    if (!chunk) return false;
    *chunk = (OutboxChunk){.size = size, .capacity = size, .descriptor = -1};
    chunk->bytes = bytes;
    outbox_link(outbox, chunk);
    outbox->size += size;
    return true;
}

static void chunk_free(const Outbox *outbox, OutboxChunk *chunk) {
    if (chunk->bytes != chunk->own && outbox->release)
        outbox->release(outbox->context, chunk->bytes);
    else if (chunk->bytes != chunk->own)
        free(chunk->bytes);
    free(chunk);
}

struct msghdr outbox_message(Outbox *outbox, uint64_t most) {
    struct msghdr message = {.msg_iov = outbox->pieces};
    OutboxChunk *chunk = outbox->first;
    if (chunk->descriptor >= 0) {
        message.msg_control = outbox->control;
        message.msg_controllen = sizeof outbox->control;
        struct cmsghdr *header = (struct cmsghdr *)outbox->control;
        *header =
            (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(header), &chunk->descriptor, sizeof(int));
    }
    size_t room = most < LONGEST_SEND ? most : LONGEST_SEND;
    do {
        size_t left = chunk->size - chunk->sent, size = left < room ? left : room;
        outbox->pieces[message.msg_iovlen++] = (struct iovec){chunk->bytes + chunk->sent, size};
        room -= size;
        chunk = chunk->next;
    } while (room > 0 && chunk && chunk->descriptor < 0 && message.msg_iovlen < OUTBOX_PIECES);
    return message;
}

void outbox_consume(Outbox *outbox, size_t size) {
    outbox->size -= size;
    outbox->sent += size;
    do {
        OutboxChunk *chunk = outbox->first;
        if (chunk->descriptor >= 0) {
            close(chunk->descriptor);
            chunk->descriptor = -1;
            outbox->descriptors--;
        }
        size_t left = chunk->size - chunk->sent;
        if (size < left) {
            chunk->sent += size;
            return;
        }
        size -= left;
        outbox->first = chunk->next;
        outbox->memory -= chunk->capacity;
        chunk_free(outbox, chunk);
    } while (size > 0);
    if (!outbox->first) outbox->last = NULL;
}

void outbox_clear(Outbox *outbox) {
    if (outbox->first) outbox_consume(outbox, outbox->size);
}

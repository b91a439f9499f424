// The server's two back ends. Both take the shape of io_uring: an operation is started, and completes later or at once.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/types.h>

typedef enum { IO_RECEIVE, IO_SEND, IO_WATCH, IO_OPERATION_COUNT } IoOperation;

// A descriptor, with at most one operation of each kind under way. It may be freed only when there is none, and
// shutting its socket down completes them all.
typedef struct {
    int descriptor;
    bool busy[IO_OPERATION_COUNT];
    struct iovec room;     // for IO_RECEIVE. Descriptors that come with the bytes are dropped by the kernel.
    struct msghdr message; // for IO_SEND
    uint32_t interest;     // the epoll back end's own
} IoChannel;

// `result` counts bytes, or is a negated errno. IO_WATCH completes when the descriptor is readable. The callback may
// come from any function below, so it only takes note, and calls none of them.
typedef void IoCompletion(IoChannel *channel, IoOperation operation, ssize_t result);

typedef struct Io Io;

struct Io {
    const char *name;
    void (*start)(Io *io, IoChannel *channel, IoOperation operation);
    // Hands what has been started to the kernel.
    void (*flush)(Io *io);
    // Flushes, and sleeps until something completes or the deadline comes.
    void (*wait)(Io *io, int64_t deadline);
    // Closes an idle channel's descriptor.
    void (*close)(Io *io, IoChannel *channel);
    void (*destroy)(Io *io);

    IoCompletion *completed;
};

// They return NULL, with errno, on failure.
Io *io_create_uring(IoCompletion *completed);
Io *io_create_epoll(IoCompletion *completed);

static inline void io_complete(Io *io, IoChannel *channel, IoOperation operation, ssize_t result) {
    channel->busy[operation] = false;
    io->completed(channel, operation, result);
}
